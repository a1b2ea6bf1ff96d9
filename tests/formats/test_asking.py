"""No heading, artist or blurb becomes a species or a place unasked."""

import json

import pytest

from kaijudex import FileRefused, read_pokedata
from kaijudex.formats.pokedex.choices import Choices
from kaijudex.formats.pokedex.reader import examine_pokedex, read_pokedex
from kaijudex.formats.pokedex.roles import Role
from kaijudex.formats.words import type_meant
from tests.formats.test_any_list import read, told
from tests.support.data import FIXTURES
from tests.support.wine import opens_a_workbook
from tests.support.workbooks import sheet, xlsx

WORLDS = FIXTURES / "worlds"
ASKS = "(?s)which row holds the headings.*--header-row N or --no-header"
ROWS = "Who,Vibe,Turf\nA,Sly,P\nB,Sly,Q\nC,Odd,P\nD,Odd,Q"


def sample(name):
    return (WORLDS / name).read_bytes()


@pytest.mark.parametrize(
    ("name", "count"),
    [("title-small", 5), ("title-noplace", 8), ("title-wide", 8), ("blurb", 8)],
)
@opens_a_workbook
def test_a_workbook_with_unknown_headings_is_asked_about(name, count):
    with pytest.raises(FileRefused, match=ASKS):
        read_pokedata(WORLDS / f"{name}.xlsx")
    reading = read(sample(f"{name}.xlsx"), header_row=2)
    assert (len(reading.species), reading.species[0].name) == (count, "Cindrel")
    assert (reading.types, reading.continents) == (("Normal",), ("Everywhere",))


@pytest.mark.parametrize("title", ["Beasts", "Beasts,,", "Beasts,2026", "Beasts,second draft,Ann"])
def test_text_below_a_title_is_asked_about(title):
    file = f"{title}\n{ROWS}"
    reading = examine_pokedex(file.encode(), Choices(skip_incomplete=True))
    assert (reading.layout.doubtful_row, reading.can_skip_rows) == (1, False)
    with pytest.raises(FileRefused, match=ASKS):
        read(file)
    columns = {Role.TYPE: ("Vibe",), Role.CONTINENT: ("Turf",)}
    assert told(read(file, header_row=2, columns=columns))[0] == "A Sly P"


def test_with_no_header_a_title_is_skipped_and_an_incomplete_species_is_not():
    reading = read("Beasts\nA,Fire,P", has_header=False)
    assert (told(reading), reading.notes) == (["A Fire P"], ("Skipped the title “Beasts”.",))
    with pytest.raises(FileRefused, match="Line 1: “B” has no continent"):
        read("B,Ice\nA,Fire,P")


@opens_a_workbook
def test_joined_sheets_are_asked_about_unless_their_headings_match():
    book = xlsx(One=sheet(["A,Fire,P"]), Two=sheet(ROWS.split()))
    with pytest.raises(FileRefused, match=ASKS):
        read(book, all_sheets=True)
    book = xlsx(**{n: sheet(["Beasts", "Who,Vibe,Turf", f"{n},Sly,P"]) for n in "AB"})
    reading = read(book, all_sheets=True, columns={Role.NAME: ("1",)})
    assert told(reading) == ["A Normal A", "B Normal B"]


def test_an_artist_is_no_place():
    reading = read(sample("artist-column.csv"))
    assert (len(reading.species), reading.continents) == (8, ("Everywhere",))
    assert "Skipped these columns: “Artist”." in reading.notes


def test_an_artist_is_no_species():
    with pytest.raises(FileRefused, match="No column looks like a name"):
        read("By,Who\nAnn,A\nAnn,B\nBob,C\nAnn,D", header_row=1)


def test_a_known_heading_for_names_is_no_species():
    with pytest.raises(FileRefused, match="No column looks like a type or a continent"):
        read("Name,Vibe,Turf\nA,Sly,P")


@pytest.mark.parametrize(
    ("role", "expected"), [(Role.TYPE, "A Normal P"), (Role.CONTINENT, "A Fire Everywhere")]
)
@pytest.mark.parametrize("header", ["", "name,type,place\n"])
def test_a_role_can_be_given_no_column(header, role, expected):
    assert told(read(f"{header}A,Fire,P", columns={role: ()})) == [expected]


def test_columns_with_no_heading_are_places_only_after_a_place():
    reading = read(sample("unheaded-last-columns.csv"))
    assert (len(reading.species), reading.continents) == (3, ("Everywhere",))
    assert "“column 5”, “column 6”" in reading.notes[-1]
    assert told(read("name|kind|zone||\nA|fire|P|Q|Z")) == ["A fire P+Q+Z"]


def test_the_sample_with_wiki_links():
    reading = read(sample("wiki-links.csv"))
    assert (len(reading.species), reading.continents) == (3, ("Ashfen", "Saltmere"))


@pytest.mark.parametrize(
    "file",
    [
        "[[A (beast)|A]],[[Type:Fire|Fire]],[[Area: P|P]],[[Q]]",
        "name;type;place\n[[A]];Fire;[[Area: P|P]], [[Q]]",
        "|name|type|place|\n|-|-|-|\n|[[A]]|Fire|[[Area: P\\|P]], [[Q]]|",
        json.dumps([{"name": "[[A]]", "type": ["[[Fire]]"], "place": ["[[Area: P|P]]", "[[Q]]"]}]),
    ],
)
def test_a_wiki_link_gives_its_label(file):
    assert told(read(file)) == ["A Fire P+Q"]


def test_a_wiki_link_to_a_picture_gives_its_file():
    reading = read("name,type,image\nA,Fire,[[File:a.png|50px]]")
    assert reading.picture_files == {"A": "a.png"}


@pytest.mark.parametrize(
    "file",
    [
        sample("family-in-first-row.json"),
        *(
            f"name;type;evolution\nBrumlet;a;{cell}\nBrumlok;a;{cell}\nBrumgar;a;{cell}"
            for cell in ("Brumlet, Brumlok, Brumgar", "Brumlet -> Brumlok → Brumgar")
        ),
    ],
    ids=["first row", "every row", "arrows"],
)
def test_a_whole_family_gives_a_chain(file):
    assert [one.evolves_into for one in read(file).species] == [("Brumlok",), ("Brumgar",), ()]


def test_a_type_with_a_prefix_plays_as_its_word():
    species = read_pokedex(sample("types-with-prefix.json")).species
    meant = [list(map(type_meant, one.types)) for one in species]
    assert meant == [["fire"], ["water", "ice"], ["grass"]]


@pytest.mark.parametrize("encoding", [None, "cp1252"])
def test_excel_for_mac(encoding):
    reading = read(sample("excel-for-mac.csv"), encoding=encoding)
    assert list(reading.records) == ["Braisèle", "Éclairon", "Glaçon"]


@pytest.mark.parametrize("heading", ["Artist", "Drawn by"])
def test_artists_who_all_differ_are_no_species(heading):
    reading = read(f"{heading},Who,Type,Place\nAnn,A,Fire,P\nBob,B,Ice,P")
    assert [one.name for one in reading.species] == ["A", "B"]


@pytest.mark.parametrize(
    ("origin", "place"),
    [("Based on an ox that I once saw", "Everywhere"), ("The Isle of Mist", "The Isle of Mist")],
)
def test_a_blurb_under_origin_is_no_place(origin, place):
    assert read(f"Name,Type,Origin\nA,Fire,{origin}").continents == (place,)


def test_a_header_that_comes_again_in_capitals_is_no_species():
    assert examine_pokedex(f"{ROWS}\nWHO,VIBE,TURF\nE,Odd,Q".encode()).layout.doubtful_row == 1
