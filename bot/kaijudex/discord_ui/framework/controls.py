"""Buttons, menus and forms. Each carries all its state in its id: `action:number:number…`."""

import secrets
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, NamedTuple

import discord
from discord import ButtonStyle

from kaijudex.actor import MAX_ID
from kaijudex.discord_ui.framework.reply import Row
from kaijudex.discord_ui.framework.text import clip
from kaijudex.language import pgettext
from kaijudex.rules.showing import Paging

MAX_OPTIONS = 25
MAX_BUTTONS_IN_A_ROW = 5
_NONCE_MARK = ":~"

Button = discord.ui.Button[Any]
Action = Callable[..., Awaitable[object]] | str
"""What a control does: its handler, or the action's name where a screen cannot import that."""
ACTION_NAMES: dict[Action, str] = {}


def split_id(custom_id: str) -> list[str]:
    """Splits an id into its action, and then each number as text."""
    return custom_id.partition(_NONCE_MARK)[0].split(":")


def parse_numbers(texts: Sequence[str]) -> list[int]:
    """Parses numbers that the database could hold, or raises ValueError."""
    numbers = [int(text) for text in texts]
    if not all(0 <= number <= MAX_ID for number in numbers):
        raise ValueError(numbers)
    return numbers


def button(
    label: str,
    action: Action,
    *numbers: int,
    style: ButtonStyle = ButtonStyle.secondary,
    emoji: str | None = None,
    disabled: bool = False,
) -> Button:
    return discord.ui.Button(
        label=clip(label, 80),
        custom_id=_id(action, numbers),
        style=style,
        emoji=emoji,
        disabled=disabled,
    )


def menu(
    prompt: str,
    options: list[discord.SelectOption],
    action: Action,
    *numbers: int,
    max_values: int = 1,
    min_values: int = 1,
) -> discord.ui.Select[Any]:
    """Makes a menu. Its handler gets the chosen values after the numbers."""
    return discord.ui.Select(
        custom_id=_id(action, numbers),
        placeholder=prompt,
        options=options,
        min_values=min_values,
        max_values=max_values,
        required=min_values > 0,  # Discord refuses a required menu that may be left empty.
    )


def option(
    label: str, value: int, detail: str = "", *, is_chosen: bool = False
) -> discord.SelectOption:
    return discord.SelectOption(
        label=clip(label, 100),
        value=f"{value:d}",
        description=clip(detail, 100) or None,
        default=is_chosen,
    )


def pager(paging: Paging, action: Action, *numbers: int) -> Row:
    """Makes Previous and Next, which wrap round. The handler gets the page, from 0, last."""
    page, pages = paging.number, paging.pages
    if pages <= 1:
        return []
    # With two pages both ways lead to the same one, and ids in a message must differ.
    back = button(pgettext("button", "Previous"), action, *numbers, (page - 1) % pages)
    onward = button(pgettext("button", "Next"), action, *numbers, (page + 1) % pages)
    return [back, onward] if pages > 2 else [back if page else onward]


class FormField(NamedTuple):
    name: str
    label: str
    value: str = ""
    """Filled in at the start."""
    hint: str = ""
    """Shown under the label."""
    placeholder: str = ""
    is_required: bool = True
    is_long: bool = False
    max_length: int = 4000


def form(
    title: str, fields: Sequence[FormField], action: Action, *numbers: int
) -> discord.ui.Modal:
    """Makes a form. Its handler finds what was typed in `request.form`."""
    # A phone remembers a form by its id, and would fill in an earlier form's values.
    custom_id = _id(action, numbers) + _NONCE_MARK + secrets.token_hex(4)
    modal = discord.ui.Modal(title=clip(title, 45), custom_id=custom_id)
    for field in fields:
        box: discord.ui.TextInput[Any] = discord.ui.TextInput(
            custom_id=field.name,
            default=field.value or None,
            placeholder=clip(field.placeholder, 100) or None,
            required=field.is_required,
            style=discord.TextStyle.paragraph if field.is_long else discord.TextStyle.short,
            max_length=field.max_length,
        )
        hint = clip(field.hint, 100) or None
        modal.add_item(
            discord.ui.Label(text=clip(field.label, 45), description=hint, component=box)
        )
    modal.stop()  # Its submission is routed by id, so it survives a restart.
    return modal


def form_values(submission: dict[str, Any]) -> dict[str, str]:
    """Returns what was typed into a form, by its fields' names."""
    boxes = (label["component"] for label in submission.get("components", []))
    return {box["custom_id"]: box.get("value") or "" for box in boxes}


def _id(action: Action, numbers: Sequence[int]) -> str:
    name = action if isinstance(action, str) else ACTION_NAMES[action]
    return ":".join([name, *(f"{number:d}" for number in numbers)])  # A bool is 0 or 1.
