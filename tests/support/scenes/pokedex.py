"""Short ways to set a scene with a Pokédex, and to read one back."""

from kaijudex.formats.pokedex.roles import Role
from kaijudex.services.pokedex import editing, lookups, replacing, whole_lists
from kaijudex.storage import catches, pokedex
from tests.support.data import MANAGER, MEMBER


def use_species(store, species, manager=MANAGER):
    with store.reading(manager) as db:
        version = pokedex.in_use(db, manager.server_id).version
    replacing.replace(store, manager, species, version)


def names_in_use(store, actor=MEMBER):
    return [species.name for species in whole_lists.all_species(store, actor)]


def give_catches(store, actor, *names):
    """Whether each was new to the member."""
    with store.writing_once(actor) as db:
        found = pokedex.in_use(db, actor.server_id).species_among(names)
        return [catches.record(db, actor, found[name]) for name in names]


def edit(store, wanted, /, **texts):
    """With no species wanted, this adds one."""
    return editing.save(store, MANAGER, wanted, {Role(role): text for role, text in texts.items()})


def remove(store, name):
    editing.remove(store, MANAGER, editing.get(store, MANAGER, name).reference)


def all_answers(store, actor):
    """All that can be asked, apart from the order of equal counts."""
    world = whole_lists.world(store, actor)
    names = names_in_use(store, actor)
    types = [lookups.of_type(store, actor, t) for t in lookups.suggest_types(store, actor, "", 25)]
    return (
        world,
        {c: [e.name for e in lookups.continent(store, actor, c).residents] for c in world},
        {t.type.name: (t.type[2:], t.continents, [e.name for e, _ in t.members]) for t in types},
        [lookups.pokemon(store, actor, name) for name in names],
        lookups.world(store, actor, 12).progress,
    )
