"""The two readings that come in pages, for their commands and their buttons alike."""

import asyncio

from bot.fights.referee import open_fight
from bot.gateway.dispatcher import Request
from bot.views import log, tracker
from bot.views.message import Message
from rules.engine.access import is_gm
from rules.registry import read_only


async def status(request: Request, page: int = 0) -> Message:
    fight, record = await request.fight()
    return tracker.status(fight, record, is_gm(fight, request.caller), page)


async def history(request: Request, page: int | None = None) -> Message:
    """The log of a fight that has ended can be read until the next one starts."""
    referee = request.dispatcher.referee
    record = await referee.read(request.channel)
    fight = read_only(record.encounter) if record.encounter else open_fight(record)
    return await asyncio.to_thread(
        log.page, fight, await referee.journal.log(record), is_gm(fight, request.caller), page
    )
