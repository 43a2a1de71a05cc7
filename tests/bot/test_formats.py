"""Every release opens what every earlier one stored. The fixtures come from formats/make.py."""

import json
import random
import shutil
from pathlib import Path

import pytest

from bot.storage import journal, maintenance
from bot.storage.shelf import CHARACTERS, Shelves
from bot.views import log as log_view
from rules.core.dice import Dice
from rules.engine import commands as c
from rules.engine import export, legality
from rules.registry import SYSTEMS, read_only
from rules.sheets.character import to_document
from tests.bot.fights import call, opened, referee_of
from tests.random_play import sure_command
from tests.standin import ANN, GM

FORMATS = Path(__file__).with_name("formats")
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
        if command := sure_command(fight, chance):
            fight = (await referee.act(call(channel), command)).fight
    ended = await referee.act(call(channel), c.End())
    assert log_view.summary(ended.fight, await referee.journal.log(ended.record)).files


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
    assert channel in await referee.journal.ringing(record.marks.due, 100)

    await referee.redo(call(channel))
    steps = record.marks.steps - record.marks.floor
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
