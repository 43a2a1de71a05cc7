"""One plain duel in each game, with the entered dice that make its first blow hit, for tests of what all share."""

import pytest

from rules.registry import SYSTEMS
from tests.rules.dawn_of_legends.cast import BRENNA, SOLDIER
from tests.rules.first_legends.cast import GAWAIN, ROBBER
from tests.rules.heroic_combat.fighters import BOW, fighter
from tests.table import Table

every_game = pytest.mark.parametrize("key", SYSTEMS)

HEROES = {"first-legends": GAWAIN, "dawn-of-legends": BRENNA, "heroic-combat": fighter("Ann")}
FOES = {"first-legends": ROBBER, "dawn-of-legends": SOLDIER, "heroic-combat": fighter("Orc", dr=2, hp=20)}
ARCHERY = {
    "first-legends": {"weapons": ["shortbow"], "skills": {"bow": 13}},
    "dawn-of-legends": {"weapons": ["short bow"], "skills": {"bows": 8}},
    "heroic-combat": {"weapons": [BOW]},
}
BOWS = {"first-legends": "shortbow", "dawn-of-legends": "short bow", "heroic-combat": "bow"}
HIT = {"first-legends": "12", "dawn-of-legends": "12 16", "heroic-combat": "10 12 3"}
DAMAGE = {"first-legends": 4, "dawn-of-legends": 4, "heroic-combat": 4}


def arrayed(key, hero=None, foes=1, distance=0):
    """Hero against Foe, or Foe 1 and on, before round 1."""
    table = Table(key, distance).add(HEROES[key] | (hero or {}), name="Hero", side="party")
    return table.add(FOES[key], name="Foe", count=foes)


def begin(table):
    """Opens round 1 with the first fighter to act."""
    key = table.system.key
    if key == "dawn-of-legends":
        rolls = [18, 12, 10, 8, 6, 4][: len(table.fight.fighters)]
        return table.do(f'/next dice:"{" ".join(map(str, rolls))}"')
    return table.do('/next dice:"6 1"', "/next") if key == "heroic-combat" else table.do("/next")


def duel(key, hero=None, foes=1, distance=0):
    return begin(arrayed(key, hero, foes, distance))


def strike(table, target="Foe"):
    """What the hero's blow costs the target."""
    before = table.pool(target)
    return before - table.do(f'/attack fighter:Hero target:"{target}" dice:"{HIT[table.system.key]}"').pool(target)


def close_round(table, dice=""):
    """The dice go to the /next that closes it."""
    number = table.encounter.round
    while table.encounter.round == number and table.encounter.in_round:
        before = table.encounter
        table.do("/next")
    if dice:
        table.encounter = before
        table.do(f'/next dice:"{dice}"')
    return table


def heros_turn(table):
    """The next round, up to the hero's turn."""
    close_round(table)
    while "Hero" not in table.waiting or table.system.step(table.fight).choices:
        table.do("/next")
    return table
