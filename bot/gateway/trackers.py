"""Keeping each fight's tracker message up to date and near the action. Edits are coalesced: they are rate-limited."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import suppress

import discord
from cachetools import LRUCache
from msgspec import Struct

from bot.fights.offload import off_loop, on_behalf_of
from bot.fights.record import Record
from bot.fights.referee import Referee
from bot.gateway import payloads
from bot.gateway.connection import Connection
from bot.gateway.faults import NETWORK_FAULTS, TOO_MANY_EDITS, UNKNOWN_MESSAGE, delivered
from bot.storage import trackers as stored
from bot.storage.errors import StorageError
from bot.views.kit.message import Message
from bot.views.play.tracker import tracker
from rules.core.words import speaking
from rules.engine.secrets import Known
from rules.registry import read_only

log = logging.getLogger(__name__)

DELAY = 1.3  # seconds; the promise is 2
FAR = 10  # public answers below the tracker, after which it is posted anew
NEARLY_FAR = 8  # from here on it moves down ahead of an answer, if the channel is quiet
HEAD_START = 0.5  # seconds for which that may hold up the answer
# About a second's requests. The rest wait unwritten, so that each shows the fight as it is when its turn comes.
AT_ONCE = 50  # trackers
MOST_HELD = 200  # waiting channels whose fight stays in memory for it; the rest are read again when their turn comes
_TRIES = 3
_REMEMBERED = 5000


class _Posted(Struct):
    fight: int
    message: int
    answers_below: int = 0
    pinned: bool = False  # if so it stays where it is, since Discord posts a line for each pin


class _Due(Struct):
    version: int
    may_pin: bool
    record: Record | None


class Trackers:
    def __init__(self, client: Connection, referee: Referee, delay: float = DELAY) -> None:
        self._client, self._referee, self._database, self._delay = client, referee, referee.journal.database, delay
        self._due: dict[int, dict[int, _Due]] = {}  # by channel and fight
        self._tasks: dict[int, asyncio.Task[None]] = {}
        self._posted: LRUCache[int, _Posted] = LRUCache(_REMEMBERED)
        self._places = asyncio.Semaphore(AT_ONCE)
        self._stopping = asyncio.Event()

    def touch(self, record: Record, may_pin: bool = False, answered: bool = False) -> None:
        """Has the tracker show this record soon. `answered` says that a public message has gone below it."""
        posted = self._posted.get(record.channel)
        if posted and answered and not posted.pinned:
            posted.answers_below += 1
        due = self._due.setdefault(record.channel, {})
        if record.fight not in due or due[record.fight].version < record.version:
            ended = record.encounter and record.encounter.ended  # the channel's next fight may take its place
            held = ended or len(self._due) <= MOST_HELD
            due[record.fight] = _Due(record.version, may_pin, record if held else None)
        if record.channel not in self._tasks:
            self._tasks[record.channel] = asyncio.create_task(self._keep(record.channel))

    def is_falling_behind(self, record: Record) -> bool:
        """Whether it is time for `move_down`. In a busy channel it never is: there, one request serves many actions."""
        posted = self._posted.get(record.channel)
        if posted is None or posted.answers_below < NEARLY_FAR or record.channel in self._tasks:
            return False
        return posted.fight == record.fight and record.encounter is not None and not record.encounter.ended

    async def move_down(self, record: Record, may_pin: bool) -> None:
        """Posts the tracker anew before an answer. After it, it would push the answer's buttons off a phone."""
        self._posted[record.channel].answers_below = FAR
        self._due[record.channel] = {record.fight: _Due(record.version, may_pin, record)}
        task = self._tasks[record.channel] = asyncio.create_task(self._keep(record.channel, at_once=True))
        await asyncio.wait([task], timeout=HEAD_START)

    def begin(self, channel: int) -> None:
        """Notes that a fight has opened. If the last one was erased, the new one may have its number."""
        self._posted.pop(channel, None)

    def drop(self, channel: int) -> None:
        """Forgets a channel that is gone."""
        self._due.pop(channel, None)
        self._posted.pop(channel, None)

    async def flush(self, patience: float) -> None:
        self._stopping.set()
        if self._tasks:
            await asyncio.wait(list(self._tasks.values()), timeout=patience)
        for task in self._tasks.values():
            task.cancel()

    async def _pause(self, seconds: float) -> None:
        if seconds:
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await self._stopping.wait()

    async def _keep(self, channel: int, at_once: bool = False) -> None:
        try:
            while channel in self._due:
                await self._pause(0 if at_once else self._delay)
                at_once = False
                async with self._places:
                    await self._catch_up(channel)
        except Exception:
            log.exception("The tracker of channel %d could not be drawn", channel)
            self._due.pop(channel, None)
        finally:
            del self._tasks[channel]

    async def _catch_up(self, channel: int) -> None:
        for fight, due in self._due.pop(channel, {}).items():
            await self._persist(channel, fight, due)

    async def _persist(self, channel: int, fight: int, due: _Due) -> None:
        for tries in range(1, _TRIES + 1):
            if self._client.barriers.bars_posts(channel):
                return None
            try:
                record = due.record or await self._referee.read(channel)
                return await self._show(record, due.may_pin) if record.fight == fight else None
            except (*NETWORK_FAULTS, StorageError) as fault:
                log.info("The tracker of channel %d is not up to date: %s", channel, fault)
                if isinstance(fault, discord.Forbidden):
                    self._client.barriers.bar_posts(channel)
                # No permission, or an archived thread: the fight runs on, and a later action tries again.
                hopeless = getattr(fault, "status", 500) in (400, 403, 404)
                if hopeless or fight in self._due.get(channel, ()):
                    return None
                await self._pause(self._delay * tries)
        return None

    async def _show(self, record: Record, may_pin: bool) -> None:
        """Edits the tracker. If it is gone, far above or can't be edited, posts a new one in its place."""
        assert record.encounter is not None
        with on_behalf_of(record.encounter.gms[0], record.channel), speaking(record.language):
            message = await off_loop(tracker, Known(read_only(record.encounter)))
        ended, posted = record.encounter.ended, self._posted.get(record.channel)
        far = posted is not None and posted.answers_below >= FAR and not ended
        outdated, is_first = None, True
        async for known in self._known(record):
            is_first = False
            try:
                edited = None if far else await self._edit(known, message)
            except discord.NotFound as fault:
                if fault.code != UNKNOWN_MESSAGE:
                    raise
                continue
            if ended and may_pin:
                await delivered(self._client.paced(known.unpin), "an unpinning")
            if edited and not ended:
                self._remember(record, known.id, edited.pinned)
            if edited:
                return
            outdated = known
        if not ended:
            await self._post(record, message, may_pin and is_first, outdated)

    async def _known(self, record: Record) -> AsyncIterator[discord.PartialMessage]:
        """The fight's tracker as remembered, and then as stored: another process may have posted it again."""
        channel, posted = self._client.get_partial_messageable(record.channel), self._posted.get(record.channel)
        if record.encounter and record.encounter.ended:
            self._posted.pop(record.channel, None)  # once it is pruned, a later fight may get its number
        remembered = posted.message if posted and posted.fight == record.fight else None
        if remembered:
            yield channel.get_partial_message(remembered)
        saved = await stored.message_of(self._database, record.channel, record.fight)
        if saved and saved != remembered:
            yield channel.get_partial_message(saved)

    async def _edit(self, old: discord.PartialMessage, message: Message) -> discord.Message | None:
        """None if Discord takes no more edits of it for now, as happens to a message over an hour old."""
        keywords = payloads.to_edit(self._client.mentions.linked(message))
        try:
            return await self._client.paced(lambda: old.edit(**keywords))
        except discord.HTTPException as fault:
            if fault.code != TOO_MANY_EDITS:
                raise
        return None

    async def _post(self, record: Record, message: Message, pin: bool, outdated: discord.PartialMessage | None) -> None:
        new = await self._client.post(record.channel, message)
        self._remember(record, new.id)
        if outdated:
            await delivered(self._client.paced(outdated.delete), "the removal of an old tracker")
        if pin and await delivered(self._client.paced(new.pin), "a pin"):
            self._remember(record, new.id, pinned=True)
        await stored.save(self._database, record.channel, record.fight, new.id)

    def _remember(self, record: Record, message: int, pinned: bool = False) -> None:
        posted = self._posted.get(record.channel)
        if pinned or posted is None or posted.message != message:
            self._posted[record.channel] = _Posted(record.fight, message, pinned=pinned)
