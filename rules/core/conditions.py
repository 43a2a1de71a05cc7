"""Giving a fighter a condition by name, as the GM and abilities both do."""

from collections.abc import Iterable
from functools import lru_cache

from rules.core import limits
from rules.core.effects import NO_EFFECT, Effect
from rules.core.fight import AnyFight
from rules.core.names import fold, in_english
from rules.core.refusal import Refusal
from rules.core.state import AnyFighter
from rules.core.system import AnySystem


@lru_cache(maxsize=64)
def built_in(system: AnySystem, typed: str) -> str | None:
    """The name of the game's own condition that is meant, if one is."""
    typed = in_english(typed, system.conditions)
    for condition in system.conditions.values():
        if fold(typed) in map(fold, (condition.name, *condition.aliases)):
            return condition.name
    return None


def spelling_among(held: Iterable[str], name: str) -> str:
    """The name as it was first typed for those conditions, if it is one of them."""
    return next((each for each in held if fold(each) == fold(name)), name)


def held_among(fighter: AnyFighter, names: Iterable[str]) -> list[str]:
    """Those of these conditions that the fighter has, as they are spelled on them."""
    wanted = set(map(fold, names))
    return [name for name in fighter.conditions if fold(name) in wanted]


def require_room(fighter: AnyFighter, name: str) -> None:
    is_new = spelling_among(fighter.conditions, name) not in fighter.conditions
    if is_new and len(fighter.conditions) >= limits.CONDITIONS:
        raise Refusal(
            "{fighter} has {most} conditions, the most there can be. Clear one first.",
            fighter=fighter.name,
            most=limits.CONDITIONS,
        )


def give(fight: AnyFight, fighter: AnyFighter, typed: str, rounds: int | None, effect: Effect = NO_EFFECT) -> None:
    """It replaces any condition of the same name."""
    name = spelling_among(fighter.conditions, built_in(fight.system, typed) or typed)
    require_room(fighter, name)
    fight.relieve(fighter, name, quietly=True)
    fight.afflict(fighter, name, rounds, effect)
    fight.system.condition_changed(fight, fighter, name, True)
