"""Invasions in waves: a goal, a record, invaders' second types, and two that are open at once."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def keep_one_open_for_each(*columns: str) -> None:
    is_open = sa.text("battle_number IS NULL")
    op.drop_index("ix_invasions_one_open", "invasions")
    op.create_index(
        "ix_invasions_one_open",
        "invasions",
        list(columns),
        unique=True,
        sqlite_where=is_open,
        postgresql_where=is_open,
    )


def upgrade() -> None:
    op.add_column("invasions", sa.Column("goal", sa.BigInteger))
    op.add_column("invaders", sa.Column("second_type", sa.Text))
    for table in ("invasions", "daily_states"):
        op.add_column(table, sa.Column("record", sa.BigInteger, nullable=False, server_default="0"))
    keep_one_open_for_each("server_id", "is_daily")
    op.drop_index("ix_defenders_invasion_id", "defenders")
    op.create_index("ix_defenders_member", "defenders", ["invasion_id", "user_id"])
    op.execute("""
        UPDATE daily_states SET record = (
            SELECT coalesce(max(position), 0) / 4
            FROM invasions JOIN invaders ON invasion_id = invasions.id
            WHERE server_id = daily_states.server_id
                AND is_daily AND battle_number IS NOT NULL AND hp = 0
        )
    """)
    op.execute("""
        UPDATE invasions SET
            goal = (SELECT count(*) / 4 FROM invaders WHERE invasion_id = invasions.id),
            record = coalesce(
                (SELECT record FROM daily_states WHERE server_id = invasions.server_id), 0
            )
        WHERE battle_number IS NULL
    """)


def downgrade() -> None:
    # Before this revision, the daily invasion replaced a member's.
    replaced = """
        SELECT id FROM invasions WHERE battle_number IS NULL AND NOT is_daily AND server_id IN (
            SELECT server_id FROM invasions WHERE battle_number IS NULL AND is_daily
        )
    """
    sent = f"SELECT id FROM defenders WHERE invasion_id IN ({replaced})"
    op.execute(f"DELETE FROM defender_attacks WHERE defender_id IN ({sent})")
    for table in ("defenders", "invaders"):
        op.execute(f"DELETE FROM {table} WHERE invasion_id IN ({replaced})")
    op.execute(f"DELETE FROM invasions WHERE id IN ({replaced})")
    keep_one_open_for_each("server_id")
    op.drop_index("ix_defenders_member", "defenders")
    op.create_index("ix_defenders_invasion_id", "defenders", ["invasion_id"])
    op.drop_column("daily_states", "record")
    op.drop_column("invasions", "record")
    op.drop_column("invaders", "second_type")
    op.drop_column("invasions", "goal")
