"""What lies on the line: who holds it, where a move ends, and what is in the way of an attack.

Nobody hidden holds or takes up room, so every answer here may be shown to a player who can see the fighter.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from rules.core import distance
from rules.core.effects import NO_EFFECT, Effect
from rules.core.names import fold
from rules.core.place import Place
from rules.core.refusal import Refusal, quoted
from rules.core.state import BYSTANDER, FLYING, AnyEncounter, AnyFighter, Intent
from rules.core.words import Text, Words, msg, msgn, vocab

if TYPE_CHECKING:
    from rules.core.fight import AnyFight

EACH_HOLDS = 2
_ANY_LENGTH = 1 << 40
_NOT_HOLDING = frozenset({"prone", FLYING, BYSTANDER})

Goal = AnyFighter | Place | None
"""What a move goes by. With none, it is towards the other side."""

Line = dict[int, list[AnyFighter]]
"""Those who hold, by their spot."""


class Route(Struct, frozen=True):
    """Where a move ends, and what cut it short, if anything did."""

    end: int
    cost: int  # the movement that it takes, in which a slow step counts twice
    holder: AnyFighter | None = None
    closed: Place | None = None

    @property
    def stopped(self) -> bool:
        return bool(self.holder or self.closed)


# The front line


def holds(fight: AnyFight, fighter: AnyFighter) -> bool:
    """Whether the fighter is fit to hold, as things stand now."""
    if fighter.hidden or fight.encounter.round < fighter.orders.from_round:
        return False
    if not (fighter.conditions or fight.encounter.conditions):
        return True
    return fight.standing(fighter) and _NOT_HOLDING.isdisjoint(fighter.conditions) and not fight.helpless(fighter)


def _line(fight: AnyFight) -> Line:
    line: Line = {}
    if fight.setting("front-line") == "on":
        spot_of = fight.system.spot_of
        for fighter in fight.system.holders(fight):
            line.setdefault(spot_of(fighter), []).append(fighter)
    return line


def _holders_on(fight: AnyFight, line: Line, spot: int, mover: AnyFighter) -> list[AnyFighter]:
    """The mover's enemies on that spot, unless they have their hands full."""
    side = mover.side
    holders = [each for each in line.get(spot, ()) if each.side != side]
    if not holders:
        return holders
    reach, allies = fight.system.reach, 0
    for near in range(spot - reach, spot + reach + 1):
        for each in line.get(near, ()):
            if each.side == side and each.id != mover.id:
                allies += 1
    if allies < EACH_HOLDS * len(holders):
        return holders
    for place in fight.encounter.places:
        if place.width and place.covers(spot) and _manned_by(line, place, side) >= place.width:
            return holders
    return []


def _manned_by(line: Line, place: Place, side: str) -> int:
    """How many enemies of that side hold in the place."""
    count = 0
    for spot, fighters in line.items():
        if place.covers(spot):
            count += sum(each.side != side for each in fighters)
    return count


def who_holds_whom(fight: AnyFight) -> dict[int, list[AnyFighter]]:
    """For the id of each fighter in view who is held where they stand, the enemies who hold them, nearest first."""
    line, reach = _line(fight), fight.system.reach
    held: dict[int, list[AnyFighter]] = {}
    for fighter in fight.all_standing():
        if fighter.hidden or FLYING in fighter.conditions:
            continue
        here = fighter.position
        for spot in sorted(range(here - reach, here + reach + 1), key=lambda spot: abs(spot - here)):
            if spot in line:
                holders = _holders_on(fight, line, spot, fighter)
                if holders:
                    held.setdefault(fighter.id, []).extend(holders)
    return held


def _first_holder(
    fight: AnyFight, mover: AnyFighter, way: int, length: int, goal: Goal = None, past: AnyFighter | None = None
) -> tuple[int, AnyFighter | None]:
    """How much of that length the mover covers, and who holds them there."""
    here, reach = mover.position, fight.system.reach
    gaps = enemies_ahead(fight, mover, way, length + reach)
    if not gaps or FLYING in mover.conditions:
        return length, None
    line, retreats = _line(fight), way == distance.rearwards(fight.encounter, mover.side)
    for ahead in sorted(gaps):
        if ahead == 0 and retreats:
            continue
        holders = _holders_on(fight, line, here + ahead * way, mover)
        if not holders or any(each is past for each in holders):
            continue
        # Where holders are judged as the round began, one who has stepped back can still be followed.
        if len(holders) == 1 and holders[0] is goal and (holders[0].position - here) * way > ahead:
            continue
        return max(0, ahead - reach), holders[0]
    return length, None


def enemies_ahead(fight: AnyFight, mover: AnyFighter, way: int, limit: int) -> set[int]:
    """How far ahead, short of the limit, anyone of another side is. Most moves pass nobody, and need no line."""
    here, side, spot_of = mover.position, mover.side, fight.system.spot_of
    gaps = set()
    for each in fight.fighters.values():
        if each.side != side:
            ahead = (spot_of(each) - here) * way
            if 0 <= ahead < limit:
                gaps.add(ahead)
    return gaps


# Moving


def place_named(encounter: AnyEncounter, name: str) -> Place:
    for place in encounter.places:
        if place.name == name:
            return place
    raise Refusal("There is no place called {name} any more.", name=quoted(name))


def goal_of(fight: AnyFight, fighter: AnyFighter, intent: Intent) -> Goal:
    """The place or the target that the intent names, or else the nearest enemy."""
    if intent.place is not None:
        return place_named(fight.encounter, intent.place)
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
    length, holder = _first_holder(fight, fighter, way, length, goal, past)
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
    return _first_holder(fight, fighter, way, length)[0]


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
        return _shut(way.closed)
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
        raise _shut(place)


def _shut(place: Place) -> Refusal:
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


def out_of_reach(fight: AnyFight, fighter: AnyFighter, target: AnyFighter, too_far: Text) -> Refusal:
    """The refusal of a melee attack from too far off. It says what is in the way, if moving closer is no help."""
    way = approach(fight, fighter, target)
    if way.stopped and way.end == fighter.position:
        return refusal_of(fighter, way)
    return Refusal(too_far)


def obstacle(fight: AnyFight, fighter: AnyFighter, target: AnyFighter) -> Words:
    """What keeps the fighter from a melee attack on the target, however far they can move. Empty if nothing does."""
    closed = closed_between(fight.encounter, fighter.position, target.position)
    if closed:
        return msg("{place} is closed.", place=closed.label)
    way = approach(fight, fighter, target)
    if distance.to_spot(target, way.end) > fight.system.reach:
        return why_stopped(fighter, way)
    full = full_place(fight, fighter, target, way.end)
    return msg("{place} has no room left.", place=full.label) if full else ""
