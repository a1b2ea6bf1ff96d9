"""Sightings: when they come, what they give away, and which answers are right."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from random import Random

from kaijudex.language import local_names
from kaijudex.rules.elements import Type
from kaijudex.rules.names import identity, lookup_key
from kaijudex.rules.settings import ServerSettings
from kaijudex.rules.species import Look, Species

TRIES = 3
OPEN_FOR = timedelta(days=1)
MASK = "???"

# The end of each part of the day stays free, so that a post that is a little late costs no other.
_SHARE_OF_A_PART = 0.9
_SHORTEST_TELLING_WORD = 4


@dataclass(frozen=True)
class Sighting:
    id: int
    species: str
    types: tuple[Type, ...]
    continents: tuple[str, ...]
    description: str
    """With the name masked."""
    language: str
    named: int
    """How many members have named it."""
    appeared_at: datetime
    channel_id: int
    message_id: int | None
    look: Look | None
    """None while the Pokédex lacks the species. Nobody can name it then."""

    @property
    def closes_at(self) -> datetime:
        return self.appeared_at + OPEN_FOR

    def is_open(self, now: datetime) -> bool:
        return self.look is not None and now < self.closes_at

    def accepts(self, answer: Species) -> bool:
        """Says whether the answer is the species, or another that fits the same clues."""
        return identity(answer.name) == identity(self.species) or (
            self.has_types_of(answer) and _are_same(answer.continents, self.continents)
        )

    def has_types_of(self, answer: Species) -> bool:
        return _are_same(answer.types, map(str, self.types))


def _are_same(given: Iterable[str], shown: Iterable[str]) -> bool:
    return set(map(identity, given)) == set(map(identity, shown))


def next_time(settings: ServerSettings, now: datetime, rng: Random) -> datetime:
    """Draws a moment in the next part of the day, which has a part for each sighting."""
    start, end = settings.bounds_of_day(now)
    part = (end - start) / settings.sightings
    return start + part * ((now - start) // part + 1 + _SHARE_OF_A_PART * rng.random())


def masked_description(species: Species) -> str:
    """Masks each word of the description that holds a name of the species, or a word of one."""
    translations = local_names().get(identity(species.name), {}).values()
    text, names = species.shown_description, (species.name, species.shown_name, *translations)
    words = re.findall(rf"\w{{{_SHORTEST_TELLING_WORD},}}", " ".join(names))
    letters = [(at, letter) for at, each in enumerate(text) for letter in lookup_key(each) or " "]
    loosened = "".join(letter for _, letter in letters)
    hidden: set[int] = set()
    for key in filter(None, map(lookup_key, {*names, *words})):
        is_short = len(key) < _SHORTEST_TELLING_WORD
        for match in re.finditer(" *".join(map(re.escape, key)), loosened):
            start, end = letters[match.start()][0], letters[match.end() - 1][0] + 1
            if not (is_short and _joins_word(text, start - 1) and _joins_word(text, start)):
                while _joins_word(text, start - 1):
                    start -= 1
                while _joins_word(text, end):
                    end += 1
                hidden.update(range(start, end))
    return "".join(
        each if place not in hidden else "" if place - 1 in hidden else MASK
        for place, each in enumerate(text)
    )


def _joins_word(text: str, place: int) -> bool:
    """Says whether a cased letter is there. Most scripts without case do not space words."""
    return 0 <= place < len(text) and text[place].lower() != text[place].upper()
