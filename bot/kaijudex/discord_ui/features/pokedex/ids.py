"""The controls that look things up in the Pokédex, or edit it."""

from enum import StrEnum


class PokedexAction(StrEnum):
    CONTINENT_PAGE = "pokedex.continent"
    TYPE_PAGE = "pokedex.type"
    WORLD_PAGE = "pokedex.world"
    VISIT = "pokedex.visit"
    EDIT = "pokedex.edit"
    OPEN_FORM = "pokedex.form"
    SAVE = "pokedex.save"
    OPEN_ADD_FORM = "pokedex.new"
    ADD = "pokedex.add"
    ASK_TO_REMOVE = "pokedex.ask_remove"
    REMOVE = "pokedex.remove"
