"""The look that all screens share."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from discord import Embed

from kaijudex.discord_ui.framework import Reply
from kaijudex.discord_ui.framework.controls import MAX_OPTIONS
from kaijudex.discord_ui.framework.reply import Drawing, File, Row
from kaijudex.discord_ui.framework.text import DESCRIPTION, FIELD, TITLE, clip, fit, length, plain
from kaijudex.language import _, format_number
from kaijudex.pictures.portraits import portrait
from kaijudex.rules.elements import Type, plays_as
from kaijudex.rules.showing import Paging
from kaijudex.rules.species import Look, capitalised, lasting_link
from kaijudex.wording.pokedex import continent_name
from kaijudex.wording.types import type_name

T = TypeVar("T")

GREEN = 0x3BA55D
RED = 0xD9493E
BLUE = 0x3F7FD9
AMBER = 0xE0A030
SHORT_NAME = 36
"""How much of a name a list shows."""

_TYPE_ICONS = {
    "normal": "⚪",
    "fire": "🔥",
    "water": "💧",
    "electric": "⚡",
    "grass": "🌿",
    "ice": "🧊",
    "fighting": "🥊",
    "poison": "🧪",
    "ground": "🟤",
    "flying": "🪶",
    "psychic": "🔮",
    "bug": "🐛",
    "rock": "🪨",
    "ghost": "👻",
    "dragon": "🐉",
    "dark": "🌙",
    "steel": "🔩",
    "fairy": "✨",
}
_MAX_NOTE_LENGTH = 300


def page_of(items: Sequence[T], number: int, size: int) -> tuple[Sequence[T], Paging]:
    paging = Paging.within(len(items), size, number)
    return items[paging.start : paging.start + size], paging


def options_around(items: Sequence[T], position: int, room: int = MAX_OPTIONS) -> Sequence[T]:
    """Takes as many items as a menu has room for, from either side of a position."""
    start = max(min(position - room // 2, len(items) - room), 0)
    return items[start : start + room]


def page_label(paging: Paging) -> str:
    if paging.pages == 1:
        return ""
    return _("Page {page} of {pages}", page=paging.number + 1, pages=paging.pages)


def card(title: str, *lines: str, colour: int = BLUE, footer: Sequence[str] = ()) -> Embed:
    """Makes an embed without the empty parts. All but the footer is Markdown."""
    description = fit([line for line in lines if line], DESCRIPTION)
    embed = Embed(title=clip(title, TITLE), description=description or None, colour=colour)
    return embed.set_footer(text=" · ".join(filter(None, footer))) if any(footer) else embed


def add_list(
    embed: Embed, name: str, items: Sequence[str], separator: str = "\n", room: int = FIELD
) -> None:
    if items:
        embed.add_field(name=clip(name, TITLE), value=fit(items, room, separator), inline=False)


def add_notes(embed: Embed, notes: Sequence[str]) -> list[File]:
    """Lists the notes in the embed. Returns a file of them if they do not all fit."""
    lines = [f"• {plain(note, _MAX_NOTE_LENGTH)}" for note in notes]
    add_list(embed, _("Notes"), lines)
    is_cut = length("\n".join(lines)) > FIELD
    return [File("notes.txt", "\n".join(notes).encode())] if is_cut else []


def counts(numbers: Mapping[str, int], shown: Callable[[str], str]) -> list[str]:
    return [f"{shown(name)}\u00a0{format_number(number)}" for name, number in numbers.items()]


def brief(name: str) -> str:
    """Escapes a name, and cuts it to fit a list."""
    return plain(name, SHORT_NAME)


def brief_capitalised(name: str) -> str:
    """Does as `brief` for a name that may be stored in lower case."""
    return brief(capitalised(name))


def brief_continent(name: str) -> str:
    return brief(continent_name(name))


def type_icon(type: Type) -> str:
    return _TYPE_ICONS.get(plays_as(type), "🔹")


def type_label(*types: Type) -> str:
    return " ".join(f"{type_icon(type)}\u00a0{brief(type_name(type))}" for type in types)


def notice(text: str, *rows: Row) -> Reply:
    return Reply(Embed(description=text, colour=BLUE), rows)


def thumbnail(look: Look) -> Drawing | str:
    """Picks a portrait: stored art, or the sheet's address if it lasts, or else a drawing."""
    address = None if look.art else lasting_link(look.picture or "")
    return address or Drawing(portrait, look)
