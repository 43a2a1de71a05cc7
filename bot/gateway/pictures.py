"""Adding a picture to a message that has been sent already, so that drawing holds up no answer."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context

from cachetools import LRUCache

from bot.gateway import payloads
from bot.gateway.faults import delivered, retried
from bot.views.kit.message import Message

log = logging.getLogger(__name__)

DELAY = 0.25  # seconds, in which a newer picture may take this one's place
LULL = 0.03  # seconds without a command or an answer, for which drawing waits
MOST_WAITING = 100  # each holds a fight in memory; past that, the oldest goes undrawn
_MOST_LULLS = 30  # after so many in vain, one is drawn all the same
_REMEMBERED = 2000  # rewritten messages

# Always the same thread, as the allocator keeps a canvas's memory for each that has drawn one.
_painter = ThreadPoolExecutor(1, thread_name_prefix="pictures")

Edit = Callable[..., Awaitable[object]]
"""Edits one message, given discord.py's keywords."""


class Pictures:
    def __init__(self, delay: float = DELAY) -> None:
        self._delay = delay
        self._easel = asyncio.Lock()  # one is drawn at a time
        self._disturbed = False
        self._waiting: dict[int, asyncio.Task[None]] = {}  # by place, until it is drawn
        self._tasks: dict[asyncio.Task[None], tuple[int, int]] = {}  # each with its place and its message's id
        self._rewriters: LRUCache[int, int] = LRUCache(_REMEMBERED)  # by message, the interaction that came last

    def attach(self, place: int, sent: int, message: Message, edit: Edit) -> None:
        """Draws the message's picture soon. `place` is its channel or, if it is private, its reader; `sent` its id."""
        self._call_off(place)
        if len(self._waiting) >= MOST_WAITING:
            self._call_off(next(iter(self._waiting)))
        task = self._waiting[place] = asyncio.create_task(self._attach(place, message, edit))
        self._tasks[task] = place, sent
        task.add_done_callback(self._tasks.pop)

    async def make_way(self, sent: int, interaction: int) -> None:
        """Comes before a message is rewritten. Its picture goes up with the old text, and so must not land after."""
        if sent:
            self._rewriters[sent] = interaction
        for task, (place, pictured) in list(self._tasks.items()):
            if pictured != sent:
                continue
            if self._waiting.get(place) is task:
                self._call_off(place)
            elif not task.cancelling():
                await asyncio.wait([task])

    def is_overtaken(self, sent: int, interaction: int) -> bool:
        """Whether another has rewritten the message, as a quick tap can before the sender has Discord's receipt."""
        return self._rewriters.get(sent, interaction) != interaction

    def _call_off(self, place: int) -> None:
        task = self._waiting.pop(place, None)
        if task:
            task.cancel()

    def give_way(self) -> None:
        """Notes that a command has come or been answered. Drawing shares the interpreter, and would slow a rush."""
        self._disturbed = True

    def stop(self) -> None:
        for task in self._tasks:
            task.cancel()

    async def _lull(self) -> None:
        for _ in range(_MOST_LULLS):
            if not self._disturbed:
                return
            self._disturbed = False
            await asyncio.sleep(min(LULL, self._delay))

    async def _attach(self, place: int, message: Message, edit: Edit) -> None:
        assert message.picture is not None
        await asyncio.sleep(self._delay)
        try:
            async with self._easel:
                await self._lull()
                image = await asyncio.get_running_loop().run_in_executor(
                    _painter, copy_context().run, message.picture.draw
                )
            del self._waiting[place]  # a request to Discord must not be cancelled
            await delivered(retried(lambda: edit(**payloads.with_picture(message, image))), "a picture")
        except Exception:
            log.exception("A picture could not be drawn")
