"""Autocomplete for the names in a server's Pokédex."""

from kaijudex.actor import Actor
from kaijudex.discord_ui.framework.autocomplete import suggesting
from kaijudex.discord_ui.framework.controls import MAX_OPTIONS
from kaijudex.services.pokedex import lookups
from kaijudex.storage.store import Store


@suggesting
def continents(store: Store, actor: Actor, typed: str) -> dict[str, str]:
    return lookups.suggest_continents(store, actor, typed, MAX_OPTIONS)


@suggesting
def pokemon(store: Store, actor: Actor, typed: str) -> dict[str, str]:
    return lookups.suggest_pokemon(store, actor, typed, MAX_OPTIONS)


@suggesting
def types(store: Store, actor: Actor, typed: str) -> dict[str, str]:
    return lookups.suggest_types(store, actor, typed, MAX_OPTIONS)


@suggesting
def pokemon_list(store: Store, actor: Actor, typed: str) -> dict[str, str]:
    """Completes the name after the last comma."""
    before, comma, last = typed.rpartition(",")
    start = f"{before}, " if comma else ""
    labels = lookups.suggest_pokemon(store, actor, last, MAX_OPTIONS).values()
    return {start + label: start + label for label in labels}
