"""Alembic runs this on the connection that `bot.storage.migrate` hands it, inside that module's transaction."""

from alembic import context

context.configure(connection=context.config.attributes["connection"])
context.run_migrations()
