"""Changing one species in place, and everything that is stored about it elsewhere."""

from collections import Counter
from collections.abc import Iterable

from sqlalchemy import Connection, bindparam, delete, func, insert, literal, select, update

from kaijudex.formats.words import standard_type
from kaijudex.rules.families import Lineage, lineages
from kaijudex.rules.names import identity
from kaijudex.rules.own_types import assign
from kaijudex.rules.species import ListedSpecies, Species
from kaijudex.storage.pokedex import art, listing, rows, totals
from kaijudex.storage.pokedex.query_cache import Source, here
from kaijudex.storage.pokedex.reading import StoredPokedex
from kaijudex_db.models.pokedex import (
    Continent,
    Pokedex,
    Pokemon,
    PokemonType,
    SearchKey,
    TypeCount,
)


def change(
    pokedex: StoredPokedex, server_id: int, old: ListedSpecies | None, new: Species | None
) -> int:
    """Add, replace or remove a species. Returns the id of the Pokédex, now the server's own.

    The new species must spell its types, continents and evolutions as the Pokédex does.
    """
    # Cached reads come first. One made halfway would keep a half-changed answer.
    before = pokedex.whole(old) if old else None
    continents = _numbers(totals.continents(pokedex), new.continents if new else ())
    types = _numbers(totals.types(pokedex), new.types if new else ())
    uses = Counter({type.name: type.members for type in totals.types(pokedex)})
    uses.update(new.types if new else ())
    uses.subtract(before.types if before else ())
    plays_as = assign(+uses, pokedex.plays_as, standard_type)

    db = pokedex.db
    id = pokedex.id if pokedex.is_own else _copy(db, pokedex.id, server_id)
    last = select(func.max(Pokemon.number)).where(Pokemon.pokedex_id == id)
    number = old.number if old else db.execute(last).scalar_one() + 1
    inserts: list[rows.Insert] = []
    if before:
        db.execute(delete(Pokemon).filter_by(pokedex_id=id, number=number))
        keys = delete(SearchKey).where(SearchKey.spelling.in_(rows.search_keys_of(before)))
        db.execute(keys.filter_by(pokedex_id=id, pokemon_number=number))
        inserts += rows.total_inserts({number: before}, continents, types, sign=-1)
    if new:
        inserts += rows.total_inserts({number: new}, continents, types)
        inserts += rows.species_inserts({number: new}, continents, types, families={})
    if old and old.art:
        art.give(db, server_id, {old.name: None})
        art.give(db, server_id, {new.name: old.art} if new else {})
    for statement in inserts:
        statement.run(db, id)
    db.execute(delete(TypeCount).filter_by(pokedex_id=id, total=0))
    db.execute(delete(Continent).filter_by(pokedex_id=id, total=0))
    db.execute(delete(PokemonType).filter_by(pokedex_id=id, total=0, second_total=0))

    changed = Source(db, id, rows.new_digest(), pokedex.size + bool(new) - bool(old))
    if (new and new.evolves_into) or (old and (old.evolves_into or old.evolves_from)):
        _mend_families(changed, old.name if old else None, new.name if new else None)
    values = {"digest": changed.digest, "size": changed.size, "edits": Pokedex.edits + 1}
    db.execute(update(Pokedex).filter_by(id=id).values(**values, plays_as=plays_as))
    return id


def mark_changed(pokedex: StoredPokedex, server_id: int, **columns: object) -> None:
    """Make the Pokédex the server's own, with a new version and digest, and set these columns."""
    id = pokedex.id if pokedex.is_own else _copy(pokedex.db, pokedex.id, server_id)
    values = {"digest": rows.new_digest(), "size": pokedex.size, "edits": Pokedex.edits + 1}
    pokedex.db.execute(update(Pokedex).filter_by(id=id).values(values | columns))


def _mend_families(source: Source, old_name: str | None, new_name: str | None) -> None:
    evolutions = listing.evolutions(source)
    lists: dict[str, dict[str, object]] = {}
    for parent, children in evolutions.items():
        if old_name != new_name and old_name in children:
            renamed = (new_name if child == old_name else child for child in children)
            evolutions[parent] = tuple(filter(None, renamed))
            lists[parent] = {"evolves_into": rows.as_lines(evolutions[parent])}
    _update(source, lists)
    evolved = select(Pokemon.name, Pokemon.family, Pokemon.stage, Pokemon.evolves_from)
    stored = {
        row.name: Lineage(row.family, row.stage, row.evolves_from)
        for row in source.rows(evolved.where(here(Pokemon), Pokemon.stage > 0))
    }
    wanted = {name: Lineage(name) for name in stored} | lineages(evolutions)
    _update(source, {name: to._asdict() for name, to in wanted.items() if stored.get(name) != to})


def _update(source: Source, by_name: dict[str, dict[str, object]]) -> None:
    one = update(Pokemon).filter_by(pokedex_id=source.id, identity=bindparam("whose"))
    if by_name:
        source.db.execute(one, [{"whose": identity(name), **row} for name, row in by_name.items()])


def _numbers(groups: totals.Groups, names: Iterable[str]) -> dict[str, int]:
    """The number of each continent or type, with fresh ones for those of the names that are new."""
    numbers = {row.name: row.number for row in groups}
    for name in names:
        numbers.setdefault(name, max(numbers.values()) + 1)
    return numbers


def _copy(db: Connection, bundled_id: int, server_id: int) -> int:
    new = insert(Pokedex).values(server_id=server_id, digest=rows.new_digest())
    id = db.execute(new.returning(Pokedex.id)).scalar_one()
    for table in rows.PARTS:
        owner, *others = columns = list(table.__table__.columns)
        copies = select(literal(id, owner.type), *others).where(owner == bundled_id)
        db.execute(insert(table).from_select([column.name for column in columns], copies))
    return id
