"""A Pokédex as CSV that imports back to the same Pokédex."""

from collections.abc import Collection
from itertools import chain
from string import ascii_letters, digits

from kaijudex.formats.decoding import write_rows
from kaijudex.formats.limits import MAX_EVOLUTIONS, MAX_EXPORT_BYTES, MIB, over_limit
from kaijudex.formats.pokedex.fields import texts_of
from kaijudex.formats.pokedex.roles import Role
from kaijudex.language import _
from kaijudex.rules.species import Species

_NEVER_ESCAPED = f"{ascii_letters}{digits} ".encode() + bytes(range(0x80, 0x100))


def write_pokedex(species: Collection[Species]) -> bytes:
    """Write a column for every role, unless there are only names, types and continents."""
    if all(one == Species(one.name, one.type, one.continents) for one in species):
        plain_rows = ([one.name, one.type, *one.continents] for one in species)
        return write_rows(chain([["name", "type", "continents"]], plain_rows))
    header = ["continents" if role is Role.CONTINENT else role.value for role in Role]
    rows = ([texts[role] for role in Role] for texts in map(texts_of, species))
    return write_rows(chain([header], rows))


def export_obstacle(species: Collection[Species]) -> str | None:
    """Why the export of these would not import back, if it would not."""
    if max((len(one.evolves_into) for one in species), default=0) > MAX_EVOLUTIONS:
        cause = _(
            "That file is over the limit of {limit} evolutions of one species for a Pokédex file.",
            limit=MAX_EVOLUTIONS,
        )
        return str(over_limit(cause))
    # An export can be far larger than its file, so it is written only if bounds cannot decide.
    least, most = 0, 0
    for one in species:
        texts = _texts_in(one)
        data = "".join(texts).encode()
        least += len(data)
        # At worst: an escape of six bytes, quotes around each text, and a row's commas and words.
        most += len(data) + 5 * len(data.translate(None, _NEVER_ESCAPED)) + 12 * len(texts) + 60
    if most <= MAX_EXPORT_BYTES or (
        least <= MAX_EXPORT_BYTES and len(write_pokedex(species)) <= MAX_EXPORT_BYTES
    ):
        return None
    return _(
        "An export of that Pokédex would be over the limit of {limit} MiB. "
        "Shorten its names or its lists of places and evolutions, and try again.",
        limit=MAX_EXPORT_BYTES // MIB,
    )


def _texts_in(one: Species) -> list[str]:
    details = filter(None, (one.second_type, one.shown_as, one.description, one.picture))
    return [one.name, one.type, *one.continents, *one.evolves_into, *details]
