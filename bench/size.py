"""Memory and start-up with a great many fights stored, of all systems together."""

import asyncio
import json
import subprocess
import tempfile
import time
from collections.abc import AsyncIterator, Iterator
from itertools import cycle, islice
from statistics import median
from typing import Any

from bench.rig import Figure, play, running
from bench.script import Line, Script
from bot.storage.database import Database
from bot.storage.schema import journal
from rules.registry import SYSTEMS
from tests.bot.hosted import Hosted
from tests.standin import new_id

_STORED_ACTIONS = 20  # in each fight, after its opening
_AT_ONCE = 100  # channels
_PASSES = 20
_LOGS = (100,) * 9 + (2000,)  # the entries of each pass's imports
_LONG_LOG = 12_000  # entries, which come to about 6 MB


async def _stocked(folder: str, fights: int) -> tuple[str, list[tuple[int, Iterator[Line]]]]:
    """A database, and each fight's channel with its lines to come. One of each system is played, the rest copied."""
    url, scripts = f"sqlite:///{folder}/full.db", [Script(system, 10) for system in SYSTEMS.values()]
    async with running(DATABASE_URL=url) as bot:
        for channel, script in enumerate(scripts, 1):
            await play(bot, channel, [*script.opening, *script.first(_STORED_ACTIONS)])
    database = Database(url, chore=True)
    stock: list[tuple[int, Iterator[Line]]] = []
    try:
        played = [row._asdict() for row in await database.read(journal.select())]
        rows = []
        for number in range(fights):
            model, channel = number % len(scripts), new_id()
            rows += [row | {"channel": channel, "receipt": new_id()} for row in played if row["channel"] == model + 1]
            stock.append((channel, islice(scripts[model], _STORED_ACTIONS, None)))
            if len(rows) > 5000 or number == fights - 1:
                await database.write([(journal.insert(), rows)])
                rows = []
    finally:
        await database.close()
    return url, stock


def _megabytes(bot: Hosted) -> float:
    try:
        with open(f"/proc/{bot.process.pid}/status") as status:
            return int(status.read().split("VmRSS:")[1].split()[0]) / 1024
    except FileNotFoundError:  # macOS
        return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(bot.process.pid)])) / 1024


async def _exports() -> list[dict[str, Any]]:
    """A fight of each system."""
    found = []
    async with running(remember=True) as bot:
        for system in SYSTEMS.values():
            script = Script(system, 10)
            await play(bot, channel := new_id(), [*script.opening, *script.first(_STORED_ACTIONS)])
            found.append(json.loads((await bot.discord.do(channel, "encounter export")).file))
    return found


async def _import_and_end(bot: Hosted, channel: int, export: dict[str, Any], entries: int) -> None:
    """Its sheets are like no others, so that whatever is kept for each sheet would pile up."""
    fighters = [each | {"sheet": each["sheet"] | {"name": f"Stranger {new_id()}"}} for each in export["fighters"]]
    log = list(islice(cycle(export["log"]), entries))
    await bot.discord.do(
        channel, "encounter import", file=json.dumps(export | {"fighters": fighters, "log": log}).encode()
    )
    await bot.discord.do(channel, "orders", fighter="*", autopilot=True)
    await bot.discord.do(channel, "next")
    await bot.discord.do(channel, "encounter end")


async def memory(scale: float) -> AsyncIterator[Figure]:
    stored, active = max(100, round(10_000 * scale)), max(10, round(1000 * scale))
    with tempfile.TemporaryDirectory() as folder:
        url, stock = await _stocked(folder, stored)
        exports, importers = cycle(await _exports()), [new_id() for _ in _LOGS]
        async with running(DATABASE_URL=url) as bot:
            yield Figure(f"memory at start, with {stored:,} fights stored", _megabytes(bot), unit="MB")
            sizes = []
            for _ in range(_PASSES):
                for start in range(0, active, _AT_ONCE):
                    busy = stock[start : min(active, start + _AT_ONCE)]
                    await asyncio.gather(*(play(bot, channel, islice(lines, 5)) for channel, lines in busy))
                for channel, entries in zip(importers, _LOGS, strict=True):
                    await _import_and_end(bot, channel, next(exports), round(entries * scale))
                sizes.append(_megabytes(bot))
            for channel in importers[:6]:
                await _import_and_end(bot, channel, next(exports), round(_LONG_LOG * scale))
            swollen = _megabytes(bot)
    early, late = median(sizes[3:8]), median(sizes[-5:])
    yield Figure(f"the most, with {active:,} of them active", max(sizes), 200, "MB")
    yield Figure(f"after about {active * 30:,} actions", early, unit="MB")
    yield Figure(f"after {active * 100:,} actions and {_PASSES * len(_LOGS)} imports, over that", late / early, 1.1)
    yield Figure(f"then after 6 logs of {round(_LONG_LOG * scale):,} entries", swollen, unit="MB")


async def startup(scale: float) -> AsyncIterator[Figure]:
    stored = max(100, round(10_000 * scale))
    seconds: dict[str, list[float]] = {"empty": [], "full": []}
    with tempfile.TemporaryDirectory() as folder:
        await _stocked(folder, stored)
        for _ in range(1 + max(3, round(5 * scale))):
            for name, times in seconds.items():
                began = time.perf_counter()
                async with running(DATABASE_URL=f"sqlite:///{folder}/{name}.db") as bot:
                    await bot.discord.do(1, "help")
                    times.append(time.perf_counter() - began)
    empty, full = (min(times[1:]) for times in seconds.values())  # the first makes the empty one's tables
    yield Figure("quickest start to first answer, empty database", empty, unit="s")
    yield Figure(f"with {stored:,} fights stored, over that", full / empty, 1.25)
