"""A Pokédex as CSV that imports back to the same Pokédex."""

from collections.abc import Collection
from itertools import chain

from kaijudex.formats.limits import MAX_EVOLUTIONS, MAX_EXPORT_BYTES, MIB, POKEDEX_FILE
from kaijudex.formats.pokedex.fields import texts_of
from kaijudex.formats.pokedex.roles import Role
from kaijudex.formats.table import write_rows
from kaijudex.rules.species import Species

# With its share of the quotes, commas and rarity around it.
_MOST_BYTES_PER_CHARACTER = 12


def write_pokedex(species: Collection[Species]) -> bytes:
    """Every role has a column, unless names, types and continents are all there is."""
    if all(one == Species(one.name, one.type, one.continents) for one in species):
        plain_rows = ([one.name, one.type, *one.continents] for one in species)
        return write_rows(chain([["name", "type", "continents"]], plain_rows))
    header = ["continents" if role is Role.CONTINENT else role.value for role in Role]
    return write_rows(chain([header], (list(texts_of(one).values()) for one in species)))


def export_obstacle(species: Collection[Species]) -> str | None:
    """Why the export of these would not import back, if it would not."""
    if max((len(one.evolves_into) for one in species), default=0) > MAX_EVOLUTIONS:
        return str(POKEDEX_FILE.over_limit(f"{MAX_EVOLUTIONS} evolutions of one species"))
    # A tick or a short shown name can stand for a long name, so the texts are measured unwritten.
    length = sum(map(_characters_in, species))
    if length * _MOST_BYTES_PER_CHARACTER <= MAX_EXPORT_BYTES or (
        length <= MAX_EXPORT_BYTES and len(write_pokedex(species)) <= MAX_EXPORT_BYTES
    ):
        return None
    return (
        f"An export of that Pokédex would be over the limit of {MAX_EXPORT_BYTES // MIB} MiB. "
        "Shorten its names or its lists of places and evolutions, and try again."
    )


def _characters_in(one: Species) -> int:
    details = filter(None, (one.second_type, one.shown_as, one.description, one.picture))
    return len("".join([one.name, one.type, *one.continents, *one.evolves_into, *details]))
