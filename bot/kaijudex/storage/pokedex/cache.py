"""Unused. It goes with `Store.pokedexes`."""


class PokedexCache:
    pass
