"""Who holds the line, and whom they stop.

Nobody hidden holds, so every answer here may be shown to a player who can see the fighter.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from rules.core import distance
from rules.core.place import Place
from rules.core.state import BYSTANDER, FLYING, AnyFighter

if TYPE_CHECKING:
    from rules.core.fight import AnyFight


EACH_HOLDS = 2
_NOT_HOLDING = frozenset({"prone", FLYING, BYSTANDER})

Line = dict[int, list[AnyFighter]]
"""Those who hold, by their spot."""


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


def first_holder(
    fight: AnyFight,
    mover: AnyFighter,
    way: int,
    length: int,
    goal: AnyFighter | Place | None = None,
    past: AnyFighter | None = None,
) -> tuple[int, AnyFighter | None]:
    """How much of that length the mover covers, and who holds them there."""
    here, reach = mover.position, fight.system.reach
    gaps = enemies_ahead(fight, mover, way, length + reach)
    if 0 in gaps and way == distance.rearwards(fight.encounter, mover.side):
        gaps.remove(0)  # nobody on the same spot holds one who retreats
    if not gaps or FLYING in mover.conditions:
        return length, None
    line = _line(fight)
    for ahead in sorted(gaps):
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
