"""A Pokédex as CSV that imports back to the same Pokédex."""

from collections.abc import Collection
from itertools import chain

from kaijudex.formats.decoding import write_rows
from kaijudex.formats.limits import MAX_EVOLUTIONS, MAX_EXPORT_BYTES, MIB, over_limit
from kaijudex.formats.pokedex.fields import texts_of
from kaijudex.formats.pokedex.roles import Role
from kaijudex.language import _
from kaijudex.rules.species import Species


def write_pokedex(species: Collection[Species]) -> bytes:
    """Writes a column for every role, unless there are only names, types and continents."""
    if all(one == Species(one.name, one.type, one.continents) for one in species):
        plain_rows = ([one.name, one.type, *one.continents] for one in species)
        return write_rows(chain([["name", "type", "continents"]], plain_rows))
    header = ["continents" if role is Role.CONTINENT else role.value for role in Role]
    rows = ([texts[role] for role in Role] for texts in map(texts_of, species))
    return write_rows(chain([header], rows))


def export_obstacle(species: Collection[Species]) -> str | None:
    """Says why an export of these species would not import back, or None if it would."""
    if max((len(one.evolves_into) for one in species), default=0) > MAX_EVOLUTIONS:
        cause = _(
            "That file is over the limit of {limit} evolutions of one species for a Pokédex file.",
            limit=MAX_EVOLUTIONS,
        )
        return str(over_limit(cause))
    # An export can be far larger than its file, so its texts are measured before it is written.
    size = sum(len("".join(_texts_in(one)).encode()) for one in species)
    if size <= MAX_EXPORT_BYTES and len(write_pokedex(species)) <= MAX_EXPORT_BYTES:
        return None
    return _(
        "An export of that Pokédex would be over the limit of {limit} MiB. "
        "Shorten its names or its lists of places and evolutions, and try again.",
        limit=MAX_EXPORT_BYTES // MIB,
    )


def _texts_in(one: Species) -> list[str]:
    details = filter(None, (one.shown_as, one.description, one.picture, one.body, one.colour))
    return [one.name, *one.types, *one.continents, *one.evolves_into, *details]
