"""What places do to those who stand and fight in them: their figures, closing, and room.

Nobody hidden takes up room, so every answer here may be shown to a player who can see the fighter.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from rules.core.effects import NO_EFFECT, Effect
from rules.core.names import fold
from rules.core.place import Place
from rules.core.refusal import Refusal, quoted
from rules.core.state import FLYING, AnyEncounter, AnyFighter
from rules.core.words import Words, msgn, vocab

if TYPE_CHECKING:
    from rules.core.fight import AnyFight


def place_named(encounter: AnyEncounter, name: str) -> Place:
    for place in encounter.places:
        if place.name == name:
            return place
    raise Refusal("There is no place called {name} any more.", name=quoted(name))


# Standing in a place


def effects_at(fight: AnyFight, fighter: AnyFighter, borne: list[str]) -> list[tuple[str, Effect]]:
    """The figures of the places where the fighter stands, but for those named like a condition that they bear."""
    if fight.yet_to_arrive(fighter):
        return []
    here, found, taken = fighter.position, [], set(map(fold, borne))
    for place in fight.encounter.places:
        if place.start <= here <= place.end and place.effect != NO_EFFECT and not (taken and fold(place.name) in taken):
            found.append((place.name, place.effect))
    return found


def shares(fight: AnyFight, shooter: AnyFighter, target: AnyFighter, name: Words) -> bool:
    """Whether the target's cover of that name is a place in which the shooter stands too."""
    for place in fight.encounter.places:
        if place.name == name and place.covers(shooter.position) and place.covers(target.position):
            return name not in target.conditions and name not in fight.encounter.conditions
    return False


# Attacking


def closed_between(encounter: AnyEncounter, one: int, other: int) -> Place | None:
    """A closed place that parts those two spots."""
    for place in encounter.places:
        if place.closed and place.touches(one, other) and not (place.covers(one) and place.covers(other)):
            return place
    return None


def require_open(fight: AnyFight, fighter: AnyFighter, target: AnyFighter) -> None:
    place = closed_between(fight.encounter, fighter.position, target.position)
    if place:
        raise shut(place)


def shut(place: Place) -> Refusal:
    return Refusal(
        "{place} is closed, and nothing gets through. The GM opens it with /encounter place.", place=place.label
    )


def full_places(fight: AnyFight, fighter: AnyFighter) -> list[Place]:
    """Those that have no room left in this round for a melee attack of the fighter's."""
    if not fight.encounter.room or FLYING in fighter.conditions:
        return []
    taken: dict[str, list[int]] = {}
    for name, side, key in fight.encounter.room:
        if side == fighter.side:
            taken.setdefault(name, []).append(key)
    narrow = (place for place in fight.encounter.places if place.width and place.name in taken)
    return [place for place in narrow if len(taken[place.name]) >= place.width and fighter.id not in taken[place.name]]


def full_place(fight: AnyFight, fighter: AnyFighter, target: AnyFighter, spot: int) -> Place | None:
    """The place that has no room for a melee attack from that spot."""
    return next((place for place in full_places(fight, fighter) if place.touches(spot, target.position)), None)


def require_clear(
    fight: AnyFight, fighter: AnyFighter, target: AnyFighter, missile: bool, spot: int | None = None
) -> None:
    """Refuses an attack that a place forbids. `spot` is where it is made from, if that is the end of a charge."""
    if not fight.encounter.places:
        return
    require_open(fight, fighter, target)
    place = None if missile else full_place(fight, fighter, target, fighter.position if spot is None else spot)
    if place:
        raise Refusal(
            msgn(
                "{place} has room for {count} of a side to strike in a {round}, and that is taken. "
                "{fighter} can shoot, or wait.",
                "{place} has room for {count} of a side to strike in a {round}, and they have. "
                "{fighter} can shoot, or wait.",
                place.width,
                place=place.label,
                round=vocab(fight.system.round_name),
                fighter=fighter.name,
            )
        )


def take_room(fight: AnyFight, fighter: AnyFighter, target: AnyFighter) -> None:
    """Counts a melee attack against the width of each place that it touches."""
    encounter = fight.encounter
    if not encounter.places or FLYING in fighter.conditions:
        return
    own = {name for name, side, key in encounter.room if key == fighter.id and side == fighter.side}
    for place in encounter.places:
        if place.width and place.touches(fighter.position, target.position) and place.name not in own:
            encounter.room += ((place.name, fighter.side, fighter.id),)
