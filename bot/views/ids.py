"""Component ids. Each carries all that its press needs, so buttons outlive a restart."""

import zlib

import msgspec

from rules.state import Intent


def make(kind: str, *parts: int | str) -> str:
    return ":".join(map(str, (kind, *parts)))


def token(thing: Intent | str) -> int:
    """A short stand-in for what would not fit an id. A press finds the thing again among those now on offer."""
    return zlib.crc32(msgspec.json.encode(thing))
