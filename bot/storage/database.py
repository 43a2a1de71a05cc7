"""The connection to SQLite or PostgreSQL: one writer that commits many channels' changes together, and readers."""

import asyncio
import logging
import sqlite3
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from itertools import chain
from typing import Any, TypeVar

from sqlalchemy import URL, Engine, Executable, Insert, Row, Table, create_engine, event, make_url, text
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, IntegrityError
from sqlalchemy.ext.asyncio import AsyncConnection, create_async_engine

from bot.storage import migrate, postgres
from bot.storage.errors import Conflict, StorageError, Unconfirmed, Unusable, cause_of, is_outage

X = TypeVar("X")
Work = Sequence[tuple[Executable, list[dict[str, Any]]]]
"""Statements, each with its rows of parameters, to be committed together or not at all."""

log = logging.getLogger(__name__)

LOCK_WAIT = 1.0  # seconds in each try; short, so that a stop is never held up for long
SILENCE = 15  # seconds
_TRIES = 5
_DRIVERS = {"sqlite": "sqlite+aiosqlite", "postgresql": "postgresql+asyncpg", "postgres": "postgresql+asyncpg"}
_PRAGMAS = ("synchronous=FULL", "secure_delete=ON")  # on disk before the answer; deleted means gone


def async_url(typed: str) -> URL:
    """The URL with the driver that Passado uses, whichever it names."""
    try:
        url = make_url(typed)
        url = url.set(drivername=_DRIVERS[url.get_backend_name()])
    except (ArgumentError, KeyError, ValueError):
        raise Unusable("DATABASE_URL must look like sqlite:///passado.db or postgresql://user@host/name.") from None
    if url.get_backend_name() == "sqlite" and url.database in (None, "", ":memory:"):
        raise Unusable("DATABASE_URL must name a file, as in sqlite:///passado.db: a fight in memory would be lost.")
    if "@" in (url.host or ""):  # the rest of the password, which an error would go on to show
        raise Unusable("DATABASE_URL has an @ in its password: write it as %40.")
    if "sslmode" in url.query:  # libpq's word, which hosting services hand out
        url = url.update_query_dict({"ssl": str(url.query["sslmode"])}).difference_update_query(["sslmode"])
    return url


class Database:
    def __init__(self, url: str, lock_wait: float = LOCK_WAIT, chore: bool = False) -> None:
        """A host's chore may take as long as it needs; the bot gives up on a server that has gone silent."""
        self.url = async_url(url)
        self.name = str(self.url.set(drivername=self.url.get_backend_name(), query={}))  # without its password
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        self._begin = f"BEGIN; SET LOCAL lock_timeout = '{lock_wait:f}s'"  # a pooler would lose a session's settings
        if not chore:
            # Or a transaction whose process was cut off would hold its channels until TCP gave up, hours later.
            self._begin += f"; SET LOCAL idle_in_transaction_session_timeout = '{SILENCE}s'"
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
                pool_pre_ping=not self.is_sqlite,
                connect_args=arguments,
            )
        except ModuleNotFoundError:
            raise Unusable('PostgreSQL needs the postgres extra: install it with pip install ".[postgres]".') from None
        self._sqlite_reader: Engine | None = None
        if self.is_sqlite:
            # A read through aiosqlite takes five trips to a thread, and in a rush each waits for a turn of the loop.
            self._sqlite_reader = create_engine(
                target.set(drivername="sqlite"),
                isolation_level="AUTOCOMMIT",
                hide_parameters=True,
                connect_args=arguments,
            )
            for engine in (self.engine.sync_engine, self._sqlite_reader):
                event.listen(engine, "connect", _set_pragmas)
        self._connection: AsyncConnection | None = None
        self._driver: Any = None  # the same connection, as aiosqlite or asyncpg has it
        self._queue: list[tuple[Work, asyncio.Future[None]]] = []
        self._writer: asyncio.Task[None] | None = None
        self.stopping = False  # no more waiting for locks

    async def open(self) -> None:
        """Migrates it if need be."""

        for caveat in postgres.caveats(self.url):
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
            raise StorageError(f"at {self.name} {error}") from None

    async def examine(self) -> str | None:
        """Changes nothing, and returns what `open` would do to it, if anything. Raises as `open` and `write` do."""

        async def look() -> str | None:
            async with self.engine.connect() as connection:
                try:
                    pending = await connection.run_sync(migrate.pending)
                    await connection.run_sync(migrate.require_writable)
                finally:
                    await connection.invalidate()
            return pending

        try:
            return await self._persist(look)
        except StorageError as error:
            raise StorageError(f"at {self.name} {error}") from None

    async def close(self) -> None:
        self.stopping = True
        if self._writer:
            await self._writer
        if self._connection:
            connection, self._connection = self._connection, None
            await connection.close()
        await self.engine.dispose()
        if self._sqlite_reader:
            self._sqlite_reader.dispose()

    def upsert(self, table: Table) -> Executable:
        return _upsert(table, self.is_sqlite)

    async def read(self, statement: Executable, **parameters: Any) -> Sequence[Row[*tuple[Any, ...]]]:
        async def fetch() -> Sequence[Row[*tuple[Any, ...]]]:
            if self._sqlite_reader:
                return await asyncio.to_thread(_fetch, self._sqlite_reader, statement, parameters)
            async with self.engine.connect() as connection:
                return (await connection.execute(statement, parameters)).all()

        return await self._persist(fetch)

    async def write(self, work: Work) -> None:
        """Returns once the work is on disk. Raises Conflict or StorageError."""
        done = asyncio.get_running_loop().create_future()
        self._queue.append((work, done))
        if self._writer is None:
            self._writer = asyncio.create_task(self._drain())
        await done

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
            self._writer = None

    async def _settle(self, batch: list[tuple[Work, asyncio.Future[None]]]) -> None:
        fault: Exception | None = None
        try:
            await self._persist(lambda: self._commit([work for work, _ in batch]))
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
                if self.stopping or tries >= (_TRIES if "locked" in cause else 2):
                    log.warning("The database %s: %s", cause, getattr(error, "orig", error))
                    raise StorageError(cause) from error
                await asyncio.sleep(0.02 * tries)

    async def _commit(self, works: list[Work]) -> None:
        merged = _merged(works)
        if self._connection is None:
            self._connection = await self.engine.connect()
            self._driver = (await self._connection.get_raw_connection()).driver_connection
        connection = self._connection
        # On SQLite a lone insert is its own transaction. Over a network we must know whether COMMIT was sent.
        alone = self.is_sqlite and len(merged) == 1 and len(merged[0][1]) == 1 and isinstance(merged[0][0], Insert)
        committing = False
        try:
            if alone:
                ((statement, (row,)),) = merged
                await _execute_alone(self._driver, statement, row)
                return
            await self._control(connection, "BEGIN IMMEDIATE" if self.is_sqlite else self._begin)
            for statement, rows in merged:
                await connection.execute(statement, rows)
            committing = True
            await self._control(connection, "COMMIT")
        except sqlite3.IntegrityError:
            raise Conflict from None
        except IntegrityError:
            await self._roll_back(connection)
            raise Conflict from None
        except Exception as error:
            await self._discard(connection)
            if committing and not self.is_sqlite:
                raise Unconfirmed("broke off in mid-commit") from error
            raise

    async def _control(self, connection: AsyncConnection, script: str) -> None:
        """Begins or ends a transaction. asyncpg sends a script in one trip, where SQLAlchemy takes two a statement."""
        if self.is_sqlite:
            await connection.exec_driver_sql(script)
        else:
            await self._driver.execute(script)

    async def _roll_back(self, connection: AsyncConnection) -> None:
        try:
            await self._control(connection, "ROLLBACK")
        except Exception:
            await self._discard(connection)

    async def _discard(self, connection: AsyncConnection) -> None:
        """Dropping the connection rolls its transaction back, and the next write starts afresh."""
        self._connection = None
        with suppress(Exception):
            await connection.invalidate()
            await connection.close()
            # The idle ones may share its fault, such as having been opened while the file was read-only.
            await self.engine.dispose()


def _fetch(engine: Engine, statement: Executable, parameters: dict[str, Any]) -> Sequence[Row[*tuple[Any, ...]]]:
    with engine.connect() as connection:
        return connection.execute(statement, parameters).all()


async def _execute_alone(driver: Any, statement: Executable, row: dict[str, Any]) -> None:
    """The usual action. SQLAlchemy's cursor makes three trips to aiosqlite's thread, a tenth of an action's time."""
    compiled = _for_sqlite(statement, tuple(row))
    values = compiled.construct_params(row)
    await driver.execute_fetchall(compiled.string, [values[name] for name in compiled.positiontup])


@lru_cache(maxsize=32)
def _for_sqlite(statement: Any, columns: tuple[str, ...]) -> Any:
    return statement.compile(dialect=sqlite.dialect(), column_keys=list(columns))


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
