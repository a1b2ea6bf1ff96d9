"""A Pokédex is loaded whole, so its totals, search keys and staging go."""

from graphlib import TopologicalSorter
from typing import Any

import sqlalchemy as sa
from alembic import context, op
from alembic.script import ScriptDirectory

revision = "43bfb76eef3d"
down_revision = "a55da31ced7b"

DERIVED: dict[str, dict[str, Any]] = {
    "pokemon": {"family": sa.Text, "stage": sa.BigInteger, "evolves_from": sa.Text},
    "continents": {"total": sa.BigInteger, "weight": sa.BigInteger},
    "habitats": {"type_number": sa.BigInteger},
}
OLD_INDEXES = {
    "ix_pokemon_type_pokedex_id_number": ("pokemon", "type pokedex_id number"),
    "ix_pokemon_second_type_pokedex_id_number": ("pokemon", "second_type pokedex_id number"),
    "ix_habitats_by_type": ("habitats", "continent_number pokedex_id type_number pokemon_number"),
}
NEW_INDEX = "ix_habitats_continent_number_pokedex_id"

TYPES = """
    INSERT INTO pokemon_types (pokedex_id, number, name, total, second_total)
    SELECT pokedex_id,
        row_number() OVER (PARTITION BY pokedex_id ORDER BY min(2 * number + second)),
        type, sum(1 - second), sum(second)
    FROM (
        SELECT pokedex_id, number, type, 0 AS second FROM pokemon UNION ALL
        SELECT pokedex_id, number, second_type, 1 FROM pokemon WHERE second_type IS NOT NULL
    ) AS types GROUP BY pokedex_id, type
"""
WEIGHTS = """
    UPDATE continents SET weight = (
        SELECT coalesce(sum(CASE rarity
            WHEN 'common' THEN 8 WHEN 'uncommon' THEN 4 WHEN 'rare' THEN 2 ELSE 1 END), 0)
        FROM habitats h JOIN pokemon p ON p.pokedex_id = h.pokedex_id AND p.number = pokemon_number
        WHERE h.pokedex_id = continents.pokedex_id AND continent_number = continents.number
    )
"""


def upgrade() -> None:
    for table in ("search_keys", "type_counts", "pokemon_types"):
        op.drop_table(table)
    unused = "SELECT id FROM pokedexes WHERE discard_at IS NOT NULL"
    for table in ("habitats", "continents", "pokemon"):
        op.execute(f"DELETE FROM {table} WHERE pokedex_id IN ({unused})")
    op.execute(f"DELETE FROM pokedexes WHERE id IN ({unused})")
    for index, (table, _) in OLD_INDEXES.items():
        op.drop_index(index, table)
    for table, columns in {**DERIVED, "pokedexes": ("size", "staged_for", "discard_at")}.items():
        for name in columns:
            op.drop_column(table, name)
    op.create_index(NEW_INDEX, "habitats", ["continent_number", "pokedex_id"])
    # A preview from before 1.2 has no draft, or one with fewer fields.
    op.execute("""DELETE FROM import_previews WHERE coalesce(draft, '') NOT LIKE '%"top_rows"%'""")


def downgrade() -> None:
    first = ScriptDirectory.from_config(context.config).get_revision("0004").module
    for column in first.pokedex_columns():
        if column.name != "edits":
            op.add_column("pokedexes", column)
    for table, columns in DERIVED.items():
        for name, type in columns.items():
            op.add_column(table, sa.Column(name, type))
    key, numbers, create = first.key, first.numbers, first.create_part
    type_name = sa.Column("name", sa.Text, nullable=False)
    create("pokemon_types", key("number"), type_name, *numbers("total", "second_total"))
    counted = (key("continent_number"), key("type_number"), *numbers("total", "first_seen"))
    create("type_counts", *counted, sa.Index(None, "type_number", "pokedex_id", "total"))
    by_code_point = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
    search_keys = create("search_keys", key("spelling", by_code_point), key("pokemon_number"))

    db = op.get_bind()
    for id in db.scalars(sa.text("SELECT DISTINCT pokedex_id FROM pokemon")).all():
        read = sa.text("SELECT * FROM pokemon WHERE pokedex_id = :id ORDER BY number")
        rows = db.execute(read, {"id": id}).all()
        keys = {(first.search_key(n), r.number) for r in rows for n in (r.name, r.shown_as) if n}
        db.execute(
            search_keys.insert(),
            [
                {"pokedex_id": id, "spelling": spelling, "pokemon_number": number}
                for spelling, number in keys
            ],
        )
        fill_families(id, {row.name: (row.identity, row.evolves_into or "") for row in rows})
    for statement in (TYPES, *first.TOTALS[1:], WEIGHTS):
        op.execute(statement)
    op.drop_index(NEW_INDEX, "habitats")
    for table, columns in DERIVED.items():
        with op.batch_alter_table(table) as batch:
            for name in columns.keys() - {"evolves_from"}:
                batch.alter_column(name, nullable=False)
    for index, (table, names) in OLD_INDEXES.items():
        op.create_index(index, table, names.split())


def fill_families(id: int, species: dict[str, tuple[str, str]]) -> None:
    """Stores each species' family and stage, given its identity and what it evolves into."""
    parents: dict[str, list[str]] = {name: [] for name in species}
    for name, (_, into) in species.items():
        for child in filter(None, into.split("\n")):
            parents[child].append(name)
    rows: dict[str, dict[str, Any]] = {}
    for name in TopologicalSorter(parents).static_order():
        parent = next(iter(parents[name]), None)
        family, stage = (rows[parent]["family"], rows[parent]["stage"] + 1) if parent else (name, 0)
        rows[name] = {"family": family, "stage": stage, "parent": parent, "of": species[name][0]}
    fill = sa.text(f"""
        UPDATE pokemon SET family = :family, stage = :stage, evolves_from = :parent
        WHERE pokedex_id = {id:d} AND identity = :of
    """)
    op.get_bind().execute(fill, list(rows.values()))
