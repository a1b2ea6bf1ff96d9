"""A species' body and colour, and whether it invades."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    for table in ("pokemon", "challenges"):
        op.add_column(table, sa.Column("body", sa.Text))
        op.add_column(table, sa.Column("colour", sa.Text))
    op.add_column(
        "pokemon", sa.Column("invader", sa.Boolean, nullable=False, server_default=sa.false())
    )


def downgrade() -> None:
    op.drop_column("pokemon", "invader")
    for table in ("pokemon", "challenges"):
        op.drop_column(table, "colour")
        op.drop_column(table, "body")
    # So that the bundled Pokédex is stored afresh after the next upgrade.
    op.execute("UPDATE pokedexes SET digest = '' WHERE server_id IS NULL AND discard_at IS NULL")
