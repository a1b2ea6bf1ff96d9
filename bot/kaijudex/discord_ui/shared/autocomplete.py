"""Suggestions for a member's monsters, the attacks, and the names in the Pokédex."""

import discord
from discord.app_commands import Choice

from kaijudex.actor import Actor
from kaijudex.discord_ui.framework import Store
from kaijudex.discord_ui.framework.controls import MAX_OPTIONS
from kaijudex.discord_ui.framework.dispatcher import nearest_names, suggesting
from kaijudex.discord_ui.shared.monsters import attack_with_damage
from kaijudex.rules.monster import attack_title
from kaijudex.services import monsters, pokedex

YOURS = "One of your monsters"
YOURS_OR_ACTIVE = "One of your monsters. Default: the active one"


@suggesting
def own_monsters(store: Store, actor: Actor, typed: str) -> dict[str, str]:
    return nearest_names(monsters.names(store, actor), typed)


@suggesting
def ready_to_evolve(store: Store, actor: Actor, typed: str) -> dict[str, str]:
    return nearest_names(monsters.names_to_evolve(store, actor), typed)


@suggesting
def attacks(_: Store, __: Actor, typed: str) -> dict[str, str]:
    nearest = nearest_names(monsters.attack_index(), typed)
    return {attack: attack_with_damage(attack) for attack in nearest}


async def known_attacks(interaction: discord.Interaction, typed: str) -> list[Choice[str]]:
    def find(store: Store, actor: Actor, typed: str) -> dict[str, str]:
        known = monsters.show(store, actor, interaction.namespace.monster).attacks
        nearest = nearest_names(monsters.attack_index(), typed)
        return {attack: attack_title(attack) for attack in nearest if attack in known}

    return await suggesting(find)(interaction, typed)


@suggesting
def continents(store: Store, actor: Actor, typed: str) -> dict[str, str]:
    return pokedex.suggest_continents(store, actor, typed, MAX_OPTIONS)


@suggesting
def pokemon(store: Store, actor: Actor, typed: str) -> dict[str, str]:
    return pokedex.suggest_pokemon(store, actor, typed, MAX_OPTIONS)


@suggesting
def types(store: Store, actor: Actor, typed: str) -> dict[str, str]:
    return pokedex.suggest_types(store, actor, typed, MAX_OPTIONS)


@suggesting
def pokemon_list(store: Store, actor: Actor, typed: str) -> dict[str, str]:
    """Completes the name after the last comma."""
    before, comma, last = typed.rpartition(",")
    start = f"{before}, " if comma else ""
    labels = pokedex.suggest_pokemon(store, actor, last, MAX_OPTIONS).values()
    return {start + label: start + label for label in labels}
