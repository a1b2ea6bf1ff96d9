import io
import json
from contextlib import closing

from sqlalchemy import text

from kaijudex.admin import schema
from kaijudex.formats.pokedex.choices import Draft
from kaijudex.formats.pokedex.fields import write_pokedex
from kaijudex.formats.pokedex.reader import read_pokedex
from kaijudex.formats.world_zip import open_zip
from kaijudex.pictures.portraits import portrait
from kaijudex.rules.elements import STANDARD_TYPES, TypeInWorld, assign, factor, has_edge
from kaijudex.rules.fights import fighting_hp
from kaijudex.rules.species import Look, Species
from kaijudex.rules.world import World
from kaijudex.services import fights, history, imports, monsters, open_store, worlds
from kaijudex.settings import Settings
from kaijudex.storage import pokedex
from tests.db.test_migrations import load_fixture
from tests.support.data import FRIEND, MANAGER, MEMBER
from tests.support.scenes.fights import challenge
from tests.support.scenes.monsters import give
from tests.support.scenes.pokedex import all_species, edit, use_species
from tests.support.zips import zipped


def world_of(*types):
    return [Species(f"{type}ling", type, ("Moor",)) for type in types]


def played(store):
    with store.reading(MEMBER) as db:
        return pokedex.in_use(db, MEMBER.server_id).plays_as


def test_an_own_type_gets_the_first_of_the_least_used():
    assert assign({"Slime": 1, "Normal": 2, "Brass": 1}, {}) == {"slime": "fire", "brass": "water"}
    all_used = dict.fromkeys(STANDARD_TYPES, 3) | {"ice": 1, "bug": 2}
    assert assign({"a": 5, "b": 1, **all_used}, {}) == {"a": "ice", "b": "bug"}


def test_an_own_type_fights_as_its_standard_one():
    ember, moss = TypeInWorld("Ember", "fire"), TypeInWorld("Moss", "grass")
    assert has_edge([ember], [moss])
    assert factor("fire_storm", moss) == 2
    assert fighting_hp([moss], 3) == fighting_hp(["grass"], 3)
    assert fighting_hp([TypeInWorld("Moss", "steel")], 3) == fighting_hp(["steel"], 3)


def test_an_own_type_is_drawn_as_its_standard_one_under_its_own_name():
    own, standard = (
        portrait(Look("A", (t,), "A")) for t in (TypeInWorld("Gust", "flying"), "flying")
    )
    assert own.content == standard.content
    assert "Gust" in own.alt_text


def test_types_keep_what_they_play_as_through_imports_and_edits(store):
    use_species(store, world_of("Slime", "Fuego", "Brass"))
    assert played(store) == {"slime": "normal", "fuego": "fire", "brass": "water"}
    use_species(store, world_of("Mist", "BRASS", "water", "Fuego"))
    assert played(store) == {"mist": "normal", "brass": "water", "fuego": "fire"}
    edit(store, "Mistling", type="Hielo", second_type="Tin")
    assert played(store) == {"brass": "water", "fuego": "fire", "hielo": "ice", "tin": "normal"}


def test_what_comes_with_a_file_wins(store):
    use_species(store, species := world_of("Slime", "Fuego"))
    given = json.dumps({"types": {"Slime": "Poison", "fuego": "nonsense", "absent": "ice"}})
    sheet = write_pokedex(species)
    archive = open_zip(io.BytesIO(zipped({"world.csv": sheet, "types.json": given})), 60)
    id = imports.hold_zip(store, MANAGER, archive, Draft())
    found = imports.preview(store, MANAGER, read_pokedex(sheet), id)
    imports.apply(store, MANAGER, found.world, found.replaces, id)
    assert played(store) == {"slime": "poison", "fuego": "fire"}


def test_a_monster_whose_type_has_left_is_neutral_but_its_fights_stay_as_fought(store):
    use_species(store, world_of("Fuego", "Planta"))
    give(store, MEMBER, "Fuegoling")
    give(store, FRIEND, "Plantaling")
    fought = fights.accept(store, FRIEND, challenge(store, MEMBER, FRIEND), None).fight
    assert fought.bout.hp == (fighting_hp(["fire"], 1), fighting_hp(["grass"], 1))

    use_species(store, world_of("Slime"))
    assert not has_edge(monsters.list_all(store, MEMBER)[0].types, ["grass"])
    sides = history.show(store, MEMBER, fought.number)[0].sides
    assert [s.types for s in sides] == [
        (TypeInWorld("Fuego", "fire"),),
        (TypeInWorld("Planta", "grass"),),
    ]


def test_a_stored_world_gets_its_types_on_upgrade(empty_url):
    load_fixture(empty_url, "0002")
    with closing(open_store(Settings(database_url=empty_url))) as store:
        with store.database.writing() as db:
            for new, old in (("Slime", "bug"), ("Eléctrico", "poison")):
                change = f"UPDATE pokemon SET type = '{new}' WHERE type = '{old}'"
                db.execute(text(f"{change} AND pokedex_id = 2"))
            db.execute(text("UPDATE pokedexes SET digest = 'retyped' WHERE id = 2"))
        schema.upgrade(store.database)
        schema.prepare(store)
        upgraded = played(store)
        assert upgraded == {"eléctrico": "electric", "slime": "water"}

        species = all_species(store, MEMBER)
        assert worlds.revised(World(()), species).plays_as == upgraded
