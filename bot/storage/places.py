"""Where each open fight is, so that it can be ended when its channel or its server is gone."""

from collections.abc import Collection

from msgspec import Struct
from msgspec.structs import asdict
from sqlalchemy import bindparam, select

from bot.storage.database import Database, Work
from bot.storage.schema import journal, places

_DELETE = places.delete().where(places.c.channel == bindparam("which"))


class Place(Struct, frozen=True):
    channel: int
    parent: int | None  # a thread's channel
    guild: int
    application: int  # another application, run on this database, can't tell what is gone


def note(database: Database, place: Place) -> Work:
    return [(database.upsert(places), [asdict(place)])]


def strike(channel: int) -> Work:
    return [(_DELETE, [{"which": channel}])]


async def of_application(database: Database, application: int) -> list[Place]:
    rows = await database.read(select(places).where(places.c.application == application))
    return [Place(**row._asdict()) for row in rows]


async def in_guild(database: Database, guild: int, channels: Collection[int]) -> set[int]:
    """The channels of a server that may hold an open fight: those noted here, and those of `channels` with any."""
    noted = await database.read(select(places.c.channel).where(places.c.guild == guild))
    return {row.channel for row in noted} | await with_fights(database, channels)


async def threads_of(database: Database, guild: int, parent: int) -> set[int]:
    rows = await database.read(select(places.c.channel).where(places.c.guild == guild, places.c.parent == parent))
    return {row.channel for row in rows}


async def with_fights(database: Database, channels: Collection[int]) -> set[int]:
    """Those of the channels that have had a fight. One that an older release opened has no place noted."""
    rows = await database.read(select(journal.c.channel).where(journal.c.channel.in_(channels)).distinct())
    return {row.channel for row in rows}
