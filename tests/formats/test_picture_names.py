import pytest

from kaijudex.formats.picture_names import match_pictures
from kaijudex.formats.pokedex.reader import read_pokedex

SHEET = """#,Name,Type,Place,Shown as
1,Mew,Psychic,Isle,
2,Mewtwo,Psychic,Isle,
3,Mr. Mime,Psychic,Isle,
4,Mime,Psychic,Isle,
5,Porygon,Normal,Isle,
6,Porygon2,Normal,Isle,
7,Nidoran♀,Poison,Isle,
8,Nidoran♂,Poison,Isle,
9,flabebe,Fairy,Isle,Flabébé
9,Mega Flabébé,Fairy,Isle,
192,ソヨガメ,Water,Isle,
"""


def matched(*files, sheet=SHEET):
    reading = read_pokedex(sheet.encode())
    chosen, notes = match_pictures(files, reading.species, reading.picture_files, reading.numbers)
    return {name: files[index] for name, (index, _fit) in chosen.items()}, " ".join(notes)


@pytest.mark.parametrize(
    ("file", "name"),
    [
        ("art/150Mewtwo.png", "Mewtwo"),
        ("002_mew.png", "Mew"),
        ("MewShiny.png", "Mew"),
        ("122-mr-mime (1).png", "Mr. Mime"),
        ("porygon2_front.png", "Porygon2"),
        ("029 Nidoran♀ final.png", "Nidoran♀"),
        ("Flabe\u0301be\u0301_mega.png", "flabebe"),
        ("v2 mega flabebe.png", "Mega Flabébé"),
        ("01_ソヨガメ（色違い）.png", "ソヨガメ"),
        ("Mewtwo/1.png", "Mewtwo"),
        ("0009.png", "flabebe"),
        ("#003.png", "Mr. Mime"),
        ("No. 4.png", "Mime"),
        ("Mewling.png", None),
        ("pantomime.png", None),
        ("Porygon and Mr Mimes and ソヨガメ.png", "Porygon"),
        ("Porygon vs Flabébé.png", None),
        ("icon-192.png", None),
        ("77.png", None),
    ],
)
def test_whose_a_picture_is(file, name):
    chosen, notes = matched(file)
    assert list(chosen) == ([name] if name else [])
    assert ("no single species" in notes) == (name is None)


@pytest.mark.parametrize(
    "files",
    [
        ("front/001.png", "back/001.png", "shiny/001.png"),
        ("sprites/1.png", "sprites/back/1.png", "sprites/back/shiny/1.png"),
        ("mew_front.png", "mew_back.png", "MewShiny.png"),
        ("normal/001_mew.png", "shiny/mew.png"),
        ("large/pictures/Mew.png", "mew 2.png", "1.png"),
    ],
)
def test_the_closest_fit_wins_in_any_order(files):
    for order in (files, files[::-1]):
        chosen, notes = matched(*order)
        assert chosen == {"Mew": files[0]}
        assert "another fits" in notes
        assert all(file in notes for file in files[1:])


def test_a_series_of_numbers_may_have_affixes():
    chosen, _notes = matched("mon_001_a.png", "mon_002_a.png", "logo3.png")
    assert chosen == {"Mew": "mon_001_a.png", "Mewtwo": "mon_002_a.png"}


def test_a_cell_outranks_a_name():
    sheet = "Name,Type,Place,Image\nOx,Mud,Bog,Yak.png\nYak,Mud,Bog,\n"
    assert matched("back/Yak.png", "front/Yak.png", sheet=sheet)[0]["Ox"] == "front/Yak.png"


@pytest.mark.parametrize(
    ("sheet", "is_numbered"),
    [
        ("id,Name,Type,Place\n7,Ox,Mud,Bog", True),
        ("id,Name,Type,Place,Pokédex number\n1,Ox,Mud,Bog,#007", True),
        ('{"7": {"name": "Ox", "type": "Mud"}}', True),
        ("7,Ox,Fire,Bog", True),
        ("Name,Type,Place,HP\nOx,Mud,Bog,7", False),
        ("Name,Type,Place,\nOx,Mud,Bog,", False),
    ],
)
def test_which_columns_hold_numbers(sheet, is_numbered):
    assert matched("007.png", sheet=sheet)[0] == ({"Ox": "007.png"} if is_numbered else {})
