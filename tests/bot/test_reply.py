"""Whatever Discord does to an answer, and whatever bug there is, an action counts once and is heard of."""

import asyncio
import re
from functools import partial

import pytest

from bot.gateway.reply import Reply
from tests.bot.fights import attack, damage, locked, start, wounds
from tests.standin import until

LEFT = "1999/2000"


def told(discord, channel):
    return [post for post in discord.public(channel) if LEFT in post.text and "📜" not in post.text]


@pytest.fixture
def impatient(monkeypatch):
    return lambda: monkeypatch.setattr("bot.gateway.dispatcher.Reply", partial(Reply, patience=0.01))


@pytest.mark.parametrize(
    ("status", "code", "times"),
    [
        (404, 10062, 1),
        (400, 40060, 1),
        (403, 50001, 1),
        (403, 50013, 1),
        (400, 50083, 1),
        (429, 0, 2),
        (429, 0, 5),
        (503, 0, 1),
    ],
)
async def test_an_answer_that_fails_still_reaches_the_channel(discord, bot, sqlite_url, status, code, times):
    channel = await start(discord)
    failure = discord.fail("callback", status, code, times)
    await discord.deliver(attack(discord, channel))
    await until(lambda: told(discord, channel))
    await bot.finish()
    assert (failure.left, len(told(discord, channel)), await wounds(sqlite_url, channel)) == (0, 1, 1)


async def test_with_every_road_shut_the_action_is_in_the_log(discord, bot, sqlite_url):
    channel = await start(discord)
    await until(lambda: any(post.ask is None for post in discord.public(channel)))
    discord.fail("callback", 404, 10062)
    posting = discord.fail("POST /channels", 403, 50013)
    await discord.deliver(attack(discord, channel))
    await until(lambda: not posting.left)
    assert not told(discord, channel)
    assert LEFT in (await discord.do(channel, "log")).text
    assert await wounds(sqlite_url, channel) == 1


async def test_a_private_answer_that_fails_is_never_posted(discord, bot):
    channel = await start(discord)
    failure = discord.fail("callback", 404, 10062)
    await discord.deliver(discord.command(channel, "npc add", template="Bandit", name="Lurker", hidden=True))
    await until(lambda: not failure.left)
    await bot.finish()
    assert not any("Lurker" in post.text for post in discord.public(channel))


@pytest.mark.parametrize("broken", [None, "callback", "PATCH /webhooks", "POST /webhooks"])
async def test_a_slow_action_is_deferred_and_then_told_in_public(discord, bot, sqlite_url, impatient, broken):
    channel = await start(discord)
    impatient()
    failure = discord.fail(broken or "nothing", 404, 10062)
    async with locked(sqlite_url):
        blow = await discord.deliver(attack(discord, channel))
        await until(lambda: blow.deferred or not failure.left)
    await until(lambda: told(discord, channel))
    await bot.finish()
    assert (len(told(discord, channel)), await wounds(sqlite_url, channel)) == (1, 1)
    assert broken or blow.original.id not in discord.posts


async def test_a_slow_refusal_stays_private(discord, bot, sqlite_url, impatient):
    channel = await start(discord)
    impatient()
    async with locked(sqlite_url):
        await discord.deliver(attack(discord, channel))
        second = await discord.deliver(attack(discord, channel, "Nobody"))
        await until(lambda: second.deferred)
    assert (await second.answer).refused


def broken(*_):
    raise ZeroDivisionError


async def test_a_bug_in_the_rules_gives_a_reference_and_changes_nothing(discord, bot, sqlite_url, monkeypatch, caplog):
    channel = await start(discord)
    with monkeypatch.context() as patched:
        patched.setattr("rules.engine.autopilot.run", broken)  # by then the blow has been dealt
        answer = await discord.send(attack(discord, channel))
    assert answer.refused and "nothing was changed" in answer.text
    assert re.search(r"Reference \w+", answer.text)[0] in caplog.text and "ZeroDivisionError" in caplog.text
    assert LEFT in (await discord.send(attack(discord, channel))).text
    assert await wounds(sqlite_url, channel) == 1


@pytest.mark.parametrize("where", ["bot.gateway.dispatcher.answer", "bot.gateway.payloads._embed", "Discord"])
async def test_a_bug_after_the_commit_says_that_the_action_counted(discord, bot, sqlite_url, monkeypatch, where):
    channel = await start(discord)
    if where == "Discord":
        discord.fail("callback", 400, 50035)
    else:
        monkeypatch.setattr(where, broken)
    answer = await discord.send(damage(discord, channel))
    assert answer.private and "that was done" in answer.text
    assert await wounds(sqlite_url, channel) == 1


async def test_a_deferred_answer_that_is_malformed_is_not_left_thinking(discord, bot, sqlite_url, impatient):
    channel = await start(discord)
    impatient()
    async with locked(sqlite_url):
        blow = await discord.deliver(damage(discord, channel))
        discord.fail(f"PATCH /webhooks/.*/{blow.id}", 400, 50035)
        await until(lambda: blow.deferred)
    assert "that was done" in (await blow.answer).text


async def test_a_dropped_gateway_is_resumed_without_a_new_login(discord, bot, sqlite_url):
    channel = await start(discord)
    blow = await discord.deliver(damage(discord, channel))
    await discord.drop()
    await until(lambda: discord.resumes)
    await discord.send(blow)  # a resumed session is sent what it may have missed
    await discord.send(damage(discord, channel))
    assert (discord.logins, await wounds(sqlite_url, channel)) == (1, 2)


async def test_a_first_gateway_connection_that_fails_is_tried_again(discord, connect, sqlite_url, monkeypatch):
    sleep = asyncio.sleep
    monkeypatch.setattr(asyncio, "sleep", lambda seconds: sleep(min(seconds, 0.01)))  # discord.py waits 10 s
    failure = discord.fail("GET /socket", 503)
    await connect(sqlite_url)
    assert await wounds(sqlite_url, await start(discord)) == 0
    assert (failure.left, discord.logins) == (0, 1)
