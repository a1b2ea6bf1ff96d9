"""Putting a file's rows into a world that keeps its other species."""

from dataclasses import replace

from kaijudex.formats.pokedex.entries import link_evolutions
from kaijudex.formats.pokedex.reader import PokedexReading
from kaijudex.formats.pokedex.roles import Role
from kaijudex.formats.pokedex.sheet import Notes
from kaijudex.rules.names import identity
from kaijudex.rules.species import FACTS, Species
from kaijudex.rules.world import World


def added_to(world: World, reading: PokedexReading) -> tuple[tuple[Species, ...], list[str]]:
    """Returns the world's species with the file's, and the notes on the file.

    A row for a present species changes only what the file has columns for. Types and continents
    are spelt as in the world, and an evolution may name a species of either.
    """
    types, places = ({identity(n): n for n in names} for names in (world.types, world.continents))
    filled = reading.layout.filled
    given = {"name", *(fact for fact in FACTS if fact in filled)}
    given |= {"second_type"} if Role.TYPE in filled else set()
    given |= {"continents"} if Role.CONTINENT in filled or reading.layout.joins_sheets else set()
    species = dict(world.by_identity)
    for row in reading.species:
        one = replace(row, evolves_into=reading.written_evolutions.get(row.name, ()))
        if present := world.species(row.name):
            one = replace(present, **{fact: getattr(one, fact) for fact in given})
        first, *second = dict.fromkeys(types.get(identity(type), type) for type in one.types)
        homes = tuple(places.get(identity(home), home) for home in one.continents)
        one = replace(one, type=first, second_type=next(iter(second), None), continents=homes)
        species[identity(row.name)] = one
    linked = link_evolutions(list(species.values()), notes := Notes())
    others = [note for note in reading.notes if note not in reading.evolution_notes]
    return linked, [*others, *notes.sentences()]
