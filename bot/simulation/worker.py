"""The process in which a simulation runs. It reads one job, and reports until it is done or nobody listens."""

import os
import pickle
import random
import signal
import sys
import time
from collections.abc import Iterator

from msgspec import Struct

from rules.analysis.simulation import Tally, play_out
from rules.core.dice import Dice
from rules.core.fight import AnyFight, Fight
from rules.core.state import AnyEncounter
from rules.core.system import AnySystem

HEADER = 4  # bytes that give a report's length


class Job(Struct, frozen=True):
    system: type[AnySystem]
    encounter: AnyEncounter
    runs: int
    seconds: float


class Report(Struct, frozen=True):
    tally: Tally
    chart: bytes | None = None  # comes with the last one


def tallies(fight: AnyFight, runs: int, seconds: float | None, seed: int | None = None) -> Iterator[Tally]:
    """The tally twice a second, and at the end."""
    dice, tally = Dice(random.Random(seed)), Tally()
    began = told = time.monotonic()
    while tally.runs < runs:
        play_out(fight, dice, tally)
        now = time.monotonic()
        if seconds is not None and now - began > seconds:
            break
        if now - told > 0.5:
            told = now
            yield tally
    yield tally


def _tell(report: Report) -> None:
    data = pickle.dumps(report)
    sys.stdout.buffer.write(len(data).to_bytes(HEADER) + data)
    sys.stdout.buffer.flush()


def main() -> None:
    from bot.views.chart import chart

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the bot decides when to stop
    if hasattr(os, "nice"):
        os.nice(10)
    job: Job = pickle.load(sys.stdin.buffer)
    fight = Fight(job.system(), job.encounter)
    try:
        for tally in tallies(fight, job.runs, job.seconds):
            _tell(Report(tally))
        _tell(Report(tally, chart(fight, tally)))
    except BrokenPipeError:
        os._exit(0)
