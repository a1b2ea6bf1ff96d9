"""Joins handlers to the dispatcher: `@answered` for slash commands, and `Control` for the rest."""

import inspect
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Mapping
from functools import wraps
from typing import Any, Concatenate, NamedTuple, ParamSpec, Protocol, cast

import discord
from discord import app_commands

from kaijudex.discord_ui.framework.controls import parse_numbers
from kaijudex.discord_ui.framework.delivery import ReplyMode
from kaijudex.discord_ui.framework.dispatcher import Dispatcher
from kaijudex.discord_ui.framework.reply import Reply
from kaijudex.discord_ui.framework.request import Request
from kaijudex.errors import NextStep, Refusal

P = ParamSpec("P")
CommandHandler = Callable[Concatenate[Request, P], Awaitable[Reply | discord.ui.Modal]]
Callback = Callable[Concatenate[discord.Interaction, P], Coroutine[Any, Any, None]]


SlashCommand = app_commands.Command[Any, ..., Any]
TopCommand = SlashCommand | app_commands.Group


class Control(NamedTuple):
    """A button, menu or form. Its handler gets a request, then the numbers in the control's id."""

    action: str
    handler: Callable[..., Awaitable[Reply | discord.ui.Modal]]
    mode: ReplyMode = ReplyMode.IN_PLACE


def command_group(
    name: str, description: str, commands: Iterable[SlashCommand], **options: Any
) -> app_commands.Group:
    group = app_commands.Group(name=name, description=description, **options)
    for command in commands:
        group.add_command(command)
    return group


class _HasDispatcher(Protocol):
    dispatcher: Dispatcher


def dispatcher_of(interaction: discord.Interaction) -> Dispatcher:
    return cast(_HasDispatcher, interaction.client).dispatcher


def answered(
    mode: ReplyMode | Callable[..., ReplyMode] = ReplyMode.PUBLIC,
) -> Callable[[CommandHandler[P]], Callback[P]]:
    """Turn a function from a request to a reply into a slash command's callback.

    Where the mode depends on the command's options, give a function that takes them by name.
    """

    def decorate(handler: CommandHandler[P]) -> Callback[P]:
        @wraps(handler)
        async def callback(
            interaction: discord.Interaction, /, *args: P.args, **kwargs: P.kwargs
        ) -> None:
            name = f"/{interaction.command.qualified_name}" if interaction.command else "command"
            await dispatcher_of(interaction).answer(
                interaction,
                name,
                mode(**kwargs) if callable(mode) else mode,
                lambda request: handler(request, *args, **kwargs),
            )

        return callback

    return decorate


async def route_click(interaction: discord.Interaction, controls: Mapping[str, Control]) -> None:
    data = cast(dict[str, Any], interaction.data)
    action, *texts = data["custom_id"].split(":")
    try:
        _, handler, mode = controls[action]
        numbers = parse_numbers(texts + data.get("values", []))
        inspect.signature(handler).bind(interaction, *numbers)
    except (KeyError, ValueError, TypeError):
        await refuse(interaction, out_of_date())
    else:
        await dispatcher_of(interaction).answer(
            interaction, action, mode, lambda request: handler(request, *numbers)
        )


async def refuse(interaction: discord.Interaction, error: Exception) -> None:
    """Answer an interaction that never reached a handler."""

    async def fail(_: Request) -> Reply:
        raise error

    await dispatcher_of(interaction).answer(interaction, "unknown", ReplyMode.PRIVATE, fail)


def out_of_date() -> Refusal:
    return Refusal("That is out of date. Run the command again.", NextStep("Or see", "help"))
