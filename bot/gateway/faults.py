"""How a request to Discord fails, and what is done about it."""

import logging
from collections.abc import Awaitable, Callable
from typing import TypeVar

import aiohttp
import discord

X = TypeVar("X")

log = logging.getLogger(__name__)

DROPPED = (aiohttp.ClientError, OSError)
NETWORK_FAULTS = (discord.HTTPException, *DROPPED)

UNKNOWN_CHANNEL = 10003
UNKNOWN_MESSAGE = 10008
TOO_MANY_EDITS = 30046
ALREADY_ACKNOWLEDGED = 40060
UNFIT = (50035, 40005)  # malformed, or too large: a bug of ours, which posting in the channel would not cure

_TRIES = 3


def code_of(fault: BaseException | None) -> int:
    """Discord's number for what went wrong, or 0."""
    return fault.code if isinstance(fault, discord.HTTPException) else 0


async def delivered(request: Awaitable[object], what: str) -> bool:
    """Awaits a request that may fail without harm, and logs if it does."""
    try:
        await request
    except NETWORK_FAULTS as fault:
        log.warning("Discord did not take %s: %s", what, fault)
        return False
    return True


async def retried(request: Callable[[], Awaitable[X]]) -> X:
    """Makes the request, and again if the connection drops, which discord.py does only on macOS and Windows."""
    for _ in range(_TRIES - 1):
        try:
            return await request()
        except DROPPED as fault:
            log.info("The connection to Discord dropped: %r", fault)
    return await request()
