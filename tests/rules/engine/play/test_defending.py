"""One answer for a whole round, Resolve all, and being asked only in danger."""

import itertools

import msgspec
import pytest

from rules.core.events import Attacked, Did, Recalled, RolledUnder
from rules.engine import commands as c
from rules.engine.play.unattended import unattended
from tests.table import ANN, BOB, Table


def mobbed():
    """Three bandits on autopilot go before Ann's Bear, and the first one's blow waits."""
    table = Table("dawn-of-legends").add("Bandit", count=3, autopilot=True).join("Bear")
    return table.do(c.SetField("Bear", "hits", "500"), '/next dice:"18 16 14 3"')


def knight(strain, order="ask"):
    sheet = {"name": "Kay", "strain": strain, "weapons": ["longsword"], "skills": {"sword": 12, "dodge": 10}}
    thug = {"name": "Thug", "strain": 20, "weapons": ["longsword"], "skills": {"sword": 15}}
    table = Table("first-legends", locations="off").join(sheet).add(thug, count=3)
    return table.do(f"/orders fighter:Kay defence:{order}", "/next")


def hit(table, thug, margin):
    return table.do(f'/attack fighter:"Thug {thug}" target:Kay dice:{18 - margin}')


def test_take_all_answers_the_rest_of_the_round_and_no_more():
    table = mobbed()
    table.do(c.AnswerRound(table["Bear"].id, "none"), by=ANN)
    assert [event.who.name for event in table.told(Attacked)] == ["Bandit 2", "Bandit 3"]
    assert not table.encounter.pending and table.waiting == ["Bear"] and table["Bear"].defence == "ask"
    table.do("/act action:pass", by=ANN).do("/next")
    assert table.encounter.round == 2 and table.encounter.pending


def test_the_rounds_answer_is_stored_with_the_fight():
    table = hit(knight(100), 1, 5)
    table.do(c.AnswerRound(table["Kay"].id, "feint"), by=ANN)
    table.encounter = msgspec.json.decode(msgspec.json.encode(table.encounter), type=table.system.encounter_type)
    hit(table, 2, 5)
    assert not table.encounter.pending and "Feint" in [getattr(event, "label", "") for event in table.events]


def test_a_new_standing_order_ends_the_rounds_answer():
    table = hit(knight(100), 1, 5)
    table.do(c.AnswerRound(table["Kay"].id, "none"), "/orders defence:ask", by=ANN)
    assert hit(table, 2, 5).encounter.pending


def test_the_rounds_answer_is_the_owners_and_needs_a_blow():
    table = knight(100)
    table.refuses(c.AnswerRound(table["Kay"].id, "none"), "No attack waits", by=ANN)
    hit(table, 1, 5).refuses(c.AnswerRound(table["Kay"].id, "none"), "Kay", by=BOB)


def test_resolve_all_goes_on_until_a_persons_turn():
    table = mobbed().do(c.ResolveAll())
    assert not table.encounter.pending and table.waiting == ["Bear"] and table.encounter.round == 1
    assert [event.whom.name for event in table.told(Did) if event.deed == "acted-for"] == ["Bear"]


@pytest.mark.parametrize(("strain", "margin", "asked"), [(20, 4, False), (20, 5, True), (21, 5, False), (1, 1, True)])
def test_danger_asks_from_a_quarter_of_what_is_left(strain, margin, asked):
    assert bool(hit(knight(strain, "danger"), 1, margin).encounter.pending) == asked


def test_a_slight_blow_is_met_as_by_auto():
    assert hit(knight(100, "danger"), 1, 5).events == hit(knight(100, "auto"), 1, 5).events


def margins(table):
    return [pending.blow.margin for pending in table.encounter.pending]


def test_always_danger_asks_about_the_grave_blow_first_and_then_answers_the_slight():
    table = hit(hit(knight(40), 1, 2), 2, 10)
    table.do(c.AnswerAll(table["Kay"].id, "danger", always=True), by=ANN)
    assert margins(table) == [10, 2] and table["Kay"].defence == "danger" and not table["Kay"].stance.spent
    assert not margins(table.do("/take", by=ANN))


def test_always_danger_answers_slight_blows_the_worst_first():
    table = hit(hit(knight(100), 1, 2), 2, 6)
    table.do(c.AnswerAll(table["Kay"].id, "danger", always=True), by=ANN)
    assert not margins(table) and table.told(Recalled)[0].events[0].who.name == "Thug 2"


def test_a_slight_blow_that_a_grave_one_has_made_dangerous_is_asked_about():
    table = hit(hit(knight(20, "danger"), 1, 10), 2, 4)
    assert margins(table.do("/take", by=ANN)) == [4]


@pytest.mark.parametrize("attack", ["/attack fighter:Thug* target:Kay", "/next"])
def test_of_blows_that_come_together_none_takes_the_defence_from_a_grave_one(attack):
    seen = set()
    for seed in range(30):
        table = knight(40, "danger")
        table.random.seed(seed)
        if attack == "/next":
            table.do("/orders fighter:Thug* autopilot:true")
        waiting = margins(table.do(attack))
        if waiting:
            assert waiting[0] >= 10 and not table["Kay"].stance.answered
        first = next((event.margin for event in table.told(RolledUnder) if event.margin >= 0), 10)
        seen.add((bool(waiting), first < 10))
    assert seen >= {(True, True), (False, True)}


@pytest.mark.parametrize(("modifier", "asked"), [(0, False), (10, True)])
def test_by_rapidity_danger_asks_while_a_grave_blow_is_declared(modifier, asked):
    table = knight(40, "danger").do("/encounter set option:order value:rapidity")
    blows = {"Thug 1": "dice:16", "Thug 2": f"modifier:{modifier} dice:20"}
    while table.waiting and not table.encounter.pending:
        name = table.waiting[0]
        table.do(f'/attack fighter:"{name}" target:Kay {blows[name]}' if name in blows else "/next")
        if table.told(Attacked):
            break
    assert margins(table) == ([2] if asked else [])


def test_danger_in_dawn_follows_the_odds_of_the_blow_if_taken():
    seen = set()
    for left, modifier in itertools.product((2, 8, 14, 60), (-8, -4, 0, 6)):
        table = Table("dawn-of-legends").add("Bandit").join("Bear").do("/orders fighter:Bear defence:danger")
        table.do(c.SetField("Bear", "hits", str(left)))
        line = f"/attack fighter:Bandit target:Bear modifier:{modifier}"
        odds = table.do('/next dice:"18 3"').odds(line).asked
        grave = odds.down >= 1 / 20 or odds.damage >= min(left, table.pool("Bear", "stun")) / 4
        assert bool(table.do(line).encounter.pending) == grave
        seen.add(grave)
    assert seen == {True, False}


def test_a_simulation_asks_nobody():
    fighters = unattended(knight(20, "danger").fight, see_hidden=True).fighters.values()
    assert "danger" not in [fighter.defence for fighter in fighters]
