"""Parties, scenes and house conditions; namesakes in two games; where fights are, and the shards' logins."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    _key_sheets_by_game()
    op.create_table(
        "house_conditions",
        sa.Column("owner", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("system", sa.Text, primary_key=True),
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("document", sa.Text, nullable=False),
    )
    op.create_table(
        "scenes",
        sa.Column("owner", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("system", sa.Text, nullable=False),
        sa.Column("document", sa.Text, nullable=False),
    )
    op.create_table(
        "parties",
        sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("server", sa.BigInteger, nullable=False, index=True),
        sa.Column("owner", sa.BigInteger, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("system", sa.Text, nullable=False),
        sa.Column("gms", sa.Text, nullable=False),
        sa.Column("players", sa.Text, nullable=False),
        sa.Column("deleted", sa.Boolean, nullable=False),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("document", sa.Text, nullable=False),
        sa.Column("history", sa.Text, nullable=False),
    )
    op.create_table(
        "places",
        sa.Column("channel", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("parent", sa.BigInteger),
        sa.Column("guild", sa.BigInteger, nullable=False, index=True),
        sa.Column("application", sa.BigInteger, nullable=False),
    )
    op.create_table(
        "logins",
        sa.Column("turn", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("at", sa.Double, nullable=False),
    )


def _key_sheets_by_game() -> None:
    """SQLite can't change a primary key, so the table is made anew."""
    op.create_table(
        "new_sheets",
        sa.Column("owner", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("shelf", sa.Text, primary_key=True),
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("system", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("document", sa.Text, nullable=False),
        sa.Column("used", sa.Double, nullable=False),
        sa.Column("formerly", sa.Text, nullable=False),
    )
    columns = "owner, shelf, key, system, name, document"
    op.execute(f"INSERT INTO new_sheets ({columns}, used, formerly) SELECT {columns}, 0, '' FROM sheets")
    op.drop_table("sheets")
    op.rename_table("new_sheets", "sheets")
