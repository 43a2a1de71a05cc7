"""The Presence Attack, free or as an action."""

import pytest

from rules.core.events import Did
from tests.rules.dawn_of_legends.cast import BRENNA, SOLDIER, duel, like, lined_up, next_round, rolled
from tests.table import Table

GUARD = like(SOLDIER, name="Guard", stats={"will": 2})
CAPTAIN = like(SOLDIER, name="Captain", stats={"will": 11})


def gutted(presence):
    return lined_up(BRENNA, SOLDIER, GUARD, CAPTAIN, defence="auto").do(f'/gut target:Soldier dice:"9 27 {presence}"')


def turns_of_the_round(table):
    names, number = [], table.encounter.round
    while table.encounter.round == number:
        names += table.waiting
        table.do("/next")
    return names


@pytest.mark.parametrize(
    ("presence", "this_round", "the_next"),
    [
        (5, ["Guard", "Captain"], ["Brenna", "Guard", "Captain"]),
        (6, ["Guard", "Captain"], ["Brenna", "Captain", "Guard"]),
        (15, ["Guard", "Captain"], ["Brenna", "Captain", "Guard"]),
        (16, ["Captain"], ["Brenna", "Captain", "Guard"]),
        (25, ["Captain"], ["Brenna", "Captain", "Guard"]),
    ],
)
def test_shaken_act_last_in_the_next_round_and_the_cowed_lose_an_action(presence, this_round, the_next):
    table = gutted(presence)
    assert ("shaken" in table["Guard"].conditions) == (presence > 5)
    assert [turns_of_the_round(table) for _ in range(3)] == [this_round, the_next, ["Brenna", "Guard", "Captain"]]


def test_beaten_by_twenty_they_flee():
    table = gutted(26)
    assert (set(table["Guard"].conditions), table.waiting) == ({"fled"}, ["Captain"])


def test_only_a_gut_that_fells_earns_one():
    assert not rolled(duel().do('/gut target:Soldier dice:"9 20"'), "Presence Attack")
    table = duel().do("/fighter damage name:Soldier amount:20", '/gut target:Soldier dice:"9 27"')
    assert not rolled(table, "Presence Attack")


def test_the_cowed_have_no_action_to_abort_with():
    table = Table("dawn-of-legends").add(like(GUARD, stats={"will": 0}), "ask").add(BRENNA, side="party", count=2)
    table.do('/next dice:"18 9 3"', "/next", "/act action:presence dice:10", "/attack target:Guard")
    assert rolled(table) and not table.encounter.pending
    assert next_round(table).waiting == ["Brenna 1"]


def test_as_an_action_it_rolls_pre_and_ends_hiding():
    table = Table("dawn-of-legends").add(BRENNA, side="party", hidden=True).add(SOLDIER).do('/next dice:"18 3"')
    (presence,) = rolled(table.do("/act action:presence dice:12"), "Presence Attack")
    assert (presence.roll.count, presence.secret, table.waiting) == (2, False, ["Soldier"])
    assert "shaken" in table["Soldier"].conditions


def test_a_presence_attack_with_a_target_still_meets_every_enemy():
    table = lined_up(BRENNA, SOLDIER, GUARD).do("/act action:presence target:Soldier dice:12")
    assert all("shaken" in table[name].conditions for name in ("Soldier", "Guard"))


@pytest.mark.parametrize(
    "line",
    [
        "/fighter condition name:Guard condition:asleep",
        "/fighter condition name:Guard condition:bystander",
        "/orders fighter:Guard from-round:3",
    ],
)
def test_one_who_sits_the_round_out_does_not_run(line):
    table = lined_up(BRENNA, SOLDIER, GUARD, CAPTAIN).do(line, '/gut target:Soldier dice:"9 27 30"')
    assert not {"fled", "shaken"} & set(table["Guard"].conditions)
    assert [event.who.name for event in table.told(Did) if event.deed in ("routed", "unmoved")] == ["Captain"]
