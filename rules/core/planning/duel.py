"""Weighing a choice by what it does to the chance of winning: an exchange of blows, and shooting against closing."""

import math
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from rules.core.planning.caches import CACHED

_LONGEST = 30  # rounds of shooting that are looked ahead
_LITTLE = 0.001
_HASTE = 0.002  # the worth of a round saved, which settles a choice where nothing is at risk
_HABIT = 0.1  # of a round's damage: the lead that it takes to change from shooting to closing, or back
_SHELTERED = 0.6  # what the melee is worth to one who would leave a safe place for it
_CAUGHT = 0.6  # what is left of the first blow of one who is caught with a missile weapon in hand


@lru_cache(maxsize=1024)
def rough(life: int, step: float = 1.3) -> int:
    """A near figure out of a few, so that a cached choice serves again. It is at least 1."""
    return round(math.pow(step, round(math.log(max(1, life), step))))


def footing(dealt: float, taken: float, least: float, most: float) -> float:
    """The chance to win a duel, given the share of the other's life that each takes in a round, within bounds.

    A fighter who counted on a sure win would dawdle, and one who counted on none would flail.
    """
    chance = dealt / (dealt + taken) if dealt else 0.0
    return min(most, max(least, chance))


def gain(dealt: float, taken: float, chance: float, crowd: float, stops: float, stopped: float = 0) -> float:
    """What one exchange adds to that `chance` of winning, with `crowd` enemies striking back.

    Taking a share of someone's life counts as that chance of beating them. `stops` is the chance that a beaten
    target never gets their blow in, and `stopped` the same for the fighter.
    """
    spared_by_others: float = (1 - taken) ** max(0.0, crowd - 1)
    beaten = 1 - spared_by_others * (1 - taken * min(1.0, crowd) * (1 - dealt * stops))
    return dealt * (1 - beaten * stopped) * (1 - chance) - beaten * chance


class Style(Struct, frozen=True):
    """How one fighter can hurt another, in expected damage."""

    life: int
    speed: int
    melee: float  # in a round
    shot: float = 0  # for each, from here
    near_shot: float = 0  # and once the ground left to close is no more than `near`
    near: int = 0
    first: int = 1  # the round of the first shot, with this one as 1
    period: int = 1  # rounds from one shot to the next
    once: bool = False  # the missile is thrown, and then gone
    ready: bool = False  # it is the weapon that they are using
    point_blank: float = 0  # in a round of shooting on with the enemy at arm's length

    def shoots(self, turn: int, room: int) -> float:
        late = turn - self.first
        if late < 0 or late % self.period or (late and self.once):
            return 0.0
        return self.near_shot if room <= self.near else self.shot


@lru_cache(maxsize=CACHED)
def edge_of_shooting(own: Style, enemy: Style, room: int) -> float:
    """How much better it is to stand and shoot than to close that much ground, against the enemy's best answer."""
    if room <= 0 and own.melee:
        return own.point_blank - own.melee
    if not (enemy.melee or enemy.shot):
        own = replace(own, melee=own.melee * _SHELTERED)
    answers = (True, False) if enemy.shot else (True,)
    standing = min(_lead(own, False, enemy, closes, room) for closes in answers)
    if not own.melee:
        return _LONGEST + standing  # there is nothing to close in with
    closing = min(_lead(own, True, enemy, closes, room) for closes in answers)
    # Changing one's mind wastes what has been done, so a near thing goes to the weapon that is ready.
    habit = _HABIT * min(1.0, own.melee / enemy.life)
    return standing - closing + (habit if own.ready else -habit)


def _lead(own: Style, own_closes: bool, enemy: Style, enemy_closes: bool, room: int) -> float:
    """From -1 for a sure loss to 1 for a sure win.

    The dice can let the loser live on, so the race is run for twice as long as they should last, and the damage is
    compared.
    """
    speed = (own.speed if own_closes else 0) + (enemy.speed if enemy_closes else 0)
    dealt = taken = 0.0  # as shares of the other's life
    turn, end = 1, _LONGEST
    while room > speed * turn:
        left = room - speed * (turn - 1)
        if not own_closes:
            dealt += own.shoots(turn, left) / enemy.life
        if not enemy_closes:
            taken += enemy.shoots(turn, left) / own.life
        if max(dealt, taken) >= 1:
            end = min(end, 2 * turn)
        if turn >= end:
            return _compared(dealt, taken, turn / max(dealt, _LITTLE))
        turn += 1
    own_start, own_rate = _at_arms_length(own, own_closes, turn)
    enemy_start, enemy_rate = _at_arms_length(enemy, enemy_closes, turn)
    dealt, dealing = dealt + own_start / enemy.life, own_rate / enemy.life
    taken, taking = taken + enemy_start / own.life, enemy_rate / own.life
    to_win, to_lose = (1 - dealt) / max(dealing, _LITTLE), (1 - taken) / max(taking, _LITTLE)
    rounds = min(end - turn, turn + 2 * max(0.0, min(to_win, to_lose)))
    return _compared(dealt + dealing * rounds, taken + taking * rounds, turn + to_win)


def _compared(dealt: float, taken: float, rounds_to_win: float) -> float:
    return (dealt - taken) / max(dealt + taken, _LITTLE) - _HASTE * min(rounds_to_win, 3 * _LONGEST)


def _at_arms_length(style: Style, closed: bool, turn: int) -> tuple[float, float]:
    """The damage in the round in which the two meet, and in each one after."""
    if closed and style.melee:
        return style.melee, style.melee
    return max(style.shoots(turn, 0), _CAUGHT * style.melee), max(style.melee, style.point_blank)
