"""Keeping each fight's tracker message up to date. Edits are coalesced, because channels are rate-limited."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import suppress

import discord
from cachetools import LRUCache

from bot.fights.record import Record
from bot.gateway import payloads
from bot.gateway.reply import NETWORK_FAULTS, delivered
from bot.storage import trackers as stored
from bot.storage.database import Database
from bot.storage.errors import StorageError
from bot.views.tracker import tracker
from rules.registry import read_only

log = logging.getLogger(__name__)

DELAY = 1.3  # seconds; the promise is 2
DELETED, TOO_MANY_EDITS = 10008, 30046
_TRIES = 3
_REMEMBERED = 5000


class Trackers:
    def __init__(self, client: discord.Client, database: Database, delay: float = DELAY) -> None:
        self._client, self._database, self._delay = client, database, delay
        self._due: dict[int, dict[int, tuple[Record, bool]]] = {}  # by channel and fight, with leave to pin
        self._tasks: dict[int, asyncio.Task[None]] = {}
        self._posted: LRUCache[int, tuple[int, int]] = LRUCache(_REMEMBERED)  # by channel: the fight and its message
        self._stopping = asyncio.Event()

    def touch(self, record: Record, may_pin: bool = False) -> None:
        due = self._due.setdefault(record.channel, {})
        if record.fight not in due or due[record.fight][0].version < record.version:
            due[record.fight] = record, may_pin
        if record.channel not in self._tasks:
            self._tasks[record.channel] = asyncio.create_task(self._keep(record.channel))

    async def flush(self, patience: float) -> None:
        self._stopping.set()
        tasks = list(self._tasks.values())
        if tasks:
            await asyncio.wait(tasks, timeout=patience)
        for task in tasks:
            task.cancel()

    async def _pause(self, seconds: float) -> None:
        if seconds:
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await self._stopping.wait()

    async def _keep(self, channel: int) -> None:
        try:
            while channel in self._due:
                await self._pause(self._delay)
                for record, may_pin in self._due.pop(channel).values():
                    await self._persist(record, may_pin)
        except Exception:
            log.exception("The tracker of channel %d could not be drawn", channel)
            self._due.pop(channel, None)
        finally:
            del self._tasks[channel]

    async def _persist(self, record: Record, may_pin: bool) -> None:
        for tries in range(1, _TRIES + 1):
            try:
                return await self._show(record, may_pin)
            except (*NETWORK_FAULTS, StorageError) as fault:
                log.info("The tracker of channel %d is not up to date: %s", record.channel, fault)
                # No permission, or an archived thread: the fight runs on, and the next action tries again.
                hopeless = getattr(fault, "status", 500) in (400, 403, 404)
                if hopeless or record.fight in self._due.get(record.channel, ()):
                    return None
                await self._pause(self._delay * tries)
        return None

    async def _show(self, record: Record, may_pin: bool) -> None:
        assert record.encounter is not None
        channel, message = self._client.get_partial_messageable(record.channel), tracker(read_only(record.encounter))
        ended = record.encounter.ended
        async for posted in self._known(record):
            old = channel.get_partial_message(posted)
            try:
                await old.edit(**payloads.to_edit(message))
            except discord.HTTPException as fault:
                if fault.code not in (DELETED, TOO_MANY_EDITS):
                    raise
                if fault.code == TOO_MANY_EDITS and not ended:
                    await delivered(old.delete(), "the removal of an old tracker")
                continue
            if not ended:
                self._remember(record, posted)
            elif may_pin:
                await delivered(old.unpin(), "an unpinning")
            return
        if ended:
            return
        new = await channel.send(**payloads.to_send(message))
        self._remember(record, new.id)
        await stored.save(self._database, record.channel, record.fight, new.id)
        if may_pin:
            await delivered(new.pin(), "a pin")

    async def _known(self, record: Record) -> AsyncIterator[int]:
        """The fight's tracker as remembered, and then as stored: another process may have posted it again."""
        fight, remembered = self._posted.get(record.channel, (0, 0))
        if record.encounter and record.encounter.ended:
            self._posted.pop(record.channel, None)  # once it is pruned, a later fight may get its number
        if fight == record.fight:
            yield remembered
        saved = await stored.message_of(self._database, record.channel, record.fight)
        if saved is not None and saved != remembered:
            yield saved

    def _remember(self, record: Record, message: int) -> None:
        self._posted[record.channel] = record.fight, message
