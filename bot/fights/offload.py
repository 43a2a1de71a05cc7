"""Rules and views run in threads, so that one channel's slow work never keeps the event loop from the others.

Nearly all such work takes a fraction of a millisecond. The loop stands by for that long, since being woken would cost
more. For the same reason the threads are kept here: an executor's futures add a tenth to an action's time.
"""

import asyncio
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from queue import SimpleQueue
from typing import Any, Generic, ParamSpec, TypeVar

P = ParamSpec("P")
X = TypeVar("X")

QUICK = 0.005  # seconds for which the loop stands by
SHARE = 2  # slow jobs at once for one person, and for one channel
_SPARE_THREADS = 4


class _Job(Generic[X]):
    result: X

    def __init__(self, work: Callable[[], X], person: int, channel: int) -> None:
        self.work, self.person, self.channel = work, person, channel
        self.error: BaseException | None = None
        self.running = threading.Lock()
        self.running.acquire()
        self.on_finish: Callable[[], object] | None = None


_asker: ContextVar[tuple[int, int]] = ContextVar("asker", default=(0, 0))
_idle: list[SimpleQueue[_Job[Any]]] = []  # the inbox of each thread that waits for work
_slow: dict[asyncio.Future[None], _Job[Any]] = {}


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
    job = _Job(partial(work, *args, **kwargs), *_asker.get())
    while _slow and (ahead := _in_the_way(job)):
        await asyncio.wait(ahead, return_when=asyncio.FIRST_COMPLETED)
    _start(job)
    if not job.running.acquire(timeout=QUICK):
        await asyncio.wait([_watch(job)])
    if job.error:
        raise job.error
    return job.result


def _in_the_way(job: _Job[Any]) -> list[asyncio.Future[None]]:
    """The slow jobs that use up the share of this one's person or channel."""
    running = {finished: slow for finished, slow in _slow.items() if slow.running.locked()}
    theirs = [finished for finished, slow in running.items() if slow.person == job.person]
    if len(theirs) >= SHARE:
        return theirs
    here = [finished for finished, slow in running.items() if slow.channel == job.channel]
    return here if len(here) >= SHARE else []


def _start(job: _Job[Any]) -> None:
    if _idle:
        inbox = _idle.pop()
    else:
        inbox = SimpleQueue()
        threading.Thread(target=_serve, args=[inbox], name="rules", daemon=True).start()
    inbox.put(job)


def _watch(job: _Job[Any]) -> asyncio.Future[None]:
    """Counts the job as slow until it finishes."""
    loop = asyncio.get_running_loop()
    finished = loop.create_future()

    def finish() -> None:
        if _slow.pop(finished, None):
            finished.set_result(None)

    _slow[finished] = job
    job.on_finish = partial(loop.call_soon_threadsafe, finish)
    if not job.running.locked():  # it has finished just now, perhaps too early to see on_finish
        finish()
    return finished


def _serve(inbox: SimpleQueue[_Job[Any]]) -> None:
    while _run_next(inbox):
        pass


def _run_next(inbox: SimpleQueue[_Job[Any]]) -> bool:
    """Runs one job, and says whether the thread is to wait for another."""
    job = inbox.get()
    try:
        job.result = job.work()
    except BaseException as error:
        job.error = error
    stays = len(_idle) < _SPARE_THREADS
    if stays:
        _idle.append(inbox)
    job.running.release()
    if job.on_finish:
        with suppress(RuntimeError):  # the loop has closed
            job.on_finish()
    return stays
