"""A species from the text given for each role, and back. Files and edits share these rules."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache, partial
from itertools import chain
from typing import NamedTuple

from kaijudex.errors import Refusal
from kaijudex.formats.decoding import write_rows
from kaijudex.formats.limits import MAX_EVOLUTIONS, MAX_EXPORT_BYTES, MIB, over_limit
from kaijudex.formats.pokedex import cells
from kaijudex.formats.pokedex.roles import REQUIRED_ROLES, Role
from kaijudex.formats.pokedex.sheet import Notes
from kaijudex.formats.words import rarity_named
from kaijudex.language import Message, _, lazy
from kaijudex.rules.battles import guardian_named
from kaijudex.rules.names import MAX_NAME_LENGTH, identity
from kaijudex.rules.showing import quoted
from kaijudex.rules.species import BODY_NAMES, MAX_DESCRIPTION_LENGTH, Rarity, Species, lasting_link

MAX_ADDRESS_LENGTH = 1000

# Discord refuses a whole message over an address that it finds malformed.
_ADDRESS = re.compile(
    r"https://([a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?\.)+[a-z][a-z0-9-]{1,62}(:\d{1,4})?"
    r'([/?#][^\s<>"]*)?',
    re.IGNORECASE | re.ASCII,
)
_DETAILS = frozenset(Role) - {*REQUIRED_ROLES, Role.SECOND_TYPE}

_NOT_AN_ADDRESS = lazy("Left out a picture that is not an https address for: {examples}.")
_TEMPORARY_PICTURE = lazy(
    "Discord soon deletes a picture that only you can see. Post it in a channel, and use that "
    "link. These species have a drawn portrait until then: {examples}."
)
_ATTACHED_PICTURE = lazy(
    "A picture from a Discord message shows only while that message exists. "
    "Keep the messages with the pictures of these species: {examples}."
)
_LACKS = {Role.TYPE: lazy("{name} has no type."), Role.CONTINENT: lazy("{name} has no continent.")}
_TOO_LONG = lazy("{name} is over the limit of {limit} characters.")
_HAS_NUMBER = lazy("{name} has a number where a type or a continent belongs.")

YES = "yes"


class Incomplete(Refusal):
    """A row that lacks a type or a continent, which a default could fill."""

    def __init__(self, name: str, lacks: Sequence[Role]) -> None:
        super().__init__(_LACKS[lacks[0]](name=quoted(name)))
        self.lacks = lacks


def parse_species(texts: Mapping[Role, str]) -> tuple[Species, list[str]]:
    """Makes a species, with notes on what was left out. Its evolutions are left unchecked."""
    parser = SpeciesParser()
    species = parser.parse(texts, [texts.get(Role.CONTINENT, "")])
    if parser.picture_files:
        parser.notes.add(_NOT_AN_ADDRESS, species.name)
    return species, parser.notes.sentences()


def texts_of(species: Species) -> dict[Role, str]:
    """Returns the texts that `parse_species` reads as this species."""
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

    def parse(self, texts: Mapping[Role, str], place_cells: Sequence[str]) -> Species:
        name = cells.text_of(texts.get(Role.NAME, ""))
        types = self._types_in(texts.get(Role.TYPE, ""), texts.get(Role.SECOND_TYPE, ""))
        places = _distinct([*chain.from_iterable(map(self._places_in, place_cells))])
        _check_basics(name, types[:2], places)
        if len(types) > 2:
            self.notes.add(lazy("Kept only the first two types of: {examples}."), name)
        basics = (name, types[0], places, types[1] if len(types) > 1 else None)
        if _DETAILS.isdisjoint(texts):
            return Species(*basics)
        details = {role: _detail(text) if (text := texts.get(role)) else "" for role in _DETAILS}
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

    def _shown_as(self, name: str, text: str) -> str | None:
        if len(text) > MAX_NAME_LENGTH:
            note = lazy("Left out a shown name of over {limit} characters for: {examples}.")
            self.notes.add(note, name, limit=MAX_NAME_LENGTH)
            return None
        return text or None

    def _rarity(self, word: str) -> Rarity:
        rarity = rarity_named(word) if word else None
        if word and not rarity and not cells.says_no(word):
            note = lazy(
                "Counted as common, since it is not uncommon, rare or legendary: {examples}."
            )
            self.notes.add(note, word)
        return rarity or Rarity.COMMON

    def _trait(self, role: Role, details: Mapping[Role, str]) -> str | None:
        if (value := details[role] and TRAITS[role].read(details[role])) is None:
            self.notes.add(TRAITS[role].note, details[role])
        return value or None

    def _invades(self, name: str, details: Mapping[Role, str]) -> bool:
        if not self._trait(Role.INVADER, details):
            return False
        if guardian_named(name) or guardian_named(details[Role.SHOWN_AS]):
            note = lazy("Godzilla and Mothra are the guardians, so these never invade: {examples}.")
            self.notes.add(note, name)
            return False
        return True

    def _description(self, name: str, text: str) -> str | None:
        if len(text) > MAX_DESCRIPTION_LENGTH:
            note = lazy("Cut the description at {limit} characters for: {examples}.")
            self.notes.add(note, name, limit=MAX_DESCRIPTION_LENGTH)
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
    text = cells.text_of(cell)
    return "" if cells.says_nothing(text) else text


def _check_basics(name: str, types: Sequence[str], places: Sequence[str]) -> None:
    if not name:
        raise Refusal(_("The name is missing."))
    if lacks := [role for role, has in zip(_LACKS, (types, places), strict=True) if not has]:
        raise Incomplete(name, lacks)
    if len(longest := max(name, *types, *places, key=len)) > MAX_NAME_LENGTH:
        raise Refusal(_TOO_LONG(name=quoted(longest), limit=MAX_NAME_LENGTH))
    if any(map(cells.is_number, (*types, *places))):
        raise Refusal(_HAS_NUMBER(name=quoted(name)))


def _distinct(names: Sequence[str]) -> tuple[str, ...]:
    """Returns the first spelling of each name."""
    firsts: dict[str, str] = {}
    for name in names:
        firsts.setdefault(identity(name), name)
    return tuple(firsts.values())


def _types_in(first_cell: str, second_cell: str) -> tuple[str, ...]:
    if not (listed := cells.types_in(first_cell)):
        return ()
    others = (*listed[1:], *cells.types_in(second_cell))
    return _distinct([listed[0], *(type for type in others if not cells.says_no(type))])


class Trait(NamedTuple):
    """How to read a role that has a fixed set of values: body, colour or invader."""

    read: Callable[[str], str | None]
    """The value as an export writes it, or None for a text that is not valid."""
    note: Message
    """For a file's values that are not valid."""
    refusal: Message
    """For an edit."""

    def accepts(self, cell: str) -> bool:
        text = cells.text_of(cell)
        return not text or cells.says_nothing(text) or self.read(text) is not None


def _body(text: str) -> str | None:
    return text.lower() if text.lower() in BODY_NAMES else None


def _colour(text: str) -> str | None:
    if re.fullmatch("#[0-9a-f]{6}", colour := text.lower().replace(" ", "")):
        return colour
    from PIL.ImageColor import colormap  # Imported late: most lists name no colour.

    return colour if colour in colormap else None


def _invader(text: str) -> str | None:
    if not cells.is_yes_or_no(text):
        return None
    return YES if cells.is_yes(text) else ""


TRAITS = {
    Role.BODY: Trait(
        _body,
        partial(
            lazy("Left out a body that is not one of {bodies}: {examples}."),
            bodies=", ".join(BODY_NAMES),
        ),
        lazy("{value} is not a body. Choose one of {bodies}."),
    ),
    Role.COLOUR: Trait(
        _colour,
        lazy("Left out a colour that is not a CSS name or #rrggbb: {examples}."),
        lazy("{value} is not a colour. Give a CSS name such as teal, or a code such as #e85030."),
    ),
    Role.INVADER: Trait(
        _invader,
        lazy("Left out an invader mark that is not yes or no: {examples}."),
        lazy("{value} does not say whether it invades. Give yes or no."),
    ),
}


def require_valid_traits(texts: Mapping[Role, str]) -> None:
    """Refuses an edit with an invalid body, colour or invader, which would wipe the old value."""
    for role, trait in TRAITS.items():
        if not trait.accepts(text := texts.get(role, "")):
            raise Refusal(trait.refusal(value=quoted(text), bodies=", ".join(BODY_NAMES)))


def write_pokedex(species: Collection[Species]) -> bytes:
    """Writes a column for every role, unless there are only names, types and continents."""
    if all(one == Species(one.name, one.type, one.continents) for one in species):
        plain_rows = ([one.name, one.type, *one.continents] for one in species)
        return write_rows(chain([["name", "type", "continents"]], plain_rows))
    header = ["continents" if role is Role.CONTINENT else role.value for role in Role]
    rows = ([texts[role] for role in Role] for texts in map(texts_of, species))
    return write_rows(chain([header], rows))


def export_obstacle(species: Collection[Species]) -> str | None:
    """Says why an export of these species would not import back, or None if it would."""
    if max((len(one.evolves_into) for one in species), default=0) > MAX_EVOLUTIONS:
        cause = _(
            "That file is over the limit of {limit} evolutions of one species for a Pokédex file.",
            limit=MAX_EVOLUTIONS,
        )
        return str(over_limit(cause))
    # An export can be far larger than its file, so its texts are measured before it is written.
    size = sum(len("".join(_texts_in(one)).encode()) for one in species)
    if size <= MAX_EXPORT_BYTES and len(write_pokedex(species)) <= MAX_EXPORT_BYTES:
        return None
    return _(
        "An export of that Pokédex would be over the limit of {limit} MiB. "
        "Shorten its names or its lists of places and evolutions, and try again.",
        limit=MAX_EXPORT_BYTES // MIB,
    )


def _texts_in(one: Species) -> list[str]:
    details = filter(None, (one.shown_as, one.description, one.picture, one.body, one.colour))
    return [one.name, *one.types, *one.continents, *one.evolves_into, *details]
