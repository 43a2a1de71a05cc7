import asyncio
import time

import pytest
from aiolimiter import AsyncLimiter

from bot.gateway.connection import global_pace
from bot.gateway.trackers import FAR
from bot.storage import maintenance
from tests.bot.duels import SYSTEM, connected, damage, start, wounds
from tests.standin import MAY_PIN, new_id, until


def trackers(discord, channel):
    return [post for post in discord.public(channel) if post.ask is None]


async def shown(discord, channel, words):
    await until(lambda: any(words in post.text for post in trackers(discord, channel)))
    return trackers(discord, channel)


async def test_many_actions_cost_one_request_which_a_stop_does_not_lose(discord, connect, sqlite_url):
    bot = await connect(sqlite_url, tracker_delay=3600)
    channel = await start(discord)
    for _ in range(10):
        await discord.send(damage(discord, channel))
    assert not trackers(discord, channel)
    await bot.dispatcher.close(60)
    await bot.dispatcher.trackers.flush(60)
    (tracker,) = trackers(discord, channel)
    assert "1990/2000" in tracker.text and tracker.edits == 0


async def test_a_backlog_holds_no_fight_in_memory_but_those_that_ended(discord, connect, sqlite_url, monkeypatch):
    monkeypatch.setattr("bot.gateway.trackers.MOST_HELD", 0)
    bot = await connect(sqlite_url, tracker_delay=3600)
    channel = await start(discord)
    await discord.do(channel, "encounter end")
    await discord.do(channel, "encounter start", system=SYSTEM.key)
    await discord.do(channel, "npc add", template="Bandit")
    await bot.dispatcher.close(60)
    assert [due.record is not None for due in bot.dispatcher.trackers._due[channel].values()] == [True, False]
    bot.referee._cache.clear()
    await bot.dispatcher.trackers.flush(60)
    (tracker,) = trackers(discord, channel)
    assert "Bandit" in tracker.text


@pytest.mark.parametrize("fate", ["deleted", "edited too often", "limited without a word"])
async def test_a_lost_tracker_is_posted_again(discord, bot, fate):
    channel = await start(discord)
    await discord.send(damage(discord, channel))
    (old,) = await shown(discord, channel, "1999/2000")
    if fate == "deleted":
        del discord.posts[old.id]
    elif fate == "edited too often":
        discord.fail(f"PATCH .*/{old.id}", 400, 30046)
    else:
        discord.fail(f"PATCH .*/{old.id}", 429, 30046, retry_after=3600)
    await discord.send(damage(discord, channel))
    await until(lambda: old.id not in discord.posts)
    (new,) = await shown(discord, channel, "1998/2000")
    assert new is not old


async def test_a_tracker_far_above_the_action_moves_down_but_not_for_private_answers(discord, bot):
    channel = await start(discord)
    await discord.send(damage(discord, channel))
    (old,) = await shown(discord, channel, "1999/2000")
    for _ in range(FAR):
        await discord.do(channel, "npc add", template="Bandit", hidden=True)
    await discord.send(damage(discord, channel))
    assert await shown(discord, channel, "1998/2000") == [old]
    for _ in range(FAR):
        await discord.send(damage(discord, channel))
    await until(lambda: old.id not in discord.posts)
    assert len(await shown(discord, channel, f"{1998 - FAR}/2000")) == 1


async def test_a_fight_pins_once_and_its_pinned_tracker_stays_put(discord, sqlite_url):
    discord.permissions |= MAY_PIN
    async with connected(discord, sqlite_url):
        channel = await start(discord)
        await until(lambda: discord.pinned)
    async with connected(discord, sqlite_url):
        for blow in range(1, FAR + 3):
            await discord.send(damage(discord, channel))
            (tracker,) = await shown(discord, channel, f"{2000 - blow}/2000")
        assert discord.pinned == {tracker.id}
        del discord.posts[tracker.id]
        await discord.send(damage(discord, channel))
        await shown(discord, channel, f"{1999 - blow}/2000")
    assert sum(path.startswith("PUT /channels") for path in discord.paths) == 1


async def test_a_slow_edit_is_waited_for(discord, bot):
    channel = await start(discord)
    await until(lambda: not bot.dispatcher._open and not bot.dispatcher.trackers._tasks)
    (tracker,) = trackers(discord, channel)
    release = discord.hold("PATCH /channels")
    await discord.send(damage(discord, channel))
    await asyncio.sleep(2)
    release.set()
    assert await shown(discord, channel, "1999/2000") == [tracker]


@pytest.mark.parametrize(("share", "most"), [(1, 50), (0.25, 12.5)])
async def test_the_pace_keeps_each_process_to_its_share_of_the_global_limit(share, most):
    pace = global_pace(share)
    assert 0.8 * most < pace.max_rate + pace.max_rate / pace.time_period <= most


async def test_every_request_outside_an_interaction_takes_its_turn(discord, connect, sqlite_url, monkeypatch):
    discord.permissions |= MAY_PIN
    bot, turns = await connect(sqlite_url, paced=True), []
    acquire = AsyncLimiter.acquire
    monkeypatch.setattr(AsyncLimiter, "acquire", lambda self: turns.append(self) or acquire(self))
    channel = await start(discord)
    for _ in range(2 * FAR):
        await discord.send(damage(discord, channel))
    await shown(discord, channel, f"{2000 - 2 * FAR}/2000")
    await discord.do(channel, "encounter end")
    await until(lambda: not bot.dispatcher._open and not bot.dispatcher.trackers._tasks)
    assert len(turns) == sum("/channels/" in path for path in discord.paths) > 3


async def test_a_tracker_that_waits_behind_others_skips_what_is_outdated(discord, connect, sqlite_url, monkeypatch):
    monkeypatch.setattr("bot.gateway.trackers.AT_ONCE", 1)
    bot = await connect(sqlite_url)
    ahead, behind = await start(discord), await start(discord)
    await until(lambda: not bot.dispatcher._open and not bot.dispatcher.trackers._tasks)
    room, waiting = asyncio.Event(), []
    monkeypatch.setattr(bot, "take_turn", lambda: waiting.append(1) or room.wait())
    await discord.send(damage(discord, ahead))
    await until(lambda: waiting)
    for _ in range(3):
        await discord.send(damage(discord, behind))
        await until(lambda: not bot.dispatcher._open)
    before = len(discord.paths)
    room.set()
    await shown(discord, behind, "1997/2000")
    assert len([path for path in discord.paths[before:] if f"/channels/{behind}/" in path]) == 1


@pytest.mark.parametrize(("status", "code"), [(429, 0), (503, 0), (403, 50001), (403, 50013), (400, 50083)])
async def test_a_tracker_that_fails_catches_up(discord, bot, sqlite_url, status, code):
    channel = await start(discord)
    await discord.send(damage(discord, channel))
    await shown(discord, channel, "1999/2000")
    failure = discord.fail("PATCH /channels", status, code)
    await discord.send(damage(discord, channel))
    await until(lambda: not failure.left)
    if code:  # these are not tried again until the next action
        await discord.do(channel, "encounter set", option="entered-dice", value="all")
    assert len(await shown(discord, channel, "1998/2000")) == 1
    assert await wounds(sqlite_url, channel) == 2


async def test_a_restart_keeps_the_tracker_and_the_end_unpins_it(discord, url):
    discord.permissions |= MAY_PIN
    async with connected(discord, url):
        channel = await start(discord)
        await until(lambda: discord.pinned)
    async with connected(discord, url):
        await discord.send(damage(discord, channel))
        assert {post.id for post in await shown(discord, channel, "1999/2000")} == discord.pinned
        await discord.do(channel, "encounter end")
        await until(lambda: not discord.pinned)


async def test_a_second_process_takes_up_a_tracker_that_the_first_posted_again(discord, connect, sqlite_url):
    first = await connect(sqlite_url)
    await connect(sqlite_url, shard=1)
    channel = await start(discord)
    await until(lambda: not first.dispatcher.trackers._tasks and not first.dispatcher._open)
    for shard, left in ((1, "1999/"), (0, "1998/"), (1, "1997/")):
        if shard == 0:
            del discord.posts[trackers(discord, channel)[0].id]
        await discord.send(damage(discord, channel), shard)
        assert len(await shown(discord, channel, left)) == 1
        await until(lambda: not first.dispatcher.trackers._tasks)


async def test_a_fight_after_a_pruned_one_gets_a_tracker_of_its_own(discord, bot):
    await discord.do(channel := new_id(), "encounter start", system=SYSTEM.key, name="Old")
    (old,) = await shown(discord, channel, "Old")
    await discord.do(channel, "encounter end")
    await until(lambda: old.edits)
    await maintenance.prune(bot.database, time.time() + 10)
    await discord.do(channel, "help")
    await discord.do(channel, "encounter start", system=SYSTEM.key, name="New")
    assert len(await shown(discord, channel, "New")) == 2
