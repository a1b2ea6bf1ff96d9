"""Autocomplete for the names in a server's Pokédex."""

from kaijudex.actor import Actor
from kaijudex.discord_ui.framework.autocomplete import nearest_names, suggesting
from kaijudex.services.pokedex import lookups
from kaijudex.storage.store import Store


@suggesting
def continents(store: Store, actor: Actor, typed: str) -> dict[str, str]:
    return nearest_names(lookups.current(store, actor).continent_names, typed)


@suggesting
def pokemon(store: Store, actor: Actor, typed: str) -> dict[str, str]:
    return nearest_names(lookups.current(store, actor).pokemon_names, typed)


@suggesting
def types(store: Store, actor: Actor, typed: str) -> dict[str, str]:
    return nearest_names(lookups.current(store, actor).type_names, typed)


@suggesting
def pokemon_list(store: Store, actor: Actor, typed: str) -> dict[str, str]:
    """Completes the name after the last comma."""
    before, comma, last = typed.rpartition(",")
    names = nearest_names(lookups.current(store, actor).pokemon_names, last)
    return {whole: whole for name in names for whole in [f"{before}, {name}" if comma else name]}
