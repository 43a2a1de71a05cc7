"""The two readings that come in pages, for their commands and their buttons alike."""

import asyncio

from bot.desk import Visit
from bot.referee import open_fight
from bot.views import log, tracker
from bot.views.message import Message
from rules.access import is_gm
from rules.registry import reading


async def status(visit: Visit, page: int = 0) -> Message:
    fight, record = await visit.fight()
    return tracker.status(fight, record, is_gm(fight, visit.caller), page)


async def history(visit: Visit, page: int | None = None) -> Message:
    """The log of a fight that has ended can be read until the next one starts."""
    referee = visit.desk.referee
    record = await referee.read(visit.channel)
    fight = reading(record.encounter) if record.encounter else open_fight(record)
    return await asyncio.to_thread(log.page, fight, await referee.journal.log(record), is_gm(fight, visit.caller), page)
