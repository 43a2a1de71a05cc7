"""Rules and views run in threads, so that one channel's slow work never keeps the event loop from the others."""

import asyncio
import gc
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from functools import partial
from typing import ParamSpec, TypeVar
from weakref import WeakValueDictionary

P = ParamSpec("P")
X = TypeVar("X")

SHARE = 2  # jobs at once for one person, and for one channel
_THREADS = 64  # started as they are needed; so many that a few people's slow jobs can't take them all
SMALL = 0.004  # seconds of processor time
_PENALTY = 20  # so work that was wrongly taken for small has a twentieth of the loop's time at most

_Shares = WeakValueDictionary[int, asyncio.Semaphore]

_executor = ThreadPoolExecutor(_THREADS, thread_name_prefix="rules")
_asker: ContextVar[tuple[int, int]] = ContextVar("asker", default=(0, 0))
_people: _Shares = WeakValueDictionary()
_channels: _Shares = WeakValueDictionary()
_wary_until = 0.0


@contextmanager
def on_behalf_of(person: int, channel: int) -> Iterator[None]:
    """Counts the work that is done within against that person's and that channel's share of the threads."""
    token = _asker.set((person, channel))
    try:
        yield
    finally:
        _asker.reset(token)


async def off_loop(work: Callable[P, X], *args: P.args, **kwargs: P.kwargs) -> X:
    """Calls `work` in a thread, with the caller's context variables, and returns its result."""
    person, channel = _asker.get()
    job = partial(work, *args, **kwargs)
    # The person's comes first, or their waiting jobs would use up the share of every channel that they flood.
    async with _share(_people, person), _share(_channels, channel):
        return await asyncio.get_running_loop().run_in_executor(_executor, copy_context().run, job)


async def off_loop_unless(small: bool, work: Callable[P, X], *args: P.args, **kwargs: P.kwargs) -> X:
    """Does small work at once, as the trip to a thread would cost more. If some proves slow, none is for a while."""
    global _wary_until
    if not small or time.monotonic() < _wary_until:
        return await off_loop(work, *args, **kwargs)
    began = time.thread_time()
    gc.disable()  # a collection of everyone's garbage would be laid at this work's door
    try:
        return work(*args, **kwargs)
    finally:
        spent = time.thread_time() - began
        gc.enable()
        if spent > SMALL:
            _wary_until = time.monotonic() + _PENALTY * spent


def _share(shares: _Shares, key: int) -> asyncio.Semaphore:
    return shares.get(key) or shares.setdefault(key, asyncio.Semaphore(SHARE))
