from copy import deepcopy
from itertools import combinations
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kaijudex import count_types, find_continents, pokemon_in_continent, read_pokedata
from kaijudex.rules.elements import STANDARD_TYPES
from kaijudex.rules.shortest_route import Route, plan_route
from kaijudex.rules.species import Rarity, Species
from kaijudex.rules.world import Difference, Lineage, World, ancestors, compare, lineages
from tests.support.data import ASIA_TYPES, FIXTURES, ROOT


@pytest.fixture
def db():
    return read_pokedata(FIXTURES / "pokemon-31.txt")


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
    assert count_types(db, asia) == ASIA_TYPES
    assert pokemon_in_continent(db, "Atlantis") == []
    assert db == before


def test_counting_takes_any_case_but_no_unknown_name(db):
    assert count_types(db, iter(["IVYSAUR", "ivysaur"])) == {"grass": 2}
    with pytest.raises(KeyError, match="missingno"):
        count_types(db, ["missingno"])


def test_the_bundled_pokedex_is_the_first_151_with_the_owners_rows_corrected(db):
    bundled = read_pokedata(ROOT / "data/pokedex.txt")
    assert len(bundled) == 151
    assert {record["type"] for record in bundled.values()} <= set(STANDARD_TYPES)
    for name, record in db.items():
        corrected = [place.replace("0", "O") for place in record["locations"]]
        assert bundled[name] == {**record, "locations": corrected}


def test_a_comparison_ignores_order_and_case_but_sees_every_role():
    old = [Species(name, "bug", ("X", "Y")) for name in "abcef"]
    new = [
        Species("A", "Bug", ("y", "x")),
        Species("f", "bug", ("X", "Y"), rarity=Rarity.RARE),
        Species("b", "bug", ("Y",)),
        Species("d", "bug", ("X", "Y")),
        Species("e", "fire", ("X", "Y")),
    ]
    assert compare(World(old), World(new)) == Difference(
        added=["d"], changed=["f", "b", "e"], removed=["c"]
    )


def test_a_species_with_two_parents_follows_the_first_and_a_family_may_be_long():
    evolutions = {"b": ["c"], "x": ["c"], "a": ["b"]}
    assert lineages(evolutions) == {"b": Lineage("a", 1, "a"), "c": Lineage("a", 2, "b")}
    assert ancestors(evolutions, "c") == {"a", "b", "x"}
    assert lineages({str(n): [str(n + 1)] for n in range(5000)})["5000"].stage == 5000


def fewest_by_brute_force(homes):
    places = sorted(set().union(*homes.values()))
    return next(
        size
        for size in range(len(places) + 1)
        for stops in combinations(places, size)
        if all(set(stops) & set(continents) for continents in homes.values())
    )


def scattered(seed, pokemon, places):
    rng, names = Random(seed), list(map(str, range(places)))
    return {f"p{n}": rng.sample(names, rng.randint(2, 3)) for n in range(pokemon)}


def assert_catches_each_once(route, homes):
    assert sorted(name for names in route.stops.values() for name in names) == sorted(homes)
    assert all(stop in homes[name] for stop, names in route.stops.items() for name in names)


@given(st.integers(), st.integers(1, 30), st.integers(3, 11))
def test_a_route_is_as_short_as_brute_force_finds(seed, pokemon, places):
    homes = scattered(seed, pokemon, places)
    route = plan_route(homes)
    assert len(route.stops) == fewest_by_brute_force(homes)
    assert route.proven_shortest
    assert_catches_each_once(route, homes)


def test_a_route_starts_with_the_richest_stop():
    assert plan_route({"a": "X", "b": "Y", "c": "Y", "d": "XY"}) == Route(
        {"Y": ["b", "c", "d"], "X": ["a"]}, proven_shortest=True
    )
    assert next(iter(plan_route({"a": "X", "b": "Y", "c": "Y"}).stops)) == "Y"


def test_a_search_that_is_cut_short_says_so_and_still_covers_everyone():
    homes = scattered(1, 200, 80)
    route = plan_route(homes, steps=5000)
    assert route.proven_shortest is False
    assert_catches_each_once(route, homes)


def test_the_whole_bundled_pokedex_has_a_proven_route():
    bundled = read_pokedata(ROOT / "data/pokedex.txt")
    assert plan_route(
        {name: record["locations"] for name, record in bundled.items()}
    ).proven_shortest
