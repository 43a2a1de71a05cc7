"""passado backup, copy, prune and forget."""

import asyncio
import re
import sqlite3
import time
from contextlib import closing

import pytest
from sqlalchemy import text

from bot.app import cli
from bot.storage import migrate
from bot.storage.shelf import CHARACTERS, Shelves
from rules.core.refusal import Refusal
from rules.engine import commands as c
from rules.sheets.character import ready_made
from tests.bot.campaigns import campaign, lost, undo
from tests.bot.duels import (
    BLOW,
    SYSTEM,
    begin,
    call,
    contents,
    execute,
    opened,
    outsider,
    referee_of,
    wounds,
    wounds_in,
)
from tests.standin import ANN, GM

KNIGHT = ready_made(SYSTEM)["Knight"]
CAMPAIGN = ("parties", "party_channels", "scenes", "house_conditions")


@pytest.fixture
def passado(monkeypatch, tmp_path, capsys):
    monkeypatch.chdir(tmp_path)

    async def run(url, *words):
        monkeypatch.setenv("DATABASE_URL", url)
        status = await asyncio.to_thread(cli.main, list(map(str, words)))
        return status, "".join(capsys.readouterr())

    return run


async def test_a_backup_taken_during_play_is_whole(passado, sqlite_url, tmp_path):
    async with opened(sqlite_url) as database:
        referee = referee_of(database)
        channel, blows = await begin(referee), 1
        await referee.act(call(channel), BLOW)
        backup = asyncio.create_task(passado(sqlite_url, "backup", "copy.db"))
        while not backup.done() and blows < 1000:
            blows = wounds_in((await referee.act(call(channel), BLOW)).record)
        assert (await backup)[0] == 0
    async with opened(f"sqlite:///{tmp_path}/copy.db") as copy:
        assert await copy.read(text("PRAGMA integrity_check")) == [("ok",)]
        record = (await referee_of(copy).act(call(channel), BLOW)).record
        assert 1 <= wounds_in(record) - 1 == len((await contents(copy))["journal"]) - 3 <= blows


async def test_a_backup_neither_overwrites_nor_invents(passado, sqlite_url, tmp_path):
    assert "There is no database" in (await passado(sqlite_url, "backup", "copy.db"))[1]
    assert "pg_dump" in (await passado("postgresql://127.0.0.1/x", "backup", "copy.db"))[1]
    async with opened(sqlite_url):
        assert "exists already" in (await passado(sqlite_url, "backup", "passado.db"))[1]
        status, said = await passado(sqlite_url, "backup", "nowhere/copy.db")
    assert status and "No backup was made" in said and not (tmp_path / "copy.db").exists()


@pytest.mark.parametrize("kind", ["table", "index"])
@pytest.mark.parametrize("words", [["doctor"], ["backup", "copy.db"], ["copy", "sqlite:///copy.db"], ["migrate"]])
async def test_a_damaged_file_is_found_out(passado, sqlite_url, tmp_path, monkeypatch, words, kind):
    monkeypatch.setenv("DISCORD_TOKEN", "")
    monkeypatch.setattr("logging.disable", lambda _: None)
    async with opened(sqlite_url) as database:
        await begin(referee_of(database))
    file = tmp_path / "passado.db"
    with closing(sqlite3.connect(file)) as plain:
        (size,) = plain.execute("PRAGMA page_size").fetchone()
        (page,) = plain.execute("SELECT max(rootpage) FROM sqlite_master WHERE type = ?", [kind]).fetchone()
    with file.open("r+b") as raw:
        raw.seek((page - 1) * size)
        raw.write(bytes(size))
    status, said = await passado(sqlite_url, *words)
    assert status and ("damaged" in said or "malformed" in said) and not (tmp_path / "copy.db").exists()


async def test_a_file_that_has_been_emptied_is_no_backup(passado, sqlite_url, tmp_path):
    (tmp_path / "passado.db").touch()
    status, said = await passado(sqlite_url, "backup", "copy.db")
    assert status and "none of Passado's tables" in said and not (tmp_path / "copy.db").exists()


async def test_only_the_command_that_says_so_migrates(passado, url, tmp_path):
    async def schema():
        async with outsider(url) as connection:
            return await connection.scalar(text("SELECT version_num FROM alembic_version"))

    async with outsider(url) as connection:
        await connection.run_sync(migrate.run_up_to, "0001")
    async with opened(newer := f"sqlite:///{tmp_path}/newer.db"):
        pass
    for source, *words in (
        (url, "prune", "--days", 30),
        (url, "forget", ANN),
        (url, "simulate", "--scene", "Ambush", "--gm", GM),
        (url, "copy", newer),
        (newer, "copy", url),
    ):
        status, said = await passado(source, *words)
        assert status == cli.NEEDS_A_PERSON and "passado migrate" in said and await schema() == "0001"
    assert (await passado(url, "migrate"))[0] == 0 and await schema() != "0001"
    assert (await passado(url, "prune", "--days", 30))[0] == 0


async def test_everything_moves_to_postgres_and_back(passado, sqlite_url, postgres_url, tmp_path):
    async with opened(sqlite_url) as database:
        referee, shelves = referee_of(database), Shelves(database)
        channels = await asyncio.gather(*(begin(referee) for _ in range(260)))  # more than one page of rows
        await shelves.put(ANN, CHARACTERS, KNIGHT)
        default = shelves.new_default(GM, SYSTEM, "timeout", "1h")
        await referee.act(call(channels[0]), c.SetOption("timeout", "1h"), default)
        for command in (c.Join(KNIGHT), c.Next(), BLOW):
            await referee.act(call(channels[0]), command)
        await campaign(referee)
        before = await contents(database)
    assert all(before[table] for table in ("journal", "alarms", "sheets", "defaults", *CAMPAIGN))
    back = f"sqlite:///{tmp_path}/back.db"
    for source, target in ((sqlite_url, postgres_url), (postgres_url, back)):
        assert (await passado(source, "copy", target))[0] == 0
        async with opened(target) as database:
            assert await contents(database) == before
    assert "is not empty" in (await passado(sqlite_url, "copy", postgres_url))[1]
    async with opened(postgres_url) as database:
        assert wounds_in((await referee_of(database).undo(call(channels[0]))).record) == 0


async def test_a_copy_that_fails_copies_nothing(passado, sqlite_url, postgres_url):
    async with opened(sqlite_url) as source, opened(postgres_url) as target:
        await begin(referee_of(source))
        await Shelves(source).put(ANN, CHARACTERS, KNIGHT)
        await execute(postgres_url, "ALTER TABLE sheets ADD CHECK (owner = 0)")
        status, said = await passado(sqlite_url, "copy", postgres_url)
        assert status == 1 and "given up" in said and not any((await contents(target)).values())


async def test_prune_deletes_only_fights_that_ended_long_ago(passado, database, url):
    long_ago, today = referee_of(database, clock=lambda: time.time() - 40 * 86400), referee_of(database)
    old, reused, recent, still_open = [await begin(long_ago) for _ in range(4)]
    for referee, channel in ((long_ago, old), (long_ago, reused), (today, recent)):
        await referee.act(call(channel), c.End())
    await begin(long_ago, reused)
    assert await passado(url, "prune", "--days", 30) == (0, "Ended fights deleted: 2.\n")
    fights = {(row[0], row[2]) for row in (await contents(database))["journal"]}
    assert fights == {(reused, 4), (recent, 1), (still_open, 1)}
    await long_ago.act(call(await begin(long_ago, old)), BLOW)  # though it still remembers the pruned fight
    assert await wounds(url, old) == 1


async def test_forget_deletes_what_is_theirs_and_takes_them_out_of_open_fights(passado, database, url):
    referee, shelves = referee_of(database), Shelves(database)
    ended, still_open = await begin(referee), await begin(referee)
    others = await begin(referee, gm=ANN * 10)  # an id that has hers in it
    for channel in (ended, still_open):
        await referee.act(call(channel, ANN), c.Join(KNIGHT))
    await referee.act(call(ended), c.Remove("Knight"))
    await referee.act(call(ended), c.End())
    await referee.act(call(others, ANN * 10), c.End())
    for user in (ANN, GM):
        await shelves.put(user, CHARACTERS, KNIGHT)
        await database.write(shelves.new_default(user, SYSTEM, "timeout", "1h"))
    key = await campaign(referee)
    status, said = await passado(url, "forget", ANN)
    assert status == 0 and "2 fights" in said and "1 sheet" in said and "1 open fight and 1 party" in said
    assert not re.search(rf"\b{ANN}\b", str(await contents(database)))
    assert not (await referee.parties.read(key)).party.members
    record = (await referee.act(call(still_open), BLOW)).record  # though it still remembers her fighter
    assert [fighter.name for fighter in record.encounter.fighters.values()] == ["Target"]
    left = {table: {row[0] for row in rows} for table, rows in (await contents(database)).items()}
    assert (left["journal"], left["sheets"], left["defaults"]) == ({still_open, others}, {GM}, {GM})
    await passado(url, "forget", GM)
    left = await contents(database)
    assert {row[0] for row in left["journal"]} == {others} and not any(left[table] for table in CAMPAIGN)


async def test_prune_drops_deleted_parties_and_old_undo_steps_but_no_living_party_or_scene(passado, database, url):
    long_ago, today = referee_of(database, clock=lambda: time.time() - 40 * 86400), referee_of(database)
    living, deleted, recent = await campaign(long_ago, "A"), await campaign(long_ago, "B"), await campaign(today, "C")
    await long_ago.change_party(deleted, 1, lambda: long_ago.parties.delete(deleted, c.Caller(GM, "gm")))
    await passado(url, "prune", "--days", 30)
    assert await today.parties.rows.load(deleted) is None and await lost(today, living) == 3
    with pytest.raises(Refusal):
        await undo(today, living)
    await undo(today, recent)
    assert {row[1] for row in (await contents(database))["party_channels"]} == {living, recent}
    assert list(await Shelves(database).scenes.names(GM)) == ["A", "B", "C"]


async def test_a_backup_holds_parties_and_scenes(passado, sqlite_url, tmp_path):
    async with opened(sqlite_url) as database:
        key = await campaign(referee_of(database))
        await passado(sqlite_url, "backup", "copy.db")
    async with opened(f"sqlite:///{tmp_path}/copy.db") as copy:
        assert await lost(referee_of(copy), key) == 3 and await Shelves(copy).scenes.get(GM, "Heroes")


@pytest.mark.parametrize("words", [["prune", "--days", "-1"], ["forget", "ann"], ["forget", "12"]])
def test_a_figure_that_would_delete_too_much_is_refused(words):
    with pytest.raises(SystemExit, match="2"):
        cli.parser().parse_args(words)
