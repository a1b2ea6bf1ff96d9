"""Every invasion has a goal, and a daily one its record, even if it ended before waves came."""

from alembic import op

revision = "2f837d20634a"
down_revision = "89a6aa24a5d0"


def upgrade() -> None:
    op.execute("""
        UPDATE invasions SET
            goal = (SELECT count(*) / 4 FROM invaders WHERE invasion_id = invasions.id),
            record = (
                SELECT coalesce(max(position), 0) / 4
                FROM invasions AS earlier JOIN invaders ON invasion_id = earlier.id
                WHERE earlier.server_id = invasions.server_id AND earlier.id < invasions.id
                    AND earlier.is_daily AND invasions.is_daily AND hp = 0
            )
        WHERE goal IS NULL
    """)
    with op.batch_alter_table("invasions") as batch:
        batch.alter_column("goal", nullable=False)


def downgrade() -> None:
    with op.batch_alter_table("invasions") as batch:
        batch.alter_column("goal", nullable=True)
