"""A Pokédex as CSV that imports back to the same Pokédex."""

from collections.abc import Collection
from itertools import chain

from kaijudex.formats.pokedex.fields import texts_of
from kaijudex.formats.pokedex.roles import Role
from kaijudex.formats.table import write_rows
from kaijudex.rules.species import Species


def write_pokedex(species: Collection[Species]) -> bytes:
    """Every role has a column, unless names, types and continents are all there is."""
    if all(one == Species(one.name, one.type, one.continents) for one in species):
        plain_rows = ([one.name, one.type, *one.continents] for one in species)
        return write_rows(chain([["name", "type", "continents"]], plain_rows))
    header = ["continents" if role is Role.CONTINENT else role.value for role in Role]
    return write_rows(chain([header], (list(texts_of(one).values()) for one in species)))
