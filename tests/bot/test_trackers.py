import time

import pytest

from bot.storage import maintenance
from tests.bot.fights import SYSTEM, connected, damage, start, wounds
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


@pytest.mark.parametrize("fate", ["deleted", "edited too often"])
async def test_a_lost_tracker_is_posted_again(discord, bot, fate):
    channel = await start(discord)
    await discord.send(damage(discord, channel))
    (old,) = await shown(discord, channel, "1999/2000")
    if fate == "deleted":
        del discord.posts[old.id]
    else:
        discord.fail(f"PATCH .*/{old.id}", 400, 30046)
    await discord.send(damage(discord, channel))
    (new,) = await shown(discord, channel, "1998/2000")
    assert new is not old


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


async def test_without_leave_to_post_a_fight_runs_on_answers_alone(discord, bot, sqlite_url):
    discord.permissions = 0
    channel = await start(discord)
    await discord.send(damage(discord, channel))
    await bot.finish()
    assert not trackers(discord, channel) and await wounds(sqlite_url, channel) == 1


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
