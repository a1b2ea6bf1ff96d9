from functools import partial
from pathlib import Path

import pytest

from kaijudex.formats.limits import MIB
from tests.support.data import ASIA_TYPES, ONE_BUG, OWNERS_POKEDEX, ROOT
from tests.support.programs import kaijudex
from tests.support.wine import opens_a_workbook
from tests.support.workbooks import sheet, xlsx

pytestmark = pytest.mark.usefixtures("migrated")


def test_importing_the_owners_file():
    Path("mine.txt").write_bytes(OWNERS_POKEDEX)
    dry = kaijudex("pokedex", "import", "mine.txt", "--dry-run")
    assert "31 species" in dry.out
    assert "0ceania" in dry.err
    assert "add --yes" in kaijudex("pokedex", "import", "mine.txt").err
    assert kaijudex("pokedex", "continent", "Asia", "--json").json["total"] > 13

    assert kaijudex("pokedex", "import", "mine.txt", stdin=b"y\n").code == 0
    asia = kaijudex("pokedex", "continent", "asia", "--json").json
    assert (asia["continent"], asia["total"], asia["types"]) == ("Asia", 13, ASIA_TYPES)

    kaijudex("pokedex", "import", "-", "--yes", "--fix-typos", stdin=OWNERS_POKEDEX)
    world = kaijudex("pokedex", "world", "--json").json
    assert world["continents"]["Oceania"]["total"] == 10

    kaijudex("pokedex", "export", "out.csv")
    assert kaijudex("pokedex", "reset", "--yes").code == 0
    kaijudex("pokedex", "import", "out.csv", "--yes")
    assert kaijudex("pokedex", "world", "--json").json == world


def test_defaults_fill_missing_columns_and_empty_cells():
    run = partial(kaijudex, "pokedex", "import", "-", "--yes")
    refused = run(stdin=b"Gezora\nGanimes").err
    assert "battle file" in refused
    assert "--default type=VALUE --default continent=VALUE" in refused
    both = ("--default", "type=Beast", "--default", "place=Isle")
    assert "Ganimes (Beast): Isle" in run(*both, stdin=b"Gezora\nGanimes").out
    assert "add --default continent=VALUE" in run(stdin=ONE_BUG + b"\nmew,psychic").err
    assert "mew (psychic): Isle" in run(*both, stdin=ONE_BUG + b"\nmew,psychic").out
    for bad, cause in [("rarity=rare", "Only the type"), ("type=7", "number"), ("type", "ROLE=")]:
        assert cause in run("--default", bad, stdin=ONE_BUG).err


@opens_a_workbook
def test_the_header_row_and_all_sheets_can_be_chosen():
    run = partial(kaijudex, "pokedex", "import", "--dry-run")
    titled = ROOT / "tests/fixtures/lists/title-above-unknown-header.xlsx"
    assert "3. Critter, Vibe, Stomping ground" in run(titled).err
    assert "6 species" in run(titled, "--header-row", "3").out
    assert "Cave, Snow" in run(titled.with_name("one-sheet-per-place.xlsx"), "--all-sheets").out


@opens_a_workbook
def test_a_sheet_is_chosen_by_name_and_a_refused_workbook_changes_nothing():
    Path("book.xlsx").write_bytes(
        xlsx(
            Moves=sheet(["Name,Power,PP", "Bite,6,2", "Bash,4,3"]),
            Sea=sheet(["Velmi,Water,Lagoon"]),
        )
    )
    assert "--sheet with one of: Moves, Sea" in kaijudex("pokedex", "import", "book.xlsx").err
    assert kaijudex("pokedex", "import", "book.xlsx", "--sheet", "Sea", "--yes").code == 0
    refused = kaijudex("pokedex", "import", ROOT / "tests/fixtures/workbooks/encrypted.xlsx", "-y")
    assert "encrypted" in refused.err
    assert kaijudex("pokedex", "pokemon", "Velmi").code == 0


@pytest.mark.parametrize("mib", [4, 9])
def test_only_an_export_may_be_over_the_size_limit(mib):
    Path("large.csv").write_bytes(b"x" * (mib * MIB + 1))
    assert "limit of 4 MiB" in kaijudex("pokedex", "import", "large.csv").err


def test_an_export_that_is_too_large_is_told_its_own_limit():
    Path("large.csv").write_bytes("name,type,".encode("utf-8-sig").ljust(9 * MIB))
    assert "limit of 8 MiB for an export" in kaijudex("pokedex", "import", "large.csv").err


def test_a_huge_import_says_first_that_it_may_hold_up_writes(monkeypatch):
    monkeypatch.setattr("kaijudex.services.imports.MAX_QUICK_SPECIES", 1)
    one, two = b"ant,bug,Asia\n", b"ant,bug,Asia\nbee,bug,Asia\n"
    assert "hold up" not in kaijudex("pokedex", "import", "-", "--yes", stdin=one).err
    huge = kaijudex("pokedex", "import", "-", "--yes", stdin=two)
    assert huge.err.index("may hold up the bot's writes") < huge.err.index("Changed")
    assert "Imported." in huge.out


def bring(rows, *flags):
    sheet = f"name,type,place\n{rows}".encode()
    return kaijudex("pokedex", "import", "-", "--yes", "--json", *flags, stdin=sheet)


def test_a_likely_rename_is_only_noted_until_its_flag_is_given():
    bring("Old Wiklet,fire,Bay\nOx,ice,Bay")
    rows = "Old Wicklet,fire,Bay\nOx,ice,Bay"
    dry = bring(rows, "--dry-run")
    assert "add --rename 'Old Wiklet=Old Wicklet'" in dry.err
    assert (dry.json["renamed"], dry.json["removed"]) == ({}, ["Old Wiklet"])
    done = bring(rows, "--rename", "old wiklet=old wicklet").json
    assert done["renamed"] == {"Old Wiklet": "Old Wicklet"}
    assert done["added"] == done["changed"] == done["removed"] == []


@pytest.mark.parametrize(
    ("renames", "code"),
    [("A=B", 1), ("X=C", 1), ("A=X", 1), ("A=C B=C", 1), ("A", 2), ("A=B a=C", 2), ("A=B B=C", 0)],
)
def test_renames_must_fit_the_world_and_the_file(renames, code):
    bring("A,fire,Bay\nB,ice,Bay")
    flags = [f"--rename={pair}" for pair in renames.split()]
    assert bring("B,fire,Bay\nC,ice,Bay", *flags).code == code
    assert kaijudex("pokedex", "pokemon", "B", "--json").json["type"] == ("ice" if code else "fire")


def test_an_addition_and_its_undo():
    assert "nothing to undo" in kaijudex("pokedex", "undo").err
    added = bring("Pebble,Rock,asia", "--add").json
    assert (added["pokemon"], added["added"], added["removed"]) == (152, ["Pebble"], [])
    asked = kaijudex("pokedex", "undo")
    assert (asked.code, "Removed: 1 (Pebble)" in asked.err) == (1, True)
    assert kaijudex("pokedex", "undo", "--yes", "--json").json == {"undone": True}
    assert "already uses the bundled" in kaijudex("pokedex", "reset", "--yes").err
