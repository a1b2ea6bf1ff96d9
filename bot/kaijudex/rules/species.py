"""One entry of a Pokédex, and how a typed name finds it."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, fields
from enum import StrEnum
from typing import NamedTuple

from kaijudex.language import current_language, local_names, translated
from kaijudex.rules.elements import Type
from kaijudex.rules.names import NameIndex, identity

MAX_DESCRIPTION_LENGTH = 500
_BUNDLED_NAMES_BY_CHANCE = 10
"""A world may have this many, such as a Golem, that are creatures of its own."""
BODY_NAMES = (
    *("biped", "beast", "bird", "serpent", "blob", "giant"),
    *("fish", "jelly", "crab", "moth", "grub", "spirit"),
)
_ATTACHMENT = re.compile(
    r"https://(cdn|media)\.discordapp\.(com|net)/(?P<ephemeral>ephemeral-)?attachments/[^?#]*",
    re.IGNORECASE,
)


class Rarity(StrEnum):
    COMMON = "common"
    UNCOMMON = "uncommon"
    RARE = "rare"
    LEGENDARY = "legendary"

    @property
    def weight(self) -> int:
        """Its share of the odds in a catch."""
        return _WEIGHTS[self]

    @property
    def stars(self) -> int:
        return _STARS[self]


_WEIGHTS = {Rarity.COMMON: 8, Rarity.UNCOMMON: 4, Rarity.RARE: 2, Rarity.LEGENDARY: 1}
_STARS = {rarity: stars for stars, rarity in enumerate(Rarity, 1)}


class Look(NamedTuple):
    """All that a portrait depends on."""

    name: str
    """As shown."""
    types: tuple[Type, ...]
    family: str
    """The name of the family's first species, or for a creature with no species, its own."""
    stage: int = 0
    """How many evolutions lie behind it."""
    picture: str | None = None
    """A sheet's own address, which takes the place of a drawn portrait."""
    body: str | None = None
    colour: str | None = None
    art: str | None = None
    """The key of a stored picture, which takes the place of an address too."""
    is_shiny: bool = False


@dataclass(frozen=True, slots=True)
class Species:
    """What a sheet says about one species, whose `name` identifies it."""

    name: str
    type: str
    continents: tuple[str, ...]
    second_type: str | None = None
    shown_as: str | None = None
    rarity: Rarity = Rarity.COMMON
    description: str | None = None
    picture: str | None = None
    evolves_into: tuple[str, ...] = ()
    """The `name` of each."""
    body: str | None = None
    """One of `BODY_NAMES`."""
    colour: str | None = None
    """A CSS name or `#rrggbb`, in lower case."""
    invader: bool = False

    @property
    def types(self) -> tuple[str, ...]:
        return (self.type, self.second_type) if self.second_type else (self.type,)

    @property
    def shown_name(self) -> str:
        return shown_name(self.name, self.shown_as)

    @property
    def shown_description(self) -> str:
        """The description, translated if it is a bundled one."""
        return translated("description", self.description or "")


FACTS = tuple(field.name for field in fields(Species) if field.name != "continents")
"""Each is also a column of the table `pokemon`."""


def shown_name(name: str, shown_as: str | None) -> str:
    return shown_as or capitalised(name)


def capitalised(name: str) -> str:
    """Gives a capital to a name that is all in lower case, and leaves any other as it is."""
    return name[0].title() + name[1:] if name.islower() else name


class SpeciesNames:
    """Finds a species' `name` from a typed `name` or `shown_as`. It is made from pairs of those.

    In a world that is built on the bundled one, its species' names in other languages count too.
    """

    def __init__(self, pairs: Iterable[tuple[str, str | None]]) -> None:
        self._shown_as = dict(pairs)
        self._aliases: dict[str, list[str]] = {}
        for name, shown_as in self._shown_as.items():
            if shown_as:
                self._aliases.setdefault(identity(shown_as), []).append(name)
        # The names come again at the end, since a species' own wins over what another is shown as.
        shown = list(filter(None, self._shown_as.values()))
        own = [*self._shown_as, *shown, *(self._shown_as if shown else ())]
        self._local = _local_names(self._shown_as)
        taken = set(map(identity, own)) if self._local else set()
        self._foreign = {
            spelling: name
            for name, spellings in self._local.items()
            for spelling in spellings.values()
            if identity(spelling) not in taken
        }
        self._spellings = NameIndex([*own, *self._foreign])

    def __contains__(self, spelling: str) -> bool:
        return spelling in self._spellings

    def matches(self, typed: str) -> list[str]:
        found = self._spellings.matches(typed)
        return self._names([s for s in found if s not in self._foreign] or found)

    def suggest(self, typed: str, limit: int) -> list[str]:
        """Lists the nearest. Names in a language that is not the reader's are the last resort."""
        found = self._spellings.suggest(typed, 3 * limit)
        familiar = [s for s in found if s not in self._foreign or s == self.local(self._foreign[s])]
        return self._names(familiar or found)[:limit]

    def local(self, name: str) -> str | None:
        """Returns the species' name in the reader's language, if that is another."""
        spelling = self._local.get(name, {}).get(current_language())
        return spelling if spelling in self._foreign else None

    def label(self, name: str) -> str:
        """Returns the species as shown, unless typing that would not find it alone."""
        label = shown_name(name, self._shown_as[name])
        return label if self.matches(label) == [name] else name

    def _names(self, spellings: Iterable[str]) -> list[str]:
        own = (self._foreign.get(spelling, spelling) for spelling in spellings)
        bearers = ([s] if s in self._shown_as else self._aliases[identity(s)] for s in own)
        return list(dict.fromkeys(name for names in bearers for name in names))


def _local_names(names: Collection[str]) -> dict[str, dict[str, str]]:
    """Finds the bundled species among a world's, each with its names in other languages."""
    known = local_names()
    found = {name: known[name.lower()] for name in names if name.lower() in known}
    return found if len(found) > min(_BUNDLED_NAMES_BY_CHANCE, len(names) / 2) else {}


def lasting_link(address: str) -> str | None:
    """Returns the address in a form that does not expire, or None if it has none.

    An attachment's link expires with the signature in its query, but Discord renews one that is
    given with no query. The files of private replies and of command options are soon deleted.
    """
    if not (attachment := _ATTACHMENT.match(address)):
        return address
    return None if attachment["ephemeral"] else attachment[0]
