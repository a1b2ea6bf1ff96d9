"""Shiny monsters, and each member's exp of the week, which starts at 0."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    for table in ("monsters", "challenges"):
        shiny = sa.Column("is_shiny", sa.Boolean, nullable=False, server_default=sa.false())
        op.add_column(table, shiny)
    op.add_column(
        "scores", sa.Column("week_exp", sa.BigInteger, nullable=False, server_default="0")
    )
    op.add_column("scores", sa.Column("week_ends_at", sa.DateTime))


def downgrade() -> None:
    op.drop_column("scores", "week_ends_at")
    op.drop_column("scores", "week_exp")
    op.drop_column("challenges", "is_shiny")
    op.drop_column("monsters", "is_shiny")
