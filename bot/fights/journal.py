"""Each channel's fights, as a journal of what changed. One action is one row, however long the fight.

A row holds the state's patch and its inverse, never the command: a later fix to the rules rewrites no fight.
Every so often a row holds the whole state as well, which bounds the rows that loading reads.
"""

from collections.abc import Sequence

import msgspec
from msgspec import Struct

from bot.fights import patches
from bot.fights.patches import Patch
from bot.fights.record import Record
from bot.fights.turn_state import TurnState
from bot.storage.database import Database, Work
from bot.storage.fights import FightRow, FightRows, Span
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


class Journal:
    def __init__(self, database: Database) -> None:
        self._rows = FightRows(database)

    async def load(self, channel: int) -> Record:
        rows = await self._rows.since_snapshot(channel)
        if not rows:
            return Record(channel)
        changes = [_decode_change(row.change) for row in rows]
        encounter = patches.applied(rows[0].snapshot, [change.forward for change in changes[1:]])
        return Record(channel, rows[-1].version, rows[-1].fight, encounter, changes[-1].marks)

    async def probe(self, channel: int, receipt: int | None) -> tuple[int, bool]:
        """The channel's stored version, and whether that interaction has been stored."""
        return await self._rows.probe(channel, receipt)

    async def step(self, record: Record, number: int) -> tuple[Change, Entry]:
        """What the fight's action of that number changed, and its entry in the log."""
        change, entries = await self._rows.step(_span(record), number)
        return _decode_change(change), _decode_entries(entries)[-1]

    async def log(self, record: Record) -> list[Entry]:
        """Every action of the fight, but those undone."""
        log: list[Entry] = []
        for text in await self._rows.entries(_span(record), record.marks.steps):
            log += _decode_entries(text)
        return log

    async def append(
        self, before: Record, after: Record, entries: Sequence[Entry], receipt: int | None, now: float, also: Work = ()
    ) -> None:
        """Stores the change from one record to the next, and the writes in `also` in the same transaction.

        An undo, a redo or a reminder adds no entry to the log.
        """
        assert after.encounter is not None
        opening = after.fight != before.fight
        change = Change(FORMAT, after.marks, {}, {})
        if before.encounter and not opening:
            change = Change(FORMAT, after.marks, *patches.between(before.encounter, after.encounter))
        whole = opening or after.encounter.ended or after.version % SNAPSHOT_EVERY == 0
        row = FightRow(
            channel=after.channel,
            version=after.version,
            fight=after.fight,
            step=after.marks.steps if entries else None,
            receipt=receipt,
            at=int(now),
            ends=after.encounter.ended,
            change=_encode(change).decode(),
            entry=_encode(entries).decode() if entries else None,
            snapshot=_encode(after.encounter).decode() if whole else None,
        )
        if after.marks.due != before.marks.due:
            also = [*self._rows.set_alarm(after.channel, after.marks.due), *also]
        await self._rows.append(row, also)

    async def next_alarm(self) -> float | None:
        return await self._rows.next_alarm()

    async def ringing(self, now: float, most: int) -> list[int]:
        return await self._rows.ringing(now, most)


def _span(record: Record) -> Span:
    return Span(record.channel, record.fight, record.version)


def rewound(encounter: AnyEncounter, patch: Patch) -> AnyEncounter:
    """The encounter with one stored patch applied, for an undo or a redo."""
    return patches.applied(_encode(encounter), [patch])
