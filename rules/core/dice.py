"""All chance: dice that the bot rolls, and rolls entered from the table."""

import math
import random
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import TypeVar

from msgspec import Struct

from rules.core import limits
from rules.core.refusal import Refusal, quoted

X = TypeVar("X")


class Roll(Struct, frozen=True, array_like=True):
    """An entered roll has a total and no faces."""

    count: int
    sides: int
    total: int
    faces: tuple[int, ...] = ()


class ImpossibleRoll(Refusal):
    """An entered number that the dice can't show."""


def require_possible(total: int, count: int, sides: int, what: str) -> None:
    if not count <= total <= count * sides:
        raise ImpossibleRoll(
            f"{total} can't be rolled for {what}: {count}d{sides} gives {count} to {count * sides}. "
            "Enter the sum of the faces, without modifiers."
        )


def read_entered(text: str) -> list[int]:
    words = re.split(r"[\s,;]+", text.strip(" \t\"'“”‘’,;"))
    if len(words) > limits.DICE:
        raise Refusal(f"At most {limits.DICE:,} rolls can be entered at once.")
    for word in words:
        if not re.fullmatch(r"\d{1,6}", word):
            raise Refusal(f'{quoted(word)} is not a roll. Enter one whole number for each roll, as in dice:"9 27".')
    return [int(word) for word in words]


class Dice:
    """Gives entered rolls first, in order, and rolls the rest: from the secure source, unless given another."""

    def __init__(self, source: random.Random | None = None) -> None:
        self._random = (source or random.SystemRandom()).random
        self.entered: list[int] = []
        self.defence: int | None = None  # entered with a defence, for its own roll
        self.kept = 0  # how many of `entered` were entered earlier, with the attack
        self.sharers = 1  # how many of a group have yet to act on them

    def roll(self, count: int, sides: int, what: str, defence: bool = False) -> Roll:
        """`what` names the roll in a refusal, as in "the attack"."""
        total = None
        if defence and self.defence is not None:
            total, self.defence = self.defence, None
        elif self.kept:
            # The defender didn't enter this number and can't mend it, so one that doesn't fit waits for a later roll.
            if count <= self.entered[0] <= count * sides:
                total, self.kept = self.entered.pop(0), self.kept - 1
        elif self.entered:
            total = self.entered.pop(0)
        if total is not None:
            require_possible(total, count, sides, what)
            return Roll(count, sides, total)
        draw = self._random
        faces = tuple([int(draw() * sides) + 1 for _ in range(count)])
        return Roll(count, sides, sum(faces), faces)

    def pick(self, choices: Sequence[X]) -> X:
        """A draw that takes no entered die."""
        return choices[int(self._random() * len(choices))]

    def take_rest(self) -> list[int]:
        """Hand over the entered rolls to an action that resolves later. A group shares them out evenly."""
        share = math.ceil(len(self.entered) / self.sharers)
        rest, self.entered = self.entered[:share], self.entered[share:]
        return rest

    def take_unused(self) -> list[int]:
        rest = self.entered if self.defence is None else [self.defence, *self.entered]
        self.entered, self.defence, self.kept = [], None, 0
        return rest


@lru_cache(maxsize=256)
def chances(count: int, sides: int) -> tuple[tuple[int, float], ...]:
    """Each sum that the dice can show, with its exact chance."""
    ways = [1]
    for _ in range(count):
        running, wider = 0, []
        for index in range(len(ways) + sides - 1):
            running += ways[index] if index < len(ways) else 0
            running -= ways[index - sides] if index >= sides else 0
            wider.append(running)
        ways = wider
    outcomes = sides**count
    return tuple((count + index, number / outcomes) for index, number in enumerate(ways))


@lru_cache(maxsize=1024)
def chance_at_most(count: int, sides: int, total: int) -> float:
    return 1.0 if total >= count * sides else sum(chance for rolled, chance in chances(count, sides) if rolled <= total)
