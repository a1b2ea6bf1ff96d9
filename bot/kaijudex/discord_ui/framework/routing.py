"""Routes to handlers: `@slash_command`, `@suggesting`, and `@control` for components and forms."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable, Coroutine, Mapping
from functools import wraps
from typing import Any, Protocol, TypeVar, cast

import discord
from discord import app_commands
from discord.app_commands import Choice

from kaijudex.actor import Actor
from kaijudex.discord_ui.framework.controls import (
    ACTION_NAMES,
    MAX_OPTIONS,
    parse_numbers,
    split_id,
)
from kaijudex.discord_ui.framework.delivery import ReplyMode
from kaijudex.discord_ui.framework.dispatcher import Dispatcher
from kaijudex.discord_ui.framework.reply import Reply
from kaijudex.discord_ui.framework.request import Request
from kaijudex.discord_ui.framework.text import clip, length
from kaijudex.errors import NextStep, Refusal
from kaijudex.language import _, lazy, speaking
from kaijudex.rules.name_search import NameIndex
from kaijudex.storage.store import Store

Answer = Awaitable[Reply | discord.ui.Modal]
Handler = TypeVar("Handler", bound=Callable[..., Answer])
SlashCommand = app_commands.Command[Any, ..., Any]
TopCommand = SlashCommand | app_commands.Group
V = TypeVar("V", str, int)
Autocomplete = Callable[[discord.Interaction, str], Coroutine[Any, Any, list[Choice[V]]]]

_SECONDS_TO_SUGGEST = 2
_MAX_CHOICE_LENGTH = 100


SLASH_COMMANDS: dict[str, SlashCommand] = {}
CONTROLS: dict[str, tuple[Callable[..., Answer], ReplyMode]] = {}


class _HasDispatcher(Protocol):
    dispatcher: Dispatcher


def dispatcher_of(interaction: discord.Interaction) -> Dispatcher:
    return cast(_HasDispatcher, interaction.client).dispatcher


def slash_command(
    name: str, mode: ReplyMode | Callable[..., ReplyMode] = ReplyMode.PUBLIC
) -> Callable[[Handler], Handler]:
    """Answers a command, such as `monster learn`. The handler's docstring is what Discord shows.

    Where the mode depends on the command's options, give a function that takes them by name.
    """

    def register(handler: Handler) -> Handler:
        @wraps(handler)  # discord.py reads the options from the handler's signature.
        async def callback(interaction: discord.Interaction, /, **options: Any) -> None:
            await dispatcher_of(interaction).answer(
                interaction,
                f"/{name}",
                mode(**options) if callable(mode) else mode,
                lambda request: handler(request, **options),
            )

        SLASH_COMMANDS[name] = app_commands.command(name=name.split()[-1])(callback)
        return handler

    return register


def control(action: str, mode: ReplyMode = ReplyMode.IN_PLACE) -> Callable[[Handler], Handler]:
    """Answers a button, menu or form. The handler gets a request, then the numbers in its id.

    Messages outlive releases, so rename an action when the meaning of its numbers changes. A
    handler with several actions stands for the one written nearest to it.
    """

    def register(handler: Handler) -> Handler:
        if action in CONTROLS:
            raise ValueError(f"Two handlers answer the action {action}.")
        CONTROLS[action] = handler, mode
        ACTION_NAMES.setdefault(handler, action)
        return handler

    return register


async def route_click(interaction: discord.Interaction) -> None:
    data = cast(dict[str, Any], interaction.data)
    action, *texts = split_id(data["custom_id"])
    try:
        handler, mode = CONTROLS[action]
        numbers = parse_numbers(texts + data.get("values", []))
        inspect.signature(handler).bind(interaction, *numbers)
    except (KeyError, ValueError, TypeError):
        await refuse(interaction, out_of_date)
    else:
        await dispatcher_of(interaction).answer(
            interaction, action, mode, lambda request: handler(request, *numbers)
        )


async def refuse(interaction: discord.Interaction, error: Callable[[], Exception]) -> None:
    """Answers an interaction that reached no handler, making the error in the reader's language."""

    async def fail(_request: Request) -> Reply:
        raise error()

    await dispatcher_of(interaction).answer(interaction, "unknown", ReplyMode.PRIVATE, fail)


def out_of_date() -> Refusal:
    return Refusal(
        _("That is out of date. Run the command again."),
        NextStep(lazy("Or see {command}."), "help"),
    )


def suggesting(find: Callable[[Store, Actor, str], Mapping[V, str]]) -> Autocomplete[V]:
    """Makes an autocomplete handler of a function that gives the label for each value.

    Discord cannot be asked to wait for one, so after a refusal or a delay it suggests nothing.
    """

    async def suggest(interaction: discord.Interaction, typed: str) -> list[Choice[V]]:
        request = dispatcher_of(interaction).request(interaction)
        try:
            async with asyncio.timeout(_SECONDS_TO_SUGGEST):
                with speaking(request.language):
                    found = await request.read(find, str(typed))
        except (Refusal, TimeoutError):
            return []
        return [
            Choice(name=clip(label, _MAX_CHOICE_LENGTH), value=value)
            for value, label in found.items()
            if length(str(value)) <= _MAX_CHOICE_LENGTH
        ]

    return suggest


def nearest_names(names: NameIndex, typed: str) -> dict[str, str]:
    return {name: name for name in names.suggest(typed, MAX_OPTIONS)}
