"""What a Pokédex's own types play as. It is one small value, so it rides along with other reads."""

from collections.abc import Mapping

from sqlalchemy import bindparam, select

from kaijudex.formats.pokedex.words import standard_type
from kaijudex.rules.names import identity
from kaijudex.rules.own_types import PlaysAs, assign
from kaijudex_db.models.pokedex import Pokedex

PLAYS_AS = (
    select(Pokedex.plays_as)
    .where(Pokedex.server_id == bindparam("server_id"))
    .correlate(None)
    .scalar_subquery()
    .label("plays_as")
)
"""A column for a statement with a `server_id` parameter. The bundled Pokédex has no own types."""


def after_change(uses: Mapping[str, int], kept: PlaysAs) -> dict[str, str]:
    """A type keeps what it played as. A new one that is a translation plays as its original."""
    originals = {identity(name): type for name in uses if (type := standard_type(name))}
    return assign(uses, {**originals, **kept})
