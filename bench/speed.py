"""How long commands take, as ratios measured in one run, so that they say little about the machine."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator
from itertools import islice
from statistics import median

from bench.rig import Figure, next_attack, opened, play, running, timed
from bench.script import Line, Script
from bot.gateway.trackers import DELAY
from rules.core.system import AnySystem
from tests.bot.hosted import Hosted
from tests.standin import until

_ANY_ATTACK: Line = ("attack", {"fighter": "Knight 1", "target": "Bandit 1", "dice": "9 3"})
_TURN = 10  # attacks in one fight before the next has its turn, so that noise falls on all alike


def _ahead(script: Script, attacks: int) -> Iterator[Line]:
    """With enough lines worked out that none is while the clock runs."""
    for _ in islice((line for line in script if line[0] == "attack"), attacks):
        pass
    return iter(script)


async def latency(system: AnySystem, scale: float) -> AsyncIterator[Figure]:
    turns, actions = max(2, round(30 * scale)), round(1500 * scale)
    ten, hundred = Script(system, 10), Script(system, 100)
    async with running() as bot, running("bench.floor") as floor:
        scripts = {"short": ten, "long": ten, "crowded": hundred}
        fights = {
            name: (await opened(bot, each), _ahead(each, turns * _TURN + actions * (each is ten)))
            for name, each in scripts.items()
        }
        await play(bot, fights["long"][0], islice(fights["long"][1], actions))
        seconds: dict[str, list[float]] = {name: [] for name in ("floor", *fights)}
        for _ in range(turns):
            seconds["floor"] += [await timed(floor, 1, _ANY_ATTACK) for _ in range(_TURN)]
            for name, fight in fights.items():
                seconds[name] += [await next_attack(bot, *fight) for _ in range(_TURN)]
    ms = {name: 1000 * median(each) for name, each in seconds.items()}
    yield Figure("the floor's median", ms["floor"], unit="ms")
    yield Figure("median /attack among 10 fighters", ms["short"], unit="ms")
    yield Figure("floor: that over the floor's", ms["short"] / ms["floor"], 3)
    yield Figure(f"long log: after {actions:,} actions, over a new fight", ms["long"] / ms["short"], 1.25)
    yield Figure("100 fighters: over 10", ms["crowded"] / ms["short"], 2.5)


async def load(system: AnySystem, scale: float) -> AsyncIterator[Figure]:
    script, turns = Script(system, 10), max(1, round(3 * scale))
    lines = script.first(turns * _TURN)

    async def rate(hosted: Hosted, part: list[Line]) -> float:
        began = time.perf_counter()
        await asyncio.gather(*(play(hosted, channel, part) for channel in channels))
        taken = time.perf_counter() - began
        await asyncio.sleep(DELAY + 0.7)  # the trackers' last edits count as calls, and must not slow the other
        return len(channels) * len(part) / taken

    async with running() as bot, running("bench.floor") as floor:
        channels = [await opened(bot, script) for _ in range(100)]
        await until(lambda: len(bot.discord.posts) >= len(channels))
        await asyncio.sleep(DELAY + 0.7)
        before, ours, floors = bot.discord.requests, [], []
        for turn in range(turns):
            ours.append(await rate(bot, lines[turn * _TURN :][:_TURN]))
            floors.append(await rate(floor, [_ANY_ATTACK] * _TURN))
        calls = (bot.discord.requests - before) / len(channels) / len(lines)
    yield Figure("actions a second in 100 busy channels", median(ours))
    yield Figure("load: the floor's actions a second over that", median(floors) / median(ours), 4)
    yield Figure("calls: requests to Discord for each action", calls, 1.75)


async def odds(system: AnySystem, scale: float) -> AsyncIterator[Figure]:
    script, samples, runs = Script(system, 8), max(10, round(100 * scale)), max(10, round(1000 * scale))
    lines = _ahead(script, 2 * samples)
    async with running() as bot:
        channel, attacks, odds = await opened(bot, script), [], []
        for _ in range(samples):
            attacks.append(await next_attack(bot, channel, lines))
            odds.append(await next_attack(bot, channel, lines, weigh=True))
        ask = await bot.discord.deliver(bot.discord.command(await opened(bot, script), "simulate", runs=runs))
        await until(lambda: ask.original and (ask.original.file or ask.original.refused))
        simulated = time.perf_counter() - ask.sent
        assert ask.original and ask.original.file, "the simulation was refused"
    attack = median(attacks)
    yield Figure("median /odds with its alternatives, in attacks", median(odds) / attack, 20)
    yield Figure("the slowest /odds, in attacks", max(odds) / attack)
    yield Figure(f"/simulate of {runs:,} fights, four against four", simulated, unit="s")
    yield Figure("that in attacks", simulated / attack, 2500)
