"""Changing one species in place, and everything that is stored about it elsewhere."""

from collections.abc import Iterable

from sqlalchemy import Connection, bindparam, delete, func, insert, literal, select, text, update

from kaijudex.rules.families import Lineage, lineages
from kaijudex.rules.names import identity
from kaijudex.rules.species import Species
from kaijudex.storage.pokedex import listing, totals
from kaijudex.storage.pokedex.query_cache import Source, here
from kaijudex.storage.pokedex.reading import StoredPokedex
from kaijudex.storage.pokedex.rows import (
    PARTS,
    Insert,
    PokemonRow,
    as_lines,
    habitats_of,
    new_digest,
    search_keys_of,
)
from kaijudex.storage.pokedex.totals import G, Groups
from kaijudex_db.models.pokedex import (
    Continent,
    Habitat,
    Pokedex,
    Pokemon,
    PokemonType,
    SearchKey,
    TypeCount,
)

_ADD_TO_CONTINENT = text("""
    INSERT INTO continents (pokedex_id, number, name, total, weight)
    VALUES (:id, :continent, :name, :change, :weight)
    ON CONFLICT (pokedex_id, number) DO UPDATE SET
        total = continents.total + excluded.total, weight = continents.weight + excluded.weight
""")
_ADD_TO_TYPE = text("""
    INSERT INTO pokemon_types (pokedex_id, number, name, total, second_total)
    VALUES (:id, :type, :name, :first, :second)
    ON CONFLICT (pokedex_id, number) DO UPDATE SET
        total = pokemon_types.total + excluded.total,
        second_total = pokemon_types.second_total + excluded.second_total
""")
_ADD_TO_TYPE_COUNT = text("""
    INSERT INTO type_counts (pokedex_id, continent_number, type_number, total, first_seen)
    VALUES (:id, :continent, :type, :change, :number)
    ON CONFLICT (pokedex_id, continent_number, type_number) DO UPDATE SET
        total = type_counts.total + excluded.total
""")
_EVOLVED = select(Pokemon.name, Pokemon.family, Pokemon.stage, Pokemon.evolves_from).where(
    here(Pokemon), Pokemon.stage > 0
)
_UPDATE_ONE = update(Pokemon).where(here(Pokemon), Pokemon.identity == bindparam("whose"))


def change(
    pokedex: StoredPokedex, server_id: int, old: PokemonRow | None, new: Species | None
) -> int:
    """Add, replace or remove a species. Returns the id of the Pokédex, now the server's own.

    The new species must spell its types, continents and evolutions as the Pokédex does.
    """
    before = pokedex.whole(old) if old else None
    edit = _Edit(pokedex, server_id, new)
    number = old.number if old else edit.next_number()
    if before:
        edit.take_out(number, before)
    if new:
        edit.put_in(number, new)
    edit.drop_what_is_empty()
    if (new and new.evolves_into) or (old and (old.evolves_into or old.evolves_from)):
        edit.mend_families(old.name if old else None, new.name if new else None)
    size = pokedex.size + bool(new) - bool(old)
    values = {"digest": new_digest(), "size": size, "edits": Pokedex.edits + 1}
    pokedex.db.execute(update(Pokedex).filter_by(id=edit.id).values(values))
    return edit.id


class _Edit:
    """It makes its cached reads first. One made halfway would keep a half-changed answer."""

    def __init__(self, pokedex: StoredPokedex, server_id: int, new: Species | None) -> None:
        self.continents = _numbers(totals.continents(pokedex), new.continents if new else ())
        self.types = _numbers(totals.types(pokedex), new.types if new else ())
        self.db = pokedex.db
        self.id = pokedex.id if pokedex.is_own else _copy(self.db, pokedex.id, server_id)

    def next_number(self) -> int:
        last = select(func.max(Pokemon.number)).where(Pokemon.pokedex_id == self.id)
        return self.db.execute(last).scalar_one() + 1

    def take_out(self, number: int, species: Species) -> None:
        self.db.execute(delete(Pokemon).filter_by(pokedex_id=self.id, number=number))
        for spelling, _ in search_keys_of(number, species):
            key = {"pokedex_id": self.id, "spelling": spelling, "pokemon_number": number}
            self.db.execute(delete(SearchKey).filter_by(**key))
        self._add_to_totals(number, species, -1)

    def put_in(self, number: int, species: Species) -> None:
        self._add_to_totals(number, species, 1)
        for statement in (
            Insert(Pokemon, [PokemonRow.of(number, species, None)]),
            Insert(SearchKey, search_keys_of(number, species)),
            Insert(Habitat, habitats_of(number, species, self.continents, self.types)),
        ):
            statement.run(self.db, self.id)

    def drop_what_is_empty(self) -> None:
        for statement in (
            delete(TypeCount).filter_by(total=0),
            delete(Continent).filter_by(total=0),
            delete(PokemonType).filter_by(total=0, second_total=0),
        ):
            self.db.execute(statement.filter_by(pokedex_id=self.id))

    def mend_families(self, old_name: str | None, new_name: str | None) -> None:
        source = Source(self.db, self.id, new_digest(), 0)
        evolutions = listing.evolutions(source)
        for parent, children in evolutions.items():
            if old_name != new_name and old_name in children:
                renamed = (new_name if child == old_name else child for child in children)
                evolutions[parent] = tuple(filter(None, renamed))
                self._update({parent: {"evolves_into": as_lines(evolutions[parent])}})
        stored = {row.name: Lineage._make(row[1:]) for row in source.rows(_EVOLVED)}
        wanted = {name: Lineage(name) for name in stored} | lineages(evolutions)
        self._update({name: to._asdict() for name, to in wanted.items() if stored.get(name) != to})

    def _update(self, values: dict[str, dict[str, object]]) -> None:
        if rows := [
            {"pokedex": self.id, "whose": identity(name), **row} for name, row in values.items()
        ]:
            self.db.execute(_UPDATE_ONE, rows)

    def _add_to_totals(self, number: int, species: Species, change: int) -> None:
        each = {"id": self.id, "number": number, "change": change, "type": self.types[species.type]}
        each["weight"] = change * species.rarity.weight
        homes = [{**each, "continent": self.continents[n], "name": n} for n in species.continents]
        self.db.execute(_ADD_TO_CONTINENT, homes)
        self.db.execute(_ADD_TO_TYPE_COUNT, homes)
        for name, (first, second) in zip(species.types, [(change, 0), (0, change)], strict=False):
            counts = {"type": self.types[name], "name": name, "first": first, "second": second}
            self.db.execute(_ADD_TO_TYPE, {"id": self.id, **counts})


def _numbers(groups: Groups[G], names: Iterable[str]) -> dict[str, int]:
    """The number of each continent or type, with fresh ones for those of the names that are new."""
    numbers = {row.name: row.number for row in groups}
    for name in names:
        numbers.setdefault(name, max(numbers.values()) + 1)
    return numbers


def _copy(db: Connection, bundled_id: int, server_id: int) -> int:
    new = insert(Pokedex).values(server_id=server_id, digest=new_digest())
    id = db.execute(new.returning(Pokedex.id)).scalar_one()
    for table in PARTS:
        owner, *others = columns = list(table.__table__.columns)
        copies = select(literal(id, owner.type), *others).where(owner == bundled_id)
        db.execute(insert(table).from_select([column.name for column in columns], copies))
    return id
