from collections import Counter
from dataclasses import replace
from random import Random

import pytest
from sqlalchemy import event

from kaijudex.admin import schema
from kaijudex.errors import Refusal
from kaijudex.rules.species import Look, Rarity, Species
from kaijudex.services import pokedex as lookups
from kaijudex.services import worlds
from kaijudex.storage import catching, pokedex
from tests.support.data import ELSEWHERE, MEMBER, SERVER, all_rows
from tests.support.scenes.pokedex import (
    all_species,
    give_catches,
    names_in_use,
    progress,
    use_species,
)


def bug(name, *continents, **details):
    return Species(name, "bug", continents or ("Asia",), **details)


def test_every_server_has_the_bundled_pokedex_and_reading_stores_nothing(store, url):
    assert all_species(store, MEMBER) == pokedex.bundled_species()
    assert len(names_in_use(store, ELSEWHERE)) == 151
    assert all_rows(url)["servers"] == []


def test_a_corrected_bundled_file_reaches_everyone_and_their_scores(store, tmp_path, monkeypatch):
    give_catches(store, MEMBER, "weedle", "mew")
    (tmp_path / "pokedex.txt").write_text("weedle,bug,Asia")
    (tmp_path / "pokedex-facts.csv").write_text("name,rarity\nweedle,rare")
    monkeypatch.setattr(pokedex, "DATA", tmp_path)
    schema.prepare(store)
    assert all_species(store, MEMBER) == [bug("weedle", rarity=Rarity.RARE)]
    assert progress(store, MEMBER) == (1, 1)


def test_a_look_knows_its_family_and_stage(store):
    world = worlds.current(store, MEMBER)
    looks = {n: world.look(one) for n, one in world.species_among(["CHARIZARD", "nobody"]).items()}
    look = Look("Charizard", ("fire", "flying"), "charmander", 2, body="biped", colour="#f08838")
    assert looks == {"CHARIZARD": look}


def test_a_repeated_lookup_reads_only_the_gate_and_the_catches(store):
    give_catches(store, MEMBER, "mew")

    def look_up():
        lookups.collection(store, MEMBER)
        lookups.pokemon(store, MEMBER, "ivysaur")

    look_up()
    statements = []
    event.listen(store.database._reader, "before_execute", lambda *_: statements.append(1))
    look_up()
    assert len(statements) == 2 * 2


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


def test_a_typo_anywhere_in_a_name_is_put_right(store):
    for typed in ("char", "izard", "xharizard", "cahrizard", "charzard", "chariazrd", "charizarx"):
        assert "charizard" in lookups.suggest_pokemon(store, MEMBER, typed, 3)


def test_a_japanese_comma_separates_names_unless_it_is_in_one(store):
    use_species(store, [bug("モスラ"), bug("ガメラ"), bug("火、水、風")])
    names = ["モスラ、がめら、", "火、水、風"]
    assert lookups.count(store, MEMBER, names) == ({"bug": 3}, [])


def test_count_and_route_take_names_as_people_type_them(store):
    mime, abra = Species("mr.mime", "psychic", ("A", "B")), Species("abra", "psychic", ("C",))
    use_species(store, [mime, bug("Zed, the Great", "B"), abra])
    names = ["Mr. Mime, zed, the great,", "abra"]
    assert lookups.count(store, MEMBER, names) == ({"psychic": 2, "bug": 1}, [])
    assert list(lookups.wanted(store, MEMBER, ["Mr Mime, Zed, the Great"])[1].stops) == ["B"]
    for names, message in (
        (" , ", "at least one"),
        ("abra," * 201, "limit of 200"),
        ("abar, abra, zzz", r"“abar”\. Did you mean “Abra”\?\nNo species is called “zzz”"),
        ("q1,q2,q3,q4,q5,q6,q7", "Also not found: “q6”, “q7”"),
    ):
        with pytest.raises(Refusal, match=message):
            lookups.wanted(store, MEMBER, [names])


def test_a_route_without_names_is_for_what_the_member_lacks(store, monkeypatch):
    use_species(store, [bug(name) for name in "abcd"])
    give_catches(store, MEMBER, "a")
    assert list(lookups.wanted(store, MEMBER, [])[0].homes) == ["b", "c", "d"]
    monkeypatch.setattr(lookups, "MAX_UNCAUGHT_IN_A_ROUTE", 2)
    wanted, _ = lookups.wanted(store, MEMBER, [])
    assert list(wanted.homes) == ["b", "c"]
    assert wanted.uncaught == 3
    give_catches(store, MEMBER, *"bcd")
    with pytest.raises(Refusal, match="caught them all"):
        lookups.wanted(store, MEMBER, [])


def test_residents_are_caught_at_the_odds_that_their_page_gives(store):
    residents = [bug(rarity.value, "Asia", "Peru", rarity=rarity) for rarity in Rarity]
    use_species(store, [*residents, bug("stranger", "Peru")])
    with store.reading(MEMBER) as db:
        in_use, rng = pokedex.in_use(db, SERVER), Random(1)
        picks = Counter(in_use.pick_resident("Asia", rng).name for _ in range(6000))
    assert picks.keys() == set(Rarity)
    for name, weight in zip(Rarity, (8, 4, 2, 1), strict=True):
        odds = lookups.pokemon(store, MEMBER, name).odds
        assert odds == {"Asia": weight / 15, "Peru": weight / 23}
        assert picks[name] / 6000 == pytest.approx(weight / 15, rel=0.12)


def test_a_prize_comes_from_the_continent_then_from_anywhere_then_not_at_all(store):
    use_species(store, [bug(name, "Asia" if name in "bdf" else "Peru") for name in "abcdef"])
    member, prizes = replace(MEMBER, seed=1), []
    with store.writing_once(member) as db:
        world = pokedex.in_use(db, SERVER)
        while prize := world.pick_uncaught(catching.identities(db, member), "asia", member.rng()):
            assert catching.record(db, member, prize.name)
            prizes.append(prize.name)
        assert catching.progress(db, member, "Asia") == (3, 3)
        assert catching.progress(db, member) == (6, 6)
    assert sorted(prizes[:3]) == ["b", "d", "f"]
