"""Aborts, standing orders, and attacks that wait."""

import pytest

from rules.core.events import Did, total
from tests.rules.dawn_of_legends.cast import ARCHER, BRENNA, SOLDIER, deeds, dv, like, lined_up, next_round, rolled

GUARD = like(SOLDIER, name="Guard")


def threatened(attacker=SOLDIER, rolls="14 10", defence="ask"):
    return lined_up(attacker, BRENNA, defence=defence).do(f'/attack target:Brenna dice:"{rolls}"')


def offered(table):
    return table.system.defences(table.fight, table.encounter.pending[0])


def test_the_target_is_asked_before_the_roll_with_each_answers_chance():
    table = threatened()
    assert table.waiting == ["Brenna"] and not rolled(table)
    block, dodge, take = offered(table)
    assert [block.label, dodge.label, take.label] == ["Block", "Dodge", "Take"]
    assert (dodge.chance, take.chance) == pytest.approx((196 / 216, 135 / 216))
    assert block.chance > take.chance


@pytest.mark.parametrize(
    ("answer", "hits", "waiting"),
    [
        ("/dodge", 25, []),
        ("/parry dice:8", 25, []),
        ("/parry dice:7", 15, []),
        ("/parry dice:7 modifier:1", 25, []),
        ("/take", 15, ["Brenna"]),
    ],
)
def test_an_abort_spends_this_rounds_action(answer, hits, waiting):
    table = threatened().do(answer)
    assert (table.pool("Brenna"), table.waiting) == (hits, waiting)
    assert next_round(table)["Brenna"].stance.guard is None
    assert table.do("/next").waiting == ["Brenna"]


def test_after_acting_an_abort_spends_the_next_round_and_guards_through_it():
    table = lined_up(BRENNA, SOLDIER).do("/orders fighter:Brenna defence:ask", "/next")
    table.do("/attack target:Brenna dice:14", "/dodge", "/next")
    assert (table.encounter.round, table.waiting) == (2, ["Soldier"])
    table.refuses("/attack fighter:Brenna target:Soldier", "gave up this round's action")
    table.do("/attack target:Brenna dice:14")
    assert total(rolled(table)[0].against) == 23
    assert (table.do("/next").waiting, dv(table, "Brenna")) == (["Brenna"], 20)


def test_a_block_meets_every_melee_hit_but_no_miss_and_no_missile():
    table = lined_up(BRENNA, SOLDIER, GUARD, ARCHER).do("/orders fighter:Brenna defence:ask", "/parry")
    assert not rolled(table.do("/attack target:Brenna dice:3"), "Block")
    assert rolled(table.do('/attack target:Brenna dice:"14 8"'), "Block")
    assert table.do('/attack target:Brenna dice:"10 9"').pool("Brenna") == 16


def test_a_missile_can_only_be_dodged():
    table = threatened(ARCHER)
    assert [each.label for each in offered(table)] == ["Dodge", "Take"]
    table.refuses("/parry", "can't be blocked")


@pytest.mark.parametrize(
    ("attacker", "order", "guard"),
    [(SOLDIER, "parry", "block"), (SOLDIER, "dodge", "dodge"), (ARCHER, "dodge", "dodge"), (ARCHER, "parry", None)]
    + [(SOLDIER, order, None) for order in ("auto", "none", "feint")],
)
def test_standing_orders_do_not_ask(attacker, order, guard):
    table = threatened(attacker, "3", order)
    kept = table["Brenna"].stance.guard
    assert (kept and kept.kind, table.waiting) == (guard, [] if guard else ["Brenna"])


def test_no_turn_begins_while_an_attack_waits():
    table = lined_up(BRENNA, SOLDIER).do("/orders fighter:Brenna defence:ask", "/act action:recover")
    table.do("/attack target:Brenna dice:3")
    table.refuses("/move fighter:Brenna distance:1", "waits for Brenna's defence")
    assert total(rolled(table.do("/take"))[0].against) == 15


def sweeping(rolls):
    table = lined_up(BRENNA, SOLDIER, GUARD, defence="ask")
    return table.do(f'/attack target:Soldier also:Guard maneuver:sweep dice:"{rolls}"')


def test_two_targets_are_asked_one_after_the_other():
    table = sweeping("6 15 7 17")
    assert table.waiting == ["Soldier"]
    assert table.do("/take").waiting == ["Guard"]
    table.do("/take")
    assert (table.pool("Soldier"), table.pool("Guard"), table.waiting) == (17, 15, ["Soldier"])


def test_an_unused_block_roll_does_not_reach_the_second_target():
    table = sweeping("3 7 17").do("/parry dice:18")
    assert Did(None, "leftover", thing="18") in table.events
    assert table.do("/take").pool("Guard") == 15


def test_the_second_blow_outlives_the_first_target_but_not_the_attacker():
    assert sweeping("6").do("/fighter remove name:Soldier").waiting == ["Guard"]
    assert sweeping("6").do("/fighter remove name:Guard", "/take").waiting == ["Soldier"]
    for line in ("/fighter remove name:Brenna", "/fighter damage name:Brenna amount:25"):
        table = sweeping("6").do(line)
        assert deeds(table).count("called-off") == 2 and not table.encounter.pending
