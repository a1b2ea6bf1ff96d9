"""Pokédexes into tables and out again, through a cache."""

import json
import threading
from collections import OrderedDict
from hashlib import sha256
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, insert, or_, select

from kaijudex.formats.pokedex.reader import read_pokedex
from kaijudex.resources import DATA
from kaijudex.rules.pokedex import Pokedex, Record, Records, find_continents
from kaijudex_db import models
from kaijudex_db.database import Database

# Rows of Pokémon and habitats: room for two of the largest usual Pokédexes, about 80 MiB.
_CACHED_ROWS = 400_000

_IN_USE = (
    select(models.Pokedex.id, models.Pokedex.digest)
    .where(
        or_(models.Pokedex.server_id == bindparam("server_id"), models.Pokedex.server_id.is_(None))
    )
    .order_by(models.Pokedex.server_id.nulls_last())
)


class InUse(NamedTuple):
    id: int
    pokedex: Pokedex


class PokedexCache:
    """Keyed by content, which is checked on every use, so an entry can never be stale."""

    def __init__(self, max_rows: int = _CACHED_ROWS) -> None:
        self._max_rows = max_rows
        self._entries: OrderedDict[str, tuple[Pokedex, int]] = OrderedDict()
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return len(self._entries)

    def of(self, db: Connection, server_id: int) -> Pokedex:
        return self.in_use(db, server_id).pokedex

    def in_use(self, db: Connection, server_id: int) -> InUse:
        """The server's own Pokédex, or else the bundled one."""
        id, digest = db.execute(_IN_USE, {"server_id": server_id}).all()[0]
        with self._lock:
            if entry := self._entries.get(digest):
                self._entries.move_to_end(digest)
                return InUse(id, entry[0])
        pokedex = Pokedex(_load(db, id))
        self._keep(digest, pokedex)
        return InUse(id, pokedex)

    def _keep(self, digest: str, pokedex: Pokedex) -> None:
        # The constant stands for the empty indexes, so that tiny Pokédexes count too.
        rows = 100 + sum(1 + len(record["locations"]) for record in pokedex.records.values())
        with self._lock:
            self._entries[digest] = pokedex, rows
            held = sum(rows for _, rows in self._entries.values())
            while held > self._max_rows and len(self._entries) > 1:
                held -= self._entries.popitem(last=False)[1][1]


def replace(db: Connection, server_id: int, records: Records) -> None:
    _store(db, server_id, records, sha256(json.dumps(records).encode()).hexdigest())


def has_own(db: Connection, server_id: int) -> bool:
    return db.scalar(select(models.Pokedex.id).filter_by(server_id=server_id)) is not None


def remove(db: Connection, server_id: int | None) -> None:
    if id := db.scalar(select(models.Pokedex.id).filter_by(server_id=server_id)):
        # The cascade would take them too, but one Pokémon at a time.
        db.execute(delete(models.Habitat).filter_by(pokedex_id=id))
        db.execute(delete(models.Pokedex).filter_by(id=id))


def refresh_bundled(database: Database) -> None:
    """Store the shipped file if it is not what the database holds."""
    file = (DATA / "pokedex.txt").read_bytes()
    digest = sha256(file).hexdigest()
    stored_digest = select(models.Pokedex.digest).where(models.Pokedex.server_id.is_(None))
    with database.reading() as db:
        if db.scalar(stored_digest) == digest:
            return
    with database.writing() as db:
        database.lock_schema(db)
        if db.scalar(stored_digest) != digest:
            _store(db, None, read_pokedex(file).records, digest)


def _store(db: Connection, server_id: int | None, records: Records, digest: str) -> None:
    remove(db, server_id)
    new = insert(models.Pokedex).values(server_id=server_id, digest=digest)
    id = db.execute(new.returning(models.Pokedex.id)).scalar_one()
    continents = {name: number for number, name in enumerate(find_continents(records), 1)}
    db.execute(
        insert(models.Continent),
        [{"pokedex_id": id, "number": number, "name": name} for name, number in continents.items()],
    )
    numbered = list(enumerate(records.values(), 1))
    db.execute(
        insert(models.Pokemon),
        [
            {"pokedex_id": id, "number": number, "name": record["name"], "type": record["type"]}
            for number, record in numbered
        ],
    )
    db.execute(
        insert(models.Habitat),
        [
            {
                "pokedex_id": id,
                "pokemon_number": number,
                "continent_number": continents[continent],
                "position": position,
            }
            for number, record in numbered
            for position, continent in enumerate(record["locations"])
        ],
    )


def _load(db: Connection, id: int) -> dict[str, Record]:
    pokemon, continent, habitat = models.Pokemon, models.Continent, models.Habitat
    names = select(continent.number, continent.name).where(continent.pokedex_id == id)
    continents = dict(db.execute(names).all())
    records = {
        number: Record(name=name, type=type, locations=[])
        for number, name, type in db.execute(
            select(pokemon.number, pokemon.name, pokemon.type)
            .where(pokemon.pokedex_id == id)
            .order_by(pokemon.number)
        )
    }
    for number, continent_number in db.execute(
        select(habitat.pokemon_number, habitat.continent_number)
        .where(habitat.pokedex_id == id)
        .order_by(habitat.pokemon_number, habitat.position)
    ):
        records[number]["locations"].append(continents[continent_number])
    return {record["name"]: record for record in records.values()}
