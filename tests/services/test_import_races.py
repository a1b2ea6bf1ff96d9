from kaijudex.errors import OutOfDate
from kaijudex.formats.pokedex.reader import read_pokedex
from kaijudex.services.pokedex import imports, replacing, whole_lists
from tests.support.data import MANAGER, MEMBER


def test_two_imports_at_once_end_with_one_of_the_files(racers, url, store):
    readings = [
        read_pokedex("".join(f"{side}{n},bug,{side}\n" for n in range(300)).encode())
        for side in "ab"
    ]
    base = imports.preview(store, MANAGER, readings[0]).replaces
    outcomes = racers.race(url, [(replacing.replace, MANAGER, r.species, base) for r in readings])
    assert {type(outcome) for outcome in outcomes} == {type(None), OutOfDate}
    assert whole_lists.all_species(store, MEMBER) == list(readings[outcomes.index(None)].species)


def test_a_double_click_on_import_is_not_taken_for_another_import(racers, url, store):
    reading, id = read_pokedex(b"a,bug,Asia"), imports.hold_file(store, MANAGER, b"a,bug,Asia")
    click = (
        replacing.replace,
        MANAGER,
        reading.species,
        imports.preview(store, MANAGER, reading).replaces,
        id,
    )
    assert ["already answered" in str(outcome) for outcome in racers.race(url, [click] * 2)].count(
        True
    ) == 1
