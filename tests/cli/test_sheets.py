"""Each sample sheet, imported through the command line."""

import pytest

from tests.support.data import ROOT
from tests.support.programs import kaijudex

pytestmark = pytest.mark.usefixtures("migrated")


def run(number, flags=""):
    (file,) = (ROOT / "tests/fixtures/sheets").glob(f"{number}-*")
    return kaijudex("pokedex", "import", file, "--yes", "--json", *flags.split())


def pokemon(name):
    return kaijudex("pokedex", "pokemon", name, "--json").json


def continents():
    return list(kaijudex("pokedex", "world", "--json").json["continents"])


@pytest.mark.parametrize(
    ("number", "flags", "figures", "brumlok"),
    [
        ("01", "", (3, 3, 2), "Wyrm Ashfen Saltmere"),
        (
            "02",
            "--column name=critter --column type=diet --column continent=zone",
            (3, 3, 3),
            "meat land",
        ),
        ("03", "", (3, 1, 2), "Wyrm Everywhere"),
        ("04", "", (3, 2, 3), "Fire Ashfen"),
        ("05", "", (2, 3, 2), "fire Ashfen Saltmere Highmoor"),
        ("06", "", (2, 2, 2), "fire Ashfen"),
        ("06b", "", (2, 2, 2), "fire Ashfen"),
        ("07", "", (2, 2, 2), "fire Ashfen"),
        ("08", "--skip-incomplete", (3, 2, 3), "Feu Cendres"),
        ("09", "--column name=1 --column continent=2 --column type=3", (3, 2, 2), "beast cave"),
        ("10", "", (2, 2, 2), "Fire Ashfen"),
        ("13", "", (3, 2, 3), "Fire Ashfen"),
        ("14", "", (3, 2, 2), "Fire Ashfen"),
        ("15", "", (2, 2, 2), "Fire Ashfen"),
        ("16", "", (2, 2, 2), "Fogo Cinzal"),
        ("17", "", (2, 2, 2), "Fire Ashfen"),
        ("18", "", (2, 2, 2), "Fire Ashfen"),
        ("20", "", (4, 4, 4), "fire Iceland Europe"),
    ],
)
def test_a_sample_imports(number, flags, figures, brumlok):
    found = run(number, flags).json
    assert (found["pokemon"], found["continents"], found["types"]) == figures
    stored = pokemon("Brumlok")
    assert [stored["type"], *stored["locations"]] == brumlok.split()


@pytest.mark.parametrize(
    ("number", "said"),
    [
        ("02", ["1. critter: Brumlok", "--column name=HEADING --column type=HEADING"]),
        ("08", ["Line 2: “Quillet” has no continent", "--skip-incomplete"]),
        ("09", ["2. cave, swamp", "--column type=NUMBER --column continent=NUMBER"]),
        ("12", ["Line 3: “Quillet” has no continent", "--default continent=VALUE"]),
        ("19", ["Line 2: It is longer than its header"]),
    ],
)
def test_a_sample_with_no_safe_reading_is_refused_with_the_way_on(number, said):
    refused = run(number)
    assert refused.code == 1
    for words in said:
        assert words in refused.err
    assert "Asia" in continents()


def test_the_columns_are_reported_by_role():
    assert run("01").json["columns"] == {
        "name": ["name"],
        "type": ["monster_type"],
        "continent": ["habitats"],
    }


def test_an_unknown_heading_gives_a_place_only_when_it_is_chosen():
    assert "Skipped these columns: “Size”, “Variation”." in run("03").err
    run("03", "--column continent=size")
    assert pokemon("Brumlok")["locations"] == ["Large"]


@pytest.mark.parametrize(("number", "second"), [("10", "Rock"), ("13", "Flying"), ("14", "Flying")])
def test_second_types(number, second):
    run(number)
    assert pokemon("Brumlok")["second_type"] == second


def test_a_second_type_that_has_no_heading_gets_a_note():
    assert run("13").json["notes"] == ["Read column 3 as the second type, since it holds types."]


def test_a_name_wins_over_a_species():
    assert run("17").json["added"] == ["Brumlok", "Quillet"]


def test_rows_that_are_left_out_are_listed():
    assert "Left out 1 row:\nLine 2: “Quillet”" in run("08", "--skip-incomplete").err


@pytest.mark.parametrize(
    ("flags", "left"),
    [
        ("--fix Eurpoe", {"Iceland", "Europe", "Ireland"}),
        ("--fix ireland", {"Iceland", "Europe", "Eurpoe"}),
        ("--fix Eurpoe --fix Ireland", {"Iceland", "Europe"}),
    ],
)
def test_either_fix_can_be_taken_alone(flags, left):
    run("20", flags)
    assert set(continents()) == left


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("--fix Asia", "No fix is on offer for “Asia”. There is one for “Ireland”, “Eurpoe”."),
        ("--column flavour=2", "“flavour” is not a role"),
        ("--column type=9", "There is no column “9”"),
        ("--column type=2 --column type=3", "Only one column can be the type"),
        ("--column type", "ROLE=HEADING"),
        ("--sheet Two", "no sheet called “Two”"),
    ],
)
def test_a_flag_that_does_not_fit_the_file_is_explained(flags, said):
    refused = run("20", flags)
    assert refused.code != 0
    assert said in refused.err


def test_the_header_can_be_declared_or_denied():
    assert run("20", "--header").json["pokemon"] == 3
    assert "Species" in run("17", "--no-header").json["added"]


def test_an_imported_type_plays_as_the_one_that_it_means():
    file = ROOT / "tests/fixtures/worlds/types-with-prefix.json"
    shown = kaijudex("pokedex", "import", file, "--yes").out
    for type in ("fire", "water", "grass"):
        assert f"Kind.{type} (plays as {type.title()})" in shown
