"""The controls that look things up in the Pokédex, or edit it."""

from enum import StrEnum


class PokedexAction(StrEnum):
    CONTINENT_PAGE = "pokedex.continent"
    TYPE_PAGE = "pokedex.type"
    WORLD_PAGE = "pokedex.world"
