"""The shared game: welcomes, a role to ping, bosses, one rewarded invasion a day, and stars.

A defender's edge, which grew at levels 5 and 10, becomes its stars. The home bonus goes.
"""

from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

import sqlalchemy as sa
from alembic import op

revision = "ef28c0b69c49"
down_revision = "0bc3182f0430"

DAY = timedelta(days=1)
RENAMED = (
    ("invasions", "is_unpaid", "is_practice"),
    ("defenders", "is_paid", "is_rewarded"),
    ("defenders", "edge_bonus", "stars"),
)
DAYS = """
    UPDATE invasions SET day_ends_at = coalesce((
        SELECT day_ended_at FROM daily_states
        WHERE server_id = invasions.server_id AND is_daily AND battle_number IS NULL
    ), deadline)
"""
OPEN_MEMBERS = """
    SELECT invasions.id, deadline, time_zone FROM invasions JOIN servers ON servers.id = server_id
    WHERE battle_number IS NULL AND NOT is_daily
"""
# The daily invasion now counts as the day's one that rewards.
REWARDED_TODAY = """
    INSERT INTO allowance_uses (server_id, user_id, kind, expires_at)
    SELECT DISTINCT server_id, user_id, 'invasion', day_ends_at
    FROM invasions JOIN defenders ON invasion_id = invasions.id
    WHERE is_daily AND battle_number IS NULL AND is_rewarded AND user_id IS NOT NULL
"""


def upgrade() -> None:
    op.add_column("servers", sa.Column("role", sa.BigInteger))
    op.add_column("servers", sa.Column("welcomed_for", sa.DateTime))
    op.add_column("database_ids", sa.Column("welcomes_from", sa.DateTime))
    for table, old, new in RENAMED:
        op.execute(f"ALTER TABLE {table} RENAME COLUMN {old} TO {new}")
    op.drop_column("defenders", "is_at_home")
    op.add_column("daily_states", sa.Column("latest_day_end", sa.DateTime))
    op.execute("UPDATE daily_states SET latest_day_end = day_ended_at")
    op.add_column("invasions", sa.Column("day_ends_at", sa.DateTime))
    op.add_column("invasions", sa.Column("boss", sa.Text))
    op.execute(DAYS)
    date_open_members_invasions()
    with op.batch_alter_table("invasions") as batch:
        batch.alter_column("day_ends_at", nullable=False)
    op.execute(REWARDED_TODAY)


def downgrade() -> None:
    op.drop_column("database_ids", "welcomes_from")
    op.drop_column("servers", "welcomed_for")
    op.drop_column("servers", "role")
    op.drop_column("invasions", "boss")
    op.drop_column("invasions", "day_ends_at")
    op.drop_column("daily_states", "latest_day_end")
    at_home = sa.Column("is_at_home", sa.Boolean, nullable=False, server_default=sa.false())
    op.add_column("defenders", at_home)
    for table, old, new in RENAMED:
        op.execute(f"ALTER TABLE {table} RENAME COLUMN {new} TO {old}")


def date_open_members_invasions() -> None:
    """Finds the end of the day on which each began, which was 24 hours before its deadline."""
    db = op.get_bind()
    invasions = sa.table("invasions", sa.column("id"), sa.column("day_ends_at", sa.DateTime))
    for id, deadline, zone in db.execute(sa.text(OPEN_MEMBERS).columns(deadline=sa.DateTime)).all():
        began = (deadline.replace(tzinfo=UTC) - DAY).astimezone(ZoneInfo(zone))
        end = datetime.combine(began + DAY, time(), began.tzinfo).astimezone(UTC)
        db.execute(invasions.update().filter_by(id=id).values(day_ends_at=end.replace(tzinfo=None)))
