"""Rules and views run in threads, so that one channel's slow work never keeps the event loop from the others."""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import ParamSpec, TypeVar
from weakref import WeakValueDictionary

P = ParamSpec("P")
X = TypeVar("X")

QUICK = 0.005  # seconds for which the loop stands by; for ordinary work that is cheaper than being woken
SHARE = 2  # threads at once for one person, and for one channel

_threads = ThreadPoolExecutor(64, "rules")
_shares: WeakValueDictionary[tuple[str, int], asyncio.Semaphore] = WeakValueDictionary()
_asker: ContextVar[tuple[int, int]] = ContextVar("asker", default=(0, 0))


@contextmanager
def on_behalf_of(person: int, channel: int) -> Iterator[None]:
    """Counts the work that is done within against that person's and that channel's share of the threads."""
    token = _asker.set((person, channel))
    try:
        yield
    finally:
        _asker.reset(token)


async def off_loop(work: Callable[P, X], *args: P.args, **kwargs: P.kwargs) -> X:
    """Calls `work` in a thread, and returns its result."""
    person, channel = _asker.get()
    # The person's share comes first, or their waiting work would use up the share of a channel that others play in.
    async with _share("person", person), _share("channel", channel):
        running = _threads.submit(work, *args, **kwargs)
        try:
            running.exception(QUICK)
        except TimeoutError:
            return await asyncio.wrap_future(running)
        return running.result()


def _share(kind: str, number: int) -> asyncio.Semaphore:
    share = _shares.get((kind, number))
    if share is None:
        share = _shares[kind, number] = asyncio.Semaphore(SHARE)
    return share
