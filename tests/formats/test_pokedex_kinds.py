"""The kinds of creature list that people keep."""

import json

import pytest

from kaijudex import FileRefused
from kaijudex.formats.pokedex.choices import Choices
from kaijudex.formats.pokedex.reader import read_pokedex
from kaijudex.formats.pokedex.roles import Role
from kaijudex.rules.species import Rarity, Species

TWO = (
    Species("Brumlok", "Fire", ("Ashfen", "Saltmere"), "Rock"),
    Species("Quillet", "Ice", ("Saltmere",)),
)
BRUMLOK = {"type": ["Fire", "Rock"], "habitats": ["Ashfen", "Saltmere"]}
QUILLET = {"type": ["Ice"], "habitats": ["Saltmere"]}
RECORDS = [{"name": "Brumlok", **BRUMLOK}, {"name": "Quillet", **QUILLET}]
NESTED = [
    {
        "id": number,
        "name": {"japanese": "ブ", "english": record["name"]},
        "types": [{"slot": 1, "type": {"name": type, "url": "u"}} for type in record["type"]],
        "where": {"locations": [{"id": 7, "name": place} for place in record["habitats"]]},
    }
    for number, record in enumerate(RECORDS)
]
ROWS = 'Brumlok,Fire,Rock,"Ashfen, Saltmere"\nQuillet,Ice,,Saltmere'


def read(text, **choices):
    return read_pokedex(text.encode(), Choices(**choices))


KINDS = {
    "JSON": json.dumps(RECORDS),
    "wrapped JSON": json.dumps({"meta": [{"v": 1}], "data": {"monsters": RECORDS}}),
    "JSON in groups": json.dumps({"first": RECORDS[:1], "second": RECORDS[1:]}),
    "a numbered list": "1. Brumlok, Fire/Rock, Ashfen, Saltmere\n2. Quillet, Ice, Saltmere",
    "a bulleted list": "- Brumlok, Fire/Rock, Ashfen, Saltmere\n- Quillet, Ice, Saltmere",
    "JSON by name": json.dumps({"Brumlok": BRUMLOK, "Quillet": QUILLET}),
    "JSON Lines": "\n".join(map(json.dumps, RECORDS)),
    "nested JSON": json.dumps(NESTED),
    "Markdown": (
        "# World\n\n| Key | Meaning |\n|-|-|\n| a | b |\n\n## North\nName | Type | Habitat\n"
        ":--|:-:|--\n**[Brumlok](b.md)** | Fire / Rock | Ashfen<br>Saltmere\n\n## South\n"
        "Name | Type | Habitat\n--|--|--\n`Quillet` | Ice | Saltmere\n"
    ),
    "Markdown with icons": (
        "Name | Type | Habitat\n--|--|--\n![b](https://a.org/b.png) <b>Brumlok</b> | "
        "![Fire](f.png) ![Rock](r.png) | Ashfen,&nbsp;Saltmere\nQuillet | ![Ice](i.png) | Saltmere"
    ),
    "tuples and sets": (
        "Name;Type;Region\nBrumlok;('Fire', 'Rock');{Ashfen,Saltmere}\nQuillet;('Ice',);{Saltmere}"
    ),
    "a list in words": (
        "Name;Type;Region\nBrumlok;Fire/Rock;Ashfen, and Saltmere\nQuillet;Ice;Saltmere"
    ),
    "a checklist": (
        "Name;Type;Biome;Found?\nBrumlok;Fire/Rock;Ashfen,Saltmere;TRUE\nQuillet;Ice;Saltmere;FALSE"
    ),
    "a zero for no second type": (
        "Name;Type 1;Type 2;Region\nBrumlok;Fire;Rock;Ashfen,Saltmere\nQuillet;Ice;0;Saltmere"
    ),
    "a header again": (
        "Name;Type;Region\nBrumlok;Fire/Rock;Ashfen,Saltmere\nNAME;TYPE;REGION\nQuillet;Ice;Saltmere"
    ),
    "a world's own word for its creatures": (
        "Dragon;Element;Island\nBrumlok;Fire/Rock;Ashfen,Saltmere\nQuillet;Ice;Saltmere"
    ),
    "a second table at the side": (
        "Name;Type;Region;;Name;Type;Region\nBrumlok;Fire/Rock;Ashfen,Saltmere\n"
        "Quillet;Ice;Saltmere;;Dornax;Bug;Moon"
    ),
    "a remark in the margin": (
        "Name;Type;Region\nBrumlok;Fire/Rock;Ashfen;Saltmere;;check this\nQuillet;Ice;Saltmere"
    ),
    "bars": "Name|Type|Region\nBrumlok|Fire/Rock|Ashfen, Saltmere\nQuillet|Ice|Saltmere",
    "stats": (
        "#,Name,Type 1,Type 2,HP,Area (km²),Native Region\n"
        '1,Brumlok,Fire,Rock,80,3,"[Ashfen, Saltmere]"\n2,Quillet,Ice,NA,40,4,Saltmere'
    ),
    "the same heading twice": f"Name,Type,Type,Biome\n{ROWS}",
    "German": f"Name,Typ 1,Typ 2,Lebensraum\n{ROWS}",
    "French": f"Nom,Type primaire,Type secondaire,Lieu\n{ROWS}",
    "Spanish": f"Nombre,Tipo 1,Tipo 2,Ubicación\n{ROWS}",
    "Russian": f"Имя,Тип 1,Тип 2,Регион\n{ROWS}",
    "Japanese": f"名前,タイプ1,タイプ2,生息地\n{ROWS}",
    "Korean": f"이름,타입1,타입2,서식지\n{ROWS}",
    "dashes": (
        "Name,Type,Secondary type,Region 1,Region 2\n"
        "Brumlok,Fire,Rock,Ashfen,Saltmere\nQuillet,Ice,-,Saltmere,-"
    ),
    "notes over several lines": (
        'Name,Type,Region,Notes\nBrumlok,Fire/Rock,Ashfen;Saltmere,"Hot.\nBig, red, loud."\n'
        "Quillet,Ice/none,Saltmere,"
    ),
}


@pytest.mark.parametrize("kind", KINDS)
def test_a_list_reads_the_same_however_it_is_kept(kind):
    assert read(KINDS[kind]).species == TWO


@pytest.mark.parametrize(
    "first",
    ["Gigan,Monster,Island", "Gigan,Beast,Route 1,Route 2", "Beast,Speed,Home", "Element,Mob,Asia"],
)
def test_a_first_row_of_heading_words_can_be_a_species(first):
    assert list(read(f"{first}\nVaran,Ice,Asia").records) == [first.split(",")[0], "Varan"]


def test_a_remark_in_parentheses_stays_whole():
    (orc,) = read("Orc;Humanoid (orc/half, any);Forest (north, south), Cave").species
    assert orc == Species("Orc", "Humanoid (orc/half, any)", ("Forest (north, south)", "Cave"))


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("Brumlok,Asia,Fire\nQuillet,Europe,Ice", "Took column 2 as the type. That is a guess"),
        ("Fire,Brumlok,Asia\nIce,Quillet,Europe", "Took column 2 as the type. That is a guess"),
        ("Tên,Hệ,Vùng\na,Lửa,Á\nb,Lửa,Á\nc,Băng,Âu\nd,Lửa,Á", "could be a heading"),
        ("Brumlok,Fire & Flying,Asia", "Read as one type: “Fire & Flying”"),
        ("Brumlok,Fire,Asia,Rare", "though it is a rarity: “Rare”"),
    ],
)
def test_a_doubtful_reading_gets_a_note(text, note):
    assert note in " ".join(read(text).notes)


def test_a_column_of_ticks_for_each_place():
    text = "Name,Type,Ashfen,Saltmere\nBrumlok,Fire/Rock,x,YES\nQuillet,Ice,no,1"
    assert read(text, columns={Role.CONTINENT: ("Ashfen", "Saltmere")}).species == TWO


def test_chosen_numbers_become_places_with_their_heading():
    text = "Name,Type,HP,Generation\nBrumlok,Fire,80,1\nQuillet,Ice,40,2"
    reading = read(text, columns={Role.CONTINENT: ("generation",)})
    assert reading.continents == ("Generation 1", "Generation 2")


def detail(role, text):
    reading = read(json.dumps([{"name": "a", "type": "b", "continent": "c", role: text}]))
    return getattr(reading.species[0], role), " ".join(reading.notes)


@pytest.mark.parametrize(
    ("role", "text", "stored", "note"),
    [
        ("rarity", "RARE", Rarity.RARE, ""),
        ("rarity", "Epic", Rarity.COMMON, "Counted as common"),
        ("description", "x" * 501, "x" * 500, "Cut the description"),
        ("description", "**a**\n\x00\ud800<b>", "**a** <b>", ""),
        ("picture", "https://example.org/a.png", "https://example.org/a.png", ""),
        ("picture", "http://example.org/a.png", None, "not an https address"),
        ("picture", "https://no dots", None, "not an https address"),
        ("shown_as", "x" * 101, None, "Left out a shown name"),
        ("second_type", "x, y", "x", "first two types"),
        ("evolves_into", "z", (), "not in the file: “z”"),
        ("evolves_into", "A", (), "circle: “a → a”"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_details(role, text, stored, note):
    value, notes = detail(role, text)
    assert value == stored
    assert note in notes if note else notes == ""


def test_only_the_link_that_closes_a_circle_is_left_out():
    rows = "".join(f"p{n},bug,Asia,P{(n + 1) % 2000}\n" for n in range(2000))
    species = read("name,type,continent,evolves_into\n" + rows).species
    assert [one.evolves_into for one in species[-2:]] == [("p1999",), ()]


def test_lists_within_lists_are_one_list():
    nested = "[" * 50 + '"Asia", ["Europe, Africa"]' + "]" * 50
    reading = read(f'[{{"name": "a", "type": "b", "continents": {nested}}}]')
    assert reading.continents == ("Asia", "Europe", "Africa")


def test_merged_rows_keep_the_first_of_each_detail():
    text = "name,type,region,rarity,description\na,bug,X,common,\nA,Bug,Y,rare,Small\na,bug,x,,Big"
    assert read(text).species == (Species("a", "bug", ("X", "Y"), description="Small"),)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[{"name": "a",\n"type": }]', "Line 2 is not valid JSON"),
        ("Name,Type,Region\na,b,c\nName,Region,Type\nd,c,b", "in another order .line 3"),
        ('{"name": "a"}\n{"name":', "Line 2 is not valid JSON"),
        ('{"a":' * 5000 + "1" + "}" * 5000, "nested too deeply"),
        (json.dumps([*RECORDS, {"name": "mew"}]), "Record 3: “mew” has no type"),
        (json.dumps([{f"k{n}": 1} for n in range(1001)]), "limit of 1,000 columns"),
        (json.dumps([{f"k{n}": 1 for n in range(990)}, *[{"k989": 1}] * 300]), "keys in common"),
        ("*h*|" * 1001 + "\n-|-\na|b", "limit of 1,000 columns"),
        ('name,type,region,notes\na,b,c,"open\nd,e,f,g\nh,i,j,"k"', "never closed"),
    ],
    ids=lambda value: value[:30],
)
def test_refusals(text, message):
    with pytest.raises(FileRefused, match=message):
        read(text)


@pytest.mark.parametrize("heading", ["Region Type", "Stat Allocation"])
def test_a_heading_that_only_mentions_a_place_adds_no_continent(heading):
    rows = f"Name,Type,Region,{heading}\nBrumlok,Fire,Ashfen,odd\nQuillet,Ice,Ashfen,even"
    assert {one.continents for one in read_pokedex(rows.encode()).species} == {("Ashfen",)}


def test_empty_records_after_a_wide_one_are_skipped():
    wide = {"name": "a", "type": "b", "region": "c"} | {f"k{n}": 1 for n in range(990)}
    assert read(json.dumps([wide, *[{}] * 17_000])).species == (Species("a", "b", ("c",)),)


def test_a_markdown_table_may_have_as_many_columns_as_any_other():
    text = "|name|type|region|" + "x|" * 997 + "\n|-|-|-|\n|a|b|c|"
    assert read(text).species == (Species("a", "b", ("c",)),)
