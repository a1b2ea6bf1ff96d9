"""The controls that look things up."""

from enum import StrEnum


class PokedexAction(StrEnum):
    CONTINENT_PAGE = "pokedex.continent"
    TYPE_PAGE = "pokedex.type"
    WORLD_PAGE = "pokedex.world"
    VISIT = "pokedex.visit"
