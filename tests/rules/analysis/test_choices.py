"""What the buttons of a turn offer."""

import pytest

from rules.analysis import choices
from tests.table import Table

POST = {"name": "Post", "strain": 200, "weapons": ["longsword"], "skills": {"sword": 14}}


def after_a_blow_at(target, distance):
    table = Table("first-legends", distance=distance)
    table.add(POST, name="Kay", side="red").add(POST, name="Friend", side="red").add(POST, name="Foe", side="blue")
    return table.do("next", f"attack fighter:Kay target:{target} dice:16", "next")


@pytest.mark.parametrize(
    ("target", "distance", "offered"),
    [("Foe", 0, (True, True)), ("Friend", 0, (True, True)), ("Friend", 200, (False, False))],
)
def test_a_blow_at_a_friend_does_not_show_that_an_enemy_is_in_reach(target, distance, offered):
    table = after_a_blow_at(target, distance)
    assert choices.can_attack_and_repeat(table.fight, [table["Kay"]]) == offered


def test_whoever_has_not_attacked_has_nothing_to_repeat():
    table = after_a_blow_at("Foe", 0)
    assert choices.can_attack_and_repeat(table.fight, [table["Friend"]]) == (True, False)
