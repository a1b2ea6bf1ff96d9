import json

import pytest

from kaijudex import FileRefused
from kaijudex.formats.pokedex.choices import Choices, Draft
from kaijudex.formats.pokedex.reader import examine_pokedex, read_pokedex
from kaijudex.formats.pokedex.roles import Role
from tests.support.data import FIXTURES
from tests.support.wine import opens_a_workbook
from tests.support.workbooks import sheet, xlsx

BOTH = {Role.TYPE: "Beast", Role.CONTINENT: "Isle"}


def sample(name):
    return (FIXTURES / "lists" / name).read_bytes()


def read(data, **choices):
    return read_pokedex(data.encode() if isinstance(data, str) else data, Choices(**choices))


def told(reading):
    return [f"{s.name} {'/'.join(s.types)} {'+'.join(s.continents)}" for s in reading.species]


def merged(*ranges):
    return "<mergeCells>" + "".join(f'<mergeCell ref="{r}"/>' for r in ranges) + "</mergeCells>"


@pytest.mark.parametrize(
    ("name", "count", "second", "note"),
    [
        ("no-place.csv", 4, "Quillet Ice Everywhere", "lives in “Everywhere”"),
        ("no-type.csv", 3, "Mudwhisker Normal Greywood Pond", "every species is “Normal”"),
        ("level-as-type.csv", 3, "Quillet Normal Saltmere", "every species is “Normal”"),
        ("no-means-none.csv", 4, "Quillet Hielo Salmar", "header row"),
        ("mundo.csv", 5, "Gotera Agua Ciénaga", "header row"),
        ("nested-types.json", 3, "Quillet Ice Saltmere", ""),
        *(
            pytest.param(*case, marks=opens_a_workbook)
            for case in [
                ("data-on-second-sheet.xlsx", 3, "Quillet Glace Selmer", "sheet “Bestiaire”"),
                ("error-cells.xlsx", 2, "Quillet Ice Saltmere", "error cells"),
            ]
        ),
    ],
)
def test_samples_with_no_options(name, count, second, note):
    reading = read(sample(name))
    assert (len(reading.species), told(reading)[1]) == (count, second)
    assert note in " ".join(reading.notes)


def test_nested_fields_count_only_where_no_whole_heading_does():
    first = read(sample("nested-types.json")).species[0]
    assert (first.types, first.evolves_into) == (("Fire", "Rock"), ("Dornax",))
    record = {"move": {"type": "Ice", "zone": "Air"}, "name": "A", "class": "Imp", "biome": "Bog"}
    assert told(read(json.dumps([record]))) == ["A Imp Bog"]


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("Monster,Zone\nGigan,Moon", "Gigan Normal Moon"),
        ("My list\nKaiju;Element\nGigan;Steel", "Gigan Steel Everywhere"),
        ("Monster,Zone,Drops\nGigan,Moon,Claw", "Gigan Normal Moon"),
        ("Name,Tier,Region\nGigan,Lv. 3–5,Moon", "Gigan Normal Moon"),
        ("Name,Diet,Region\nGigan,Oil,Moon", "Gigan Normal Moon"),
        ("Gigan,Steel,1-1", "Gigan Steel 1-1"),
        ('{"Gigan": {"habitat": "Moon"}}', "Gigan Normal Moon"),
    ],
)
def test_a_type_or_a_place_may_be_missing(file, expected):
    assert told(read(file)) == [expected]


def test_a_description_in_paragraphs_is_one_text():
    record = {"name": "A", "type": "Imp", "description": ["Small, and sly.", "It bites."]}
    assert read(json.dumps([record])).species[0].description == "Small, and sly. It bites."


@pytest.mark.parametrize("file", ["Gigan\nOrga", "Name\nGigan\nOrga", "1. Gigan\n2. Orga"])
def test_names_alone_need_both_defaults(file):
    for defaults in ({}, {Role.TYPE: "Beast"}):
        with pytest.raises(FileRefused, match="battle file"):
            read(file, defaults=defaults)
    assert told(read(file, defaults=BOTH)) == ["Gigan Beast Isle", "Orga Beast Isle"]


def test_defaults_fill_only_what_is_empty_and_make_no_row_of_nothing():
    file = "No,Name,Type,Region\n1,A,,Moon\n2,B,Ice,-\n3,,,\n4,C,Ice,Moon"
    assert told(read(file, defaults=BOTH)) == ["A Beast Moon", "B Ice Isle", "C Ice Moon"]


@pytest.mark.parametrize(
    ("file", "choices", "row"),
    [
        ("Who,Vibe,Turf\nA,Sly,X\nB,Sly,Y\nC,Odd,X\nD,Shy,Z", {}, 1),
        ("Who,Vibe,Turf\nA,Fuego,X\nB,Agua,Y", {}, 1),
        ("Who,Vibe,Turf\nA,Sly,X\nWho,Vibe,Turf\nB,Sly,X", {}, 1),
        ("Who,Nature,Turf,Turf\nA,Sly,X\nB,Sly,X", {}, 1),
        ("Z,Odd,X\nA,Sly,Y,X", {}, None),
        ("Who,Vibe,Turf\nA,Sly,X\nB,Sly,X", {"columns": {Role.NAME: ("1",)}}, 1),
        ("Monster,Drops,Zone\nA,Claw,X", {}, 1),
        ("Critters\nA\nB", {"defaults": BOTH}, 1),
        ("Z,Odd,Y\nA,Sly,X\nB,Sly/Odd,X", {}, None),
        ("Z,Fire,Y\nA,Ice,X\nB,Ice,X", {}, None),
        ("Who,Vibe,Turf\nA,Sly,X\nB,Sly,X", {"has_header": False}, None),
    ],
)
def test_a_heading_row_is_never_a_species_in_silence(file, choices, row):
    reading = read(file, **choices)
    assert reading.layout.doubtful_row == row
    assert ("could be a heading" in " ".join(reading.notes)) == bool(row)


@pytest.mark.parametrize("second", ["Nom,Type,Lieu,PV", "str,str,str,int"])
def test_a_second_row_of_headings_is_skipped(second):
    reading = read(f"Name,Type,Region,HP\n{second}\nA,Ice,Bog,4\nB,Ice,Bog,5")
    assert told(reading) == ["A Ice Bog", "B Ice Bog"]
    assert "(line 2)" in reading.notes[0]


@opens_a_workbook
def test_a_refusal_names_its_sheet():
    with pytest.raises(FileRefused, match=r"(?s)Row 2 is empty.*sheet “Bestiary”"):
        read(sample("title-above-unknown-header.xlsx"), header_row=2)
    with pytest.raises(FileRefused, match=r"(?s)no continent.*save the file as xlsx.*sheet “Dex”"):
        read(sample("merged-place.ods"))


@opens_a_workbook
def test_a_heading_merged_across_two_columns_gives_two_types():
    assert told(read(sample("merged-heading.xlsx")))[0] == "Brumlok Fire/Rock Ashfen"
    rows = ["Elements,,,", "Name,Types,,Region", ",First,Second,", "A,Fire,Rock,X"]
    book = xlsx(S=sheet(rows, merged("A1:D1", "A2:A3", "B2:C2", "D2:D3")))
    assert told(read(book)) == ["A Fire/Rock X"]


@opens_a_workbook
def test_columns_that_were_chosen_for_the_first_sheet_keep_it():
    book = xlsx(A=sheet(["Who,Vibe,Turf", "A,Sly,Bog"]), B=sheet(["Name,Type,Region", "B,Ice,Y"]))
    assert told(read(book, columns={Role.NAME: ("Who",)}, has_header=True)) == [
        "A Normal Everywhere"
    ]


@opens_a_workbook
def test_all_sheets_joins_those_with_one_header():
    book = xlsx(
        Intro=sheet(["By,Me,Today"]),
        Cave=sheet(["The cave", "Monster,Type,Drops", "A,Fire,Ash", "B,Rock,Grit"]),
        Snow=sheet(["monster,type,drops", "A,Fire,Ash", "B,Ice,Frost"]),
    )
    reading = read(book, all_sheets=True, skip_incomplete=True)
    assert told(reading) == ["A Fire Cave+Snow", "B Rock Cave"]
    assert reading.notes[0] == "Read the sheets “Cave”, “Snow”, and not “Intro”."
    assert reading.bad_rows[0].startswith(
        "Row 3 of “Snow”: “B” already has another type (row 4 of “Cave”)"
    )


@pytest.mark.parametrize(
    ("file", "line"),
    [(sample("comment-first.json"), 1), ('/* a\nb */[{"a": 1}]', 1), ('[\n# a\n{"a": 1}]', 2)],
)
def test_a_comment_in_json_is_named(file, line):
    with pytest.raises(FileRefused, match=f"Line {line} has a comment"):
        read(file)


def test_a_draft_keeps_the_new_choices():
    choices = Choices(defaults=BOTH, header_row=1, all_sheets=True)
    draft = Draft(choices, examine_pokedex(sample("no-place.csv"), choices).layout)
    assert Draft.from_json(draft.to_json()) == draft
    assert draft.fingerprint != Draft(Choices(header_row=1)).fingerprint
