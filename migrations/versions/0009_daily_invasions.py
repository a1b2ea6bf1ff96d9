"""The daily invasion and its threat, the edge, pay and prizes, and boards that await closing."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def flag(name: str) -> sa.Column[Any]:
    return sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false())


def count(name: str) -> sa.Column[Any]:
    return sa.Column(name, sa.BigInteger, nullable=False, server_default="0")


def server_id() -> sa.Column[Any]:
    server = sa.ForeignKey("servers.id", ondelete="CASCADE")
    return sa.Column("server_id", sa.BigInteger, server, primary_key=True)


def new_columns() -> dict[str, list[sa.Column[Any]]]:
    return {
        "invasions": [
            flag("is_daily"),
            count("threat"),
            count("best_threat"),
            count("turns"),
            sa.Column("played_at", sa.DateTime),
            flag("is_retreat"),
            flag("is_unpaid"),
        ],
        "defenders": [
            sa.Column("type", sa.Text),
            sa.Column("second_type", sa.Text),
            count("edge_bonus"),
            flag("is_paid"),
            count("felled"),
            sa.Column("prize", sa.Text),
        ],
    }


def upgrade() -> None:
    for table, columns in new_columns().items():
        for column in columns:
            op.add_column(table, column)
    op.execute("""
        UPDATE invasions SET turns = (
            SELECT count(turn) FROM defender_attacks JOIN defenders ON defenders.id = defender_id
            WHERE invasion_id = invasions.id
        )
    """)
    op.execute("""
        UPDATE invasions SET is_retreat = TRUE WHERE EXISTS (
            SELECT 1 FROM battles
            WHERE battles.server_id = invasions.server_id AND number = battle_number
                AND first_in_line IS NOT NULL AND fought_at < deadline
        )
    """)
    # No invasion was practice before, so whoever has struck in one is paid.
    op.execute("""
        UPDATE defenders SET is_paid = TRUE
        WHERE id IN (SELECT defender_id FROM defender_attacks WHERE turn IS NOT NULL)
    """)
    op.create_table(
        "daily_states",
        server_id(),
        sa.Column("threat", sa.BigInteger, nullable=False),
        sa.Column("best_threat", sa.BigInteger, nullable=False),
        sa.Column("began_at", sa.DateTime),
        sa.Column("day_ended_at", sa.DateTime),
        sa.Column("is_posted", sa.Boolean, nullable=False),
        sa.Column("unplayed", sa.BigInteger, nullable=False),
    )
    op.create_table(
        "stale_boards",
        server_id(),
        sa.Column("message_id", sa.BigInteger, primary_key=True),
        sa.Column("channel_id", sa.BigInteger, nullable=False),
        sa.Column("invasion_id", sa.BigInteger, nullable=False),
    )


def downgrade() -> None:
    op.drop_table("stale_boards")
    op.drop_table("daily_states")
    for table, columns in new_columns().items():
        for column in columns:
            op.drop_column(table, column.name)
