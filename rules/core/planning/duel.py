"""Weighing a choice by what it does to the chance of winning: an exchange of blows, and shooting against closing."""

import math
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from rules.core.planning.sparring import CACHED

_MOST_SURE = 0.6  # a fighter who counted on more would dawdle, and one who counted on less would flail
_STEP = 1.3  # between the figures that `rough` gives
_LONGEST = 30  # rounds of shooting that are looked ahead
_HASTE = 0.004  # the worth of a round saved, which settles a choice where nothing is at risk
_HABIT = 0.25  # of a round's damage: the lead that it takes to change from shooting to closing, or back
_SHELTERED = 0.6  # what the melee is worth to one who would leave a safe place for it
_CAUGHT = 0.6  # what is left of the first blow of one who is caught with a missile weapon in hand


@lru_cache(maxsize=1024)
def rough(life: int) -> int:
    """A near figure out of a few, so that a cached choice serves again. It is at least 1."""
    return round(_STEP ** round(math.log(max(1, life), _STEP)))


def footing(dealt: float, taken: float) -> float:
    """The chance to win a duel, given the share of the other's life that each takes in a round."""
    if not dealt + taken:
        return 0.5
    return min(_MOST_SURE, max(1 - _MOST_SURE, dealt / (dealt + taken)))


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
    shot: float = 0  # for each
    first: int = 1  # the round of the first shot, with this one as 1
    period: int = 1  # rounds from one shot to the next
    once: bool = False  # the missile is thrown, and then gone
    ready: bool = False  # it is the weapon that they are using
    point_blank: float = 0  # in a round of shooting on with the enemy at arm's length

    def shoots(self, turn: int) -> float:
        late = turn - self.first
        if late < 0 or late % self.period or (late and self.once):
            return 0.0
        return self.shot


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
    """The share of their life that the winner has left: negative if that is the enemy."""
    speed = (own.speed if own_closes else 0) + (enemy.speed if enemy_closes else 0)
    dealt = taken = 0.0
    turn = 1
    while room > speed * turn:
        dealt += 0 if own_closes else own.shoots(turn) / enemy.life
        taken += 0 if enemy_closes else enemy.shoots(turn) / own.life
        if dealt >= 1 or taken >= 1:
            return min(1.0, dealt) - min(1.0, taken) - _HASTE * turn
        if turn == _LONGEST:
            return (dealt - taken - _HASTE * turn) / max(dealt, taken, 0.01)  # as if it went on like this
        turn += 1
    own_start, own_rate = _at_arms_length(own, own_closes, turn)
    enemy_start, enemy_rate = _at_arms_length(enemy, enemy_closes, turn)
    dealt, dealing = dealt + own_start / enemy.life, own_rate / enemy.life
    taken, taking = taken + enemy_start / own.life, enemy_rate / own.life
    rounds = min((1 - dealt) / max(dealing, 1e-4), (1 - taken) / max(taking, 1e-4))
    return dealt - taken + (dealing - taking) * rounds - _HASTE * (turn + rounds)


def _at_arms_length(style: Style, closed: bool, turn: int) -> tuple[float, float]:
    """The damage in the round in which the two meet, and in each one after."""
    if closed:
        return style.melee, style.melee
    return max(style.shoots(turn), _CAUGHT * style.melee), max(style.melee, style.point_blank)
