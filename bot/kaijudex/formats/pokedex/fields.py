"""A species from the text given for each role, and back. Files and edits share these rules."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import chain

from kaijudex.errors import Refusal
from kaijudex.formats.pokedex import cells
from kaijudex.formats.pokedex.notes import Notes
from kaijudex.formats.pokedex.roles import Role
from kaijudex.formats.pokedex.traits import TRAITS, YES
from kaijudex.formats.pokedex.words import rarity_named
from kaijudex.language import _
from kaijudex.rules.battle import guardian_named
from kaijudex.rules.names import MAX_NAME_LENGTH, identity
from kaijudex.rules.picture_links import lasting_link
from kaijudex.rules.safe_text import quoted
from kaijudex.rules.species import MAX_DESCRIPTION_LENGTH, Rarity, Species

MAX_ADDRESS_LENGTH = 1000

# Discord refuses a whole message over an address that it finds malformed.
_ADDRESS = re.compile(
    r"https://([a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?\.)+[a-z][a-z0-9-]{1,62}(:\d{1,4})?"
    r'([/?#][^\s<>"]*)?',
    re.IGNORECASE | re.ASCII,
)
_DETAILS = (Role.SHOWN_AS, Role.RARITY, Role.DESCRIPTION, Role.PICTURE, Role.EVOLVES_INTO, *TRAITS)

_NOT_AN_ADDRESS = "Left out a picture that is not an https address for"
_TEMPORARY_PICTURE = (
    "Discord soon deletes a picture that only you can see. Post it in a channel, and use that "
    "link. These species have a drawn portrait until then"
)
_ATTACHED_PICTURE = (
    "A picture from a Discord message shows only while that message exists. "
    "Keep the messages with the pictures of these species"
)


class Incomplete(Refusal):
    """Texts that make no species."""

    lacks: tuple[Role, ...] = ()
    """Of the type and the continent."""


def parse_species(texts: Mapping[Role, str]) -> tuple[Species, list[str]]:
    """The species, and notes on what was left out. Its evolutions are as typed, and unchecked."""
    parser = SpeciesParser()
    species = parser.parse(texts, [texts.get(Role.CONTINENT, "")])
    if parser.picture_files:
        parser.notes.add(_NOT_AN_ADDRESS, species.name)
    return species, parser.notes.sentences()


def texts_of(species: Species) -> dict[Role, str]:
    """What `parse_species` reads as this species."""
    return {
        Role.NAME: species.name,
        Role.TYPE: species.type,
        Role.SECOND_TYPE: species.second_type or "",
        Role.CONTINENT: cells.list_cell(species.continents),
        Role.SHOWN_AS: species.shown_as or "",
        Role.RARITY: species.rarity.value,
        Role.DESCRIPTION: species.description or "",
        Role.PICTURE: species.picture or "",
        Role.EVOLVES_INTO: cells.list_cell(species.evolves_into),
        Role.BODY: species.body or "",
        Role.COLOUR: species.colour or "",
        Role.INVADER: YES if species.invader else "",
    }


class SpeciesParser:
    """Makes species one after another, and gathers their notes."""

    def __init__(self) -> None:
        self.notes = Notes()
        self.picture_files: dict[str, str] = {}
        """By identity, the picture cells that are no address, and so may name a file in a zip."""
        # Types and places repeat, so each cell is read once and its strings are shared.
        self._types_in = cache(_types_in)
        self._places_in = cache(cells.places_in)
        self._identity = cache(identity)
        self._is_number = cache(cells.is_number)

    def parse(self, texts: Mapping[Role, str], place_cells: Sequence[str]) -> Species:
        name = cells.text_of(texts.get(Role.NAME, ""))
        types = self._types_in(texts.get(Role.TYPE, ""), texts.get(Role.SECOND_TYPE, ""))
        places = list(chain.from_iterable(map(self._places_in, place_cells)))
        self._require_basics(name, types[:2], places)
        if len(types) > 2:
            self.notes.add("Kept only the first two types of", name)
        basics = (
            name,
            types[0],
            _distinct(places, self._identity),
            types[1] if types[1:] else None,
        )
        if not any(map(texts.get, _DETAILS)):
            return Species(*basics)
        details = {role: _detail(texts.get(role, "")) for role in _DETAILS}
        return Species(
            *basics,
            shown_as=self._shown_as(name, details[Role.SHOWN_AS]),
            rarity=self._rarity(details[Role.RARITY]),
            description=self._description(name, details[Role.DESCRIPTION]),
            picture=self._picture(name, details[Role.PICTURE]),
            evolves_into=_distinct(cells.items_of(texts.get(Role.EVOLVES_INTO, ""))),
            body=self._trait(Role.BODY, details),
            colour=self._trait(Role.COLOUR, details),
            invader=self._invades(name, details),
        )

    def _require_basics(self, name: str, types: Sequence[str], places: Sequence[str]) -> None:
        if not name:
            raise Incomplete("The name is missing.")
        if not types or not places:
            problem = Incomplete(
                _("{name} has no continent.", name=quoted(name))
                if types
                else _("{name} has no type.", name=quoted(name))
            )
            problem.lacks = (Role.TYPE,) * (not types) + (Role.CONTINENT,) * (not places)
            raise problem
        if len(longest := max(name, *types, *places, key=len)) > MAX_NAME_LENGTH:
            limit = f"{MAX_NAME_LENGTH} characters"
            raise Incomplete(f"{quoted(longest)} is over the limit of {limit}.")
        if any(map(self._is_number, (*types, *places))):
            raise Incomplete(f"{quoted(name)} has a number where a type or a continent belongs.")

    def _shown_as(self, name: str, text: str) -> str | None:
        if len(text) > MAX_NAME_LENGTH:
            self.notes.add(f"Left out a shown name of over {MAX_NAME_LENGTH} characters for", name)
            return None
        return text or None

    def _rarity(self, word: str) -> Rarity:
        rarity = rarity_named(word)
        if word and not rarity and not cells.says_no(word):
            self.notes.add("Counted as common, since it is not uncommon, rare or legendary", word)
        return rarity or Rarity.COMMON

    def _trait(self, role: Role, details: Mapping[Role, str]) -> str | None:
        if (value := details[role] and TRAITS[role].read(details[role])) is None:
            self.notes.add(TRAITS[role].note, details[role])
        return value or None

    def _invades(self, name: str, details: Mapping[Role, str]) -> bool:
        if not self._trait(Role.INVADER, details):
            return False
        if guardian_named(name) or guardian_named(details[Role.SHOWN_AS]):
            self.notes.add("Godzilla and Mothra are the guardians, so these never invade", name)
            return False
        return True

    def _description(self, name: str, text: str) -> str | None:
        if len(text) > MAX_DESCRIPTION_LENGTH:
            self.notes.add(f"Cut the description at {MAX_DESCRIPTION_LENGTH} characters for", name)
            return cells.text_of(text[:MAX_DESCRIPTION_LENGTH])
        return text or None

    def _picture(self, name: str, address: str) -> str | None:
        if not address:
            return None
        if "://" not in address and len(address) <= MAX_ADDRESS_LENGTH:
            self.picture_files.setdefault(identity(name), address)
            return None
        if len(address) > MAX_ADDRESS_LENGTH or not _ADDRESS.fullmatch(address):
            self.notes.add(_NOT_AN_ADDRESS, name)
            return None
        lasting = lasting_link(address)
        if lasting is None:
            self.notes.add(_TEMPORARY_PICTURE, name)
        elif lasting != address:
            self.notes.add(_ATTACHED_PICTURE, name)
        return lasting


def _detail(cell: str) -> str:
    text = cell and cells.text_of(cell)
    return "" if cells.says_nothing(text) else text


def _distinct(names: Sequence[str], key: Callable[[str], str] = identity) -> tuple[str, ...]:
    if len(set(map(key, names))) == len(names):
        return tuple(names)
    firsts: dict[str, str] = {}
    for name in names:
        firsts.setdefault(key(name), name)
    return tuple(firsts.values())


def _types_in(first_cell: str, second_cell: str) -> tuple[str, ...]:
    if not (listed := cells.types_in(first_cell)):
        return ()
    others = (*listed[1:], *cells.types_in(second_cell))
    return _distinct([listed[0], *(type for type in others if not cells.says_no(type))])
