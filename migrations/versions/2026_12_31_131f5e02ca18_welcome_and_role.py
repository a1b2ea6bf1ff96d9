"""Which invitations have had their welcome, and the role that the daily invasion pings."""

import sqlalchemy as sa
from alembic import op

revision = "131f5e02ca18"
down_revision = "43bfb76eef3d"


def upgrade() -> None:
    op.add_column("servers", sa.Column("role", sa.BigInteger))
    op.add_column("servers", sa.Column("welcomed_for", sa.DateTime))
    op.add_column("database_ids", sa.Column("welcomes_from", sa.DateTime))


def downgrade() -> None:
    op.drop_column("database_ids", "welcomes_from")
    op.drop_column("servers", "welcomed_for")
    op.drop_column("servers", "role")
