"""What a word in a file means, in any language of `data/words.toml`."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Literal, TypeVar

from kaijudex.resources import DATA
from kaijudex.rules.elements import STANDARD_TYPES
from kaijudex.rules.names import MAX_NAME_LENGTH, lookup_key
from kaijudex.rules.species import Rarity

T = TypeVar("T")

_CONTINENTS = (
    *("Africa", "Antarctica", "Asia", "Europe"),
    *("North America", "Oceania", "South America"),
)
_WORD_BREAK = re.compile(r"[\W\d_]+|(?<=[a-z])(?=[A-Z])|タイプ|属性|屬性|系|타입")


def standard_type(word: str) -> str | None:
    """Returns which of the 18 types this is or translates: `Fuego` gives `fire`."""
    return _meanings("types", STANDARD_TYPES).get(lookup_key(word))


def standard_continent(word: str) -> str | None:
    """Returns which of the seven continents this translates: `Sudamérica` gives `South America`."""
    return _meanings("continents", _CONTINENTS).get(lookup_key(word))


def type_meant(name: str) -> str | None:
    """Finds the standard type that a name stands for: `Ember` and `Kind.fire` give `fire`."""
    meanings = _meanings("synonyms", STANDARD_TYPES)
    words = [word for word in _WORD_BREAK.split(name) if len(word) > 2 or not word.isascii()]
    for candidates in ([name], words):
        found = {standard_type(word) or meanings.get(lookup_key(word)) for word in candidates}
        if len(found := found - {None}) == 1:
            return found.pop()
    return None


def rarity_named(word: str) -> Rarity | None:
    return _meanings("rarities", tuple(Rarity)).get(lookup_key(word))


def heads_names(text: str) -> bool:
    """Says whether the text heads monsters' names, as does `Nom du monstre` or `怪獣`."""
    words = map(lookup_key, re.findall(r"[^\W_]+", text[:MAX_NAME_LENGTH]))
    nouns = "".join(word for word in words if word not in _keys("between"))
    if nouns in _keys("monster"):
        return is_word_for_monster(text)  # "The Creature" is a name.
    return _joined_nouns().fullmatch(nouns) is not None


def is_word_for_monster(text: str) -> bool:
    return lookup_key(text[:MAX_NAME_LENGTH]) in _keys("monster")


@cache
def words_for(meaning: Literal["yes", "no", "none"]) -> frozenset[str]:
    """Returns every language's words for the meaning, in lower case."""
    return frozenset(word for line in _lines(meaning) for word in line.split("|"))


@cache
def _keys(meaning: str) -> frozenset[str]:
    return frozenset(lookup_key(word) for line in _lines(meaning) for word in line.split("|"))


@cache
def _joined_nouns() -> re.Pattern[str]:
    return re.compile(f"({'|'.join(_keys('names') | _keys('monster'))}){{1,3}}")


@cache
def _meanings(key: str, in_order: Sequence[T]) -> dict[str, T]:
    return {
        lookup_key(word): meaning
        for line in _lines(key)
        for meaning, words in zip(in_order, line.split(","), strict=True)
        for word in words.split("|")
    }


def _lines(key: str) -> Iterator[str]:
    return (language[key] for language in _languages().values() if key in language)


@cache
def _languages() -> dict[str, dict[str, str]]:
    import tomllib  # Imported late, to keep `import kaijudex` quick.

    return tomllib.loads((DATA / "words.toml").read_text(encoding="utf-8"))
