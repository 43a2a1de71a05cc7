"""What changes a number. Play, odds and the autopilot all take a fighter's modifiers from `terms`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from rules.core.events import Terms, Working
from rules.core.state import AnyFighter

if TYPE_CHECKING:
    from rules.core.fight import AnyFight

Kind = Literal["attack", "defence", "cover", "damage", "armour", "checks"]


def terms(fight: AnyFight, fighter: AnyFighter, kind: Kind, missile: bool = False) -> Terms:
    """The labelled terms that the fighter's stance and conditions add to a number of that kind."""
    found = fight.system.own_terms(fight, fighter, kind, missile)
    for name in fighter.conditions:
        built_in = fight.system.conditions.get(name)
        if built_in and getattr(built_in.effect, kind):
            found += ((name, getattr(built_in.effect, kind)),)
    return found


def to_hit(fight: AnyFight, attacker: AnyFighter, target: AnyFighter, missile: bool) -> Terms:
    """The attacker's terms for an attack, less the target's cover if it is a missile."""
    found = terms(fight, attacker, "attack", missile)
    if missile:
        for label, cover in terms(fight, target, "cover", missile):
            found += ((label, -cover),)
    return found


def armour(fight: AnyFight, fighter: AnyFighter, label: str, worn: int) -> Terms:
    """The armour that is worn and what changes it. A loss is cut short where the sum would fall below 0."""
    found: Terms = ((label, worn),)
    left = worn
    for name, change in sorted(terms(fight, fighter, "armour"), key=lambda term: term[1] < 0):
        change = max(change, -left)
        found += ((name, change),)
        left += change
    return found


def added(parts: Terms) -> Working:
    """Terms as steps that add to damage."""
    return tuple(("+", label, value) for label, value in parts)


def taken_off(parts: Terms) -> Working:
    """Terms as steps that come off damage."""
    return tuple(("-", label, value) for label, value in parts)
