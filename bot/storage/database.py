"""The connection to SQLite or PostgreSQL: one writer that commits many channels' changes together, and readers."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import chain
from typing import Any, Self, TypeVar

from sqlalchemy import Connection, Engine, Executable, Row, Table, create_engine, event, text
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.asyncio import create_async_engine

from bot.storage import migrate, postgres, urls
from bot.storage.errors import LOCKED, Conflict, StorageError, Unconfirmed, Unusable, cause_of, is_outage
from bot.storage.writers import PostgresWriter, SqliteWriter
from bot.storage.writers import Work as Work
from rules.core.words import tr

X = TypeVar("X")

log = logging.getLogger(__name__)

LOCK_WAIT = 1.0  # seconds in each try; short, so that a stop is never held up for long
SILENCE = 15  # seconds
_TRIES = 5
_PRAGMAS = (
    "synchronous=FULL",  # on disk before the answer
    "secure_delete=ON",  # deleted means gone
    "cache_size=-400",  # kB, for each connection; a reader's is void after every write, and the system has its own
)


class Database:
    def __init__(self, url: str, lock_wait: float = LOCK_WAIT, chore: bool = False) -> None:
        """A host's chore may take as long as it needs; the bot gives up on a server that has gone silent."""
        self.url = urls.async_url(url)
        self.name = urls.name_of(self.url)
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        target, arguments = self.url, {"timeout": lock_wait}
        if not self.is_sqlite:
            target, arguments = postgres.connection(self.url)
            if not chore:
                arguments["command_timeout"] = SILENCE
        try:
            # Transactions are begun by hand, so that a lone statement costs one trip and SQLite's can be IMMEDIATE.
            self.engine = create_async_engine(
                target,
                isolation_level="AUTOCOMMIT",
                skip_autocommit_rollback=True,
                hide_parameters=True,
                pool_size=6,
                max_overflow=0,  # in a rush, waiting for a connection is quicker than opening one
                pool_use_lifo=True,  # the last one used knows the statements, and is the least likely to be stale
                connect_args=arguments,
            )
        except ModuleNotFoundError:
            raise Unusable(
                tr('PostgreSQL needs the postgres extra: install it with pip install ".[postgres]".')
            ) from None
        self._writer: SqliteWriter | PostgresWriter
        self.sqlite_engine: Engine | None = None
        if self.is_sqlite:
            # Through aiosqlite a statement takes several trips to a thread, and each waits for a turn of the loop.
            self.sqlite_engine = create_engine(
                target.set(drivername="sqlite"),
                isolation_level="AUTOCOMMIT",
                hide_parameters=True,
                connect_args=arguments,
            )
            for engine in (self.engine.sync_engine, self.sqlite_engine):
                event.listen(engine, "connect", _set_pragmas)
            self._writer = SqliteWriter(self.sqlite_engine)
        else:
            postgres.try_in_turn(self.engine, self.url)
            self._writer = PostgresWriter(self.engine, lock_wait, None if chore else SILENCE)
        self._queue: list[tuple[Work, asyncio.Future[None]]] = []
        self._draining: asyncio.Task[None] | None = None
        self._idle = asyncio.Event()  # no write is under way
        self._idle.set()
        self.stopping = False  # no more waiting for locks

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    @property
    def caveats(self) -> list[str]:
        return [] if self.is_sqlite else postgres.caveats(self.url)

    async def open(self) -> None:
        """Migrates it if need be."""
        for caveat in self.caveats:
            log.warning("%s", caveat)

        async def prepare() -> None:
            async with self.engine.connect() as connection:
                try:
                    await connection.run_sync(migrate.upgrade)
                    if self.is_sqlite:
                        await connection.exec_driver_sql("PRAGMA journal_mode=WAL")
                except BaseException:
                    await connection.invalidate()
                    raise

        try:
            await self._persist(prepare)
        except StorageError as error:
            raise StorageError(error.cause, self.name) from None

    async def examine(self, *checks: Callable[[Connection], None]) -> migrate.Pending | None:
        """Changes nothing, and returns what `open` would do to it, if anything. Raises as `open` and the checks do."""

        async def look() -> migrate.Pending | None:
            async with self.engine.connect() as connection:
                try:
                    pending = await connection.run_sync(migrate.pending)
                    for check in checks:
                        await connection.run_sync(check)
                finally:
                    await connection.invalidate()
            return pending

        try:
            return await self._persist(look)
        except StorageError as error:
            raise StorageError(error.cause, self.name) from None

    async def close(self) -> None:
        self.stopping = True
        await self._idle.wait()
        await self._writer.close()
        await self.engine.dispose()
        if self.sqlite_engine:
            self.sqlite_engine.dispose()

    def upsert(self, table: Table) -> Executable:
        return _upsert(table, self.is_sqlite)

    async def read(self, statement: Executable, **parameters: Any) -> Sequence[Row[*tuple[Any, ...]]]:
        async def fetch() -> Sequence[Row[*tuple[Any, ...]]]:
            if self.sqlite_engine:
                return await asyncio.to_thread(_fetch, self.sqlite_engine, statement, parameters)
            async with self.engine.connect() as connection:
                return (await connection.execute(statement, parameters)).all()

        return await self._persist(fetch)

    async def write(self, work: Work) -> None:
        """Returns once the work is on disk. Raises Conflict or StorageError.

        It sets out at once if it can. Those that come meanwhile are committed together after it.
        """
        if not self._idle.is_set():
            done: asyncio.Future[None] = asyncio.get_running_loop().create_future()
            self._queue.append((work, done))
            return await done
        self._idle.clear()
        try:
            return await self._commit([work])
        finally:
            if self._queue:
                self._draining = asyncio.create_task(self._drain())
            else:
                self._idle.set()

    async def scrub(self) -> None:
        """Wipe what was deleted from SQLite's write-ahead log too. Failing that, later writes cover it."""
        if self.is_sqlite:
            with suppress(StorageError):
                await self.read(text("PRAGMA wal_checkpoint(TRUNCATE)"))

    async def _drain(self) -> None:
        try:
            while self._queue:
                batch, self._queue = self._queue, []
                await self._settle(batch)
        finally:
            self._draining = None
            self._idle.set()

    def _commit(self, works: list[Work]) -> Awaitable[None]:
        return self._persist(partial(self._writer.commit, _merged(works)))

    async def _settle(self, batch: list[tuple[Work, asyncio.Future[None]]]) -> None:
        fault: Exception | None = None
        try:
            await self._commit([work for work, _ in batch])
        except Exception as error:
            if len(batch) > 1 and not isinstance(error, StorageError):
                # One channel's conflict is no reason to fail the others.
                for each in batch:
                    await self._settle([each])
                return
            fault = error
        for _, done in batch:
            if done.cancelled():
                continue
            if fault:
                done.set_exception(fault)
            else:
                done.set_result(None)

    async def _persist(self, attempt: Callable[[], Awaitable[X]]) -> X:
        """Try again while the database is locked, and once more on a connection that had gone stale."""
        tries = 0
        while True:
            tries += 1
            try:
                return await attempt()
            except (Conflict, Unusable, Unconfirmed):
                raise
            except Exception as error:
                if not is_outage(error):
                    raise
                cause = cause_of(error)
                if self.stopping or tries >= (_TRIES if cause == LOCKED else 2):
                    log.warning("%s: %s", cause.format(database="The database"), getattr(error, "orig", error))
                    raise StorageError(cause) from error
                await asyncio.sleep(0.02 * tries)


def _fetch(engine: Engine, statement: Executable, parameters: dict[str, Any]) -> Sequence[Row[*tuple[Any, ...]]]:
    with engine.connect() as connection:
        return connection.execute(statement, parameters).all()


def _merged(works: list[Work]) -> Work:
    """All the statements in order, each run of the same one with its rows together."""
    merged: list[tuple[Executable, list[dict[str, Any]]]] = []
    for statement, rows in chain.from_iterable(works):
        if merged and merged[-1][0] is statement:
            merged[-1][1].extend(rows)
        elif rows:
            merged.append((statement, list(rows)))
    return merged


def _set_pragmas(connection: Any, _record: object) -> None:
    cursor = connection.cursor()
    for pragma in _PRAGMAS:
        cursor.execute(f"PRAGMA {pragma}")
    cursor.close()


@cache
def _upsert(table: Table, is_sqlite: bool) -> Executable:
    insert = sqlite.insert(table) if is_sqlite else postgresql.insert(table)
    others = {column.name: insert.excluded[column.name] for column in table.columns if not column.primary_key}
    return insert.on_conflict_do_update(index_elements=list(table.primary_key), set_=others)
