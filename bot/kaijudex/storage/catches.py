"""Which species members have caught."""

from random import Random

from sqlalchemy import Connection, insert, select

from kaijudex.actor import Actor
from kaijudex.rules.names import identity
from kaijudex.rules.pokedex import Progress
from kaijudex.rules.species import Species
from kaijudex.storage import pokedex, scores
from kaijudex_db.models import Catch


def record(db: Connection, actor: Actor, species: Species) -> bool:
    """Count a species of the Pokédex in use as caught. True if it is new to the member."""
    if is_new := identity(species.name) not in _caught(db, actor):
        db.execute(insert(Catch), {**actor.ids, "species_identity": identity(species.name)})
        scores.add(db, actor, species_caught=1)
    return is_new


def progress(db: Connection, actor: Actor, continent: str | None = None) -> Progress:
    """On one continent, or in the whole Pokédex."""
    in_use = pokedex.in_use(db, actor.server_id)
    there = in_use.residents(continent) if continent else in_use.all_species()
    caught = _caught(db, actor)
    return Progress(sum(identity(species.name) in caught for species in there), len(there))


def pick_uncaught(db: Connection, actor: Actor, continent: str, rng: Random) -> Species | None:
    """A species that the member lacks: from the continent if it has one, else from anywhere."""
    in_use, caught = pokedex.in_use(db, actor.server_id), _caught(db, actor)
    for there in (in_use.residents(continent), in_use.all_species()):
        if lacking := [species for species in there if identity(species.name) not in caught]:
            return rng.choice(lacking)
    return None


def _caught(db: Connection, actor: Actor) -> set[str]:
    return set(db.scalars(select(Catch.species_identity).filter_by(**actor.ids)))
