"""Loading a server's Pokédex whole, keeping it in memory, and storing a new one."""

import csv
import threading
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from hashlib import sha256
from itertools import chain
from secrets import token_hex
from typing import TypeVar

from cachetools import LRUCache
from sqlalchemy import (
    ColumnElement,
    Connection,
    Text,
    bindparam,
    cast,
    delete,
    func,
    insert,
    select,
    update,
)

from kaijudex.errors import IS_HURRIED, WorldNotLoaded
from kaijudex.formats.limits import MIB
from kaijudex.formats.pokedex.fields import SpeciesParser
from kaijudex.formats.pokedex.roles import Role
from kaijudex.resources import DATA
from kaijudex.rules.species import FACTS, Rarity, Species
from kaijudex.rules.world import World
from kaijudex.storage import leaderboard
from kaijudex_db.database import Database
from kaijudex_db.models import Continent, Habitat, Monster, Pokedex, Pokemon, Score, SpeciesArt

T = TypeVar("T")

MAX_CACHED_BYTES = 200 * MIB
MAX_HABITATS_IN_A_HURRY = 5000
"""A world with no more than these loads in a twentieth of a second."""
_BYTES_A_SPECIES = 850
_BYTES_A_HABITAT = 24
_BITS_OF_AN_ID = 36
_ROWS_A_STATEMENT = 500

_IS_BUNDLED = Pokedex.server_id.is_(None)
_OWN = select(Pokedex.id).where(Pokedex.server_id == bindparam("server_id")).correlate(None)
IS_IN_USE = Pokedex.id == func.coalesce(
    _OWN.scalar_subquery(), select(Pokedex.id).where(_IS_BUNDLED).correlate(None).scalar_subquery()
)
"""A condition on `pokedexes`, for a statement with a `server_id` parameter."""
_KEY_IN_USE = select(Pokedex.id, Pokedex.digest).where(IS_IN_USE)


def _bytes_of(world: World) -> int:
    """Estimates its memory with all of its indexes. The very largest takes the whole cache."""
    habitats = sum(len(one.continents) + len(one.evolves_into) for one in world.all_species)
    texts = (text for s in world.all_species for text in (s.shown_as, s.description, s.picture))
    size = _BYTES_A_SPECIES * len(world) + _BYTES_A_HABITAT * habitats
    return min(size + sum(text.__sizeof__() for text in texts if text), MAX_CACHED_BYTES)


# The key is the id and the digest. Every change renews the digest, so no entry goes stale.
_WORLDS = LRUCache[tuple[int, str], World](MAX_CACHED_BYTES, _bytes_of)
_LOCK = threading.Lock()


def note_in_use(db: Connection, server_id: int, id: int, digest: str) -> None:
    """Tells the transaction what the gate read, which saves `in_use` a statement."""
    db.execution_options(pokedex_keys={server_id: (id, digest)})


def in_use(db: Connection, server_id: int | None) -> World:
    """Returns the server's own world, or else the bundled one.

    On a thread that other servers wait for, a large world that is not in memory raises
    `WorldNotLoaded`, so that it is loaded elsewhere and the transaction is tried again.
    """
    noted = db.get_execution_options().get("pokedex_keys", {})
    id, digest = noted.get(server_id) or db.execute(_KEY_IN_USE, {"server_id": server_id}).one()
    with _LOCK:
        if (world := _WORLDS.get((id, digest))) is not None:
            return world
    habitats = select(Habitat.position).filter_by(pokedex_id=id)
    is_large = db.scalar(habitats.offset(MAX_HABITATS_IN_A_HURRY).limit(1)) is not None
    if is_large and IS_HURRIED.get():
        raise WorldNotLoaded(server_id)
    world = _load(db, id)
    if is_large:
        world.build_indexes()
    with _LOCK:
        _WORLDS[id, digest] = world
    return world


def _load(db: Connection, id: int) -> World:
    head = db.execute(select(Pokedex).filter_by(id=id)).one()
    homes, shared = _homes(db, id), cache(lambda name: name)  # One copy of each type's name.
    facts = select(Pokemon.number, *(getattr(Pokemon, fact) for fact in FACTS))
    species = []
    for number, *values in db.execute(facts.filter_by(pokedex_id=id).order_by(Pokemon.number)):
        row = dict(zip(FACTS, values, strict=True))
        row.update(type=shared(row["type"]), second_type=shared(row["second_type"]))
        into = tuple(row["evolves_into"].split("\n")) if row["evolves_into"] else ()
        row.update(rarity=Rarity(row["rarity"]), evolves_into=into)
        species.append(Species(continents=homes.get(number, ()), **row))
    pictures = select(SpeciesArt.identity, SpeciesArt.key).filter_by(server_id=head.server_id)
    art, version = dict(db.execute(pictures).all()), id + (head.edits << _BITS_OF_AN_ID)
    return World(tuple(species), head.plays_as, art, version, is_bundled=head.server_id is None)


def _homes(db: Connection, id: int) -> dict[int, tuple[str, ...]]:
    """Returns each species' continents, by its number."""
    continents = select(Continent.number, Continent.name).filter_by(pokedex_id=id)
    names = dict(db.execute(continents).all())
    # One row for each species, and not for each habitat: a Pokédex may have two million of those.
    columns = (Habitat.position, Habitat.continent_number)
    lists = (func.aggregate_strings(cast(column, Text), " ") for column in columns)
    rows = select(Habitat.pokemon_number, *lists).where(Habitat.pokedex_id == id)
    homes = {}
    for number, *texts in db.execute(rows.group_by(Habitat.pokemon_number)):
        positions, places = (map(int, text.split()) for text in texts)
        ordered = sorted(zip(positions, places, strict=True))
        homes[number] = tuple([names[place] for _, place in ordered])
    return homes


def save(db: Connection, server_id: int, old: World, new: World, *, moved_catches: bool) -> None:
    """Stores the rows by which `new` differs from `old`, the world that the server uses now."""
    id, digest = db.execute(_KEY_IN_USE, {"server_id": server_id}).one()
    if not old.is_bundled:
        with _LOCK:
            _WORLDS.pop((id, digest), None)
    db.execution_options(pokedex_keys={})
    if new.is_bundled:
        db.execute(delete(Pokedex).filter_by(server_id=server_id))
        id = db.execute(_KEY_IN_USE, {"server_id": server_id}).one().id
    else:
        head = {"digest": token_hex(16), "plays_as": new.plays_as}
        if old.is_bundled:
            own = insert(Pokedex).values(server_id=server_id, **head)
            id = db.execute(own.returning(Pokedex.id)).scalar_one()
        db.execute(update(Pokedex).filter_by(id=id).values(edits=Pokedex.edits + 1, **head))
        _save_species(db, id, World(()) if old.is_bundled else old, new)
    _save_art(db, server_id, old.art, new.art)
    if moved_catches or old.by_identity.keys() != new.by_identity.keys():
        leaderboard.recount_species(db, id, Score.server_id == server_id)


def _save_species(db: Connection, id: int, old: World, new: World) -> None:
    numbers = select(Pokemon.identity, Pokemon.number).filter_by(pokedex_id=id)
    stored = dict(db.execute(numbers).all())
    outdated, fresh, number = dict(stored), {}, 0
    for key, one in new.by_identity.items():
        # A species keeps its number if the order allows, so a removal rewrites no other row.
        number = max(stored.get(key, 0), number + 1)
        if number == stored.get(key) and one == old.by_identity.get(key):
            del outdated[key]
        else:
            fresh[number] = (key, one)
    for some in _in_parts(list(outdated.values())):
        db.execute(delete(Pokemon).filter_by(pokedex_id=id).where(Pokemon.number.in_(some)))

    continents = select(Continent.name, Continent.number).filter_by(pokedex_id=id)
    places = dict(db.execute(continents).all())
    gone = [place for name, place in places.items() if name not in new.continents]
    db.execute(delete(Continent).filter_by(pokedex_id=id).where(Continent.number.in_(gone)))
    names = (name for name in new.continents if name not in places)
    added = list(enumerate(names, max(places.values(), default=0) + 1))
    places |= {name: place for place, name in added}

    _insert(db, id, Continent, ("number", "name"), added)
    rows = [(number, key, *_facts_of(one)) for number, (key, one) in fresh.items()]
    _insert(db, id, Pokemon, ("number", "identity", *FACTS), rows)
    for some in _in_parts(list(fresh)):
        habitats = [
            (number, places[name], position)
            for number in some
            for position, name in enumerate(fresh[number][1].continents)
        ]
        _insert(db, id, Habitat, ("pokemon_number", "continent_number", "position"), habitats)


def _facts_of(species: Species) -> list[object]:
    texts = {
        "rarity": species.rarity.value,
        "evolves_into": "\n".join(species.evolves_into) or None,
    }
    return [texts.get(fact, getattr(species, fact)) for fact in FACTS]


def _insert(
    db: Connection,
    id: int,
    table: type[Continent | Pokemon | Habitat],
    names: Sequence[str],
    rows: Sequence[Sequence[object]],
) -> None:
    """Inserts rows many to a statement, as plain SQL, which SQLAlchemy would be slow to compile."""
    into = f"INSERT INTO {table.__tablename__} (pokedex_id, {', '.join(names)}) VALUES "
    marks = ", ?" if db.dialect.name == "sqlite" else ", %s"
    for some in _in_parts(rows):
        values = ", ".join([f"({id:d}{marks * len(names)})"] * len(some))
        db.exec_driver_sql(into + values, tuple(chain.from_iterable(some)))


def _in_parts(rows: Sequence[T]) -> Iterator[Sequence[T]]:
    return (rows[at : at + _ROWS_A_STATEMENT] for at in range(0, len(rows), _ROWS_A_STATEMENT))


def _save_art(
    db: Connection, server_id: int, old: Mapping[str, str], new: Mapping[str, str]
) -> None:
    theirs = delete(SpeciesArt).filter_by(server_id=server_id)
    for some in _in_parts([whose for whose, _ in old.items() - new.items()]):
        db.execute(theirs.where(SpeciesArt.identity.in_(some)))
    if given := [{"identity": whose, "key": key} for whose, key in new.items() - old.items()]:
        db.execute(insert(SpeciesArt).values(server_id=server_id), given)


def retype_monsters(db: Connection, world: World, whose: ColumnElement[bool]) -> None:
    """Gives these monsters the types that their species have in the world."""
    kinds = select(Monster.species_identity, Monster.type, Monster.second_type).distinct()
    for key, *types in db.execute(kinds.where(whose)).all():
        if (one := world.by_identity.get(key or "")) and types != [one.type, one.second_type]:
            kin = update(Monster).filter_by(species_identity=key).where(whose)
            db.execute(kin.values(type=one.type, second_type=one.second_type))


def bundled_species() -> list[Species]:
    """Reads the shipped Pokédex: each line of the owner's file, with its further facts."""
    listing, table = _bundled_texts()
    facts = {row["name"]: row for row in csv.DictReader(table.splitlines())}
    parser, species = SpeciesParser(), []
    for name, type, *continents in csv.reader(listing.splitlines()):
        texts = {Role(heading): text for heading, text in facts.get(name, {}).items()}
        species.append(parser.parse({**texts, Role.NAME: name, Role.TYPE: type}, continents))
    return species


def refresh_bundled(database: Database) -> None:
    """Stores the shipped Pokédex, unless the database already holds it."""
    digest = sha256("".join(_bundled_texts()).encode()).hexdigest()
    stored = select(Pokedex.digest).where(_IS_BUNDLED)
    with database.reading() as db:
        if db.scalar(stored) == digest:
            return
    with database.writing() as db:
        database.lock_schema(db)
        if db.scalar(stored) is None:
            db.execute(insert(Pokedex).values(digest=digest))
        renew = update(Pokedex).where(_IS_BUNDLED).values(digest=digest)
        id = db.execute(renew.returning(Pokedex.id)).scalar_one()
        _save_species(db, id, World(()), shipped := World(bundled_species()))
        with_their_own = select(Pokedex.server_id).where(~_IS_BUNDLED)
        leaderboard.recount_species(db, id, Score.server_id.not_in(with_their_own))
        retype_monsters(db, shipped, Monster.server_id.not_in(with_their_own))


def _bundled_texts() -> list[str]:
    return [(DATA / name).read_text("utf-8") for name in ("pokedex.txt", "pokedex-facts.csv")]
