"""A server's language, and that of each post which belongs to everyone."""

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"

COLUMNS = [
    ("servers", "language", "auto"),
    ("servers", "managers_language", "en"),
    *((table, "language", "en") for table in ("invasions", "trades", "challenges", "sightings")),
]


def upgrade() -> None:
    for table, name, default in COLUMNS:
        op.add_column(table, sa.Column(name, sa.Text, nullable=False, server_default=default))


def downgrade() -> None:
    for table, name, _ in COLUMNS:
        op.drop_column(table, name)
