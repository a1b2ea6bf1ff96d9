"""Buttons, menus and forms. Each carries all its state in its id: `action:number:number…`."""

from collections.abc import Sequence
from typing import Any

import discord
from discord import ButtonStyle

from kaijudex.actor import MAX_ID
from kaijudex.discord_ui.framework.reply import Row
from kaijudex.rules.safe_text import shorten

MAX_OPTIONS = 25


def parse_numbers(texts: Sequence[str]) -> list[int]:
    """Raises ValueError unless each is a number that the database could hold."""
    numbers = [int(text) for text in texts]
    if not all(0 <= number <= MAX_ID for number in numbers):
        raise ValueError(numbers)
    return numbers


def button(
    label: str,
    action: str,
    *numbers: int,
    style: ButtonStyle = ButtonStyle.secondary,
    emoji: str | None = None,
    disabled: bool = False,
) -> discord.ui.Button[Any]:
    return discord.ui.Button(
        label=shorten(label, 80),
        custom_id=_id(action, numbers),
        style=style,
        emoji=emoji,
        disabled=disabled,
    )


def menu(
    prompt: str, options: list[discord.SelectOption], action: str, *numbers: int, most: int = 1
) -> discord.ui.Select[Any]:
    """The handler gets the chosen values after the numbers."""
    return discord.ui.Select(
        custom_id=_id(action, numbers), placeholder=prompt, options=options, max_values=most
    )


def option(label: str, value: int, detail: str, *, is_chosen: bool = False) -> discord.SelectOption:
    return discord.SelectOption(
        label=shorten(label, 100),
        value=str(value),
        description=shorten(detail, 100),
        default=is_chosen,
    )


def pager(page: int, pages: int, action: str, *numbers: int) -> Row:
    """The handler gets the wanted page, from 0, after the numbers. Paging wraps round."""
    if pages <= 1:
        return []
    # With two pages both ways lead to the same one, and ids in a message must differ.
    back = [button("Previous", action, *numbers, (page - 1) % pages)] if pages > 2 or page else []
    onward = [button("Next", action, *numbers, (page + 1) % pages)] if pages > 2 or not page else []
    return back + onward


def _id(action: str, numbers: Sequence[int]) -> str:
    return ":".join([action, *map(str, numbers)])
