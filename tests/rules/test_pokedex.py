from copy import deepcopy
from itertools import combinations
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kaijudex import count_types, find_continents, pokemon_in_continent, read_pokedata
from kaijudex.rules.pokedex import STANDARD_TYPES, Difference, Pokedex, compare
from kaijudex.rules.route import Route, plan_route
from tests.support.data import ASIA_TYPES, FIXTURES, ROOT


@pytest.fixture
def db():
    return read_pokedata(FIXTURES / "pokemon-31.txt")


def world(**homes):
    return {n: {"name": n, "type": "bug", "locations": list(places)} for n, places in homes.items()}


def test_the_five_questions_on_the_owners_file(db):
    before = deepcopy(db)
    asia = pokemon_in_continent(db, "asia")

    assert db["ivysaur"] == {
        "name": "ivysaur",
        "type": "grass",
        "locations": ["Asia", "Antarctica"],
    }
    assert find_continents(db)[:3] == ["South America", "Asia", "Antarctica"]
    assert (len(asia), asia[:2]) == (13, ["ivysaur", "fearow"])
    assert count_types(db, asia) == Pokedex(db).continents["Asia"].types == ASIA_TYPES
    assert pokemon_in_continent(db, "Atlantis") == []
    assert db == before


def test_counting_takes_any_case_but_no_unknown_name(db):
    assert count_types(db, iter(["IVYSAUR", "ivysaur"])) == {"grass": 2}
    with pytest.raises(KeyError, match="missingno"):
        count_types(db, ["missingno"])


def test_a_type_knows_where_it_lives():
    bugs = Pokedex(world(a="XY", b="Y")).types["bug"]
    assert (bugs.name, len(bugs.pokemon), list(bugs.continents.items())) == (
        "bug",
        2,
        [("Y", 2), ("X", 1)],
    )


def test_the_bundled_pokedex_is_the_first_151_with_the_owners_rows_corrected(db):
    bundled = read_pokedata(ROOT / "data/pokedex.txt")
    assert len(bundled) == 151
    assert {record["type"] for record in bundled.values()} <= set(STANDARD_TYPES)
    for name, record in db.items():
        corrected = [place.replace("0", "O") for place in record["locations"]]
        assert bundled[name] == {**record, "locations": corrected}


def test_a_comparison_ignores_order_and_case():
    old, new = world(a="XY", b="X", c="X", e="X"), world(A="yx", b="Y", d="X", e="X")
    new["e"]["type"] = "fire"
    assert compare(old, new) == Difference(added=["d"], changed=["b", "e"], removed=["c"])


def fewest_by_brute_force(records):
    places = sorted({place for record in records for place in record["locations"]})
    return next(
        size
        for size in range(len(places) + 1)
        for stops in combinations(places, size)
        if all(set(stops) & set(record["locations"]) for record in records)
    )


def scattered(seed, pokemon, places):
    rng = Random(seed)
    homes = {
        f"p{n}": map(str, rng.sample(range(places), rng.randint(2, 3))) for n in range(pokemon)
    }
    return list(world(**homes).values())


def assert_catches_each_once(route, records):
    homes = {record["name"]: record["locations"] for record in records}
    assert sorted(name for names in route.stops.values() for name in names) == sorted(homes)
    assert all(stop in homes[name] for stop, names in route.stops.items() for name in names)


@given(st.integers(), st.integers(1, 30), st.integers(3, 11))
def test_a_route_is_as_short_as_brute_force_finds(seed, pokemon, places):
    records = scattered(seed, pokemon, places)
    route = plan_route(records)
    assert len(route.stops) == fewest_by_brute_force(records)
    assert route.proven_shortest
    assert_catches_each_once(route, records)


def test_a_route_starts_with_the_richest_stop():
    assert plan_route(list(world(a="X", b="Y", c="Y", d="XY").values())) == Route(
        {"Y": ["b", "c", "d"], "X": ["a"]}, proven_shortest=True
    )
    assert next(iter(plan_route(list(world(a="X", b="Y", c="Y").values())).stops)) == "Y"


def test_a_search_that_is_cut_short_says_so_and_still_covers_everyone():
    records = scattered(1, 200, 80)
    route = plan_route(records, steps=5000)
    assert route.proven_shortest is False
    assert_catches_each_once(route, records)


def test_the_whole_bundled_pokedex_has_a_proven_route():
    assert plan_route(list(read_pokedata(ROOT / "data/pokedex.txt").values())).proven_shortest
