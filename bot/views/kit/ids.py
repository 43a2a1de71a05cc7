"""The ids of buttons, menus and forms: their base kinds and their wire format. An id holds all that its press needs.

On the wire an id is its struct's tag and fields, joined by colons: `Defend(7, 3, 99)` is `defend:7:3:99`.
Messages outlive a release, so a tag never changes, and a new field comes last and has a default.
Each kind is declared in the view that makes its button.
"""

import zlib
from typing import ClassVar, TypeVar

import msgspec
from msgspec import Struct

from bot.fights.record import Record
from rules.core.state import Intent


class Id(Struct, frozen=True, array_like=True):
    """Give a subclass a `tag`, and fields that are ints, bools or strings. Only the last may hold a colon."""

    # True if its label always names those whom it acts for or skips. Without that, a GM who also plays is asked
    # before a press on a public message touches another player's fighter.
    says_for_whom: ClassVar[bool] = False

    def __str__(self) -> str:
        tag, *parts = msgspec.to_builtins(self)
        wire: str = tag
        while parts and parts[-1] is None:
            parts.pop()
        for part in parts:
            wire += f":{part:d}" if isinstance(part, bool) else f":{part}"
        return wire


K = TypeVar("K", bound=Id)


def read(kind: type[K], wire: str) -> K:
    """The struct that `str` turned into this id. Raises msgspec.ValidationError if the id doesn't fit the kind."""
    parts = wire.split(":", len(kind.__struct_fields__))
    return msgspec.convert(parts, kind, strict=False)


def token(thing: Intent | str | list[int]) -> int:
    """A short stand-in for what would not fit an id. A press finds the thing again among those now on offer."""
    return zlib.crc32(msgspec.json.encode(thing))


class Ticketed(Id, frozen=True):
    """Holds for as long as an attack or a latecomer waits."""

    opened: int  # the fight's version when the wait began
    ticket: int  # the id of the attack or the latecomer


def is_spent(wire: str, record: Record) -> bool:
    """Whether an id was made for an attack or a latecomer that no longer waits."""
    tag = wire.partition(":")[0]
    for kind in Ticketed.__subclasses__():
        if kind.__struct_config__.tag == tag:
            button = read(kind, wire)
            return record.turn_state.tickets.get(button.ticket) != button.opened
    return False


class InTurn(Id, frozen=True):
    """Holds while its turn does, and serves each person once."""

    opened: int  # the fight's version when the turn opened
    made: int  # its version when the button was made, which tells one message's from another's


def moment(record: Record) -> tuple[int, int]:
    """The first two fields of an `InTurn` id that is made now."""
    return record.turn_state.opened, record.version


class ForFighter(InTurn, frozen=True):
    """One of a turn's own buttons. Without a fighter it is for the presser's own, or asks which is meant.

    A menu with such an id is that question, and its values are fighters.
    """

    fighter: int | None = None


ALL = 0  # as a fighter: all of the presser's who are waited for
