"""Each channel's fights, as a journal of what changed. One action is one row, however long the fight.

A row holds the state's patch and its inverse, never the command: a later fix to the rules rewrites no fight.
Every so often a row holds the whole state as well, which bounds the rows that loading reads.
"""

from collections.abc import Sequence

import msgspec
from msgspec import Struct
from sqlalchemy import bindparam, exists, func, select

from bot.fights import patches
from bot.fights.patches import Patch
from bot.fights.record import Record
from bot.fights.turn_state import TurnState
from bot.storage.database import Database, Work
from bot.storage.schema import alarms, journal
from rules.core.events import Entry
from rules.core.state import AnyEncounter

FORMAT = 1  # of a row's three documents; a new one comes with a migration, which keeps older releases out
SNAPSHOT_EVERY = 64


class Change(Struct, frozen=True):
    format: int
    marks: TurnState
    forward: Patch
    backward: Patch


_encode = msgspec.json.Encoder().encode
_decode_change = msgspec.json.Decoder(Change).decode
_decode_entries = msgspec.json.Decoder(list[Entry]).decode  # an action has one, and an import a whole log

_here = journal.c.channel == bindparam("channel")
_in_fight = _here & journal.c.version.between(bindparam("fight"), bindparam("version"))
_newest = select(journal.c.version).where(_here).order_by(journal.c.version.desc()).limit(1)
_last_snapshot = _newest.where(journal.c.snapshot.is_not(None)).correlate(None).scalar_subquery()

_APPEND = journal.insert()
_LOAD = (
    select(journal.c.version, journal.c.fight, journal.c.change, journal.c.snapshot)
    .where(_here, journal.c.version >= _last_snapshot)
    .order_by(journal.c.version)
)
_PROBE = select(_newest.scalar_subquery(), exists().where(journal.c.receipt == bindparam("receipt")))
_STEP = (
    select(journal.c.change, journal.c.entry)
    .where(_in_fight, journal.c.step == bindparam("step"))
    .order_by(journal.c.version.desc())
    .limit(1)
)
_LOG = (
    select(journal.c.step, journal.c.entry)
    .where(_in_fight, journal.c.step <= bindparam("steps"))
    .order_by(journal.c.version)
)
_SILENCE = alarms.delete().where(alarms.c.channel == bindparam("which"))


class Journal:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def load(self, channel: int) -> Record:
        rows = await self._database.read(_LOAD, channel=channel)
        if not rows:
            return Record(channel)
        changes = [_decode_change(row.change) for row in rows]
        encounter = patches.applied(rows[0].snapshot, [change.forward for change in changes[1:]])
        return Record(channel, rows[-1].version, rows[-1].fight, encounter, changes[-1].marks)

    async def probe(self, channel: int, receipt: int | None) -> tuple[int, bool]:
        """The channel's stored version, and whether that interaction has been stored."""
        ((version, seen),) = await self._database.read(_PROBE, channel=channel, receipt=receipt)
        return version or 0, bool(seen)

    async def step(self, record: Record, number: int) -> tuple[Change, Entry]:
        """An action taken after an undo gets the undone one's number, so the newest row with it is the one."""
        (row,) = await self._database.read(_STEP, step=number, **_place(record))
        return _decode_change(row.change), _decode_entries(row.entry)[-1]

    async def log(self, record: Record) -> list[Entry]:
        """Every action of the fight, but those undone."""
        rows = await self._database.read(_LOG, steps=record.marks.steps, **_place(record))
        return [entry for text in {row.step: row.entry for row in rows}.values() for entry in _decode_entries(text)]

    async def append(
        self, before: Record, after: Record, entries: Sequence[Entry], receipt: int | None, now: float, also: Work = ()
    ) -> None:
        """Store the change from one record to the next. An undo, a redo or a reminder adds no entry to the log."""
        assert after.encounter is not None
        opening = after.fight != before.fight
        forward, backward = (
            ({}, {}) if opening or not before.encounter else patches.between(before.encounter, after.encounter)
        )
        whole = opening or after.encounter.ended or after.version % SNAPSHOT_EVERY == 0
        row = {
            "channel": after.channel,
            "version": after.version,
            "fight": after.fight,
            "step": after.marks.steps if entries else None,
            "receipt": receipt,
            "at": int(now),
            "ends": after.encounter.ended,
            "change": _encode(Change(FORMAT, after.marks, forward, backward)).decode(),
            "entry": _encode(entries).decode() if entries else None,
            "snapshot": _encode(after.encounter).decode() if whole else None,
        }
        await self._database.write([(_APPEND, [row]), *self._alarm(before, after), *also])

    def _alarm(self, before: Record, after: Record) -> Work:
        due = after.marks.due
        if due == before.marks.due:
            return ()
        if due is None:
            return [(_SILENCE, [{"which": after.channel}])]
        return [(self._database.upsert(alarms), [{"channel": after.channel, "due": due}])]

    async def next_alarm(self) -> float | None:
        ((due,),) = await self._database.read(select(func.min(alarms.c.due)))
        return None if due is None else float(due)

    async def ringing(self, now: float, most: int) -> list[int]:
        due = select(alarms.c.channel).where(alarms.c.due <= now).order_by(alarms.c.due).limit(most)
        return [row.channel for row in await self._database.read(due)]


def _place(record: Record) -> dict[str, int]:
    return {"channel": record.channel, "fight": record.fight, "version": record.version}


def rewound(encounter: AnyEncounter, patch: Patch) -> AnyEncounter:
    return patches.applied(_encode(encounter), [patch])
