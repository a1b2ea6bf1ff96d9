"""The Pokédex that ships with Kaijudex, which every server has until it changes it."""

import csv
from hashlib import sha256

from sqlalchemy import Connection, delete, insert, select, update

from kaijudex.formats.pokedex.fields import SpeciesParser
from kaijudex.formats.pokedex.roles import Role
from kaijudex.resources import DATA
from kaijudex.rules.species import Species
from kaijudex.storage import scores
from kaijudex.storage.pokedex.reading import IS_BUNDLED
from kaijudex.storage.pokedex.rows import PARTS, inserts_for
from kaijudex_db.database import Database
from kaijudex_db.models.pokedex import Pokedex, Pokemon
from kaijudex_db.models.scores import Score


def bundled_species() -> list[Species]:
    """Each line of the owner's file, joined with its line of further facts."""
    listing, table = _texts()
    facts = {row["name"]: row for row in csv.DictReader(table.splitlines())}
    parser, species = SpeciesParser(), []
    for name, type, *continents in csv.reader(listing.splitlines()):
        texts = {Role(heading): text for heading, text in facts.get(name, {}).items()}
        species.append(parser.parse({**texts, Role.NAME: name, Role.TYPE: type}, continents))
    return species


def refresh_bundled(database: Database) -> None:
    """Store the shipped files if they are not what the database holds."""
    digest = sha256("".join(_texts()).encode()).hexdigest()
    stored = select(Pokedex.digest).where(IS_BUNDLED)
    with database.reading() as db:
        if db.scalar(stored) == digest:
            return
    with database.writing() as db:
        database.lock_schema(db)
        if db.scalar(stored) != digest:
            _store(db, bundled_species(), digest)


def _texts() -> list[str]:
    return [(DATA / name).read_text("utf-8") for name in ("pokedex.txt", "pokedex-facts.csv")]


def _store(db: Connection, species: list[Species], digest: str) -> None:
    """It keeps its id, which posted buttons hold."""
    values = {"digest": digest, "size": len(species)}
    id = db.scalar(update(Pokedex).where(IS_BUNDLED).values(values).returning(Pokedex.id))
    id = id or db.execute(insert(Pokedex).values(values).returning(Pokedex.id)).scalar_one()
    old_names = set(db.scalars(select(Pokemon.name).filter_by(pokedex_id=id)))
    for table in reversed(PARTS):
        db.execute(delete(table).filter_by(pokedex_id=id))
    for statement in inserts_for(species):
        statement.run(db, id)
    if old_names != {one.name for one in species}:
        with_their_own = select(Pokedex.server_id).where(Pokedex.server_id.is_not(None))
        scores.recount_species(db, id, Score.server_id.not_in(with_their_own))
