"""Short ways to set a scene with imports."""

from dataclasses import replace

from kaijudex.formats.picture_file import Art
from kaijudex.formats.pokedex.reader import read_pokedex
from kaijudex.rules.species import Species
from kaijudex.services import imports, worlds
from kaijudex.storage import art
from tests.support.data import (
    ELSEWHERE,
    FRIEND,
    MANAGER,
    MEMBER,
    OWNERS_POKEDEX,
)


def import_pokedex(store, actor, file):
    preview = imports.preview(store, actor, read_pokedex(file))
    imports.apply(store, actor, preview.world, preview.replaces, None)


def populate(store):
    import_pokedex(store, MANAGER, OWNERS_POKEDEX)
    with worlds.changing(store, MANAGER) as (db, old):
        keys = art.add(db, MANAGER.server_id, 2 * [Art("a.png", b"\0\xff", b"\0", False)], None)
        species = [*old.all_species, Species("Departed", "bug", ("Asia",))]
        new = worlds.revised(old, species, art={"ivysaur": keys[0], "departed": keys[1]})
        worlds.replace(db, MANAGER, old, new)
    import_pokedex(store, MANAGER, OWNERS_POKEDEX)
    for actor in (MEMBER, FRIEND, ELSEWHERE):
        imports.hold_file(store, replace(actor, is_manager=True), b"pidgey,flying,Asia\n")
