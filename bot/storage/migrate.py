"""Bringing a database's schema up to date."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection

from bot.storage.errors import Unusable

_ADVISORY_LOCK = 0x70617373  # any number that all processes share


def upgrade(connection: Connection) -> None:
    """Safe against a second process that starts at the same moment. A newer release's database is left untouched."""
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    scripts = ScriptDirectory.from_config(config)
    found = MigrationContext.configure(connection).get_current_heads()
    if found == (scripts.get_current_head(),):
        return
    if not set(found) <= {script.revision for script in scripts.walk_revisions()}:
        raise Unusable(
            f"The database is from a newer release of Passado (schema {', '.join(found)}) and was left untouched: "
            "upgrade Passado, or point DATABASE_URL at a backup."
        )
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    else:
        connection.exec_driver_sql("BEGIN")
        connection.exec_driver_sql("SET LOCAL lock_timeout = 0")
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_ADVISORY_LOCK})")
    command.upgrade(config, "head")
    connection.exec_driver_sql("COMMIT")
