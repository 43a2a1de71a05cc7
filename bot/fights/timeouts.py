"""The clock for absent players: one timer, set for the earliest alarm in the database."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from bot.fights.offload import on_behalf_of
from bot.fights.record import Outcome
from bot.fights.referee import Referee
from bot.storage.errors import StorageError
from rules.core.refusal import Refusal

log = logging.getLogger(__name__)

RETRY = 30.0  # seconds, after a fault
_BATCH = 200


class Timeouts:
    def __init__(self, referee: Referee, announce: Callable[[Outcome], Awaitable[None]]) -> None:
        self._referee, self._announce = referee, announce
        self._timer: asyncio.TimerHandle | None = None
        self._due = 0.0
        self._ringing: asyncio.Task[None] | None = None
        self._stopped = False

    async def start(self) -> None:
        self.arm(await self._referee.journal.next_alarm())

    async def stop(self, patience: float) -> None:
        self._stopped = True
        if self._timer:
            self._timer.cancel()
        if self._ringing:
            await asyncio.wait([self._ringing], timeout=patience)
            self._ringing.cancel()

    def arm(self, due: float | None) -> None:
        if due is None or self._stopped or (self._timer and self._due <= due):
            return
        if self._timer:
            self._timer.cancel()
        delay = max(0.0, due - self._referee.clock()) + 0.01
        self._due, self._timer = due, asyncio.get_running_loop().call_later(delay, self._wake)

    def _wake(self) -> None:
        self._timer = None
        # One that is still at work sets the timer again when it is done.
        if self._ringing is None or self._ringing.done():
            self._ringing = asyncio.create_task(self._ring_all())

    async def _ring_all(self) -> None:
        referee = self._referee
        try:
            channels = await referee.journal.ringing(referee.clock(), _BATCH)
            rung = await asyncio.gather(*map(self._ring, channels))
            due = await referee.journal.next_alarm()
        except StorageError:
            rung, due = [False], referee.clock()
        stuck = due is not None and due <= referee.clock() and not all(rung)
        self.arm(referee.clock() + RETRY if stuck else due)

    async def _ring(self, channel: int) -> bool:
        try:
            with on_behalf_of(channel, channel):  # nobody asked, and no person has a channel's id
                await self._announce(await self._referee.ring(channel))
        except (Refusal, StorageError):
            return False  # someone answered just in time, or it must wait for the database
        except Exception:
            log.exception("The timeout of channel %d failed", channel)
            return False
        return True
