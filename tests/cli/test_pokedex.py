import pytest

from tests.support.programs import kaijudex

pytestmark = pytest.mark.usefixtures("migrated")


def test_lookups():
    ivysaur = kaijudex("pokedex", "pokemon", "Ivysaur").out
    assert ivysaur.startswith("ivysaur (grass): Asia, Antarctica\n  Second type: poison\n")
    assert kaijudex("pokedex", "count", "ivysaur,", "bulbasaur").out == "grass 2\n"
    assert kaijudex("pokedex", "count", "Mr.", "Mime,", "mew", "--json").json["total"] == 2
    route = kaijudex("pokedex", "route", "ivysaur", "fearow", "--json").json
    assert route["continents"] in (["Asia"], ["Antarctica"])
    assert sum(map(len, kaijudex("pokedex", "route", "--json").json["catch"].values())) == 151
    assert kaijudex("pokedex", "continent", "south", "america").out.startswith("South America: ")


def test_a_repeated_name_counts_each_time_with_a_note():
    outcome = kaijudex("pokedex", "count", "pikachu,", "Pikachu")
    assert outcome.out == "electric 2\n"
    assert "You named Pikachu more than once" in outcome.err


def test_a_types_released_fields_go_by_the_first_type():
    steel = kaijudex("pokedex", "type", "steel", "--json").json
    assert [record["name"] for record in steel.pop("as_second_type")] == ["magnemite", "magneton"]
    assert steel == {"type": "steel", "total": 0, "continents": {}, "pokemon": []}


def test_adding_correcting_and_removing():
    sets = ["type=Fire/Flying", "continent=asia", "continents=Moon", "Evolves into=Mr. Mime"]
    added = kaijudex("pokedex", "edit", "Ember", "Wyrm", *(f"--set={one}" for one in sets))
    assert added.out.startswith("Added “Ember Wyrm”.")
    renamed = kaijudex("pokedex", "edit", "emberwyrm", "--set", "name=Wurm", "--set", "picture=x")
    assert "not an https address" in renamed.err
    assert kaijudex("pokedex", "pokemon", "wurm", "--json").json == {
        "name": "Wurm",
        "type": "fire",
        "locations": ["Asia", "Moon"],
        "shown_as": None,
        "second_type": "flying",
        "rarity": "common",
        "description": None,
        "picture": None,
        "evolves_into": ["mr.mime"],
        "body": None,
        "colour": None,
        "invader": False,
        "has_art": False,
        "stars": 1,
    }
    assert "continent=Asia, Moon\n" in kaijudex("pokedex", "edit", "wurm").out
    assert kaijudex("pokedex", "remove", "wurm", "-y", "--json").json == {"removed": "Wurm"}
    assert "No continent" in kaijudex("pokedex", "continent", "Moon").err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["pikachoo", "--set", "rarity=rare"], "Did you mean “pikachu”? To add it"),
        (["mew", "--set", "rarity"], "ROLE=VALUE"),
        (["mew", "--set", "flavour=pink"], "is not a role"),
        (["mew", "--set", "color=pnk"], "“pnk” is not a colour"),
        (["mew", "--set", "body=cat"], "Choose one of biped, beast"),
        (["mew", "--set", "invader=maybe"], "Give yes or no"),
        (["mew", "--set", "type=a", "--set", "type=b"], "set twice"),
    ],
)
def test_a_bad_edit_says_what_to_do(arguments, message):
    outcome = kaijudex("pokedex", "edit", *arguments)
    assert outcome.code == 1
    assert message in outcome.err


def test_a_worlds_own_types_are_previewed_listed_and_changed(tmp_path):
    (file := tmp_path / "world.csv").write_text("Name,Type,Place\nA,Slime,Moor\nB,Fire,Moor\n")
    assert "Slime (plays as Normal), Fire" in kaijudex("pokedex", "import", str(file), "--yes").out
    assert "Try Poison" in kaijudex("pokedex", "types", "--set", "slime=poisen").err
    assert "TYPE=STANDARD" in kaijudex("pokedex", "types", "--set", "slime").err
    changed = kaijudex("pokedex", "types", "--set", "SLIME=Poison", "--set", "fire=fire", "--json")
    assert changed.json == {"types": {"slime": "poison", "fire": "fire"}}
    assert kaijudex("pokedex", "type", "fuego", "--json").json["type"] == "Fire"
