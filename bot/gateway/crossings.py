"""Telling a /next that was sent before its sender could see the new turn, and so was meant for the one before."""

import asyncio
from contextlib import suppress

from cachetools import LRUCache

from bot.fights.turn_state import CROSSED
from rules.core.refusal import Refusal

_REMEMBERED = 5000  # channels
_PATIENCE = 1.0  # seconds for which an answer that is on its way is waited for


class Opening:
    """The answer that opens a turn."""

    def __init__(self, caller: int) -> None:
        self.caller = caller
        self.message = 0  # its id, if Discord took it
        self.settled = asyncio.Event()

    def settle(self, message: int) -> None:
        self.message = message
        self.settled.set()


class Crossings:
    def __init__(self) -> None:
        self._openings: LRUCache[int, Opening] = LRUCache(_REMEMBERED)

    def turn_opens(self, channel: int, caller: int) -> Opening:
        opening = self._openings[channel] = Opening(caller)
        return opening

    async def require_seen(self, channel: int, caller: int, interaction: int) -> None:
        """Discord's ids grow with its own clock, so they tell which came first whatever this machine's says."""
        opening = self._openings.get(channel)
        if opening is None or opening.caller == caller:
            return
        with suppress(TimeoutError):
            async with asyncio.timeout(_PATIENCE):
                await opening.settled.wait()
        if interaction < opening.message:
            raise Refusal(CROSSED)
