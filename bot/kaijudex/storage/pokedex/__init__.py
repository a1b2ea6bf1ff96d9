"""Pokédexes into tables and out again. Start with `in_use`."""

from kaijudex.storage.pokedex.reading import ID_IN_USE, PLAYS_AS, StoredPokedex, in_use

__all__ = ["ID_IN_USE", "PLAYS_AS", "StoredPokedex", "in_use"]
