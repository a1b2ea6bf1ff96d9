from kaijudex.errors import OutOfDate
from kaijudex.formats.pokedex.reader import read_pokedex
from kaijudex.services import imports
from tests.support.data import MANAGER, MEMBER
from tests.support.scenes.pokedex import all_species


def test_two_imports_at_once_end_with_one_of_the_files(racers, url, store):
    readings = [
        read_pokedex("".join(f"{side}{n},bug,{side}\n" for n in range(300)).encode())
        for side in "ab"
    ]
    found = [imports.preview(store, MANAGER, reading) for reading in readings]
    clicks = [(imports.apply, MANAGER, one.world, one.replaces, None) for one in found]
    outcomes = racers.race(url, clicks)
    assert {type(outcome) for outcome in outcomes} == {type(None), OutOfDate}
    assert all_species(store, MEMBER) == list(readings[outcomes.index(None)].species)


def test_a_double_click_on_import_is_not_taken_for_another_import(racers, url, store):
    reading, id = read_pokedex(b"a,bug,Asia"), imports.hold_file(store, MANAGER, b"a,bug,Asia")
    found = imports.preview(store, MANAGER, reading)
    click = (imports.apply, MANAGER, found.world, found.replaces, id)
    assert ["already answered" in str(outcome) for outcome in racers.race(url, [click] * 2)].count(
        True
    ) == 1
