"""The world and the art that an undo puts back are kept, and monsters get their species' types."""

import sqlalchemy as sa
from alembic import op

revision = "0bc3182f0430"
down_revision = "43bfb76eef3d"

ITS_SPECIES = """
    FROM pokemon p WHERE p.identity = monsters.species_identity AND p.pokedex_id = coalesce(
        (SELECT id FROM pokedexes WHERE server_id = monsters.server_id),
        (SELECT id FROM pokedexes WHERE server_id IS NULL)
    )
"""
RETYPE = f"""
    UPDATE monsters SET (type, second_type) = (SELECT p.type, p.second_type {ITS_SPECIES})
    WHERE EXISTS (
        SELECT 1 {ITS_SPECIES} AND (
            p.type <> monsters.type
            OR coalesce(p.second_type, '') <> coalesce(monsters.second_type, '')
        )
    )
"""


def upgrade() -> None:
    create(
        "kept_worlds",
        *(sa.Column(name, sa.JSON, nullable=False) for name in ("plays_as", "art", "renames")),
        sa.Column("species", sa.LargeBinary),
        sa.Index("ix_kept_worlds_server_id", "server_id", unique=True),
    )
    file = sa.ForeignKey("art_files.key", ondelete="CASCADE")
    create(
        "departed_art",
        sa.Column("identity", sa.Text),
        sa.Column("key", sa.Text, file, nullable=False, index=True),
        sa.Index("ix_departed_art_server_id_id", "server_id", "id"),
    )
    op.execute(RETYPE)


def downgrade() -> None:
    op.drop_table("departed_art")
    op.drop_table("kept_worlds")


def create(table: str, *parts: sa.schema.SchemaItem) -> None:
    """Creates a table of a server's rows that expire."""
    server = sa.ForeignKey("servers.id", ondelete="CASCADE")
    op.create_table(
        table,
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        sa.Column("server_id", sa.BigInteger, server, nullable=False),
        sa.Column("expires_at", sa.DateTime, nullable=False),
        *parts,
        sqlite_autoincrement=True,
    )
