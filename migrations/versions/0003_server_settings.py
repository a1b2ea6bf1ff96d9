"""Each server's settings, and the members whom its managers have blocked."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def settings() -> list[sa.Column[Any]]:
    return [
        sa.Column("daily", sa.Boolean, nullable=False, server_default=sa.false()),
        sa.Column("hour", sa.BigInteger, nullable=False, server_default="18"),
        sa.Column("time_zone", sa.Text, nullable=False, server_default="UTC"),
        sa.Column("catches", sa.BigInteger, nullable=False, server_default="3"),
        sa.Column("starters", sa.Text, nullable=False, server_default="everyone"),
        sa.Column("quiet", sa.Boolean, nullable=False, server_default=sa.false()),
        sa.Column("home_channel_id", sa.BigInteger),
        sa.Column("daily_problem", sa.Text),
        sa.Column("daily_check_at", sa.DateTime),
    ]


def upgrade() -> None:
    for column in settings():
        op.add_column("servers", column)
    op.create_index(None, "servers", ["daily_check_at"])
    server = sa.ForeignKey("servers.id", ondelete="CASCADE")
    op.create_table(
        "blocks",
        sa.Column("server_id", sa.BigInteger, server, primary_key=True),
        sa.Column("user_id", sa.BigInteger, primary_key=True),
    )


def downgrade() -> None:
    op.drop_table("blocks")
    op.drop_index("ix_servers_daily_check_at", "servers")
    for column in settings():
        op.drop_column("servers", column.name)
