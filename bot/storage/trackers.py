"""Which message is each channel's tracker."""

from sqlalchemy import bindparam, select

from bot.storage.database import Database
from bot.storage.schema import trackers

_MESSAGE = select(trackers.c.message).where(
    trackers.c.channel == bindparam("channel"), trackers.c.fight == bindparam("fight")
)


async def message_of(database: Database, channel: int, fight: int) -> int | None:
    rows = await database.read(_MESSAGE, channel=channel, fight=fight)
    return rows[0].message if rows else None


async def save(database: Database, channel: int, fight: int, message: int) -> None:
    row = {"channel": channel, "fight": fight, "message": message}
    await database.write([(database.upsert(trackers), [row])])
