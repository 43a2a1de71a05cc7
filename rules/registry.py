"""The games that Passado knows. A new one is a folder and a line here."""

from rules.core.dice import Dice
from rules.core.fight import AnyFight, Fight, SettledFight
from rules.core.names import match
from rules.core.state import AnyEncounter
from rules.core.system import AnySystem
from rules.dawn_of_legends.system import DawnOfLegends
from rules.first_legends.system import FirstLegends
from rules.heroic_combat.system import HeroicCombat

_ALL: list[AnySystem] = [
    FirstLegends(),
    DawnOfLegends(),
    HeroicCombat(),
]
SYSTEMS = {system.key: system for system in _ALL}


def system_named(name: str) -> AnySystem:
    return SYSTEMS[match(name, SYSTEMS, "system")]


def read_only(encounter: AnyEncounter) -> AnyFight:
    """A fight to ask questions of, never to change."""
    return Fight(SYSTEMS[encounter.system], encounter)


def settled(encounter: AnyEncounter) -> AnyFight:
    """As `read_only`, for an encounter that nothing will change again and that many questions are asked of."""
    return SettledFight(SYSTEMS[encounter.system], encounter)


def editable_copy(encounter: AnyEncounter, dice: Dice) -> AnyFight:
    """A fight to change, on a copy of the encounter."""
    return Fight(SYSTEMS[encounter.system], encounter.copy(), dice)
