from collections import Counter
from dataclasses import replace
from random import Random

import pytest
from sqlalchemy import event

from kaijudex.admin import schema
from kaijudex.errors import Refusal
from kaijudex.rules.species import Look, Rarity, Species
from kaijudex.services.pokedex import counts_and_routes, lookups, whole_lists
from kaijudex.storage import catches, pokedex
from kaijudex.storage.pokedex import bundled, search
from kaijudex.storage.pokedex.query_cache import Source, cached
from tests.support.data import ELSEWHERE, MEMBER, SERVER, all_rows
from tests.support.scenes.pokedex import give_catches, names_in_use, use_species


def bug(name, *continents, **details):
    return Species(name, "bug", continents or ("Asia",), **details)


@pytest.fixture(params=["at hand", "in the database"])
def either_search(request, monkeypatch):
    if request.param == "in the database":
        monkeypatch.setattr(search, "MAX_NAMES_CACHED", 0)


def test_every_server_has_the_bundled_pokedex_and_reading_stores_nothing(store, url):
    assert whole_lists.all_species(store, MEMBER) == bundled.bundled_species()
    assert len(names_in_use(store, ELSEWHERE)) == 151
    assert all_rows(url)["servers"] == []


def test_a_corrected_bundled_file_reaches_everyone_and_their_scores(store, tmp_path, monkeypatch):
    give_catches(store, MEMBER, "weedle", "mew")
    (tmp_path / "pokedex.txt").write_text("weedle,bug,Asia")
    (tmp_path / "pokedex-facts.csv").write_text("name,rarity\nweedle,rare")
    monkeypatch.setattr(bundled, "DATA", tmp_path)
    schema.prepare(store)
    assert whole_lists.all_species(store, MEMBER) == [bug("weedle", rarity=Rarity.RARE)]
    assert lookups.world(store, MEMBER, 12).progress == (1, 1)


def test_a_look_knows_its_family_and_stage(store):
    with store.reading(MEMBER) as db:
        rows = pokedex.in_use(db, SERVER).rows_among(["CHARIZARD", "nobody"])
    looks = {name: row.look for name, row in rows.items()}
    look = Look("Charizard", ("fire", "flying"), "charmander", 2, body="biped", colour="#f08838")
    assert looks == {"CHARIZARD": look}


def test_a_repeated_lookup_reads_only_the_gate_the_version_and_the_catches(store):
    def look_up():
        lookups.continent(store, MEMBER, "Asia")
        lookups.pokemon(store, MEMBER, "ivysaur")

    look_up()
    statements = []
    event.listen(store.database._reader, "before_execute", lambda *_: statements.append(1))
    look_up()
    assert len(statements) == 2 * 3


def test_the_cache_drops_the_least_recently_used_and_never_takes_a_huge_answer():
    source, reads = Source(None, 0, "a digest", 0), []

    @cached
    def read(source, key, rows):
        reads.append(key)
        return range(rows)

    for key in range(11):
        read(source, key, 1999)
        read(source, 0, 1999)
    read(source, "huge", 3000)
    reads.clear()
    for key, rows in ((0, 1999), (2, 1999), ("huge", 3000), (1, 1999)):
        read(source, key, rows)
    assert reads == ["huge", 1]


@pytest.mark.usefixtures("either_search")
def test_a_name_is_found_forgivingly_but_never_guessed(store):
    use_species(
        store,
        [
            bug("mr.mime"),
            bug("nidoranf", shown_as="Nidoran♀"),
            bug("Route 1-1"),
            bug("Route 11"),
            bug("???"),
            bug("Flabébé"),
            bug("alias", shown_as="Route 11"),
            bug("twin a", shown_as="Twin"),
            bug("twin b", shown_as="Twin"),
        ],
    )
    for typed, name in {
        "Mr. Mime": "mr.mime",
        "nidoran♀\ufe0f": "nidoranf",
        "route 11": "Route 11",
        "???": "???",
        "flabebe · bug": "Flabébé",
    }.items():
        assert lookups.pokemon(store, MEMBER, typed).species.name == name
    for typed, message in {
        "route1.1": "fits more than one",
        "twin": "“twin a” or “twin b”",
        "flabbee": "Did you mean “Flabébé”",
        "xidoran♀": "Did you mean “Nidoran♀”",
        "\0\ud800%": "No species",
    }.items():
        with pytest.raises(Refusal, match=message):
            lookups.pokemon(store, MEMBER, typed)

    offered = lookups.suggest_pokemon(store, MEMBER, "", 25)
    assert len(offered) == 9
    for name, label in offered.items():
        assert lookups.pokemon(store, MEMBER, label).species.name == name


@pytest.mark.usefixtures("either_search")
def test_hiragana_and_katakana_find_each_other(store):
    use_species(store, [*map(bug, ["ゴジラ", "たまご", "モスラのこ", "かめ", "カメ"])])
    for typed, name in {
        "ごじら": "ゴジラ",
        "ﾀﾏｺﾞ": "たまご",
        "もすらのこ": "モスラのこ",
        "かめ": "かめ",
        "カメ": "カメ",
    }.items():
        assert lookups.pokemon(store, MEMBER, typed).species.name == name
        assert name in lookups.suggest_pokemon(store, MEMBER, typed[:-1], 3)


@pytest.mark.usefixtures("either_search")
def test_a_typo_anywhere_in_a_name_is_put_right(store):
    for typed in ("char", "izard", "xharizard", "cahrizard", "charzard", "chariazrd", "charizarx"):
        assert "charizard" in lookups.suggest_pokemon(store, MEMBER, typed, 3)


@pytest.mark.usefixtures("either_search")
def test_a_japanese_comma_separates_names_unless_it_is_in_one(store):
    use_species(store, [bug("モスラ"), bug("ガメラ"), bug("火、水、風")])
    names = ["モスラ、がめら、", "火、水、風"]
    assert counts_and_routes.count(store, MEMBER, names) == ({"bug": 3}, [])


@pytest.mark.usefixtures("either_search")
def test_count_and_route_take_names_as_people_type_them(store):
    mime, abra = Species("mr.mime", "psychic", ("A", "B")), Species("abra", "psychic", ("C",))
    use_species(store, [mime, bug("Zed, the Great", "B"), abra])
    names = ["Mr. Mime, zed, the great,", "abra"]
    assert counts_and_routes.count(store, MEMBER, names) == ({"psychic": 2, "bug": 1}, [])
    assert list(
        counts_and_routes.quick_route(store, MEMBER, ["Mr Mime, Zed, the Great"])[1].stops
    ) == ["B"]
    for names, message in (
        (" , ", "at least one"),
        ("abra," * 201, "limit of 200"),
        ("abar, abra, zzz", r"“abar”\. Did you mean “Abra”\?\nNo species is called “zzz”"),
        ("q1,q2,q3,q4,q5,q6,q7", "Also not found: “q6”, “q7”"),
    ):
        with pytest.raises(Refusal, match=message):
            counts_and_routes.wanted(store, MEMBER, [names])


def test_a_route_without_names_is_for_what_the_member_lacks(store, monkeypatch):
    use_species(store, [bug(name) for name in "abcd"])
    give_catches(store, MEMBER, "a")
    assert list(counts_and_routes.wanted(store, MEMBER, []).homes) == ["b", "c", "d"]
    monkeypatch.setattr(counts_and_routes, "MAX_UNCAUGHT_IN_A_ROUTE", 2)
    wanted = counts_and_routes.wanted(store, MEMBER, [])
    assert list(wanted.homes) == ["b", "c"]
    assert wanted.uncaught == 3
    give_catches(store, MEMBER, *"bcd")
    with pytest.raises(Refusal, match="caught them all"):
        counts_and_routes.wanted(store, MEMBER, [])


def test_pages_of_a_large_continent_and_type_hold_everyone_once(store):
    species = [
        Species(f"p{n}", "ab"[n % 2], ("Asia",), second_type="a" if n % 4 == 1 else None)
        for n in range(480)
    ]
    use_species(store, species)
    give_catches(store, MEMBER, "p0", "p1", "p3")
    pages = [lookups.continent(store, MEMBER, "asia", page) for page in range(10)]
    assert sorted(e.number for page in pages for e in page.residents) == list(range(1, 481))
    assert {entry.type for entry in pages[0].residents} == {"a"}
    assert pages[0].caught_here == 3
    assert lookups.continent(store, MEMBER, "asia", 99) == pages[-1]

    pages = [lookups.of_type(store, MEMBER, "A", page) for page in range(18)]
    names = [entry.name for page in pages for entry, _ in page.members]
    assert names == [one.name for one in species[::2] + species[1::4]]
    assert pages[0].caught_here == 2


def test_residents_are_caught_at_the_odds_that_their_page_gives(store):
    residents = [bug(rarity.value, "Asia", "Peru", rarity=rarity) for rarity in Rarity]
    use_species(store, [*residents, bug("stranger", "Peru")])
    with store.reading(MEMBER) as db:
        in_use, rng = pokedex.in_use(db, SERVER), Random(1)
        picks = Counter(in_use.pick_resident("Asia", rng).name for _ in range(6000))
        assert len({in_use.pick_any(rng) for _ in range(100)}) == 5
    assert picks.keys() == set(Rarity)
    for name, weight in zip(Rarity, (8, 4, 2, 1), strict=True):
        odds = lookups.pokemon(store, MEMBER, name).odds
        assert odds == {"Asia": weight / 15, "Peru": weight / 23}
        assert picks[name] / 6000 == pytest.approx(weight / 15, rel=0.12)


def test_a_prize_comes_from_the_continent_then_from_anywhere_then_not_at_all(store, monkeypatch):
    monkeypatch.setattr("kaijudex.rules.pokedex._FEWEST_TO_PICK_FROM", 1)
    use_species(store, [bug(name, "Asia" if name in "bdf" else "Peru") for name in "abcdef"])
    member, prizes = replace(MEMBER, seed=1), []
    with store.writing_once(member) as db:
        while prize := catches.pick_uncaught(db, member, "asia", member.rng()):
            assert catches.record(db, member, prize)
            prizes.append(prize.name)
        assert catches.progress(db, member, "Asia") == (3, 3)
        assert catches.progress(db, member) == (6, 6)
    assert sorted(prizes[:3]) == ["b", "d", "f"]
