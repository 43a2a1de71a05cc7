"""The turns in which the shards of several processes log in to Discord."""

from contextlib import suppress

from sqlalchemy import select

from bot.storage.database import Database
from bot.storage.errors import Conflict
from bot.storage.schema import logins

_LAST = select(logins).order_by(logins.c.turn.desc()).limit(1)
_KEPT = 100  # turns; a slow process must still collide with the one that it lost


async def book(database: Database, now: float, gap: float) -> float:
    """Books the next free turn, at least `gap` seconds after the one before. Returns its Unix time."""
    while True:
        turn, at = 1, now
        for last in await database.read(_LAST):
            turn, at = last.turn + 1, max(now, last.at + gap)
        take = logins.insert(), [{"turn": turn, "at": at}]
        with suppress(Conflict):
            await database.write([take, (logins.delete().where(logins.c.turn < turn - _KEPT), [{}])])
            return at
