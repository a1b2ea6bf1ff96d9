"""Pokédexes into tables and out again."""

from kaijudex.storage.pokedex.reading import StoredPokedex, in_use

__all__ = ["StoredPokedex", "in_use"]
