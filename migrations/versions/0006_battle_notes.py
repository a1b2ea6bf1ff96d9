"""A battle's notes and its true size. Invasions that were deleted from history go altogether."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

DELETED_INVASIONS = """
    SELECT id FROM invasions WHERE battle_number IS NOT NULL AND NOT EXISTS (
        SELECT 1 FROM battles
        WHERE battles.server_id = invasions.server_id AND number = invasions.battle_number
    )
"""
THEIR_DEFENDERS = f"SELECT id FROM defenders WHERE invasion_id IN ({DELETED_INVASIONS})"


def upgrade() -> None:
    op.add_column("battle_files", sa.Column("notes", sa.Text))
    op.add_column(
        "battle_files", sa.Column("extra_bytes", sa.BigInteger, nullable=False, server_default="0")
    )
    # SQLite's foreign keys are off during a migration, so nothing cascades.
    op.execute(f"DELETE FROM defender_attacks WHERE defender_id IN ({THEIR_DEFENDERS})")
    op.execute(f"DELETE FROM defenders WHERE invasion_id IN ({DELETED_INVASIONS})")
    op.execute(f"DELETE FROM invaders WHERE invasion_id IN ({DELETED_INVASIONS})")
    op.execute(f"DELETE FROM invasions WHERE id IN ({DELETED_INVASIONS})")


def downgrade() -> None:
    op.execute("""
        UPDATE servers SET battle_bytes = battle_bytes - (
            SELECT coalesce(sum(extra_bytes), 0) FROM battle_files WHERE server_id = servers.id
        )
    """)
    op.drop_column("battle_files", "extra_bytes")
    op.drop_column("battle_files", "notes")
