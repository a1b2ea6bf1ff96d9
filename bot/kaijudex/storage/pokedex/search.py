"""Finding species from what people type.

A small Pokédex's names are all cached. In a large one, the database picks a few candidates,
and the same rules then choose among those.
"""

from collections.abc import Iterable

from sqlalchemy import ColumnElement, Select, bindparam, or_, select

from kaijudex.errors import Refusal
from kaijudex.rules.name_search import kana_spellings, readings
from kaijudex.rules.names import MAX_NAME_LENGTH
from kaijudex.rules.species_names import SpeciesNames, search_key
from kaijudex.storage.pokedex.query_cache import Source, cached, here
from kaijudex.wording.unknown_names import POKEMON
from kaijudex_db.models.pokedex import Pokemon, SearchKey

MAX_NAMES_CACHED = 1500
NEAR_MISSES = 3
_KEYS_AT_ONCE = 1000
_CANDIDATES = 100
_NEIGHBOURS = 25
_AFTER_ANY_LETTER = "\U0010ffff"

_ALL = select(Pokemon.name, Pokemon.shown_as).where(here(Pokemon)).order_by(Pokemon.number)


def _keys(*conditions: ColumnElement[bool]) -> Select[int]:
    return select(SearchKey.pokemon_number).where(here(SearchKey), *conditions)


def _names(keys: Select[int]) -> Select[str, str | None]:
    return _ALL.where(Pokemon.number.in_(keys))


_SPELT = _names(_keys(SearchKey.spelling.in_(bindparam("keys", expanding=True))))
_BETWEEN = _names(
    _keys(SearchKey.spelling >= bindparam("key"), SearchKey.spelling <= bindparam("last"))
    .order_by(SearchKey.spelling)
    .limit(bindparam("count"))
)
# A key holds no punctuation, so no wildcards either.
_CONTAINING = _names(_keys(SearchKey.spelling.contains(bindparam("key"))).limit(_CANDIDATES))


@cached
def _all_names(source: Source) -> SpeciesNames:
    return SpeciesNames((name, shown_as) for name, shown_as in source.rows(_ALL))


def names_like(source: Source, texts: Iterable[str]) -> SpeciesNames:
    """Names that include every one that any of the texts could match."""
    if source.size <= MAX_NAMES_CACHED:
        return _all_names(source)
    typed = {search_key(reading) for text in texts for reading in readings(text)}
    keys = [spelling for key in typed for spelling in kana_spellings(key)]
    parts = (keys[start : start + _KEYS_AT_ONCE] for start in range(0, len(keys), _KEYS_AT_ONCE))
    rows = (row for part in parts for row in source.rows(_SPELT, keys=part))
    return SpeciesNames((name, shown_as) for name, shown_as in rows)


def suggest(source: Source, typed: str, limit: int) -> dict[str, str]:
    """The nearest names, each with a label that finds it."""
    if source.size <= MAX_NAMES_CACHED:
        names = _all_names(source)
        return {name: names.label(name) for name in names.suggest(typed, limit)}
    candidates = _candidates(source, search_key(typed[:MAX_NAME_LENGTH]), limit)
    nearest = SpeciesNames(candidates.items()).suggest(typed, limit)
    # Whether a label finds only its own species depends on names that were not candidates.
    names = names_like(source, [candidates[name] or name for name in nearest])
    return {name: names.label(name) for name in nearest}


def not_found(source: Source, typed: str) -> Refusal:
    """For a name that fits no species, or several."""
    names = names_like(source, [typed])
    matches = list(map(names.label, names.matches(typed)))
    near_misses = [] if matches else list(suggest(source, typed, NEAR_MISSES).values())
    return POKEMON.refusal(typed, matches, near_misses)


def _candidates(source: Source, key: str, limit: int) -> dict[str, str | None]:
    """Each way is tried only if the quicker ones before it found too few."""
    spellings = kana_spellings(key)
    rows = [
        row
        for first in spellings
        for row in source.rows(_BETWEEN, key=first, last=first + _AFTER_ANY_LETTER, count=2 * limit)
    ]
    if len(rows) < limit:
        rows += [row for part in spellings for row in source.rows(_CONTAINING, key=part)]
    if not rows:
        # Wherever a typo is, it leaves about two thirds of the name whole.
        third = max(len(key) // 3, 1)
        start, middle, end = key[:third], key[third:-third], key[-third:]
        patterns = (f"{start}%{end}%", f"{start}{middle[:-1]}%", f"%{middle[1:]}{end}%")
        around = _keys(or_(*map(SearchKey.spelling.like, patterns))).limit(5 * _CANDIDATES)
        before = _keys(SearchKey.spelling < key).order_by(SearchKey.spelling.desc())
        rows += source.rows(_names(around))
        rows += source.rows(_names(before.limit(_NEIGHBOURS)))
        rows += source.rows(_BETWEEN, key=key, last=_AFTER_ANY_LETTER, count=_NEIGHBOURS)
    return dict(rows)
