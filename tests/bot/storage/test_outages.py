"""A database that fails: the user is told the truth, and the bot recovers by itself."""

import asyncio
from contextlib import asynccontextmanager

import pytest
from sqlalchemy import event, make_url

from tests.bot.duels import attack, damage, execute, locked, start, wounds
from tests.bot.proxy import Proxy
from tests.standin import until


async def fails_and_recovers(discord, url, outage, cause):
    channel = await start(discord)
    async with outage:
        # So long a log fits in no page that the file has.
        answers = await asyncio.gather(
            discord.ask(channel, "npc add", template="Bandit", count=60), discord.send(damage(discord, channel))
        )
    assert answers[0].refused and f"{cause}, so nothing was changed" in answers[0].text
    assert "Bandit" not in (await discord.do(channel, "encounter status")).text
    assert not (await discord.send(damage(discord, channel))).refused
    assert await wounds(url, channel) == 1 + (not answers[1].refused)


async def test_locked(discord, connect, url):
    await connect(url, lock_wait=0.01)
    await fails_and_recovers(discord, url, locked(url), "is locked by another program")


async def reconnect(database):
    await database.close()
    database.stopping = False


@pytest.mark.parametrize(("pragma", "cause"), [("max_page_count=1", "is full"), ("query_only=1", "is read-only")])
async def test_a_full_or_read_only_file(discord, bot, sqlite_url, pragma, cause):
    @asynccontextmanager
    async def outage():
        def hobble(connection, *_):
            connection.cursor().execute(f"PRAGMA {pragma}")

        # A pragma holds for one connection, so the writer must open a new one.
        await reconnect(bot.database)
        event.listen(bot.database.sqlite_engine, "checkout", hobble)
        yield
        event.remove(bot.database.sqlite_engine, "checkout", hobble)

    await fails_and_recovers(discord, sqlite_url, outage(), cause)


async def test_a_read_only_server(discord, connect, postgres_url):
    name = make_url(postgres_url).database
    others = f"SELECT pg_terminate_backend(pid, 9000) FROM pg_stat_activity WHERE datname = '{name}'"

    @asynccontextmanager
    async def outage():
        setting = f"ALTER DATABASE {name} SET default_transaction_read_only"
        await execute(postgres_url, f"{setting} = on", f"{others} AND pid <> pg_backend_pid()")
        yield
        await execute(postgres_url, "SET default_transaction_read_only = off", f"{setting} = off")

    await connect(postgres_url)
    await fails_and_recovers(discord, postgres_url, outage(), "is read-only")


@pytest.fixture
async def proxy(postgres_url):
    async with Proxy(postgres_url) as proxy:
        yield proxy


async def test_an_unreachable_server(discord, proxy, connect, postgres_url):
    @asynccontextmanager
    async def outage():
        proxy.cut()
        yield
        proxy.down = False

    await connect(proxy.url)
    await fails_and_recovers(discord, postgres_url, outage(), "can't be reached")


async def test_a_server_that_has_gone_silent(discord, proxy, connect, postgres_url, monkeypatch):
    monkeypatch.setattr("bot.storage.database.SILENCE", 2)
    discord.permissions = 0
    await connect(proxy.url)
    channel = await start(discord)
    proxy.silent = proxy.down = True
    answer = await discord.ask(channel, "encounter status")
    proxy.silent = proxy.down = False
    assert answer.refused and "can't be reached" in answer.text
    await discord.send(damage(discord, channel))
    assert await wounds(postgres_url, channel) == 1


async def test_an_action_sent_into_silence_is_in_doubt(discord, proxy, connect, postgres_url, monkeypatch):
    monkeypatch.setattr("bot.storage.database.SILENCE", 2)
    discord.permissions = 0
    await connect(proxy.url)
    channel = await start(discord)
    proxy.silent = proxy.down = True
    assert "may have counted" in (await discord.send(attack(discord, channel))).text
    proxy.silent = proxy.down = False
    assert "1999/2000" in (await discord.send(attack(discord, channel))).text


@pytest.mark.parametrize("down", [False, True])
async def test_a_connection_that_was_closed_before_an_action_leaves_no_doubt(
    discord, proxy, connect, postgres_url, down
):
    discord.permissions = 0
    bot = await connect(proxy.url)
    channel = await start(discord)
    proxy.cut()
    await until(bot.database._writer._driver.is_closed)
    proxy.down = down
    answer = await discord.send(attack(discord, channel))
    assert ("nothing was changed" in answer.text) == down and await wounds(postgres_url, channel) == (not down)


async def test_a_server_that_restarted_between_actions_goes_unnoticed(discord, proxy, connect, postgres_url):
    discord.permissions = 0
    await connect(proxy.url)
    channel = await start(discord)
    proxy.cut()
    proxy.down = False
    assert not (await discord.send(damage(discord, channel))).refused
    assert "1999/2000" in (await discord.do(channel, "encounter status")).text


@pytest.mark.parametrize("fate", ["lost", "unanswered", "late"])
async def test_a_break_in_mid_commit_counts_once(discord, proxy, connect, postgres_url, fate):
    discord.permissions = 0  # no tracker, whose commit might be the one that is struck
    await connect(proxy.url)
    channel = await start(discord)
    proxy.at_commit = fate
    answer = await discord.send(damage(discord, channel))
    assert proxy.at_commit is None and "1999/2000" in answer.text
    assert "1998/2000" in (await discord.send(damage(discord, channel))).text
    assert await wounds(postgres_url, channel) == 2


async def test_a_commit_that_cannot_be_confirmed_is_not_called_a_failure(discord, proxy, connect, postgres_url):
    discord.permissions = 0
    await connect(proxy.url)
    channel = await start(discord)
    proxy.at_commit, proxy.stay_down = "unanswered", True
    assert "may have counted" in (await discord.send(damage(discord, channel))).text
    proxy.down = False
    assert "1998/2000" in (await discord.send(damage(discord, channel))).text


async def test_a_stop_during_an_outage_leaves_nobody_waiting(discord, connect, url):
    bot = await connect(url, lock_wait=30)
    channel = await start(discord)
    async with locked(url):
        blows = [await discord.deliver(damage(discord, channel)) for _ in range(2)]
        await until(lambda: all(blow.deferred for blow in blows))
        await bot.dispatcher.close(0)
        await until(lambda: not bot.dispatcher._open)
        answers = [await blow.answer for blow in blows]
    assert all(answer.private and "may have counted" in answer.text for answer in answers)
    await bot.database.close()
    assert await wounds(url, channel) <= 1
