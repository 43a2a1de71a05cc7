"""Bringing a database's schema up to date."""

from pathlib import Path
from typing import Literal

from sqlalchemy import Connection, inspect

from bot.storage.errors import Unusable
from rules.core.words import tr

Pending = Literal["migrate", "create"]

_ADVISORY_LOCK = 0x70617373  # any number that all processes share
_MIGRATIONS = Path(__file__).with_name("migrations")


def revisions() -> list[str]:
    """In order. Each is the start of its file's name."""
    return sorted(script.name.partition("_")[0] for script in _MIGRATIONS.glob("versions/[0-9]*.py"))


def pending(connection: Connection) -> Pending | None:
    """What an upgrade would do; None if the schema is today's. Refuses a newer release's database."""
    known = revisions()
    found: list[str] = []
    if inspect(connection).has_table("alembic_version"):
        found += connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalars()
    if found == known[-1:]:
        return None
    if not set(found).issubset(known):
        raise Unusable(
            tr(
                "The database is from a newer release of Passado (schema {schema}) and was left untouched: "
                "upgrade Passado, or point DATABASE_URL at a backup.",
                schema=", ".join(found),
            )
        )
    return "migrate" if found else "create"


def require_writable(connection: Connection) -> None:
    """Makes a table in a transaction that is rolled back, as a migration and every action need to write."""
    if connection.dialect.name == "postgresql":
        encoding = connection.exec_driver_sql("SHOW server_encoding").scalar()
        if encoding not in ("UTF8", "SQL_ASCII"):
            raise Unusable(
                tr(
                    "The database's encoding is {encoding}, which can't hold every name: create it as UTF8.",
                    encoding=str(encoding),
                )
            )
    connection.exec_driver_sql("BEGIN")
    connection.exec_driver_sql("CREATE TABLE passado_doctor (trial INTEGER)")
    connection.exec_driver_sql("ROLLBACK")


def require_whole(connection: Connection) -> None:
    """Reads all of an SQLite file. Damage shows only when its page is read, which may be months later."""
    if connection.dialect.name == "sqlite" and connection.exec_driver_sql("PRAGMA integrity_check(1)").scalar() != "ok":
        raise Unusable(tr("The database is damaged: restore a backup."))


def upgrade(connection: Connection) -> None:
    """Safe against a second process that starts at the same moment. A newer release's database is left untouched."""
    if pending(connection) is None:
        return
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    else:
        connection.exec_driver_sql("BEGIN")
        connection.exec_driver_sql("SET LOCAL lock_timeout = 0")
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_ADVISORY_LOCK})")
    run_up_to(connection, "head")
    connection.exec_driver_sql("COMMIT")


def run_up_to(connection: Connection, revision: str) -> None:
    # Alembic takes 8 MB, which a bot that has nothing to migrate can do without.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, revision)
