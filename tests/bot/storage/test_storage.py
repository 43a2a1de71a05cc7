"""The database, its migrations, the journal and the shelves, on both databases."""

import asyncio
import subprocess
import time
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import inspect, make_url, text
from sqlalchemy.exc import DBAPIError

from bot.fights.referee import Repeated
from bot.storage import maintenance, migrate, shelf
from bot.storage.database import Database
from bot.storage.errors import Conflict, StorageError, Unusable
from bot.storage.schema import metadata, trackers
from bot.storage.shelf import CHARACTERS, Shelves
from bot.storage.writers import alone
from rules.core.refusal import Refusal
from rules.engine import commands as c
from rules.registry import SYSTEMS
from rules.sheets.character import from_document, ready_made
from tests.bot.duels import BLOW, POST, SYSTEM, begin, call, contents, execute, opened, referee_of, wounds, wounds_in
from tests.standin import ANN, GM

INSERT = trackers.insert()


def row(channel):
    return INSERT, [{"channel": channel, "fight": 1, "message": 1}]


def named(name):
    return from_document(SYSTEM, POST | {"name": name})


def test_each_migration_is_named_for_its_revision():
    scripts = ScriptDirectory(Path(migrate.__file__).with_name("migrations"))
    assert migrate.revisions() == [script.revision for script in scripts.walk_revisions()][::-1]


async def test_the_migrations_give_exactly_the_schema(database):
    def compare(connection):
        context = MigrationContext.configure(connection, opts={"compare_server_default": True})
        assert compare_metadata(context, metadata) == []
        # Alembic does not compare primary keys.
        return {name: inspect(connection).get_pk_constraint(name)["constrained_columns"] for name in metadata.tables}

    async with database.engine.connect() as connection:
        keys = await connection.run_sync(compare)
    assert keys == {name: table.primary_key.columns.keys() for name, table in metadata.tables.items()}


async def test_a_migration_that_fails_leaves_nothing_behind(url):
    await execute(url, "CREATE TABLE sheets (theirs TEXT)")
    with pytest.raises(StorageError):
        async with opened(url):
            pass
    await execute(url, "DROP TABLE sheets")
    async with opened(url) as database:
        assert not any((await contents(database)).values())


async def test_a_newer_database_is_refused_untouched(database, url):
    await begin(referee_of(database))
    await execute(url, "UPDATE alembic_version SET version_num = '9999'")
    before = await contents(database)
    with pytest.raises(Unusable, match="newer release"):
        async with opened(url):
            pass
    assert await contents(database) == before
    assert await database.read(text("SELECT * FROM alembic_version")) == [("9999",)]


async def test_sqlite_is_set_to_be_durable(sqlite_url):
    async with opened(sqlite_url) as database:
        assert [(await database.read(text(f"PRAGMA {name}")))[0][0] for name in ("journal_mode", "synchronous")] == [
            "wal",
            2,
        ]


@pytest.mark.parametrize(
    "typed", ["passado.db", "mysql://u:sesame@127.0.0.1/x", "sqlite://", "postgres://u:a@sesame@127.0.0.1/x"]
)
def test_a_url_that_will_not_do_is_refused_without_being_shown(typed):
    with pytest.raises(Unusable, match="DATABASE_URL") as refused:
        Database(typed)
    assert "sesame" not in str(refused.value)


@pytest.mark.parametrize(
    ("change", "saying"),
    [
        ({"database": "no_such_passado"}, "does not exist"),
        ({"username": "no_such_passado", "query": {"password": "sesame"}}, "turned down the bot's login"),
        ({"query": {"colour": "red"}}, "the option colour"),
    ],
)
async def test_a_server_that_will_not_do_is_explained(postgres_url, change, saying):
    with pytest.raises((StorageError, Unusable), match=saying) as refused:
        async with opened(make_url(postgres_url).set(**change).render_as_string(hide_password=False)):
            pass
    assert "sesame" not in str(refused.value)


async def test_a_file_that_is_no_database_is_left_alone(sqlite_url, tmp_path):
    (tmp_path / "passado.db").write_text("My notes. " * 100)
    with pytest.raises(StorageError, match="no SQLite database"):
        async with opened(sqlite_url):
            pass
    assert (tmp_path / "passado.db").read_text() == "My notes. " * 100


async def test_one_bad_write_in_a_batch_fails_whole_and_alone(database):
    await database.write([row(1)])
    works = [[row(2)], [row(3), row(1)], [row(4)], [row(5), row(2**70)]]
    good, conflict, also_good, bug = await asyncio.gather(*map(database.write, works), return_exceptions=True)
    assert good is also_good is None and isinstance(conflict, Conflict) and isinstance(bug, OverflowError | DBAPIError)
    assert [each[0] for each in (await contents(database))["trackers"]] == [1, 2, 4]


async def test_an_action_whose_task_was_cancelled_is_not_overwritten(database, url, monkeypatch):
    referee = referee_of(database)
    channel = await begin(referee)
    write = database.write

    async def written_but_cancelled(work):
        monkeypatch.setattr(database, "write", write)
        await write(work)
        raise asyncio.CancelledError

    monkeypatch.setattr(database, "write", written_but_cancelled)
    with pytest.raises(asyncio.CancelledError):
        await referee.act(call(channel), BLOW)
    assert wounds_in((await referee.act(call(channel), BLOW)).record) == await wounds(url, channel) == 2


async def test_a_stored_interaction_is_not_run_again_even_if_it_would_now_be_refused(database):
    channel = await begin(referee_of(database))
    for command in (BLOW, c.End()):
        await referee_of(database).act(once := call(channel), command)
        with pytest.raises(Repeated):
            await referee_of(database).act(once, command)


async def test_a_referee_is_not_misled_by_what_it_remembers(database):
    one, other = referee_of(database), referee_of(database)
    channel = await begin(one)
    await other.act(call(channel), c.AddGm(ANN, "ann"))
    await one.act(call(channel, ANN), BLOW)
    assert wounds_in(await other.read(channel)) == 1


async def test_the_cache_is_bounded_and_what_left_it_plays_on(database, monkeypatch):
    monkeypatch.setattr("bot.fights.referee.CACHED_FIGHTERS", 6)
    referee = referee_of(database)
    channels = [await begin(referee) for _ in range(5)]
    assert [wounds_in((await referee.act(call(channel), BLOW)).record) for channel in channels] == [1] * 5
    assert len(referee._cache) == 3


async def test_every_ready_made_sheet_comes_off_the_shelf_as_it_went_on(database):
    shelves = Shelves(database)
    for system in SYSTEMS.values():
        for name, character in ready_made(system).items():
            await shelves.put(GM, system.key, character)
            assert (await shelves.get(GM, system.key, name.upper())).sheet == character.sheet
        assert not await shelves.names(ANN, system.key)


async def test_a_full_shelf_takes_replacements_only(database, monkeypatch):
    monkeypatch.setattr(shelf, "MOST", 2)
    shelves = Shelves(database)
    assert [await shelves.put(GM, CHARACTERS, named(name)) for name in ("Zoë", "Al", "ZOE")] == [False, False, True]
    await shelves.put(GM, CHARACTERS, named("Bo"), in_place_of="Al")
    with pytest.raises(Refusal, match="at most 2"):
        await shelves.put(GM, CHARACTERS, named("Cy"))
    assert list(await shelves.names(GM, CHARACTERS)) == ["Bo", "ZOE"]


async def test_a_deleted_character_is_gone_from_the_files(sqlite_url, tmp_path):
    def traces():
        # Copied by another program: closing a file here would drop SQLite's locks on it.
        return subprocess.check_output(["cat", *tmp_path.glob("passado.db*")]).lower().count(b"rumpelstiltskin")

    async with opened(sqlite_url) as database:
        shelves = Shelves(database)
        for name in ("Rumpelstiltskin", "Al", "Rumpelstiltskin"):
            await shelves.put(GM, CHARACTERS, named(name))
        assert traces()
        await shelves.delete(GM, CHARACTERS, "Rumpelstiltskin")
        assert not traces()


async def test_a_fight_that_another_process_ended_and_erased_is_not_played_on_from_memory(database):
    one, other = referee_of(database), referee_of(database)
    channel = await begin(one)
    await other.act(call(channel), c.End())
    await maintenance.prune(database, time.time() + 10)
    with pytest.raises(Refusal, match="no fight"):
        await one.act(call(channel), BLOW)
    assert not (await contents(database))["journal"]


async def test_a_fight_with_much_to_it_takes_that_much_of_the_cache(database):
    referee = referee_of(database)
    channel = await begin(referee)
    usual = referee._cache.currsize
    skills = {f"skill {number}".ljust(40, "s"): 10 for number in range(150)}
    await referee.act(call(channel), c.AddNpc(from_document(SYSTEM, POST | {"skills": POST["skills"] | skills})))
    assert referee._cache.currsize > 2 * usual


async def test_like_fighters_share_one_sheet_when_they_are_loaded(database):
    referee = referee_of(database)
    channel = await begin(referee)
    await referee.act(call(channel), c.AddNpc(named("Other"), count=2))
    target, one, two = (await referee.journal.load(channel)).encounter.fighters.values()
    assert one.sheet is two.sheet and (target.sheet.name, one.sheet.name) == ("Post", "Other")


@pytest.mark.parametrize("turns", [1, 2, 3, 5, 8, 13])
async def test_a_write_that_is_called_off_is_whole_or_absent_and_loses_no_other(url, turns):
    async with opened(url) as database:
        await database.write([row(1)])
        first = asyncio.create_task(database.write([row(2), (trackers.insert(), row(3)[1])]))
        behind = asyncio.create_task(database.write([row(4)]))
        for _ in range(turns):
            await asyncio.sleep(0)
        first.cancel()
        await behind
        await database.write([(alone(INSERT), row(5)[1])])
    async with opened(url) as database:
        assert [each[0] for each in (await contents(database))["trackers"]] in ([1, 4, 5], [1, 2, 3, 4, 5])
