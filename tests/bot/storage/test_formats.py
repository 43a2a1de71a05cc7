"""Every release opens what every earlier one stored. The fixtures come from formats/make.py."""

import json
import random
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import MetaData

from bot.fights import journal
from bot.storage import maintenance, migrate
from bot.storage.shelf import CHARACTERS, Shelves
from bot.views.narration import log as log_view
from rules.core.dice import Dice
from rules.core.effects import Effect
from rules.engine import commands as c
from rules.engine import export, legality
from rules.engine.campaign import opening
from rules.engine.secrets import Known
from rules.registry import SYSTEMS, read_only
from rules.sheets.character import ready_made, to_document
from tests.bot.campaigns import campaign, lost, open_with, undo
from tests.bot.duels import call, execute, opened, outsider, referee_of
from tests.random_play import sure_command
from tests.standin import ANN, GM

FORMATS = Path(__file__).parents[1] / "formats"
CASES = [
    pytest.param(file.parent, key, held, id=f"{file.parent.name}-{key}")
    for file in sorted(FORMATS.glob("*/contents.json"))
    for key, held in json.loads(file.read_bytes()).items()
]


def holds(now, then):
    """A later release may add keys, but lose or change none."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items() if key != "format")
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


async def plays_on(referee, channel):
    chance, fight = random.Random(0), read_only((await referee.read(channel)).encounter)
    assert legality.waited_for(fight)
    for _ in range(20):
        if sure := sure_command(fight, chance):
            fight = (await referee.act(call(channel), sure)).fight
    ended = await referee.act(call(channel), c.End())
    assert log_view.summary(Known(ended.fight), await referee.journal.log(ended.record)).files


def test_the_current_format_has_fixtures():
    assert (FORMATS / str(journal.FORMAT) / "passado.sqlite").is_file() and CASES


@pytest.mark.parametrize(("folder", "key", "held"), CASES)
async def test_a_stored_database_opens_whole_and_plays_on(folder, key, held, database, tmp_path):
    async with opened(f"sqlite:///{shutil.copy(folder / 'passado.sqlite', tmp_path)}") as old:
        await maintenance.copy(old, database)
    referee, shelves = referee_of(database, dice=lambda: Dice(random.Random(0))), Shelves(database)
    channel, system = held["channel"], SYSTEMS[key]
    record = await referee.read(channel)
    written, _ = export.write(record.encounter, await referee.journal.log(record))
    assert holds(json.loads(written), json.loads((folder / f"{key}.json").read_bytes()))

    for owner, shelf, sheet in ((ANN, CHARACTERS, held["character"]), (GM, key, held["template"])):
        kept = await shelves.get(owner, shelf, sheet["name"])
        assert holds(json.loads(json.dumps(to_document(system, kept.sheet))), sheet)
    assert await shelves.defaults(GM, system)
    assert channel in await referee.journal.ringing(record.turn_state.due, 100)

    await referee.redo(call(channel))
    steps = record.turn_state.steps - record.turn_state.floor
    for _ in range(steps + 1):
        outcome = await referee.undo(call(channel))
    assert not outcome.fight.fighters
    for _ in range(steps):
        outcome = await referee.redo(call(channel))
    assert outcome.record.encounter == record.encounter
    await plays_on(referee, channel)


@pytest.mark.parametrize(("folder", "key", "held"), CASES)
async def test_a_stored_export_opens_whole_and_plays_on(folder, key, held, sqlite_url):
    file = (folder / f"{key}.json").read_bytes()
    encounter, log = export.read(file, GM)
    assert holds(json.loads(export.write(encounter, log[:-1])[0]), json.loads(file))
    async with opened(sqlite_url) as database:
        referee = referee_of(database, dice=lambda: Dice(random.Random(0)))
        await referee.open(call(held["channel"]), lambda _: (encounter, log))
        await plays_on(referee, held["channel"])


def fill_old_schema(connection, file, revision):
    """Makes the database as an earlier release left it, with the rows of its fixture."""
    connection.exec_driver_sql("BEGIN")
    migrate.run_up_to(connection, revision)
    tables = MetaData()
    tables.reflect(connection)
    with closing(sqlite3.connect(file)) as source:
        source.row_factory = sqlite3.Row
        for name in tables.tables.keys() - {"alembic_version"}:
            if rows := list(map(dict, source.execute(f"SELECT * FROM {name}"))):
                connection.execute(tables.tables[name].insert(), rows)
    connection.exec_driver_sql("COMMIT")


async def test_the_first_schema_is_migrated_in_place_and_then_holds_a_campaign(url, tmp_path):
    async with outsider(url) as connection:
        await connection.run_sync(fill_old_schema, shutil.copy(FORMATS / "1/passado.sqlite", tmp_path), "0001")
    async with opened(url) as database:
        referee, shelves = referee_of(database, dice=lambda: Dice(random.Random(0))), Shelves(database)
        for key, held in json.loads((FORMATS / "1/contents.json").read_bytes()).items():
            kept = await shelves.get(ANN, CHARACTERS, held["character"]["name"], key)
            assert holds(json.loads(json.dumps(to_document(kept.system, kept.sheet))), held["character"])
            assert not await shelves.put(ANN, CHARACTERS, ready_made(kept.system)["Bear"])
            await plays_on(referee, held["channel"])
        assert [each.name for each in await shelves.saved(ANN, CHARACTERS)].count("Bear") == len(SYSTEMS)
        assert await lost(referee, await campaign(referee)) == 3


@pytest.mark.parametrize(("folder", "key", "held"), [case for case in CASES if "party" in case.values[2]])
async def test_a_stored_party_scene_and_house_condition_open_whole(folder, key, held, database, tmp_path):
    async with opened(f"sqlite:///{shutil.copy(folder / 'passado.sqlite', tmp_path)}") as old:
        await maintenance.copy(old, database)
    referee, shelves, system = referee_of(database), Shelves(database), SYSTEMS[key]
    assert await shelves.conditions(GM, system) == {"cursed": Effect(attack=-2)}
    scene, party = await shelves.scenes.get(GM, key), (await referee.parties.read(held["party"])).party
    hero, *npcs = opening.prepared(system, GM, scene=scene, party=party).encounter.fighters.values()
    assert (hero.owner, hero.effects, await lost(referee, held["party"])) == (ANN, {"cursed": Effect(attack=-2)}, 3)
    assert [(npc.hidden, npc.orders.morale) for npc in npcs] == [(True, "flee")] * 2
    await referee.act_on_party(call(1), held["party"], c.Rest("365d"))
    assert await lost(referee, held["party"]) == 0
    while (await referee.parties.read(held["party"])).steps:
        undone = await undo(referee, held["party"])
    # The second release made a member of a newcomer only as the fight ended.
    assert [member.conditions for member in undone.party.members.values()] == ([] if folder.name == "2" else [{}])


async def test_the_second_schema_is_migrated_in_place_with_each_member_linked_as_it_was_shown(url, tmp_path):
    """Ann has a character whom she has renamed since it joined, in the first game only."""
    async with outsider(url) as connection:
        await connection.run_sync(fill_old_schema, shutil.copy(FORMATS / "2/passado.sqlite", tmp_path), "0002")
    held = json.loads((FORMATS / "2/contents.json").read_bytes())
    await execute(url, "UPDATE sheets SET formerly = 'knight' WHERE shelf = 'characters' AND system = 'first-legends'")
    async with opened(url) as database:
        referee, shelves = referee_of(database, dice=lambda: Dice(random.Random(0))), Shelves(database)
        for number, (key, its) in enumerate(held.items(), len(held) + 1):
            saved = await shelves.get(ANN, CHARACTERS, its["character"]["name"], key)
            (member,) = (await referee.parties.read(its["party"])).party.members.values()
            assert member.link == (saved.link if key == "first-legends" else None)
            assert (member.name == saved.sheet.name) == (key == "first-legends")
            assert await lost(referee, its["party"]) == 3 and await referee.parties.rows.last_in(number) == its["party"]
            await open_with(referee, number, await referee.parties.read(its["party"]), carry=True)
            assert len((await referee.act(call(number), c.End())).fight.fighters) == 1
            assert not (await undo(referee, its["party"])).party.members
            fighters = (await referee.read(its["channel"])).encounter.fighters.values()
            assert [each.link.character for each in fighters if each.link] == [saved.link.character]
            await plays_on(referee, its["channel"])
