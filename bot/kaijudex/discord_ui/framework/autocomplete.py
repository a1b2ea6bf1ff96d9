"""Autocomplete. Discord cannot be asked to wait for it, so when in doubt it suggests nothing."""

import asyncio
from collections.abc import Callable, Coroutine, Mapping
from typing import Any, TypeVar

import discord
from discord.app_commands import Choice

from kaijudex.actor import Actor
from kaijudex.discord_ui.framework.controls import MAX_OPTIONS
from kaijudex.discord_ui.framework.routing import dispatcher_of
from kaijudex.discord_ui.framework.text import clip, length
from kaijudex.errors import Refusal
from kaijudex.language import speaking
from kaijudex.rules.name_search import NameIndex
from kaijudex.storage.store import Store

V = TypeVar("V", str, int)
Autocomplete = Callable[[discord.Interaction, str], Coroutine[Any, Any, list[Choice[V]]]]
_TIMEOUT_SECONDS = 2
_MAX_CHOICE_LENGTH = 100


def suggesting(find: Callable[[Store, Actor, str], Mapping[V, str]]) -> Autocomplete[V]:
    """`find` gives the label for each value."""

    async def suggest(interaction: discord.Interaction, typed: str) -> list[Choice[V]]:
        request = dispatcher_of(interaction).request(interaction)
        try:
            async with asyncio.timeout(_TIMEOUT_SECONDS):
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
