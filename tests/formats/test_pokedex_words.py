import tomllib

import pytest

from kaijudex.formats.pokedex.reader import read_pokedex
from kaijudex.formats.words import rarity_named, standard_type, type_meant
from kaijudex.resources import DATA
from kaijudex.rules.elements import STANDARD_TYPES
from kaijudex.rules.species import Rarity

LANGUAGES = tomllib.loads((DATA / "words.toml").read_text(encoding="utf-8"))
del LANGUAGES["signs"]


@pytest.mark.parametrize(
    ("word", "standard"),
    [("Fuego", "fire"), ("ELECTRICO", "electric"), ("みず", "water"), ("Luz", None), ("Air", None)],
)
def test_a_type_is_known_in_translation(word, standard):
    assert standard_type(word) == standard


@pytest.mark.parametrize(
    ("names", "standard"),
    [
        ("Ember|Flame|Kind.fire|TYPE_FIRE|FireType|Tipo Fuego|ほのおタイプ|Fire & Flame", "fire"),
        ("Tide", "water"),
        ("Leaf|Nature", "grass"),
        ("Volt", "electric"),
        ("Shadow", "dark"),
        ("Light", "fairy"),
        ("Earth", "ground"),
        ("Air", "flying"),
        ("Undead", "ghost"),
        ("Fire & Ice|Firefly|Cheese|It is odd", None),
    ],
)
def test_a_type_plays_as_the_one_that_its_name_means(names, standard):
    assert set(map(type_meant, names.split("|"))) == {standard}


def test_no_word_has_two_meanings():
    synonyms = LANGUAGES["en"]["synonyms"].split(",")
    meant = [set(map(type_meant, alike.split("|"))) for alike in synonyms]
    assert meant == [{type} for type in STANDARD_TYPES]
    for words in LANGUAGES.values():
        for key, read, meanings in [
            ("types", standard_type, STANDARD_TYPES),
            ("rarities", rarity_named, Rarity),
        ]:
            found = [set(map(read, alike.split("|"))) for alike in words[key].split(",")]
            assert found == [{meaning} for meaning in meanings]


@pytest.mark.parametrize(
    ("none", "yes", "rare"),
    [("No", "Sí", "raro"), ("Aucun", "OUI", "Rare"), ("нет", "да", "Редкий"), ("无", "是", "稀有")],
)
def test_cells_are_read_in_any_language(none, yes, rare):
    file = f"name,type,type 2,region,rarity,invader\nBrumlok,Fire,{none},Ashfen,{rare},{yes}"
    (one,) = read_pokedex(file.encode()).species
    assert (one.types, one.rarity, one.invader) == (("Fire",), Rarity.RARE, True)


def test_a_word_for_no_can_still_be_a_name_or_a_place():
    (one,) = read_pokedex(b'name,type,region,shown as\nNo,Fire,"Nada, Non",Nee').species
    assert (one.name, one.continents, one.shown_as) == ("No", ("Nada", "Non"), "Nee")
