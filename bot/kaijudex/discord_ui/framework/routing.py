"""Joins handlers to the dispatcher: `@answered` for slash commands, and `@on` for controls."""

import inspect
from collections.abc import Awaitable, Callable, Coroutine
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar, cast

import discord

from kaijudex.discord_ui.framework.controls import Action, parse_numbers
from kaijudex.discord_ui.framework.delivery import ReplyMode
from kaijudex.discord_ui.framework.dispatcher import Dispatcher
from kaijudex.discord_ui.framework.reply import Reply
from kaijudex.discord_ui.framework.request import Request
from kaijudex.errors import Refusal

P = ParamSpec("P")
ClickHandler = Callable[..., Awaitable[Reply]]
H = TypeVar("H", bound=ClickHandler)
CommandHandler = Callable[Concatenate[Request, P], Awaitable[Reply | discord.ui.Modal]]
Callback = Callable[Concatenate[discord.Interaction, P], Coroutine[Any, Any, None]]

CLICK_HANDLERS: dict[str, tuple[ReplyMode, ClickHandler]] = {}


class _HasDispatcher(Protocol):
    dispatcher: Dispatcher


def dispatcher_of(interaction: discord.Interaction) -> Dispatcher:
    return cast(_HasDispatcher, interaction.client).dispatcher


def answered(mode: ReplyMode = ReplyMode.PUBLIC) -> Callable[[CommandHandler[P]], Callback[P]]:
    """Turn a function from a request to a reply into a slash command's callback."""

    def decorate(handler: CommandHandler[P]) -> Callback[P]:
        @wraps(handler)
        async def callback(
            interaction: discord.Interaction, /, *args: P.args, **kwargs: P.kwargs
        ) -> None:
            name = f"/{interaction.command.qualified_name}" if interaction.command else "command"
            await dispatcher_of(interaction).answer(
                interaction, name, mode, lambda request: handler(request, *args, **kwargs)
            )

        return callback

    return decorate


def on(action: Action, mode: ReplyMode = ReplyMode.IN_PLACE) -> Callable[[H], H]:
    """Register the function that gets a request and the numbers in the control's id."""

    def register(handler: H) -> H:
        CLICK_HANDLERS[action] = mode, handler
        return handler

    return register


async def route_click(interaction: discord.Interaction) -> None:
    data = cast(dict[str, Any], interaction.data)
    action, *texts = data["custom_id"].split(":")
    try:
        mode, handler = CLICK_HANDLERS[action]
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
    return Refusal("That is out of date. Run the command again, or see /help.")
