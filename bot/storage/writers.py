"""Committing a batch of statements, on a connection that is kept for the next."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from sqlalchemy import Connection, Engine, Executable, Insert, text
from sqlalchemy.exc import IntegrityError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from bot.storage.errors import Conflict, Unconfirmed, sqlstate_of

Work = Sequence[tuple[Executable, list[dict[str, Any]]]]
"""Statements, each with its rows of parameters, to be committed together or not at all."""

_MARK = "/* passado: alone */"
_CANCEL_BLOCKED = text(
    "SELECT pg_cancel_backend(pid) FROM pg_stat_activity"
    " WHERE datname = current_database() AND usename = current_user AND wait_event_type = 'Lock'"
    " AND strpos(query, :mark) > 0 AND now() - query_start > make_interval(secs => :seconds)"
)
_BROKEN = ("08", "57P", "58", "XX")  # SQLSTATEs after which a statement may have been committed all the same


def alone(insert: Insert) -> Insert:
    """Lets it go to PostgreSQL in one trip, outside a transaction. Whoever writes it must settle an Unconfirmed."""
    return insert.prefix_with(_MARK, dialect="postgresql").execution_options(alone=True)


class SqliteWriter:
    """A whole transaction is one trip to its thread, where aiosqlite would take three for each statement."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="writer")
        self._connection: Connection | None = None

    async def commit(self, work: Work) -> None:
        await asyncio.get_running_loop().run_in_executor(self._thread, self._commit, work)

    async def close(self) -> None:
        if self._connection:
            await asyncio.get_running_loop().run_in_executor(self._thread, self._discard)

    def _commit(self, work: Work) -> None:
        if self._connection is None:
            self._connection = self._engine.connect()
        connection = self._connection
        alone = len(work) == 1 and len(work[0][1]) == 1  # the usual action, which is a transaction by itself
        try:
            if not alone:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            for statement, rows in work:
                connection.execute(statement, rows)
            if not alone:
                connection.exec_driver_sql("COMMIT")
        except IntegrityError:
            if not alone:
                self._roll_back(connection)
            raise Conflict from None
        except Exception:
            self._discard()
            raise

    def _roll_back(self, connection: Connection) -> None:
        try:
            connection.exec_driver_sql("ROLLBACK")
        except Exception:
            self._discard()

    def _discard(self) -> None:
        """Dropping the connection rolls its transaction back, and the next write starts afresh."""
        connection, self._connection = self._connection, None
        if connection:
            with suppress(Exception):
                connection.invalidate()
                connection.close()
                # The idle ones may share its fault, such as having been opened while the file was read-only.
                self._engine.dispose()


class PostgresWriter:
    def __init__(self, engine: AsyncEngine, lock_wait: float, idle_limit: float | None) -> None:
        self._engine = engine
        self._connection: AsyncConnection | None = None
        self._driver: Any = None  # that connection, as asyncpg has it
        self._lock_wait = lock_wait
        self._unblocking: asyncio.Task[None] | None = None
        self._begin = f"BEGIN; SET LOCAL lock_timeout = '{lock_wait:f}s'"  # a pooler would lose a session's settings
        if idle_limit:
            # Or a transaction whose process was cut off would hold its channels until TCP gave up, hours later.
            self._begin += f"; SET LOCAL idle_in_transaction_session_timeout = '{idle_limit}s'"

    async def commit(self, work: Work) -> None:
        connection = await self._connected()
        try:
            if len(work) == 1 and work[0][0].get_execution_options().get("alone"):
                await self._commit_alone(connection, *work[0])
            else:
                await self._commit_together(connection, work)
        except asyncio.CancelledError:
            # Or the next write would join a transaction that nobody will commit.
            self._connection = None
            self._driver.terminate()
            await self._discard(connection)
            raise

    async def _connected(self) -> AsyncConnection:
        """A connection that the server has closed is found out here, before there is any doubt about a commit."""
        if self._connection and self._driver.is_closed():
            await self._discard(self._connection)
        if self._connection is None:
            connection = await self._engine.connect()
            self._driver = (await connection.get_raw_connection()).driver_connection
            self._connection = connection
        return self._connection

    async def _commit_alone(
        self, connection: AsyncConnection, statement: Executable, rows: list[dict[str, Any]]
    ) -> None:
        watchdog = asyncio.get_running_loop().call_later(self._lock_wait, self._begin_unblocking)
        try:
            await connection.execute(statement, rows)
        except IntegrityError:
            raise Conflict from None
        except Exception as error:
            await self._discard(connection)
            state = sqlstate_of(error)
            if not state or state.startswith(_BROKEN):
                raise Unconfirmed from error
            raise
        finally:
            watchdog.cancel()
            if self._unblocking:
                self._unblocking.cancel()
                self._unblocking = None

    def _begin_unblocking(self) -> None:
        self._unblocking = asyncio.create_task(self._unblock())

    async def _unblock(self) -> None:
        """Stands in for lock_timeout, which would take a trip of its own. The server then says: not stored."""
        while True:
            with suppress(Exception):
                async with self._engine.connect() as other:
                    await other.execute(_CANCEL_BLOCKED, {"mark": _MARK, "seconds": self._lock_wait / 2})
            await asyncio.sleep(self._lock_wait)

    async def _commit_together(self, connection: AsyncConnection, work: Work) -> None:
        committing = False  # over a network we must know whether COMMIT was sent
        try:
            await self._driver.execute(self._begin)  # only asyncpg itself sends several statements in one trip
            for statement, rows in work:
                await connection.execute(statement, rows)
            committing = True
            await self._driver.execute("COMMIT")
        except IntegrityError:
            await self._roll_back(connection)
            raise Conflict from None
        except Exception as error:
            await self._discard(connection)
            if committing:
                raise Unconfirmed from error
            raise

    async def close(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            await connection.close()

    async def _roll_back(self, connection: AsyncConnection) -> None:
        try:
            await self._driver.execute("ROLLBACK")
        except Exception:
            await self._discard(connection)

    async def _discard(self, connection: AsyncConnection) -> None:
        self._connection = None
        with suppress(Exception):
            await connection.invalidate()
            await connection.close()
            await self._engine.dispose()  # the idle ones may share its fault
