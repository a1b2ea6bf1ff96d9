import pytest

from kaijudex import FileRefused, pokemon_in_continent
from kaijudex.formats.pokedex.choices import Choices
from kaijudex.formats.pokedex.reader import read_pokedex
from tests.support.data import BEATEN, OWNERS_POKEDEX

CLEAN = "pidgey,flying,Asia,North America\nonix,rock,Asia\n"


def read(text):
    return read_pokedex(text.encode())


def test_the_owners_file_keeps_its_typo_until_asked():
    as_typed, fixed = (
        read_pokedex(OWNERS_POKEDEX),
        read_pokedex(OWNERS_POKEDEX, Choices(fix_all=True)),
    )
    assert as_typed.notes == (
        "Kept “0ceania” (with the digit 0) as written. Did you mean “Oceania”?",
    )
    assert as_typed.offers_fixes
    assert not (fixed.offers_fixes)
    assert len(pokemon_in_continent(as_typed.records, "Oceania")) == 9
    assert len(pokemon_in_continent(fixed.records, "Oceania")) == 10


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (f"Kaiju,Type,Continent\n{CLEAN}", "header row"),
        (f"Kaiju,Element,Area\n{CLEAN}", "header row"),
        (f"Dragon,Type,Habitat\n{CLEAN}", "Took “Dragon” as the name"),
        (f"Name,Category,Continents\n{CLEAN}", "header row"),
        (f"name,type,continent\n{CLEAN}", "header row (line 1)"),
        (f"Pokémon,Type,Continent 1,Continent 2\n{CLEAN}", "header row"),
        (
            f"My world,,\nAs of May,,\n\nName,Type,Locations\n{CLEAN}",
            "title rows above it (line 4)",
        ),
        ('Type,Name,HP,Region\nflying,pidgey,40,"Asia, North America"\nrock,onix,35,Asia', "“HP”"),
        ("16,pidgey,flying,Asia,North America\n95,onix,rock,Asia", "first column"),
    ],
)
def test_what_is_skipped_gets_a_note(text, note):
    assert read(text).records == read(CLEAN).records
    assert note in " ".join(read(text).notes)


@pytest.mark.parametrize(
    "text",
    [
        'pidgey,flying,"Asia, North America"\nonix,rock,Asia',
        "pidgey,flying,“Asia, North America”\nonix,rock,Asia",
        "pidgey;flying;Asia;North America\n,,;\nonix;rock;Asia",
        "pidgey;flying;Asia, North America\nonix;rock;Asia",
        '"pidgey,flying,Asia,North America"\n"onix,rock,Asia"',
        "pidgey,flying,Asia,asia,North America\nonix,rock,Asia",
        CLEAN + "Onix,ROCK,asia\n",
    ],
)
def test_repeats_and_continents_in_one_cell_read_like_a_clean_file(text):
    assert read(text) == read(CLEAN)


def test_the_commonest_spelling_is_shown():
    records = read("a,grass,asia\nb,Grass,Asia\nc,Grass,ASIA\nd,GRASS,Asia").records
    assert {(r["type"], *r["locations"]) for r in records.values()} == {("Grass", "Asia")}


@pytest.mark.parametrize(
    ("common", "rare", "is_typo"),
    [
        ("Oceania", "0ceania", True),
        ("Antarctica", "Antartica", True),
        ("Europe", "Eurpoe", True),
        ("North America", "NorthAmerica", True),
        ("North America", "South America", False),
        ("Route 1", "Route 2", False),
        ("Route 1-1", "Route 11", False),
        ("Zone A", "Zone B", False),
        ("Area II", "Area III", False),
    ],
)
def test_only_a_likely_typo_is_offered_a_fix(common, rare, is_typo):
    reading = read("".join(f"p{n},bug,{common}\n" for n in range(9)) + f"odd,bug,{rare}")
    assert (reading.records["odd"]["locations"], reading.offers_fixes) == ([rare], is_typo)


def test_a_type_can_have_a_typo_too():
    data = b"a,grass,Asia\nb,grass,Asia\nc,gras,Asia"
    assert read_pokedex(data, Choices(fix_all=True)).records["c"]["type"] == "grass"


def rows(count, row):
    return "".join(row.format(n) + "\n" for n in range(count))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN + "Onix,ground,Europe", "Line 3: “Onix” already has another type .line 2"),
        (
            CLEAN + "mew\nabra,psychic",
            "Line 3: “mew” has no type.\nLine 4: “abra” has no continent",
        ),
        (CLEAN + "mew,,Asia", "Line 3: “mew” has no type"),
        (CLEAN + rows(13, "p{},bug"), "Line 12: “p9” has no continent.\n…and 3 more"),
        (CLEAN + "x" * 101 + ",bug,Asia", "Line 3.*limit of 100 characters"),
        ('mew,psychic,"Asia\n' + CLEAN, "Line 1 has a quotation mark that is never closed"),
        ('"mew,psychic,Asia\n' + CLEAN, "Line 1 has a quotation mark that is never closed"),
        ("pidgey,40,45\nonix,35,45", "cannot tell which column holds a type or a continent"),
        ("Name,Speed,HP\npidgey,56,40", "No column looks like a type or a continent"),
        (BEATEN.decode(), "looks like a battle file.*name,type,continent"),
        ("name,type,continent", "empty"),
        (rows(50_001, "p{},bug,Asia"), "limit of 50,000 rows"),
        (rows(501, "p{0},bug,Route {0}"), "limit of 500 continents"),
        (rows(201, "p{0},kind {0},Asia"), "limit of 200 types"),
    ],
    ids=lambda value: value[:40],
)
def test_refusals(text, message):
    with pytest.raises(FileRefused, match=message):
        read(text)


def test_the_limits_themselves_are_allowed():
    text = "".join(f"p{n},kind {n % 200},Route {n % 500}\n" for n in range(50_000))
    assert len(read(text).records) == 50_000


def test_continents_joined_some_other_way_get_a_note():
    reading = read(CLEAN + "mew,psychic,Asia / North America,Trinidad and Tobago")
    assert reading.notes == (
        "Read “Asia / North America” as one continent. To give several, put commas between them.",
    )
