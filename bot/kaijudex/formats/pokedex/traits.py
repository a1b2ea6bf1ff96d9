"""The roles that take one of a fixed set of values: body, colour and invader."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from kaijudex.errors import Refusal
from kaijudex.formats.pokedex import cells
from kaijudex.formats.pokedex.roles import Role
from kaijudex.language import Message, lazy
from kaijudex.rules.safe_text import quoted
from kaijudex.rules.species import BODY_NAMES

YES = "yes"


class Trait(NamedTuple):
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
    """A file only notes a slip. An edit refuses it, or it would wipe the old value."""
    for role, trait in TRAITS.items():
        if not trait.accepts(text := texts.get(role, "")):
            raise Refusal(trait.refusal(value=quoted(text), bodies=", ".join(BODY_NAMES)))
