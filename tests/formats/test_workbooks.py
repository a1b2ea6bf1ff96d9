import struct
from functools import partial
from subprocess import CalledProcessError

import pytest
from python_calamine import MergedCellsNotLoaded

from kaijudex import FileRefused, read_pokedata, separate_process
from kaijudex.formats.limits import MIB
from kaijudex.formats.pokedex import workbook
from kaijudex.formats.pokedex.choices import Choices
from kaijudex.formats.pokedex.reader import read_pokedex
from kaijudex.rules.species import Rarity, Species
from tests.support.data import ROOT
from tests.support.wine import needs_a_memory_cap, opens_a_workbook
from tests.support.workbooks import cell, ods, sheet, xlsx

WORKBOOKS = ROOT / "tests/fixtures/workbooks"
HEADER = "Name,Type,Region"


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
@opens_a_workbook
def test_each_kind_of_workbook_is_read(suffix):
    reading = read_pokedex((WORKBOOKS / f"world.{suffix}").read_bytes())
    assert reading.species == (
        Species("Brumlok", "Fire", ("Ashfen",), "Rock", rarity=Rarity.LEGENDARY),
        Species("404", "Ice", ("Saltmere", "Ashfen")),
    )
    assert "title rows above it (row 3)" in reading.notes[0]


@opens_a_workbook
def test_read_pokedata_gives_only_the_three_released_fields():
    record = read_pokedata(WORKBOOKS / "world.xlsx")["Brumlok"]
    assert record == {"name": "Brumlok", "type": "Fire", "locations": ["Ashfen"]}


@opens_a_workbook
def test_the_first_sheet_with_data_is_read_unless_another_is_chosen():
    book = xlsx(
        Blank=sheet([]),
        Cover=sheet(["My world", "Ask before editing"]),
        Land=sheet([HEADER, "Brumlok,Fire,Ashfen"]),
        Sea=sheet([HEADER, "Velmi,Water,Lagoon"]),
    )
    first = read_pokedex(book)
    assert list(first.records) == ["Brumlok"]
    assert first.notes[0] == "Read the sheet “Land”, and not “Blank”, “Cover”, “Sea”."
    assert list(read_pokedex(book, Choices(sheet="sea")).records) == ["Velmi"]
    with pytest.raises(FileRefused, match=r"no sheet called “Sky”\. It has “Blank”"):
        read_pokedex(book, Choices(sheet="Sky"))


@opens_a_workbook
def test_a_merged_cell_belongs_to_each_of_its_rows_and_side_notes_are_skipped():
    merged = '<mergeCells><mergeCell ref="A2:A3"/></mergeCells>'
    rows = ["Region,Name,Type", "Ashfen,Brumlok,Fire,check this", ",Quillet,Ice"]
    records = read_pokedex(xlsx(One=sheet(rows, merged))).records
    assert [record["locations"] for record in records.values()] == [["Ashfen"], ["Ashfen"]]


def with_cells(*places):
    rows = "".join(f"<row>{cell('x', place)}</row>" for place in places)
    return xlsx(One=f"<worksheet><sheetData>{rows}</sheetData></worksheet>")


def bomb():
    return xlsx(One=[" " * MIB] * 101)


def bomb_that_claims_to_be_small():
    book = xlsx(One=" " * MIB)
    return book.replace(struct.pack("<I", MIB), struct.pack("<I", 100))


def repeated_ods_cell():
    return ods(
        '<table:table-row table:number-rows-repeated="1000000">'
        '<table:table-cell table:number-columns-repeated="90" office:value-type="string">'
        "<text:p>x</text:p></table:table-cell></table:table-row>"
    )


REFUSED = {
    "encrypted": ((WORKBOOKS / "encrypted.xlsx").read_bytes, "encrypted with a password"),
    "cut short": (lambda: (WORKBOOKS / "world.xlsx").read_bytes()[:3000], "damaged"),
    "xls cut short": (lambda: (WORKBOOKS / "world.xls").read_bytes()[:2000], "damaged"),
    "no sheets": (xlsx, "empty"),
    "bad markup": (lambda: xlsx(One="<worksheet><sheetData><row></c>"), "damaged"),
    "bomb": (bomb, "limit of 100 MiB, once unpacked"),
    "lying bomb": (bomb_that_claims_to_be_small, "damaged"),
    "one far cell": (partial(with_cells, "XFD1048576"), "limit of 1,000 columns"),
    "two corners": (partial(with_cells, "A1", "XFD1048576"), "too large to open"),
    "over the memory cap": (partial(with_cells, "A1", "Z1048576"), "too large to open"),
    "xls corners": ((WORKBOOKS / "far-corner.xls").read_bytes, "too large to open"),
    "ods repeats": (repeated_ods_cell, "too large to open"),
    "too much text": (lambda: xlsx(One=sheet(["a,b," + "c" * 30_000] * 150)), "4 MiB of text"),
    "blank": (lambda: xlsx(One=sheet([])), "empty"),
}


@pytest.mark.parametrize("kind", REFUSED)
@opens_a_workbook
def test_a_workbook_that_cannot_be_read_is_refused(kind):
    make, message = REFUSED[kind]
    with pytest.raises(FileRefused, match=message):
        read_pokedex(make())


@needs_a_memory_cap
def test_work_over_its_cap_on_memory_is_stopped():
    with pytest.raises(separate_process.OverCap):
        separate_process.call_capped(partial(bytearray, 400 * MIB), 300 * MIB, 60)


def test_a_crash_under_the_cap_is_not_taken_for_passing_it():
    with pytest.raises(CalledProcessError):
        separate_process.call_capped(partial(int, "ours"), 300 * MIB, 60)


@pytest.mark.parametrize("failure", [TypeError, MergedCellsNotLoaded])
def test_our_own_failure_is_not_blamed_on_the_file(monkeypatch, failure):
    def fail(sheet):
        raise failure

    monkeypatch.setattr(separate_process, "call_capped", lambda work, *caps: work())
    monkeypatch.setattr(workbook, "_area", fail)
    with pytest.raises(failure):
        read_pokedex((WORKBOOKS / "world.ods").read_bytes())
    with pytest.raises(failure), workbook._refusing_damage():
        raise failure
