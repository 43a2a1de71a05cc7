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
from rules.core.words import Words, vocab

X = TypeVar("X")


class Roll(Struct, frozen=True, array_like=True):
    """An entered roll has a total and no faces."""

    count: int
    sides: int
    total: int
    faces: tuple[int, ...] = ()


class ImpossibleRoll(Refusal):
    """An entered number that the dice can't show."""


def require_possible(total: int, count: int, sides: int, what: Words) -> None:
    if not count <= total <= count * sides:
        raise ImpossibleRoll(
            "{total} can't be rolled for {what}: {count}d{sides} gives {count} to {most}. "
            "Enter the sum of the faces, without modifiers.",
            total=total,
            what=vocab(what),
            count=count,
            sides=sides,
            most=count * sides,
        )


def read_entered(text: str) -> list[int]:
    words = re.split(r"[\s,;]+", text.strip(" \t\"'“”‘’,;"))
    if len(words) > limits.DICE:
        raise Refusal("At most {most:,} rolls can be entered at once.", most=limits.DICE)
    for word in words:
        if not re.fullmatch(r"\d{1,6}", word):
            raise Refusal(
                '{word} is not a roll. Enter one whole number for each roll, as in dice:"9 27".', word=quoted(word)
            )
    return [int(word) for word in words]


class EnteredRolls:
    """Rolls made at the table, given out in order."""

    def __init__(self, rolls: Sequence[int] = ()) -> None:
        self.rolls = list(rolls)
        self._for_defence: int | None = None
        self._kept = 0  # how many of the rolls were entered earlier, with the attack
        self._sharers = 1

    def next(self, count: int, sides: int, defence: bool) -> int | None:
        """The total for a roll of those dice, if one was entered."""
        if defence and self._for_defence is not None:
            return self.take_defence()
        if self._kept:
            # The defender didn't enter this number and can't mend it, so one that doesn't fit waits for a later roll.
            if not count <= self.rolls[0] <= count * sides:
                return None
            self._kept -= 1
        return self.rolls.pop(0) if self.rolls else None

    def reserve_defence(self) -> None:
        """Set the next roll aside for the defender's own."""
        if self.rolls and self._for_defence is None:
            self._for_defence = self.rolls.pop(0)

    def take_defence(self) -> int | None:
        total, self._for_defence = self._for_defence, None
        return total

    def bring_back(self, kept: Sequence[int]) -> None:
        """Put first the rolls that were kept for a waiting attack."""
        self.rolls = [*kept, *self.rolls]
        self._kept = len(kept)

    def share_among(self, fighters: int) -> None:
        """Say how many of a group have yet to act on these rolls."""
        self._sharers = fighters

    @property
    def more_to_act(self) -> bool:
        """Whether others of a group come after the one who acts now."""
        return self._sharers > 1

    def take_share(self) -> list[int]:
        share = math.ceil(len(self.rolls) / self._sharers)
        taken, self.rolls = self.rolls[:share], self.rolls[share:]
        return taken

    def take_all(self) -> list[int]:
        defence = self.take_defence()
        rest, self.rolls, self._kept = self.rolls, [], 0
        return rest if defence is None else [defence, *rest]


class Dice:
    """Gives entered rolls first, in order, and rolls the rest: from the secure source, unless given another."""

    def __init__(self, source: random.Random | None = None) -> None:
        self._random = (source or random.SystemRandom()).random
        self.given = EnteredRolls()

    @property
    def entered(self) -> list[int]:
        """The entered rolls that are still to come."""
        return self.given.rolls

    @entered.setter
    def entered(self, rolls: Sequence[int]) -> None:
        self.given = EnteredRolls(rolls)

    def roll(self, count: int, sides: int, what: Words, defence: bool = False) -> Roll:
        """`what` names the roll in a refusal, as in "the attack"."""
        total = self.given.next(count, sides, defence)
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
        return self.given.take_share()

    def take_unused(self) -> list[int]:
        return self.given.take_all()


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
