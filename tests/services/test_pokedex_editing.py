from contextlib import suppress
from dataclasses import replace
from random import Random

import pytest

from kaijudex.errors import OutOfDate, Refusal
from kaijudex.formats import limits
from kaijudex.rules.elements import TypeInWorld
from kaijudex.rules.names import fingerprint
from kaijudex.rules.species import Rarity, Species
from kaijudex.services import catching, editing, monsters
from kaijudex.services import pokedex as lookups
from tests.support.data import ELSEWHERE, FRIEND, MANAGER, MEMBER, all_rows
from tests.support.scenes.monsters import give
from tests.support.scenes.pokedex import (
    all_answers,
    all_species,
    edit,
    give_catches,
    names_in_use,
    progress,
    remove,
    reset,
    use_species,
)
from tests.support.scenes.sightings import appear, name_it

FAMILY = [
    Species("Egg", "Fire", ("Peru",), evolves_into=("Emberwyrm",)),
    Species("Emberwyrm", "Fire", ("Asia",), evolves_into=("Drake",)),
    Species("Drake", "Fire", ("Peru",), second_type="Flying"),
]


def caught(store, actor=MEMBER):
    return progress(store, actor)[0]


def test_the_first_edit_gives_the_server_its_own_copy(store):
    bundled = all_species(store, MEMBER)
    edit(store, "Mew", second_type="FAIRY", continent="asia; Moon")
    changes = {"second_type": "fairy", "continents": ("Asia", "Moon")}
    expected = [replace(one, **changes) if one.name == "mew" else one for one in bundled]
    assert all_species(store, MEMBER) == expected
    assert all_species(store, ELSEWHERE) == bundled


def test_an_edit_that_changes_nothing_or_is_refused_stores_nothing(store, url):
    give_catches(store, MEMBER, "mew")
    before = all_rows(url)
    edit(store, "mew", type="PSYCHIC")
    for texts, message in (
        ({"name": "MEWTWO"}, "already a species"),
        ({"name": " "}, "name is missing"),
        ({"continent": ""}, "has no continent"),
        ({"type": "x" * 101}, "limit of 100"),
    ):
        with pytest.raises(Refusal, match=message):
            edit(store, "mew", **texts)
    assert all_rows(url) == before


def test_a_rename_carries_catches_monsters_and_evolutions(store):
    use_species(store, FAMILY)
    catching.catch(store, MEMBER, "Asia")
    edit(store, "emberwyrm", name="Emberwurm")
    edit(store, "egg", name="Ovum")

    profile = lookups.pokemon(store, MEMBER, "Emberwurm")
    assert profile.is_caught
    assert profile.line == [["Ovum"], ["Emberwurm"], ["Drake"]]
    assert lookups.pokemon(store, MEMBER, "Drake").look.family == "Ovum"
    assert monsters.list_all(store, MEMBER)[0].species == "Emberwurm"
    assert not catching.catch(store, MEMBER, "Asia").is_new_species
    assert caught(store) == 1


def test_a_removed_species_stops_counting_and_counts_once_when_its_name_returns(store):
    use_species(store, FAMILY)
    give_catches(store, MEMBER, "Egg", "Drake")
    give_catches(store, FRIEND, "Drake")
    remove(store, "Drake")
    assert [caught(store), caught(store, FRIEND)] == [1, 0]
    edit(store, None, name="drake", type="Fire", continent="Peru")
    assert [caught(store), caught(store, FRIEND)] == [2, 1]
    remove(store, "Drake")
    edit(store, "Egg", name="Drake")
    assert [caught(store), caught(store, FRIEND)] == [1, 1]


def test_the_last_species_stays(store):
    use_species(store, FAMILY[2:])
    with pytest.raises(Refusal, match="only species left"):
        remove(store, "Drake")


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        ({"rarity": "legendery"}, "Did you mean Legendary?"),
        ({"rarity": "7"}, "Choose Common, Uncommon, Rare or Legendary"),
        ({"evolves_into": "Drak"}, "Did you mean “Drake”?"),
        ({"evolves_into": "drake, egg"}, "“egg” would make a circle"),
        ({"picture": "htps://example.org/a.png"}, "not an https address"),
    ],
)
def test_a_slip_is_refused_and_the_old_value_stays(store, texts, message):
    wyrm = replace(FAMILY[1], rarity=Rarity.RARE, picture="https://example.org/a.png")
    use_species(store, world := [FAMILY[0], wyrm, FAMILY[2]])
    with pytest.raises(Refusal, match=message):
        edit(store, "Emberwyrm", **texts)
    assert all_species(store, MEMBER) == world


def test_a_corrected_type_reaches_this_servers_monsters(store):
    for owner in (MEMBER, ELSEWHERE):
        give(store, owner, "mew")
    edit(store, "mew", name="Mue", type="ice", second_type="Slime")
    assert monsters.list_all(store, MEMBER)[0].types == ("ice", TypeInWorld("Slime", "dark"))
    assert monsters.list_all(store, ELSEWHERE)[0].types == ("psychic",)


def test_a_reset_follows_a_renamed_bundled_species_back(store):
    give(store, MEMBER, "mew")
    give_catches(store, MEMBER, "mew")
    edit(store, "mew", name="Mue")
    use_species(store, all_species(store, MEMBER))
    edit(store, "Mue", name="Miu")
    give_catches(store, FRIEND, "Miu")
    reset(store)
    for member in (MEMBER, FRIEND):
        assert lookups.pokemon(store, member, "mew").is_caught
        assert caught(store, member) == 1
    assert monsters.list_all(store, MEMBER)[0].shown_name == "Mew"


def test_a_reset_undoes_a_rename_that_only_changed_the_letter_case(store):
    give(store, MEMBER, "mew")
    edit(store, "mew", name="MEW")
    reset(store)
    assert monsters.list_all(store, MEMBER)[0].shown_name == "Mew"


def test_a_reset_gives_no_catch_through_a_name_that_passed_to_another_species(store):
    give_catches(store, MEMBER, "mew")
    edit(store, "mew", name="Mue")
    edit(store, "mewtwo", name="mew")
    reset(store)
    assert lookups.pokemon(store, MEMBER, "mew").is_caught
    assert caught(store) == 1


def test_a_sighting_follows_its_species_through_an_import_a_rename_and_a_reset(store):
    sighted = appear(store, "mew")
    use_species(store, [Species("MEW", "psychic", ("Asia",))])
    edit(store, "MEW", name="Mue")
    assert name_it(store, MEMBER, sighted, "Mue").caught
    reset(store)
    assert name_it(store, FRIEND, sighted, "mew").caught


def test_a_rename_drops_only_a_shown_name_that_restated_the_old_name(store):
    assert edit(store, "mr.mime", name="mr mime").after.species.shown_name == "Mr. Mime"
    assert edit(store, "mr mime", name="Mimic").after.species.shown_name == "Mimic"
    assert edit(store, "nidoranmale", name="Spike").after.species.shown_name == "Spike"
    edit(store, "mew", shown_as="The Pink One")
    assert edit(store, "mew", name="Mue").after.species.shown_name == "The Pink One"


def test_a_new_type_or_continent_that_is_one_slip_off_is_asked_about_once(store):
    done = edit(store, "mew", second_type="poisen", continent="0ceania, Moon")
    assert done.typos == [("poisen", "poison"), ("0ceania", "Oceania")]
    for written in ("poisen", "0ceania"):
        done = editing.fix_typo(store, MANAGER, done.after.reference, fingerprint(written))
    assert done.after.species.types == ("psychic", "poison")
    assert done.after.species.continents == ("Oceania", "Moon")
    edit(store, "mew", continent="Asiaa")
    assert edit(store, "mew", rarity="rare").typos == []


def test_the_only_resident_may_respell_its_continent(store):
    use_species(store, FAMILY)
    assert edit(store, "Emberwyrm", continent="ASIA, PERU").after.species.continents == (
        "ASIA",
        "Peru",
    )


def test_an_edit_keeps_to_the_limits_of_a_file(store, monkeypatch):
    use_species(store, FAMILY)
    for name, most in (("MAX_POKEDEX_ROWS", 3), ("MAX_CONTINENTS", 2), ("MAX_TYPES", 2)):
        monkeypatch.setattr(limits, name, most)
    edit(store, "Emberwyrm", continent="Moon")  # Asia goes as the Moon comes.
    for wanted, texts, limit in (
        (None, {"name": "New", "type": "Fire", "continent": "Peru"}, "3 species"),
        ("Egg", {"continent": "Mars"}, "2 continents"),
        ("Egg", {"second_type": "Ice"}, "2 types"),
    ):
        with pytest.raises(Refusal, match=f"limit of {limit}"):
            edit(store, wanted, **texts)


def test_a_form_does_not_undo_what_another_manager_changed(store):
    opened = editing.get(store, MANAGER, "mew").reference
    edit(store, "mewtwo", rarity="rare")
    edit(store, opened, description="First")
    with pytest.raises(OutOfDate):
        edit(store, opened, description="Second")


def test_after_any_edits_every_answer_is_that_of_a_fresh_import(store, url):
    rng, names = Random(3), ["Egg", "Emberwyrm", "Drake", "Ash", "Cinder", "Soot"]
    use_species(store, FAMILY)
    for step in range(1, 61):
        texts = {
            "name": rng.choice(names),
            "type": "/".join(rng.sample(["Fire", "Flying", "Ice"], rng.randint(1, 2))),
            "continent": ",".join(rng.sample(["Asia", "Peru", "Moon"], rng.randint(1, 2))),
            "shown_as": rng.choice(["", f"Shown {step}"]),
            "rarity": rng.choice(list(Rarity)),
            "evolves_into": ",".join(rng.sample(names_in_use(store), rng.randint(0, 1))),
        }
        old = rng.choice(names_in_use(store))
        with suppress(Refusal):
            if step % 7 == 0:
                remove(store, old)
            elif step % 3 == 0:
                edit(store, None, **texts)
            else:
                edit(store, old, **dict(rng.sample(list(texts.items()), 3)))
        if step % 6 == 0:
            use_species(store, all_species(store, MEMBER), ELSEWHERE)
            assert all_answers(store, MEMBER) == all_answers(store, ELSEWHERE)
    rows = all_rows(url)
    _, edited, fresh = sorted(rows["pokedexes"], key=lambda row: row["id"])
    assert edited["edits"] > 25
    for table in ("pokemon", "continents", "habitats"):
        owners = [row["pokedex_id"] for row in rows[table]]
        assert owners.count(edited["id"]) == owners.count(fresh["id"])
