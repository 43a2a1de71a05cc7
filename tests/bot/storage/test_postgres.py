"""PostgreSQL as services host it: behind PgBouncer, over TLS, and with the URLs that they print."""

import asyncio
import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

import pytest
from sqlalchemy import make_url, text

from bot.storage import maintenance
from bot.storage.database import Database
from bot.storage.errors import StorageError, Unusable
from tests.bot.duels import (
    BLOW,
    attack,
    begin,
    call,
    connected,
    contents,
    damage,
    locked,
    opened,
    referee_of,
    start,
    wounds,
)
from tests.bot.proxy import Proxy
from tests.standin import MAY_PIN, PATIENCE, until

PGBOUNCER = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")


def issue_and_revoke(folder):
    """Writes two lists, signed by the server's own certificate: none.crl is empty, and revoked.crl has that one."""
    (folder / "index").touch()
    (folder / "ca.cnf").write_text(
        "[ca]\ndefault_ca=own\n[own]\ndatabase=index\ndefault_md=sha256\ndefault_crl_days=9\n"
    )
    for step in ("-gencrl -out none.crl", "-revoke server.crt", "-gencrl -out revoked.crl"):
        words = f"openssl ca -config ca.cnf -cert server.crt -keyfile server.key {step}".split()
        subprocess.run(words, cwd=folder, check=True, capture_output=True)


@pytest.fixture(scope="module")
def folder():
    """Holds a certificate for localhost, and another that has nothing to do with it."""
    if not (PGBOUNCER and shutil.which("openssl")):
        pytest.skip("needs pgbouncer and openssl")
    with tempfile.TemporaryDirectory() as name:
        for each in ("server", "stranger"):
            request = f"req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout {each}.key -out {each}.crt"
            names = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"]
            subprocess.run(["openssl", *request.split(), *names], cwd=name, check=True, capture_output=True)
        issue_and_revoke(Path(name))
        for path in (Path(name), *Path(name).iterdir()):
            path.chmod(0o755)  # PgBouncer refuses to run as root
        Path(name, "sockets").mkdir()
        Path(name, "sockets").chmod(0o777)
        yield Path(name)


@contextmanager
def bouncer(folder, behind, mode="transaction", tls="disable"):
    """Gives the URL of a PgBouncer. In transaction mode, the bot's connections must share two to the server."""
    behind = make_url(behind)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    server = f"host={behind.host} port={behind.port or 5432} user={behind.username}"
    if behind.password:
        server += f" password={behind.password}"
    options = {
        "listen_addr": "127.0.0.1",
        "listen_port": port,
        "unix_socket_dir": folder / "sockets",
        "auth_type": "any",
        "pool_mode": mode,
        "default_pool_size": 2 if mode == "transaction" else 20,
        "server_round_robin": 1,
        "client_tls_sslmode": tls,
        "client_tls_key_file": folder / "server.key",
        "client_tls_cert_file": folder / "server.crt",
    }
    lines = ["[databases]", f"{behind.database} = {server}", "[pgbouncer]"]
    settings = folder / f"{port}.ini"
    settings.write_text("\n".join([*lines, *(f"{name} = {value}" for name, value in options.items()), ""]))
    settings.chmod(0o644)
    user = ["-u", "nobody"] if os.getuid() == 0 else []
    process = subprocess.Popen([PGBOUNCER, "-q", *user, settings])
    try:
        await_port(port, process)
        yield behind.set(host="localhost", port=port).render_as_string(hide_password=False)
    finally:
        process.kill()
        process.wait()


def await_port(port, process):
    deadline = time.monotonic() + PATIENCE
    while True:
        with socket.socket() as trial:
            if trial.connect_ex(("127.0.0.1", port)) == 0:
                return
        assert process.poll() is None and time.monotonic() < deadline, "PgBouncer did not start"
        time.sleep(0.01)


@pytest.mark.parametrize("mode", ["session", "transaction"])
async def test_two_processes_migrate_and_play_through_a_pooler(folder, postgres_url, sqlite_url, mode):
    with bouncer(folder, postgres_url, mode) as url:
        async with opened(url) as one, opened(url) as other, opened(sqlite_url) as file:
            referees = [referee_of(one), referee_of(other)]
            channels = await asyncio.gather(*(begin(referee) for referee in referees * 3))
            blows = [referee.act(call(channel), BLOW) for channel in channels for referee in referees * 3]
            await asyncio.gather(*blows, *(referees[0].journal.load(channel) for channel in channels * 3))
            await maintenance.copy(one, file)
            assert await contents(file) == await contents(other)
    assert [await wounds(postgres_url, channel) for channel in channels] == [6] * 6


def typing_a_template(discord, channel):
    ask = discord.command(channel, "npc add", template="")
    ask.payload["type"] = 4
    ask.payload["data"]["options"][0]["options"][0]["focused"] = True
    return ask


@pytest.mark.parametrize("pooled", [False, True])
async def test_the_trips_to_the_server_are_few(discord, folder, postgres_url, pooled):
    discord.permissions |= MAY_PIN  # so that the tracker stays put, and its new place need not be stored
    with bouncer(folder, postgres_url) as behind:
        async with Proxy(behind if pooled else postgres_url) as proxy, connected(discord, proxy.url) as bot:

            async def trips(ask):
                await until(lambda: not bot.dispatcher._open and not bot.dispatcher.trackers._tasks)
                before = proxy.trips
                assert not (await discord.send(ask)).refused
                return proxy.trips - before

            channel = await start(discord)
            for _ in range(2):  # a connection's first use of a statement takes a trip to learn its types
                counted = {
                    "damage": await trips(damage(discord, channel)),
                    "attack": await trips(attack(discord, channel)),
                    "undo": await trips(discord.command(channel, "undo")),
                    "redo": await trips(discord.command(channel, "redo")),
                    "undo again": await trips(discord.command(channel, "undo")),
                    "read": await trips(discord.command(channel, "encounter status")),
                    "autocomplete": await trips(discord.typing(channel, "attack", "target")),
                    "templates": await trips(typing_a_template(discord, channel)),
                }
                for name, value in (("alarm set", "10m"), ("alarm cleared", "off")):
                    counted[name] = await trips(
                        discord.command(channel, "encounter set", option="timeout", value=value)
                    )
                    assert bool(await bot.referee.journal.next_alarm()) == (value != "off")
    assert max(counted.values()) <= 2 and counted["attack"] == counted["read"] == 1, counted


async def test_a_lock_is_given_up_on_through_a_pooler_and_no_setting_is_left_behind(folder, postgres_url):
    with bouncer(folder, postgres_url) as url:
        async with opened(url, lock_wait=0.01) as database:
            referee = referee_of(database)
            channel = await begin(referee)
            async with locked(postgres_url):
                with pytest.raises(StorageError, match="locked"):
                    await referee.act(call(channel), BLOW)
            assert await database.read(text("SHOW lock_timeout")) == [("0",)]


@pytest.mark.parametrize(
    "query",
    [
        "sslmode=require",
        "sslmode=require&channel_binding=require&connect_timeout=10&application_name=passado",
        "sslmode=require&pgbouncer=true&keepalives=1&target_session_attrs=read-write",
        "sslmode=verify-full&sslrootcert={folder}/server.crt",
        "sslmode=verify-ca&sslrootcert={folder}/server.crt",
        "sslmode=verify-full",
        "sslrootcert=system",
        "ssl=true",
        "sslrootcert=system&sslcrl={folder}/none.crl",
    ],
)
async def test_a_url_as_a_service_prints_it(folder, postgres_url, monkeypatch, query):
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("SSL_CERT_FILE", str(folder / "server.crt"))  # as if a public authority had signed it
    with bouncer(folder, postgres_url, tls="require") as url:
        async with opened(f"{url}?{query.format(folder=folder)}") as database:
            channel = await begin(referee_of(database))
    assert await wounds(postgres_url, channel) == 0


@pytest.mark.parametrize(
    ("tls", "host", "query", "saying"),
    [
        ("require", "localhost", "sslmode=verify-full&sslrootcert={folder}/stranger.crt", "can't be verified"),
        ("require", "127.0.0.1", "sslmode=verify-full&sslrootcert={folder}/server.crt", "can't be verified"),
        ("require", "localhost", "sslmode=verify-full", "can't be verified"),
        ("require", "localhost", "sslmode=verify-full&sslrootcert={folder}/server.key", "check the certificates"),
        ("require", "localhost", "sslmode=require&channel_binding=require", "can't be verified"),
        ("disable", "localhost", "ssl=true", "offers no TLS"),
        ("require", "localhost", "sslmode=disable", "takes only TLS"),
        ("disable", "localhost", "sslmode=require", "offers no TLS"),
    ],
)
async def test_tls_that_fails_is_explained(folder, postgres_url, monkeypatch, tls, host, query, saying):
    monkeypatch.setenv("HOME", str(folder))
    with bouncer(folder, postgres_url, tls=tls) as url, pytest.raises(StorageError, match=saying):
        async with opened(f"{url.replace('localhost', host)}?{query.format(folder=folder)}"):
            pass


async def test_a_revoked_certificate_is_refused_beside_the_systems_authorities(folder, postgres_url, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(folder / "server.crt"))
    with bouncer(folder, postgres_url, tls="require") as url, pytest.raises(StorageError, match="can't be verified"):
        async with opened(f"{url}?sslrootcert=system&sslcrl={folder}/revoked.crl"):
            pass


@pytest.mark.parametrize(
    "form",
    [
        "127.0.0.1:{closed},127.0.0.1:{port}/{name}",
        "127.0.0.1:{silent},127.0.0.1:{port}/{name}?connect_timeout=1&target_session_attrs=read-write",
        "/{name}?host=127.0.0.1,127.0.0.1&port={closed},{port}",
        "/{name}?host=127.0.0.1,127.0.0.1&port={port}",
        "/{name}?host=127.0.0.1:{closed}&host=127.0.0.1:{port}",
        "{encoded}:{port}/{name}",
        "/{name}?host={sockets}&port={port}",
    ],
)
async def test_several_hosts_and_a_socket_folder(folder, postgres_url, form):
    sockets = str(folder / "sockets")
    with (
        bouncer(folder, postgres_url) as url,
        socket.socket() as closed,
        socket.create_server(("127.0.0.1", 0)) as silent,
    ):
        closed.bind(("127.0.0.1", 0))
        ports = {"closed": closed.getsockname()[1], "silent": silent.getsockname()[1], "port": make_url(url).port}
        place = form.format(name=make_url(url).database, sockets=sockets, encoded=quote(sockets, safe=""), **ports)
        async with opened(f"postgresql://passado:sesame@{place}") as database:
            assert await database.read(text("SELECT 1")) == [(1,)] and "sesame" not in database.name


@pytest.mark.parametrize(
    ("state", "saying"),
    [
        ("55P03", "is locked"),
        ("53100", "is full"),
        ("25006", "is read-only"),
        ("42501", "does not let"),
        ("P0001", "own log"),
    ],
)
async def test_an_error_is_known_by_its_sqlstate_whatever_its_words(postgres_url, state, saying):
    async with opened(postgres_url) as database:
        with pytest.raises(StorageError, match=saying):
            await database.read(text(f"DO $$ BEGIN RAISE 'Mot de passe, password' USING ERRCODE = '{state}'; END $$"))


def test_libpqs_variables_are_held_to_the_same(monkeypatch):
    monkeypatch.setenv("PGCHANNELBINDING", "require")
    with pytest.raises(Unusable, match="requires channel_binding"):
        Database("postgresql://passado@127.0.0.1/passado")


@pytest.mark.parametrize(
    ("query", "saying"),
    [
        ("sslmode=verify-full&sslrootcert=/no/such.crt", "sslrootcert is /no/such.crt"),
        ("channel_binding=require", "requires channel_binding"),
        ("channel_binding=require&sslmode=disable", "requires channel_binding"),
        ("channel_binding=require&sslmode=verify-full&host=/no/such", "requires channel_binding"),
        ("channel_binding=required", "channel_binding must be one of"),
        ("gssencmode=require", "requires gssencmode"),
        ("sslcrl=/dev/null", "checks no certificate"),
        ("sslcrl=/dev/null&sslrootcert=system", "can't be loaded"),
        ("host=127.0.0.1,127.0.0.1&port=1,2,3", "one for each"),
        ("port=first", "port must be a number"),
        ("sslmode=always", "sslmode must be one of"),
        ("connect_timeout=soon", "whole number of seconds"),
    ],
)
def test_an_option_that_cannot_work_is_named(query, saying):
    with pytest.raises(Unusable, match=saying):
        Database(f"postgresql://passado@127.0.0.1/passado?{query}")
