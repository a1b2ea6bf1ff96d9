"""The species that invade a world. An invasion knows each by the name that it is shown as."""

from collections.abc import Collection

from sqlalchemy import select

from kaijudex.rules.invasion.line import SPACE_MONSTERS, PossibleInvader
from kaijudex.rules.own_types import types_in_world
from kaijudex.rules.species import Look, shown_name
from kaijudex.storage.pokedex import StoredPokedex, search
from kaijudex.storage.pokedex.query_cache import Source, cached, here
from kaijudex_db.models.pokedex import Pokemon

_MARKED = (
    select(Pokemon.name, Pokemon.shown_as, Pokemon.type, Pokemon.second_type)
    .where(here(Pokemon), Pokemon.invader)
    .order_by(Pokemon.number)
)


@cached
def possible(source: Source) -> tuple[PossibleInvader, ...]:
    marked = (
        PossibleInvader(shown_name(name, shown_as), types_in_world(type, second, source.plays_as))
        for name, shown_as, type, second in source.rows(_MARKED)
    )
    return tuple(marked) or SPACE_MONSTERS


def looks(pokedex: StoredPokedex, names: Collection[str]) -> dict[str, Look]:
    """Today's look of each that is still one of the world's invaders."""
    known = search.names_like(pokedex, names)
    rows = pokedex.rows_among(match for name in sorted(names) for match in known.bearing(name))
    return {row.shown_name: row.look for row in rows.values() if row.invader}
