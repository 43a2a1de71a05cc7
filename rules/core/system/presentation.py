"""What a game says about how it is shown: its words, its topics and its lines on the tracker."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import TYPE_CHECKING, Generic

from rules.core.book import Topic
from rules.core.state import B, Fighter, R, S, T

if TYPE_CHECKING:
    from rules.core.fight import Fight


class Presentation(ABC, Generic[S, T, R, B]):
    credit: str
    unit: str = "m"
    round_name: str = "round"

    def topics(self) -> Iterable[Topic]:
        """/rules topics drawn from the game's figures, beyond the book's own."""
        return ()

    @abstractmethod
    def figures(self, sheet: S) -> list[tuple[str, str]]:
        """The sheet's main figures but its pools, as a few (heading, text) lines."""

    def order(self, fight: Fight[S, T, R, B]) -> list[Fighter[S, T]] | None:
        """Every fighter in order of play, if the tracker should list them so and not side by side."""
        return None

    def notes(self, fight: Fight[S, T, R, B], fighter: Fighter[S, T]) -> list[str]:
        """What lingers, in a few words each. Public, so never a pool or the name of a hidden fighter."""
        return []
