"""Whole species, with the totals and indexes that find one."""

import re
import unicodedata
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

REQUIRED: dict[str, dict[str, Any]] = {
    "pokemon": {"identity": sa.Text, "rarity": sa.Text, "family": sa.Text, "stage": sa.BigInteger},
    "continents": {"total": sa.BigInteger, "weight": sa.BigInteger},
    "habitats": {"type_number": sa.BigInteger},
}
OPTIONAL_TEXTS = (
    "second_type",
    "shown_as",
    "description",
    "picture",
    "evolves_from",
    "evolves_into",
)
INDEXES = {
    "ix_pokemon_identity_pokedex_id": ("pokemon", "identity pokedex_id"),
    "ix_pokemon_type_pokedex_id_number": ("pokemon", "type pokedex_id number"),
    "ix_pokemon_second_type_pokedex_id_number": ("pokemon", "second_type pokedex_id number"),
    "ix_habitats_by_type": ("habitats", "continent_number pokedex_id type_number pokemon_number"),
}
OLD_INDEX = "ix_habitats_continent_number_pokedex_id"

TOTALS = (
    """
    INSERT INTO pokemon_types (pokedex_id, number, name, total, second_total)
    SELECT pokedex_id, row_number() OVER (PARTITION BY pokedex_id ORDER BY min(number)),
        type, count(*), 0
    FROM pokemon GROUP BY pokedex_id, type
    """,
    """
    UPDATE habitats SET type_number = t.number
    FROM pokemon p JOIN pokemon_types t ON t.pokedex_id = p.pokedex_id AND t.name = p.type
    WHERE p.pokedex_id = habitats.pokedex_id AND p.number = habitats.pokemon_number
    """,
    """
    INSERT INTO type_counts (pokedex_id, continent_number, type_number, total, first_seen)
    SELECT pokedex_id, continent_number, type_number, count(*), min(pokemon_number)
    FROM habitats GROUP BY pokedex_id, continent_number, type_number
    """,
    """
    UPDATE continents SET total = (
        SELECT coalesce(sum(c.total), 0) FROM type_counts c
        WHERE c.pokedex_id = continents.pokedex_id AND c.continent_number = continents.number
    )
    """,
    "UPDATE continents SET weight = 8 * total",  # All are common.
    "UPDATE pokedexes SET size = (SELECT count(*) FROM pokemon WHERE pokedex_id = pokedexes.id)",
)
# The leaderboard used to go on counting species that an import had removed.
RECOUNT = """
    UPDATE scores SET species_caught = (
        SELECT count(*) FROM catches c
        WHERE c.server_id = scores.server_id AND c.user_id = scores.user_id AND EXISTS (
            SELECT 1 FROM pokemon WHERE identity = c.species_identity AND pokedex_id = coalesce(
                (SELECT id FROM pokedexes WHERE server_id = scores.server_id),
                (SELECT id FROM pokedexes WHERE server_id IS NULL)
            )
        )
    )
"""


def identity(name: str) -> str:
    """The key under which two names are the same, as the rules had it at this revision."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def search_key(name: str) -> str:
    """The name without case, accents, spaces and punctuation, as the rules had it then."""
    letters = unicodedata.normalize("NFKD", name).casefold()
    return "".join(
        letter
        for letter in re.sub("[\u0300-\u036f\ufe00-\ufe0f]", "", letters)
        if unicodedata.category(letter)[0] not in "PZC" and letter not in "`ʼʻ"
    )[:200]


def pokedex_columns() -> list[sa.Column[Any]]:
    return [
        sa.Column("size", sa.BigInteger, nullable=False, server_default="0"),
        sa.Column("edits", sa.BigInteger, nullable=False, server_default="0"),
        sa.Column("staged_for", sa.BigInteger),
        sa.Column("discard_at", sa.DateTime),
    ]


def key(name: str, type: Any = sa.BigInteger) -> sa.Column[Any]:
    return sa.Column(name, type, primary_key=True, autoincrement=False)


def numbers(*names: str) -> list[sa.Column[int]]:
    return [sa.Column(name, sa.BigInteger, nullable=False) for name in names]


def create_part(table: str, *columns: Any) -> sa.Table:
    owner = sa.ForeignKeyConstraint(["pokedex_id"], ["pokedexes.id"], ondelete="CASCADE")
    return op.create_table(table, key("pokedex_id"), *columns, owner)


def upgrade() -> None:
    for column in pokedex_columns():
        op.add_column("pokedexes", column)
    for table, columns in REQUIRED.items():
        for name, type in columns.items():
            op.add_column(table, sa.Column(name, type))
    for name in OPTIONAL_TEXTS:
        op.add_column("pokemon", sa.Column(name, sa.Text))
    create_part(
        "pokemon_types",
        key("number"),
        sa.Column("name", sa.Text, nullable=False),
        *numbers("total", "second_total"),
    )
    create_part(
        "type_counts",
        key("continent_number"),
        key("type_number"),
        *numbers("total", "first_seen"),
        sa.Index(None, "type_number", "pokedex_id", "total"),
    )
    by_code_point = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
    fill_names(create_part("search_keys", key("spelling", by_code_point), key("pokemon_number")))

    op.drop_index(OLD_INDEX, "habitats")
    for statement in TOTALS:
        op.execute(statement)
    for table, columns in REQUIRED.items():
        with op.batch_alter_table(table) as batch:
            for name in columns:
                batch.alter_column(name, nullable=False)
    for index, (table, names) in INDEXES.items():
        op.create_index(index, table, names.split(), unique="identity" in names)
    op.execute(RECOUNT)


def fill_names(search_keys: sa.Table) -> None:
    db = op.get_bind()
    read = sa.text("SELECT number, name FROM pokemon WHERE pokedex_id = :id")
    fill = sa.text("""
        UPDATE pokemon SET identity = :identity, rarity = 'common', family = name, stage = 0
        WHERE pokedex_id = :id AND number = :number
    """)
    for id in db.scalars(sa.text("SELECT DISTINCT pokedex_id FROM pokemon")).all():
        names = db.execute(read, {"id": id}).all()
        db.execute(fill, [{"id": id, "number": n, "identity": identity(name)} for n, name in names])
        db.execute(
            search_keys.insert(),
            [
                {"pokedex_id": id, "spelling": search_key(name), "pokemon_number": n}
                for n, name in names
            ],
        )


def downgrade() -> None:
    for table in ("search_keys", "type_counts", "pokemon_types"):
        op.drop_table(table)
    # With no server, one that is not in use would pass for the bundled one.
    unused = "SELECT id FROM pokedexes WHERE discard_at IS NOT NULL"
    for table in ("habitats", "continents", "pokemon"):
        op.execute(f"DELETE FROM {table} WHERE pokedex_id IN ({unused})")
    op.execute(f"DELETE FROM pokedexes WHERE id IN ({unused})")
    # The digest stood for facts that are about to go, so the bundled file must be read again.
    op.execute("UPDATE pokedexes SET digest = 'without details: ' || digest")

    for index, (table, _) in INDEXES.items():
        op.drop_index(index, table)
    op.create_index(OLD_INDEX, "habitats", ["continent_number", "pokedex_id"])
    for table, columns in REQUIRED.items():
        for name in columns:
            op.drop_column(table, name)
    for name in OPTIONAL_TEXTS:
        op.drop_column("pokemon", name)
    for column in pokedex_columns():
        op.drop_column("pokedexes", column.name)
