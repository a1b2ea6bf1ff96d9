"""When a server removed the bot."""

import sqlalchemy as sa
from alembic import op

revision = "43bfb76eef3d"
down_revision = "2f837d20634a"


def upgrade() -> None:
    op.add_column("servers", sa.Column("bot_removed_at", sa.DateTime))


def downgrade() -> None:
    op.drop_column("servers", "bot_removed_at")
