"""Short ways to set a scene with a Pokédex, and to read one back."""

from sqlalchemy import select

from kaijudex.formats.pokedex.roles import Role
from kaijudex.services import editing, imports, worlds
from kaijudex.services.pokedex import collection, pokemon
from kaijudex.storage import catching
from kaijudex_db.models import Score
from tests.support.data import MANAGER, MEMBER


def use_species(store, species, manager=MANAGER):
    old = worlds.current(store, manager)
    imports.apply(store, manager, worlds.revised(old, species), old.version, None)


def reset(store):
    imports.reset(store, MANAGER, imports.own_world(store, MANAGER).version)


def all_species(store, actor=MEMBER):
    return list(worlds.current(store, actor).all_species)


def names_in_use(store, actor=MEMBER):
    return [species.name for species in all_species(store, actor)]


def progress(store, actor=MEMBER):
    """The member's score, which must agree with their catches, and the size of the world."""
    world, caught = collection(store, actor)
    with store.reading(actor) as db:
        score = db.scalar(select(Score.species_caught).filter_by(**actor.ids))
    assert (score or 0) == len(caught)
    return len(caught), len(world)


def give_catches(store, actor, *names):
    """Whether each was new to the member."""
    with store.writing_once(actor) as db:
        return [catching.record(db, actor, name) for name in names]


def edit(store, wanted, /, **texts):
    """With no species wanted, this adds one."""
    return editing.save(store, MANAGER, wanted, {Role(role): text for role, text in texts.items()})


def remove(store, name):
    editing.remove(store, MANAGER, editing.get(store, MANAGER, name).reference)


def all_answers(store, actor):
    return [pokemon(store, actor, name) for name in names_in_use(store, actor)], progress(
        store, actor
    )
