"""The ids of buttons, menus and forms: one struct for each kind. An id holds all that its press needs.

On the wire an id is its struct's tag and fields, joined by colons: `Defend(7, 3, 99)` is `defend:7:3:99`.
Messages outlive a release, so a tag never changes, and a new field comes last and has a default.
A view may declare kinds of its own, beside the buttons that carry them.
"""

import zlib
from typing import Literal, TypeVar

import msgspec
from msgspec import Struct

from bot.fights.record import Record
from rules.core.state import Intent

Offer = Literal["attack", "repeat", "move", "more"]


class Id(Struct, frozen=True, array_like=True):
    """Give a subclass a `tag`, and fields that are ints, bools or strings. Only the last may hold a colon."""

    def __str__(self) -> str:
        parts = [self.__struct_config__.tag, *msgspec.structs.astuple(self)]
        while parts[-1] is None:
            parts.pop()
        return ":".join(str(int(part) if isinstance(part, bool) else part) for part in parts)


K = TypeVar("K", bound=Id)


def read(kind: type[K], wire: str) -> K:
    """The struct that `str` turned into this id. Raises msgspec.ValidationError if the id doesn't fit the kind."""
    parts = wire.split(":", len(kind.__struct_fields__))
    return msgspec.convert(parts, kind, strict=False)


def token(thing: Intent | str) -> int:
    """A short stand-in for what would not fit an id. A press finds the thing again among those now on offer."""
    return zlib.crc32(msgspec.json.encode(thing))


def make(kind: str, *parts: int | str) -> str:
    return ":".join(map(str, (kind, *parts)))


class Status(Id, frozen=True, tag="status"):
    pass


class Join(Id, frozen=True, tag="join"):
    pass


class Seat(Id, frozen=True, tag="seat"):
    """Joins with one character. `character` is the token of its name, or a word that tells one menu from another."""

    character: str
    side: str


class Page(Id, frozen=True, tag="page"):
    reading: Literal["status", "log"]
    number: int
    place: str  # tells apart two buttons of one message that lead to the same page


# These hold for as long as an attack or a latecomer waits.


class Ticketed(Id, frozen=True):
    opened: int  # the fight's version when the wait began
    ticket: int  # the id of the attack or the latecomer


class Defend(Ticketed, frozen=True, tag="defend"):
    defence: int  # a token


class ResolveAll(Ticketed, frozen=True, tag="resolve"):
    pass


class Admit(Ticketed, frozen=True, tag="admit"):
    welcome: bool


# These hold while their turn does, and serve each person once.


class InTurn(Id, frozen=True):
    opened: int  # the fight's version when the turn opened
    made: int  # its version when the button was made, which tells one message's from another's


def moment(record: Record) -> tuple[int, int]:
    """The first two fields of an `InTurn` id that is made now."""
    return record.marks.opened, record.version


class Attack(InTurn, frozen=True, tag="attack"):
    pass


class Repeat(InTurn, frozen=True, tag="repeat"):
    pass


class Move(InTurn, frozen=True, tag="move"):
    pass


class More(InTurn, frozen=True, tag="more"):
    pass


class Who(InTurn, frozen=True, tag="who"):
    """The menu of fighters, for someone who has several."""

    offer: Offer


class Strike(InTurn, frozen=True, tag="strike"):
    """The menu of targets for a plain attack."""

    fighter: int


class Ways(InTurn, frozen=True, tag="ways"):
    """The menu of targets for a special attack."""

    fighter: int


class Way(InTurn, frozen=True, tag="way"):
    """The menu of the ways to attack one target."""

    fighter: int
    target: int


class Do(InTurn, frozen=True, tag="do"):
    """The button for one move, by its token, or with none the menu of other actions."""

    fighter: int
    move: int | None = None


class Pick(InTurn, frozen=True, tag="pick"):
    """One of the choices that the step asks for, such as a tactic."""

    choice: int  # a token


class EndTurn(InTurn, frozen=True, tag="end"):
    pass


class Pass(InTurn, frozen=True, tag="pass"):
    """Ends one fighter's turn."""

    fighter: int


class Next(InTurn, frozen=True, tag="next"):
    pass


class Skip(InTurn, frozen=True, tag="skip"):
    """The GM's /next."""
