"""Component ids. Each carries all that its press needs, so buttons outlive a restart."""

import zlib

import msgspec

from bot.fights.record import Record
from rules.core.state import Intent


def make(kind: str, *parts: int | str) -> str:
    return ":".join(map(str, (kind, *parts)))


def in_turn(record: Record, kind: str, *parts: int | str) -> str:
    """For a button or menu that holds while this turn does. The version tells one message's from another's."""
    return make(kind, record.marks.opened, record.version, *parts)


def token(thing: Intent | str) -> int:
    """A short stand-in for what would not fit an id. A press finds the thing again among those now on offer."""
    return zlib.crc32(msgspec.json.encode(thing))
