"""The games that Passado knows. A new one is a folder and a line here."""

from rules.dawn_of_legends.system import DawnOfLegends
from rules.dice import Dice
from rules.fight import AnyFight, Fight
from rules.first_legends.system import FirstLegends
from rules.heroic_combat.system import HeroicCombat
from rules.names import match
from rules.state import AnyEncounter
from rules.system import AnySystem

_ALL: list[AnySystem] = [
    FirstLegends(),
    DawnOfLegends(),
    HeroicCombat(),
]
SYSTEMS = {system.key: system for system in _ALL}


def system_named(name: str) -> AnySystem:
    return SYSTEMS[match(name, SYSTEMS, "system")]


def reading(encounter: AnyEncounter) -> AnyFight:
    """A fight to ask questions of, never to change."""
    return Fight(SYSTEMS[encounter.system], encounter)


def playing(encounter: AnyEncounter, dice: Dice) -> AnyFight:
    """A fight to change, on a copy of the encounter."""
    return Fight(SYSTEMS[encounter.system], encounter.copy(), dice)
