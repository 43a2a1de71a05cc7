"""Where a move ends, what it costs, and what cuts it short."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from rules.core import distance, front_line, ground
from rules.core.place import Place
from rules.core.refusal import Refusal
from rules.core.state import FLYING, AnyEncounter, AnyFighter, Intent
from rules.core.words import Text, Words, msg, vocab

if TYPE_CHECKING:
    from rules.core.fight import AnyFight


_ANY_LENGTH = 1 << 40

Goal = AnyFighter | Place | None
"""What a move goes by. With none, it is towards the other side."""


class Route(Struct, frozen=True):
    """Where a move ends, and what cut it short, if anything did."""

    end: int
    cost: int  # the movement that it takes, in which a slow step counts twice
    holder: AnyFighter | None = None
    closed: Place | None = None

    @property
    def stopped(self) -> bool:
        return bool(self.holder or self.closed)


def goal_of(fight: AnyFight, fighter: AnyFighter, intent: Intent) -> Goal:
    """The place or the target that the intent names, or else the nearest enemy."""
    if intent.place is not None:
        return ground.place_named(fight.encounter, intent.place)
    return fight.heading(fighter, intent.target)


def route(
    fight: AnyFight,
    fighter: AnyFighter,
    length: int,
    goal: Goal,
    budget: int | None = None,
    past: AnyFighter | None = None,
) -> Route:
    """A move of that length towards the goal, or away if it is negative.

    It spends no more movement than `budget`, and is not held by `past`, who has been evaded.
    """
    encounter, here = fight.encounter, fighter.position
    if isinstance(goal, Place):
        wanted = distance.destination(encounter, fighter, length, goal.nearest_spot(here), 0)
    else:
        wanted = distance.destination(encounter, fighter, length, goal.position if goal else None, fight.system.reach)
    if wanted == here:
        return Route(here, 0)
    way, length = (1 if wanted > here else -1), abs(wanted - here)
    slow = _slow_stretches(encounter, fighter, way)
    if budget is not None:
        length = min(length, _ground_for(budget, slow))
    length, closed = _first_closed(encounter, here, way, length)
    length, holder = front_line.first_holder(fight, fighter, way, length, goal, past)
    return Route(here + way * length, _cost(length, slow), holder, None if holder else closed)


def _first_closed(encounter: AnyEncounter, here: int, way: int, length: int) -> tuple[int, Place | None]:
    """How much of that length is open, and the closed place at its end."""
    closed = None
    for place in encounter.places:
        if place.closed:
            ahead = (place.nearest_spot(here) - here) * way
            if 0 < ahead <= length:
                length, closed = ahead - 1, place
    return length, closed


def _slow_stretches(encounter: AnyEncounter, fighter: AnyFighter, way: int) -> list[tuple[int, int]]:
    """The first and last step of each run of slow steps in that direction, in order and without overlap."""
    if not encounter.places or FLYING in fighter.conditions:
        return []
    here = fighter.position
    ends = [((place.start - here) * way, (place.end - here) * way) for place in encounter.places if place.slow]
    stretches, counted = [], 0
    for first, last in sorted(map(sorted, ends)):
        if last > counted:
            stretches.append((max(first, counted + 1), last))
            counted = last
    return stretches


def _cost(length: int, slow: list[tuple[int, int]]) -> int:
    return length + sum(min(last, length) - first + 1 for first, last in slow if first <= length)


def _ground_for(budget: int, slow: list[tuple[int, int]]) -> int:
    """How many steps that much movement pays for."""
    length = max(0, budget)
    for first, last in slow:
        if length < first:
            break
        steps, paid = last - first + 1, (length - first + 1) // 2
        if paid < steps:
            return first - 1 + paid
        length -= steps
    return length


def cost_to(fight: AnyFight, fighter: AnyFighter, spot: int) -> int:
    """The movement that it takes to get to that spot, whatever is in the way."""
    way = 1 if spot > fighter.position else -1
    return _cost(distance.to_spot(fighter, spot), _slow_stretches(fight.encounter, fighter, way))


def route_of(fight: AnyFight, fighter: AnyFighter, intent: Intent) -> Route:
    """Where a /move would end, and why there."""
    return route(fight, fighter, intent.distance or 0, goal_of(fight, fighter, intent))


def affordable(fight: AnyFight, fighter: AnyFighter, move: Intent) -> Intent:
    """The move, cut down to what the fighter can pay for if it crosses slow ground. That may be a distance of 0."""
    if not fight.encounter.places:
        return move
    length, goal, budget = move.distance or 0, goal_of(fight, fighter, move), fight.system.stride(fight, fighter)
    if route(fight, fighter, length, goal).cost <= budget:
        return move
    most = distance.to_spot(fighter, route(fight, fighter, length, goal, budget).end)
    return replace(move, distance=most if length > 0 else -most)


def approach(fight: AnyFight, fighter: AnyFighter, goal: AnyFighter | Place, budget: int | None = None) -> Route:
    """The way to a place, or into reach of a fighter."""
    return route(fight, fighter, gap_to(fighter, goal), goal, budget)


def open_length(fight: AnyFight, fighter: AnyFighter, way: int) -> int:
    """How far the fighter could get in that direction, with movement enough."""
    length, _ = _first_closed(fight.encounter, fighter.position, way, _ANY_LENGTH)
    return front_line.first_holder(fight, fighter, way, length)[0]


def gap_to(fighter: AnyFighter, goal: AnyFighter | Place) -> int:
    return distance.to_spot(fighter, goal.nearest_spot(fighter.position) if isinstance(goal, Place) else goal.position)


def why_stopped(fighter: AnyFighter, way: Route) -> Words:
    """Empty if nothing is in the way."""
    if way.holder:
        return msg("{holder} holds {fighter}.", holder=way.holder.name, fighter=fighter.name)
    if way.closed:
        return msg("{place} is closed.", place=way.closed.label)
    return ""


def refusal_of(fighter: AnyFighter, way: Route) -> Refusal:
    """For a move or a charge that is stopped short of doing anything."""
    if way.closed:
        return ground.shut(way.closed)
    return Refusal(
        "{reason} Fight them, back away, or try to get past with /act action:evade.", reason=why_stopped(fighter, way)
    )


def planned_move(fight: AnyFight, fighter: AnyFighter, length: int, goal: Goal, budget: int) -> Route:
    """The route of a /move. Refuses one that can't start, or that slow ground makes too long."""
    if isinstance(goal, Place) and length > 0 and goal.covers(fighter.position):
        raise Refusal("{fighter} is at {place} already.", fighter=fighter.name, place=goal.label)
    way = route(fight, fighter, length, goal)
    if way.stopped and way.end == fighter.position:
        raise refusal_of(fighter, way)
    if way.cost > budget:
        raise Refusal(
            "On slow ground each step costs two, so {fighter} can cover {most} {unit} that way.",
            fighter=fighter.name,
            most=distance.to_spot(fighter, route(fight, fighter, length, goal, budget).end),
            unit=vocab(fight.system.unit),
        )
    return way


def planned_charge(fight: AnyFight, fighter: AnyFighter, target: AnyFighter, budget: int) -> Route:
    """The run of a charge that open ground would allow. Refuses one that doesn't arrive."""
    way = approach(fight, fighter, target, budget)
    if distance.to_spot(target, way.end) <= fight.system.reach:
        return way
    if way.stopped:
        raise refusal_of(fighter, way)
    raise Refusal(
        "On slow ground each step costs two, so {fighter}'s charge falls short of {target}. /move closer first.",
        fighter=fighter.name,
        target=target.name,
    )


def travel(fight: AnyFight, fighter: AnyFighter, way: Route, goal: Goal) -> None:
    """Makes the move, and tells what stopped it."""
    fight.place(fighter, way.end, None if isinstance(goal, Place) else goal)
    if way.holder:
        fight.did(fighter, "is-held", way.holder)
    elif way.closed:
        fight.did(fighter, "is-shut-out", thing=way.closed.label)


def out_of_reach(fight: AnyFight, fighter: AnyFighter, target: AnyFighter, too_far: Text) -> Refusal:
    """The refusal of a melee attack from too far off. It says what is in the way, if moving closer is no help."""
    way = approach(fight, fighter, target)
    if way.stopped and way.end == fighter.position:
        return refusal_of(fighter, way)
    return Refusal(too_far)


def obstacle(fight: AnyFight, fighter: AnyFighter, target: AnyFighter) -> Words:
    """What keeps the fighter from a melee attack on the target, however far they can move. Empty if nothing does."""
    closed = ground.closed_between(fight.encounter, fighter.position, target.position)
    if closed:
        return msg("{place} is closed.", place=closed.label)
    way = approach(fight, fighter, target)
    if distance.to_spot(target, way.end) > fight.system.reach:
        return why_stopped(fighter, way)
    full = ground.full_place(fight, fighter, target, way.end)
    return msg("{place} has no room left.", place=full.label) if full else ""
