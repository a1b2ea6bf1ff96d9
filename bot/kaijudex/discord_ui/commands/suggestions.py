"""Autocomplete. Discord cannot be asked to wait for it, so when in doubt it suggests nothing."""

import asyncio
from collections.abc import Callable, Coroutine, Mapping
from typing import Any, TypeVar

import discord
from discord.app_commands import Choice

from kaijudex.actor import MAX_ID, Actor
from kaijudex.discord_ui.framework.controls import MAX_OPTIONS
from kaijudex.discord_ui.framework.routing import dispatcher_of
from kaijudex.discord_ui.screens.history import describe_briefly
from kaijudex.errors import Refusal
from kaijudex.rules.monster import BASE_DAMAGE, attack_title
from kaijudex.rules.name_search import NameIndex
from kaijudex.rules.safe_text import shorten
from kaijudex.services import history, monsters
from kaijudex.services.pokedex import lookups
from kaijudex.storage import monsters as stored_monsters
from kaijudex.storage.store import Store

V = TypeVar("V", str, int)
Autocomplete = Callable[[discord.Interaction, str], Coroutine[Any, Any, list[Choice[V]]]]

_TIMEOUT_SECONDS = 2
_MAX_CHOICE_LENGTH = 100


def _suggesting(find: Callable[[Store, Actor, str], Mapping[V, str]]) -> Autocomplete[V]:
    """`find` gives the label for each value."""

    async def suggest(interaction: discord.Interaction, typed: str) -> list[Choice[V]]:
        try:
            async with asyncio.timeout(_TIMEOUT_SECONDS):
                found = await dispatcher_of(interaction).request(interaction).read(find, str(typed))
        except (Refusal, TimeoutError):
            return []
        return [
            Choice(name=shorten(label, _MAX_CHOICE_LENGTH), value=value)
            for value, label in found.items()
            if len(str(value)) <= _MAX_CHOICE_LENGTH
        ]

    return suggest


def _nearest(names: NameIndex, typed: str) -> dict[str, str]:
    return {name: name for name in names.suggest(typed, MAX_OPTIONS)}


@_suggesting
def continents(store: Store, actor: Actor, typed: str) -> dict[str, str]:
    return _nearest(lookups.current(store, actor).continent_names, typed)


@_suggesting
def pokemon(store: Store, actor: Actor, typed: str) -> dict[str, str]:
    return _nearest(lookups.current(store, actor).pokemon_names, typed)


@_suggesting
def types(store: Store, actor: Actor, typed: str) -> dict[str, str]:
    return _nearest(lookups.current(store, actor).type_names, typed)


@_suggesting
def pokemon_list(store: Store, actor: Actor, typed: str) -> dict[str, str]:
    """Completes the name after the last comma."""
    before, comma, last = typed.rpartition(",")
    names = _nearest(lookups.current(store, actor).pokemon_names, last)
    return {whole: whole for name in names for whole in [f"{before}, {name}" if comma else name]}


@_suggesting
def own_monsters(store: Store, actor: Actor, typed: str) -> dict[str, str]:
    return _nearest(stored_monsters.index(monsters.list_all(store, actor)), typed)


@_suggesting
def attacks(_: Store, __: Actor, typed: str) -> dict[str, str]:
    return {
        attack: f"{attack_title(attack)} · {BASE_DAMAGE[attack]} damage"
        for attack in _nearest(monsters.ATTACKS, typed)
    }


async def known_attacks(interaction: discord.Interaction, typed: str) -> list[Choice[str]]:
    def find(store: Store, actor: Actor, typed: str) -> dict[str, str]:
        known = monsters.show(store, actor, interaction.namespace.monster).attacks
        nearest = _nearest(monsters.ATTACKS, typed)
        return {attack: attack_title(attack) for attack in nearest if attack in known}

    return await _suggesting(find)(interaction, typed)


@_suggesting
def history_entries(store: Store, actor: Actor, typed: str) -> dict[int, str]:
    """The newest entries, or those from the typed number down."""
    digits = typed.strip("# ")[:18]
    before = int(digits) + 1 if digits.isdecimal() else MAX_ID
    page = history.page(store, actor, before=before, size=MAX_OPTIONS)
    return {entry.number: describe_briefly(entry) for entry in page.entries}
