"""What a game must provide. Everything else is written once, for all of them."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic

from msgspec import Struct

from rules.core.book import COMMON, Book, Setting, Topic
from rules.core.refusal import Refusal
from rules.core.state import AnyFighter, B, Encounter, Fighter, Intent, Order, Pending, Pool, R, S, T

if TYPE_CHECKING:
    from rules.core.fight import Fight

Plan = Callable[[], None]
"""A legal action, not yet taken. Calling it rolls the dice and changes the fight."""

Document = dict[str, Any]
"""A sheet's keys and values, as in a TOML or JSON file."""


class Step(Struct, frozen=True):
    """What the round waits for, attacks aside. It waits for nobody when the round is spent."""

    key: str  # changes when the turn passes, which retires the buttons made for it
    waiting: Sequence[AnyFighter] = ()
    task: str = "to act"  # completes "Waiting for Gawain …"
    choices: tuple[Intent, ...] = ()  # if the step is one pick from a few, these become its buttons
    whole_round: bool = False  # skipping it closes the round


class Defence(Struct, frozen=True):
    """A legal answer to a waiting attack. `label` starts with Parry, Block, Dodge, Feint or Take."""

    intent: Intent
    label: str
    chance: float | None = None


class Odds(Struct, frozen=True):
    """Exact figures for one attack on its first target, who answers by their orders (`ask` as `auto`)."""

    intent: Intent  # with its words in full, and the weapon filled in
    hit: float  # the attack roll succeeds
    lands: float  # and no defence stops it outright
    damage: float  # expected
    down: float  # the target is put out of the fight


class Box(Struct, frozen=True):
    """One text box of the form that creates or edits a character."""

    key: str
    label: str
    text: str
    hint: str = ""


class Practice(Struct, frozen=True):
    """The fight at the practice table, from ready-made names."""

    name: str
    distance: int
    player: str
    enemies: tuple[str, ...]


class ReadyMade(Struct, frozen=True, forbid_unknown_fields=True):
    practice: Practice
    characters: tuple[Document, ...]  # offered to players first; either kind serves for both
    templates: tuple[Document, ...]


class System(ABC, Generic[S, T, R, B]):
    key: str
    title: str
    credit: str
    book: Book
    ready_made: ReadyMade
    sheet_type: type[S]
    stance_type: type[T]
    table_type: type[R]
    blow_type: type[B]

    pools: tuple[str, ...]
    reach: int
    unit: str = "m"
    round_name: str = "round"
    verbs: Mapping[str, frozenset[str]]  # each command of the game, with the Intent fields that it has a use for
    verb_names: Mapping[str, str] = {}  # where the game has a word of its own for a command
    missing: Mapping[str, str] = {}  # what to say of a command that the game lacks
    rolled_defences: frozenset[str] = frozenset()  # those for which the defender rolls
    surprise_check = False  # whether /encounter surprise takes check:true
    skills: tuple[str, ...] = ()  # those that /fighter set may add to a sheet
    form_hints: Mapping[str, str] = {}  # an example for each box of the character form
    blank: Document  # what the form starts from, but for the name

    @cached_property
    def settings(self) -> dict[str, Setting]:
        return {setting.name: setting for setting in (*self.book.settings, *COMMON.settings)}

    @cached_property
    def phrases(self) -> dict[str, str]:
        return COMMON.phrases | self.book.phrases

    @cached_property
    def out(self) -> frozenset[str]:
        return frozenset(condition.name for condition in self.book.conditions if condition.out)

    @cached_property
    def gone(self) -> frozenset[str]:
        return frozenset(condition.name for condition in self.book.conditions if condition.gone)

    @cached_property
    def encounter_type(self) -> type[Encounter[S, T, R, B]]:
        generic: Any = Encounter
        return generic[self.sheet_type, self.stance_type, self.table_type, self.blow_type]  # type: ignore[no-any-return]

    def topics(self) -> Iterable[Topic]:
        """/rules topics drawn from the tables, beyond the book's own."""
        return ()

    # Sheets

    def check_sheet(self, sheet: S) -> tuple[S, list[str]]:
        """The sheet with its words in their usual form, and notes for the reply. Raises SheetFault."""
        return sheet, []

    def read_foreign(self, content: str | Document, filename: str) -> tuple[Document, list[str]] | None:
        """A sheet and notes from text or JSON in a format of the game's own. None if it is not in one."""
        return None

    def form(self, sheet: S | None) -> tuple[Box, ...] | None:
        """At most five boxes, if the game has a better form than the common one. `read_form` reads them."""
        return None

    def read_form(self, boxes: Mapping[str, str]) -> tuple[Document, list[str]] | None:
        return None

    @abstractmethod
    def pools_of(self, sheet: S) -> dict[str, Pool]: ...

    @abstractmethod
    def figures(self, sheet: S) -> list[tuple[str, str]]:
        """The sheet's main figures but its pools, as a few (heading, text) lines."""

    # Fighters

    def new_stance(self, sheet: S, carried: T | None) -> T:
        """`carried` is the stance at the end of the last fight, when wounds carry over."""
        return self.stance_type()

    def enter(self, fight: Fight[S, T, R, B], fighter: Fighter[S, T]) -> None:
        """A fighter has just joined, perhaps in mid-round. May refuse."""

    def refit(self, fight: Fight[S, T, R, B], fighter: Fighter[S, T], before: S) -> None:
        """The GM has changed a figure of the sheet, perhaps its weapons. May refuse."""

    @abstractmethod
    def settle(self, fight: Fight[S, T, R, B], fighter: Fighter[S, T], pool: str, change: int) -> None:
        """Apply at once what follows from a pool that the GM changed."""

    def condition_changed(self, fight: Fight[S, T, R, B], fighter: Fighter[S, T], condition: str, on: bool) -> None:
        """The GM gave or cleared a condition, or its time ran out."""

    def surprise(self, fight: Fight[S, T, R, B], victims: list[Fighter[S, T]], check: bool) -> None:
        for fighter in victims:
            fight.afflict(fighter, "surprised")

    def check_state(self, fight: Fight[S, T, R, B]) -> None:
        """Refuse stances, a table or blows, from an imported file, that play could not have made."""

    # Rounds

    @abstractmethod
    def open_round(self, fight: Fight[S, T, R, B]) -> None: ...

    def close_round(self, fight: Fight[S, T, R, B]) -> None:
        """Called before timed conditions run down and the winner is looked for."""

    @abstractmethod
    def step(self, fight: Fight[S, T, R, B]) -> Step:
        """Asked only in an open round. Changes nothing."""

    @abstractmethod
    def end_turn(self, fight: Fight[S, T, R, B], fighter: Fighter[S, T]) -> None:
        """Stop waiting for a fighter whom the step waits for."""

    def skip(self, fight: Fight[S, T, R, B]) -> list[Fighter[S, T]]:
        """The GM's /next passes over the step. Returns those who were passed over."""
        skipped = list(self.step(fight).waiting)
        for fighter in skipped:
            self.end_turn(fight, fighter)
        return skipped

    def advance(self, fight: Fight[S, T, R, B]) -> None:
        """Called in an open round after every change, a removal included: pass spent turns, resolve what is due."""

    # Actions

    @abstractmethod
    def plan(self, fight: Fight[S, T, R, B], fighter: Fighter[S, T], intent: Intent) -> Plan:
        """The one judge of what is legal: raises a Refusal, or returns the action. Changes and rolls nothing.

        The fighter is standing. Outside an open round it is asked only about /act, and about defences.
        """

    @abstractmethod
    def attacks(self, fight: Fight[S, T, R, B], fighter: Fighter[S, T], target: Fighter[S, T]) -> Iterable[Intent]:
        """The ways worth weighing to attack the target, legal now or not."""

    def options(self, fight: Fight[S, T, R, B], fighter: Fighter[S, T]) -> Iterable[Intent]:
        """Everything else that the fighter might do, legal now or not; moves towards the enemy go longest first."""
        return ()

    def words(self, fighter: Fighter[S, T], verb: str, option: str) -> Iterable[str]:
        """What an Intent's weapon, maneuver, location or choice may be, legal now or not."""
        return ()

    def defences(self, fight: Fight[S, T, R, B], pending: Pending[B]) -> list[Defence]:
        """The legal answers, the best of each kind first and Take last."""
        return []

    def ordered_defence(self, fight: Fight[S, T, R, B], pending: Pending[B], order: Order) -> Intent:
        """The legal answer that a standing order gives."""
        return Intent("take", answers=pending.id)

    @abstractmethod
    def choose(self, fight: Fight[S, T, R, B], fighter: Fighter[S, T]) -> Iterable[Intent]:
        """The autopilot's wishes, best first. The first legal one is taken; with none, the turn ends."""

    def odds(self, fight: Fight[S, T, R, B], fighter: Fighter[S, T], intent: Intent) -> Odds:
        """Refuses an attack that can't be made from here, but not one that is merely out of turn."""
        raise Refusal(f"{self.title} has no odds.")

    # The tracker

    def order(self, fight: Fight[S, T, R, B]) -> list[Fighter[S, T]] | None:
        """Every fighter in order of play, if the tracker should list them so and not side by side."""
        return None

    def notes(self, fight: Fight[S, T, R, B], fighter: Fighter[S, T]) -> list[str]:
        """What lingers, in a few words each. Public, so never a pool or the name of a hidden fighter."""
        return []


AnySystem = System[Any, Any, Any, Any]
