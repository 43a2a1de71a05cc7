"""A fight as it was before its first round, for playing it again."""

import msgspec

from bot.fights import patches
from bot.fights.journal import Change
from bot.fights.offload import off_loop
from bot.fights.record import Record
from bot.storage.database import Database
from bot.storage.fights import Rows, Span
from bot.storage.set_ups import set_up_rows
from rules.core.state import AnyEncounter


async def before_first_round(database: Database, record: Record) -> AnyEncounter:
    """For a fight that was imported in mid-play, this is the state that it was imported in."""
    rows = await set_up_rows(database, Span(record.channel, record.fight, record.version))
    return await off_loop(_replayed, rows)


def _replayed(rows: Rows) -> AnyEncounter:
    changes = [msgspec.json.decode(row.change, type=Change) for row in rows[1:]]
    return patches.applied(rows[0].snapshot, [change.forward for change in changes])
