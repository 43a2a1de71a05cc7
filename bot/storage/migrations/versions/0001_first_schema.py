"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "journal",
        sa.Column("channel", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("version", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("fight", sa.Integer, nullable=False),
        sa.Column("step", sa.Integer),
        sa.Column("receipt", sa.BigInteger, unique=True),
        sa.Column("at", sa.BigInteger, nullable=False),
        sa.Column("ends", sa.Boolean, nullable=False),
        sa.Column("change", sa.Text, nullable=False),
        sa.Column("entry", sa.Text),
        sa.Column("snapshot", sa.Text),
    )
    op.create_table(
        "trackers",
        sa.Column("channel", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("fight", sa.Integer, nullable=False),
        sa.Column("message", sa.BigInteger, nullable=False),
    )
    op.create_table(
        "alarms",
        sa.Column("channel", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("due", sa.Double, nullable=False, index=True),
    )
    op.create_table(
        "sheets",
        sa.Column("owner", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("shelf", sa.Text, primary_key=True),
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("system", sa.Text, nullable=False),
        sa.Column("document", sa.Text, nullable=False),
    )
    op.create_table(
        "defaults",
        sa.Column("owner", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("system", sa.Text, primary_key=True),
        sa.Column("option", sa.Text, primary_key=True),
        sa.Column("value", sa.Text, nullable=False),
    )
