"""Finding the rows that hold a fight as it was before its first round."""

from sqlalchemy import func, select

from bot.storage.database import Database
from bot.storage.fights import Rows, Span
from bot.storage.schema import journal


async def set_up_rows(database: Database, span: Span) -> Rows:
    """A row with the whole state and those after it, up to the last before round 1 was opened for good.

    A fight that was imported in mid-play has only the row that it was opened with.
    """
    here = (journal.c.channel == span.channel) & journal.c.version.between(span.fight, span.version)
    whole = here & journal.c.snapshot.is_not(None)
    # Of a fight that is past round 0, the last change to mention it is the one that left it.
    last_of_round_zero = select(func.max(journal.c.version) - 1).where(here, journal.c.change.contains('"round":0'))
    first_whole = select(func.min(journal.c.version)).where(whole)
    ((last, first),) = await database.read(select(last_of_round_zero.scalar_subquery(), first_whole.scalar_subquery()))
    last = max(last or first, first)
    ((start,),) = await database.read(select(func.max(journal.c.version)).where(whole, journal.c.version <= last))
    rows = select(journal.c.change, journal.c.snapshot).where(here, journal.c.version.between(start, last))
    return await database.read(rows.order_by(journal.c.version))
