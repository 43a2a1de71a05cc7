"""Two fighters set against each other on a stage of their own, so that their odds can be worked out once and cached.

The stage is built from the cache's key and from nothing else. So a cached figure is never stale, and holds nothing
that the key leaves out, such as the enemy's standing orders.
"""

from __future__ import annotations

from collections.abc import Hashable
from functools import lru_cache
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from rules.core import counters
from rules.core.effects import Effect
from rules.core.fight import AnyFight, Fight
from rules.core.place import Place
from rules.core.planning import caches
from rules.core.state import AnyEncounter, AnyFighter, Encounter, Fighter

if TYPE_CHECKING:
    from rules.core.system import AnySystem

_GROUND = "(ground)"

Effects = tuple[tuple[str, Effect], ...]
Posture = tuple[tuple[str, Hashable], ...]
"""The fields of a stance that bear on the odds, with their values."""

Look = tuple[bytes, Posture, tuple[str, ...], Effects, tuple[str, ...]]
"""A fighter's sheet, posture, conditions, their figures, and the weapons that are out of ammunition."""


class Scene(Struct, frozen=True, eq=False):
    """What holds for everyone in a fight. Like scenes are one object, which makes a quick key."""

    system: AnySystem
    setting_names: tuple[str, ...]
    setting_values: tuple[str, ...]
    conditions: tuple[str, ...] = ()
    effects: Effects = ()


_scene = lru_cache(maxsize=256)(Scene)


def look_of(fight: AnyFight, fighter: AnyFighter, posture: Posture) -> Look:
    """The places where the fighter stands count as one condition."""
    sheet = fighter.sheet
    if not (fighter.conditions or sheet.ammunition or fight.encounter.places):
        return sheet.encoded, posture, (), (), ()
    empty = counters.out_of_shots(fighter) if sheet.ammunition else ()
    names, effects = tuple(fighter.conditions), tuple(fighter.effects.items())
    if fight.encounter.places:
        footing = _footing(fight.encounter.places, fighter.position)
        if footing:
            names, effects = (*names, _GROUND), (*effects, (_GROUND, footing))
    return sheet.encoded, posture, names, effects, empty


@lru_cache(maxsize=caches.CACHED)
def _footing(places: tuple[Place, ...], spot: int) -> Effect | None:
    """What the places at that spot add up to, roughly, so that overlapping ones make few different looks."""
    attack = defence = cover = 0
    for place in places:
        if place.start <= spot <= place.end:
            effect = place.effect
            attack, defence, cover = attack + effect.attack, defence + effect.defence, cover + effect.cover
    return Effect(_rough(attack), _rough(defence), _rough(cover)) if attack or defence or cover else None


def _rough(figure: int) -> int:
    if abs(figure) <= 3:
        return 2 * ((figure > 0) - (figure < 0))
    return 5 if figure > 0 else -5


def posed(look: Look, **fields: Hashable) -> Look:
    """The same fighter, with those fields of the stance changed."""
    return look[0], tuple((dict(look[1]) | fields).items()), look[2], look[3], look[4]


def scene_of(fight: AnyFight) -> Scene:
    encounter = fight.encounter
    names, values = tuple(encounter.settings), tuple(encounter.settings.values())
    if not encounter.conditions:
        return _scene(fight.system, names, values)
    return _scene(fight.system, names, values, tuple(encounter.conditions), tuple(encounter.effects.items()))


def stage(scene: Scene, one: Look, other: Look) -> tuple[AnyFight, AnyFighter, AnyFighter]:
    """A fight of just these two, unhurt and within reach of each other."""
    system = scene.system
    first, second = _fighter(system, 1, one), _fighter(system, 2, other)
    encounter: AnyEncounter = Encounter(
        system=system.key,
        name="",
        gms=(),
        settings=dict(zip(scene.setting_names, scene.setting_values, strict=True)),
        round=1,
        in_round=True,
        sides=(first.side, second.side),
        conditions=dict.fromkeys(scene.conditions),
        effects=dict(scene.effects),
        table=system.table_type(),
        fighters={first.id: first, second.id: second},
    )
    return Fight(system, encounter), first, second


def _fighter(system: AnySystem, number: int, look: Look) -> AnyFighter:
    encoded, posture, conditions, effects, empty = look
    sheet = caches.decoded(system.sheet_type, encoded)
    return Fighter(
        id=number,
        name=sheet.name,
        side=str(number),
        owner=None,
        position=0,
        pools=system.pools_of(sheet),
        conditions=dict.fromkeys(conditions),
        effects=dict(effects),
        fired={name: sheet.ammunition[name] for name in empty},
        carried={name: 1 for name, stock in sheet.ammunition.items() if not stock and name not in empty},
        defence="auto",
        sheet=sheet,
        stance=replace(system.new_stance(sheet, None), **dict(posture)),
    )
