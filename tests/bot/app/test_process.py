"""The real process: killed, stopped, misconfigured, and two at once."""

import asyncio
import json
import resource
import subprocess
import sys
from pathlib import Path

import pytest
from sqlalchemy import make_url

from bot.app.process import LAST_MOMENT
from rules.core.limits import EXPORT_BYTES, SHEET_BYTES
from tests.bot.duels import SYSTEM, damage, execute, locked, opened, start, wounds
from tests.bot.hosted import TOKEN, Hosted
from tests.bot.proxy import Proxy
from tests.standin import new_id, until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit and /proc")


@pytest.fixture
def host(discord, tmp_path):
    return lambda url, **settings: Hosted(discord, tmp_path, DATABASE_URL=url, **settings)


async def test_kill_9_in_mid_action_loses_nothing_answered_and_a_redelivery_doubles_nothing(discord, host, url):
    async with host(url) as bot:
        await bot.ready()
        channel = await start(discord)
        blows = [await discord.deliver(damage(discord, channel)) for _ in range(100)]
        await blows[10].answer
        await bot.kill()
        assert sum(blow.answer.done() for blow in blows) <= await wounds(url, channel)
        await bot.spawn()
        await bot.ready()
        for blow in blows:
            await discord.deliver(blow)
        await discord.send(damage(discord, channel))
        assert await wounds(url, channel) == 101


async def test_sigterm_finishes_what_was_begun_and_stops_a_simulation(discord, host, sqlite_url):
    async with host(sqlite_url, LOG_LEVEL="debug") as bot:
        await bot.ready()
        channel = await start(discord, 20)
        simulation = await discord.deliver(discord.command(channel, "simulate", runs=20_000))
        tasks = Path(f"/proc/{bot.process.pid}/task")
        await until(lambda: any(each.read_text() for each in tasks.glob("*/children")))
        (worker,) = "".join(each.read_text() for each in tasks.glob("*/children")).split()
        blows = [await discord.deliver(damage(discord, channel)) for _ in range(30)]
        await blows[0].answer
        assert await bot.stop() == 0
    assert await wounds(sqlite_url, channel) == sum(not blow.answer.result().refused for blow in blows)
    assert "restarting" in simulation.original.text and not Path(f"/proc/{worker}").exists()
    assert "DEBUG" in bot.log and "oauth2/authorize" in bot.log
    assert TOKEN not in bot.log and "Traceback" not in bot.log


async def test_sigterm_with_a_locked_database(discord, host, sqlite_url):
    async with host(sqlite_url) as bot:
        await bot.ready()
        channel = await start(discord)
        async with locked(sqlite_url):
            blows = [await discord.deliver(damage(discord, channel)) for _ in range(100)]
            await discord.do(new_id(), "roll", expression="d6")
            # Waiting out each blow's lock would take longer than this test's patience.
            assert await bot.stop() == 0
    answers = [blow.answer.result() for blow in blows if blow.answer.done()]
    assert all(answer.refused or "had to stop" in answer.text for answer in answers)
    assert "Traceback" not in bot.log
    assert await wounds(sqlite_url, channel) == 0


async def test_sigterm_with_a_silent_server_whose_password_is_never_logged(discord, host, postgres_url):
    password = make_url(postgres_url).password or "open/sesame"
    async with Proxy(postgres_url) as proxy:
        url = make_url(proxy.url).set(password=password).render_as_string(hide_password=False)
        async with host(url, LOG_LEVEL="debug") as bot:
            await bot.ready()
            channel = await start(discord)
            await discord.do(channel, "roll", expression=f"d6 {password} {TOKEN}")
            proxy.silent = True
            await discord.deliver(damage(discord, channel))
            await until(lambda: proxy.swallowed)
            assert await bot.stop() == 0
    assert "[secret]" in bot.log and password not in bot.log and TOKEN not in bot.log


async def test_sigterm_waits_for_no_thread_beyond_its_promise(discord, tmp_path):
    stuck = "import threading, bot.app.cli\nthreading.Thread(target=threading.Event().wait).start()\nbot.app.cli.main()"
    (tmp_path / "stuck.py").write_text(stuck)
    async with Hosted(discord, tmp_path, "stuck") as bot:
        await bot.ready()
        assert await bot.stop() == 0 and LAST_MOMENT < 5


async def test_sigterm_while_it_still_imports(host, sqlite_url):
    async with host(sqlite_url) as bot:
        status = Path(f"/proc/{bot.process.pid}/status")
        await until(lambda: int(status.read_text().split("SigCgt:")[1].split()[0], 16) >> 14 & 1)
        assert await bot.stop() == 0
    assert "Traceback" not in bot.log


async def test_sigterm_while_it_waits_to_log_in(discord, host, sqlite_url):
    failure = discord.fail("users/@me", 502, times=100)
    async with host(sqlite_url) as bot:
        await until(lambda: failure.left < 100)
        assert await bot.stop() == 0
    assert "Traceback" not in bot.log


async def test_a_gateway_that_fails_from_the_first_is_logged_and_waited_for(discord, host, sqlite_url):
    discord.fail("GET /socket", 503, times=100)
    async with host(sqlite_url) as bot:
        await until(lambda: "WSServerHandshakeError: 503" in bot.log)
        assert await bot.stop() == 0
    assert "AttributeError" not in bot.log


@pytest.mark.parametrize(
    ("arrange", "status", "saying"),
    [
        (lambda discord: discord.fail("users/@me", 401), 78, "Discord rejected DISCORD_TOKEN"),
        (lambda discord: setattr(discord, "close_code", 4011), 78, "Discord wants more shards"),
        (lambda discord: discord.fail("PUT .*/commands", 400, 50035), 78, "Discord turned down Passado's commands"),
        (lambda discord: discord.fail("gateway/bot", 503), 1, "Discord can't be reached"),
    ],
    ids=["token", "shards", "commands", "outage"],
)
async def test_what_keeps_it_from_starting_is_one_sentence(discord, host, sqlite_url, arrange, status, saying):
    arrange(discord)
    async with host(sqlite_url, LOG_LEVEL="error") as bot:
        assert await bot.status() == status
    assert bot.log.splitlines()[-1].startswith(saying) and "Traceback" not in bot.log and TOKEN not in bot.log


async def test_a_newer_database_is_left_untouched_and_costs_no_login(discord, host, sqlite_url, tmp_path):
    async with opened(sqlite_url):
        await execute(sqlite_url, "UPDATE alembic_version SET version_num = '9999'")
    before = (tmp_path / "passado.db").read_bytes()
    async with host(sqlite_url) as bot:
        assert await bot.status() == 78
    assert "newer release" in bot.log and discord.requests == 0
    assert (tmp_path / "passado.db").read_bytes() == before


async def test_two_processes_start_migrate_and_act_on_one_fight_at_once(discord, host, url):
    async with host(url, SHARD_COUNT="2", SHARD_IDS="0") as one, host(url, SHARD_COUNT="2", SHARD_IDS="1") as other:
        await asyncio.gather(one.ready(), other.ready())
        channel = await start(discord)
        answers = await asyncio.gather(*(discord.send(damage(discord, channel), n % 2) for n in range(80)))
        assert not any(answer.refused for answer in answers)
        assert "Undone" in (await discord.send(discord.command(channel, "undo"), 1)).text
        assert "1921/2000" in (await discord.do(channel, "encounter status")).text
    assert (discord.logins, await wounds(url, channel)) == (2, 79)
    assert "Traceback" not in one.log + other.log


async def test_a_disk_that_takes_no_more_and_then_does(discord, host, sqlite_url):
    async with host(sqlite_url) as bot:
        await bot.ready()
        channel = await start(discord)
        before = resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE, (4096, before[1]))
        answer = await discord.send(damage(discord, channel))
        assert answer.refused and "nothing was changed" in answer.text
        resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE, before)
        assert "1999/2000" in (await discord.send(damage(discord, channel))).text
    assert await wounds(sqlite_url, channel) == 1


def past_the_limits(export):
    def with_log(log):
        return json.dumps(export | {"log": "LOG"}).encode().replace(b'"LOG"', log)

    toml = f'system = "{SYSTEM.key}"\nname = "X"\n'.encode()
    sheets = [
        b" " * (SHEET_BYTES + 1),
        b"[" * SHEET_BYTES,
        b'{"a":' * (SHEET_BYTES // 5),
        toml + b"a = " + b"[" * 90_000,
        toml + b"a." * 40_000 + b"a = 1",
        toml + b"strain = " + b"9" * 90_000,
        b'{"system": "first-legends", "weapons": [' + b"{}," * 600_000 + b"{}]}",
        b"ST 10 " * (SHEET_BYTES // 6),
    ]
    exports = [
        b" " * (EXPORT_BYTES + 1),
        b"[" * EXPORT_BYTES,
        with_log(b"[" * 500 + b"]" * 500),
        with_log(b"[" + b"{}," * 2_700_000 + b"{}]"),
        with_log(b"[" + b"[]," * 2_700_000 + b"[]]"),
        json.dumps(export | {"fighters": export["fighters"] * 1000}).encode(),
    ]
    yield from (("character import", {"file": file}) for file in sheets)
    yield from (("encounter import", {"file": file}) for file in exports)
    for roll in ("999999999999d999999999999", "1001d6", "d6+" * 2000 + "1", "1000d6+" * 40 + "1", "d6" + "-" * 490):
        yield "roll", {"expression": roll}


async def test_input_past_a_limit_is_refused_under_a_cap_on_memory_and_time(discord, host, sqlite_url):
    async with host(sqlite_url, MALLOC_ARENA_MAX="1") as bot:
        resource.prlimit(bot.process.pid, resource.RLIMIT_DATA, (600 << 20,) * 2)
        resource.prlimit(bot.process.pid, resource.RLIMIT_CPU, (25, 25))
        await bot.ready()
        export = json.loads((await discord.do(await start(discord), "encounter export")).file)
        for path, values in past_the_limits(export):
            answer = await discord.ask(new_id(), path, **values)
            assert answer.refused and "bug" not in answer.text, (path, str(values)[:80], answer.text)
        # Within the limits, a log of very many entries is one write like any other.
        await discord.do(new_id(), "encounter import", file=json.dumps(export | {"log": [[]] * 500_000}).encode())


def test_a_simulation_needs_neither_the_database_nor_discord():
    arguments = ["simulate", "Knight", "--against", "Bandit", "--system", "first-legends", "--runs", "2"]
    program = (
        "import sys; sys.modules.update(sqlalchemy=None, discord=None); "
        f"from bot.app.cli import main; sys.exit(main({arguments}))"
    )
    done = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, cwd=Path(__file__).parents[3]
    )
    assert done.returncode == 0 and "%" in done.stdout, done.stderr
