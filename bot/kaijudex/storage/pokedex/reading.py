"""The Pokédex that a server uses, and what the game asks of it."""

from collections.abc import Iterable
from dataclasses import dataclass
from random import Random

from sqlalchemy import Connection, and_, bindparam, func, select

from kaijudex.rules.names import identity
from kaijudex.rules.species import ListedSpecies, Species, draw_by_rarity
from kaijudex.storage.pokedex import listing, search, totals
from kaijudex.storage.pokedex.query_cache import Source
from kaijudex_db.models.pokedex import Pokedex

_BITS_OF_AN_ID = 36

IS_BUNDLED = and_(Pokedex.server_id.is_(None), Pokedex.discard_at.is_(None))
ID_IN_USE = func.coalesce(
    select(Pokedex.id)
    .where(Pokedex.server_id == bindparam("server_id"))
    .correlate(None)
    .scalar_subquery(),
    select(Pokedex.id).where(IS_BUNDLED).correlate(None).scalar_subquery(),
)
"""For a statement with a `server_id` parameter."""
PLAYS_AS = (
    select(Pokedex.plays_as)
    .where(Pokedex.server_id == bindparam("server_id"))
    .correlate(None)
    .scalar_subquery()
    .label("plays_as")
)
"""A column for a statement with a `server_id` parameter. The bundled Pokédex has no own types."""

_IN_USE = select(
    Pokedex.id,
    Pokedex.digest,
    Pokedex.size,
    Pokedex.edits,
    Pokedex.plays_as,
    Pokedex.server_id.is_not(None).label("is_own"),
).where(Pokedex.id == ID_IN_USE)


@dataclass(frozen=True)
class StoredPokedex(Source):
    """Use it only inside its transaction, and get a new one after a change."""

    edits: int
    is_own: bool

    @property
    def version(self) -> int:
        """Changes with each import, reset and edit. Until the first edit, it is the id."""
        return self.id + (self.edits << _BITS_OF_AN_ID)

    def species(self, name: str) -> Species | None:
        return self.species_among([name]).get(name)

    def species_among(self, names: Iterable[str]) -> dict[str, Species]:
        """Under the names as given. Those that the Pokédex lacks are left out."""
        return {name: self.whole(row) for name, row in self.rows_among(names).items()}

    def rows_among(self, names: Iterable[str]) -> dict[str, ListedSpecies]:
        identities = {name: identity(name) for name in names}
        rows = listing.named(self, tuple(identities.values()))
        return {name: row for name, key in identities.items() if (row := rows[key])}

    def whole(self, row: ListedSpecies) -> Species:
        return row.living_in(listing.homes_of(self, row.number))

    def find_row(self, typed: str) -> ListedSpecies:
        """The one species that was meant. No match, or several, is refused with suggestions."""
        if len(matches := search.names_like(self, [typed]).matches(typed)) != 1:
            raise search.not_found(self, typed)
        return self.rows_among(matches)[matches[0]]

    def continent_names(self) -> list[str]:
        return list(totals.continents(self).by_name)

    def find_continent(self, wanted: str | int) -> str:
        return totals.continents(self).find(wanted).name

    def pick_resident(self, continent: str, rng: Random) -> Species:
        place = totals.continents(self).by_name[continent]

        def any_resident() -> ListedSpecies:
            return listing.residents(self, place.number, rng.randrange(place.total), 1)[0]

        return self.whole(draw_by_rarity(any_resident, rng))

    def pick_any(self, rng: Random) -> ListedSpecies:
        return listing.in_order(self, rng.randrange(self.size), 1)[0]


def in_use(db: Connection, server_id: int) -> StoredPokedex:
    """The server's own Pokédex, or else the bundled one."""
    return StoredPokedex(db, **db.execute(_IN_USE, {"server_id": server_id}).one()._asdict())
