"""Sightings, and each server's number of them."""

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    op.add_column(
        "servers", sa.Column("sightings", sa.BigInteger, nullable=False, server_default="0")
    )
    op.add_column("servers", sa.Column("sightings_problem", sa.Text))
    for name in ("sighting_due_at", "sightings_wanted_at"):
        op.add_column("servers", sa.Column(name, sa.DateTime))
    op.create_index("ix_servers_sighting_due_at", "servers", ["sighting_due_at"])
    op.create_table(
        "sightings",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), nullable=False),
        sa.Column("server_id", sa.BigInteger, nullable=False),
        sa.Column("species", sa.Text, nullable=False),
        sa.Column("types", sa.Text, nullable=False),
        sa.Column("continents", sa.Text, nullable=False),
        sa.Column("description", sa.Text, nullable=False),
        sa.Column("named", sa.BigInteger, nullable=False),
        sa.Column("appeared_at", sa.DateTime, nullable=False),
        sa.Column("channel_id", sa.BigInteger, nullable=False),
        sa.Column("message_id", sa.BigInteger),
        sa.Column("check_at", sa.DateTime, nullable=False),
        sa.Column("expires_at", sa.DateTime, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_sightings"),
        sa.ForeignKeyConstraint(
            ["server_id"], ["servers.id"], name="fk_sightings_servers", ondelete="CASCADE"
        ),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_sightings_server_id_id", "sightings", ["server_id", "id"])
    op.create_index("ix_sightings_check_at", "sightings", ["check_at"])


def downgrade() -> None:
    op.drop_table("sightings")
    op.drop_index("ix_servers_sighting_due_at", "servers")
    for name in ("sightings", "sightings_problem", "sighting_due_at", "sightings_wanted_at"):
        op.drop_column("servers", name)
