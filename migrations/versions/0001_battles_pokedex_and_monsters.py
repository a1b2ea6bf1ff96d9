"""Servers, the Pokédex, monsters and battle history."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def serial() -> sa.Column[int]:
    return sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True)


def keys(*names: str) -> list[sa.Column[int]]:
    return [sa.Column(n, sa.BigInteger, primary_key=True, autoincrement=False) for n in names]


def required(type: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, type, nullable=False) for name in names]


def part_of(table: str, **columns: str) -> sa.ForeignKeyConstraint:
    referred = [f"{table}.{column}" for column in columns.values()]
    return sa.ForeignKeyConstraint(list(columns), referred, ondelete="CASCADE")


def upgrade() -> None:
    create_servers()
    create_pokedex()
    create_monsters()
    create_battles()


def create_servers() -> None:
    op.create_table(
        "servers",
        *keys("id"),
        sa.Column("last_history_number", sa.BigInteger, nullable=False, server_default="0"),
        sa.Column("battle_bytes", sa.BigInteger, nullable=False, server_default="0"),
    )
    op.create_table("receipts", *keys("interaction_id"), *required(sa.DateTime, "expires_at"))
    op.create_table(
        "allowance_uses",
        serial(),
        *required(sa.BigInteger, "server_id", "user_id"),
        *required(sa.Text, "kind"),
        *required(sa.DateTime, "expires_at"),
        part_of("servers", server_id="id"),
        sa.Index(None, "server_id", "user_id", "kind"),
        sqlite_autoincrement=True,
    )


def create_pokedex() -> None:
    op.create_table(
        "pokedexes",
        serial(),
        sa.Column("server_id", sa.BigInteger),
        *required(sa.Text, "digest"),
        part_of("servers", server_id="id"),
        sa.UniqueConstraint("server_id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "pokemon",
        *keys("pokedex_id", "number"),
        *required(sa.Text, "name", "type"),
        part_of("pokedexes", pokedex_id="id"),
    )
    op.create_table(
        "continents",
        *keys("pokedex_id", "number"),
        *required(sa.Text, "name"),
        part_of("pokedexes", pokedex_id="id"),
    )
    op.create_table(
        "habitats",
        *keys("pokedex_id", "pokemon_number", "continent_number"),
        *required(sa.BigInteger, "position"),
        part_of("pokemon", pokedex_id="pokedex_id", pokemon_number="number"),
        part_of("continents", pokedex_id="pokedex_id", continent_number="number"),
        sa.Index(None, "continent_number", "pokedex_id"),
    )
    op.create_table(
        "import_previews",
        serial(),
        *required(sa.BigInteger, "server_id", "user_id"),
        *required(sa.DateTime, "expires_at"),
        *required(sa.LargeBinary, "file"),
        part_of("servers", server_id="id"),
        sa.Index(None, "server_id", "user_id"),
        sqlite_autoincrement=True,
    )


def create_monsters() -> None:
    op.create_table(
        "monsters",
        serial(),
        *required(sa.BigInteger, "server_id", "user_id"),
        *required(sa.Text, "name", "name_identity", "type"),
        *required(sa.BigInteger, "max_hp", "exp"),
        *required(sa.Boolean, "is_active"),
        part_of("servers", server_id="id"),
        sa.UniqueConstraint("server_id", "user_id", "name_identity"),
        sa.Index(
            "ix_monsters_one_active",
            "server_id",
            "user_id",
            unique=True,
            sqlite_where=sa.text("is_active = 1"),
            postgresql_where=sa.text("is_active"),
        ),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "attacks",
        *keys("monster_id", "slot"),
        *required(sa.Text, "name"),
        *required(sa.BigInteger, "damage"),
        part_of("monsters", monster_id="id"),
        sa.CheckConstraint("slot BETWEEN 0 AND 3", name="four_slots"),
        sa.UniqueConstraint("monster_id", "name"),
    )


def create_battles() -> None:
    op.create_table(
        "battles",
        *keys("server_id", "number"),
        sa.Column("user_id", sa.BigInteger),
        *required(sa.DateTime, "fought_at"),
        *required(sa.BigInteger, "arrivals", "defeated"),
        sa.Column("first_in_line", sa.Text),
        part_of("servers", server_id="id"),
        sa.Index(None, "server_id", "user_id", "number"),
    )
    op.create_table(
        "battle_files",
        *keys("server_id", "number"),
        *required(sa.LargeBinary, "packed"),
        part_of("battles", server_id="server_id", number="number"),
    )
    op.create_table(
        "battle_tallies",
        *keys("server_id", "number"),
        sa.Column("name_identity", sa.Text, primary_key=True),
        *required(sa.Text, "name"),
        *required(sa.BigInteger, "defeats"),
        part_of("battles", server_id="server_id", number="number"),
    )


def downgrade() -> None:
    for tables in (
        ("battle_tallies", "battle_files", "battles"),
        ("attacks", "monsters"),
        ("import_previews", "habitats", "continents", "pokemon", "pokedexes"),
        ("allowance_uses", "receipts", "servers"),
    ):
        for table in tables:
            op.drop_table(table)
