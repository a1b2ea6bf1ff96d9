"""Reading the Pokédex that a server uses."""

from collections.abc import Iterable
from random import Random

from sqlalchemy import Connection

from kaijudex.errors import NextStep, Refusal
from kaijudex.rules.fingerprints import fingerprint
from kaijudex.rules.pokedex import Record
from kaijudex.rules.species import Look, Species
from kaijudex.storage.pokedex import cache
from kaijudex.wording.unknown_names import CONTINENT, POKEMON

_CACHE = cache.PokedexCache()


class StoredPokedex:
    """A Pokédex as one transaction sees it. Use it only inside that transaction."""

    def __init__(self, db: Connection, server_id: int) -> None:
        self.id, self._whole = _CACHE.in_use(db, server_id)
        self.is_own = cache.has_own(db, server_id)
        self.size = len(self._whole.records)

    def species(self, name: str) -> Species | None:
        return self.species_among([name]).get(name)

    def species_among(self, names: Iterable[str]) -> dict[str, Species]:
        found = {name: self._whole.pokemon_names.get(name) for name in names}
        return {name: _species(self._whole.records[kept]) for name, kept in found.items() if kept}

    def find_species(self, typed: str) -> Species:
        return _species(self._whole.records[POKEMON.find(self._whole.pokemon_names, typed)])

    def all_species(self) -> list[Species]:
        return list(map(_species, self._whole.records.values()))

    def looks(self, names: Iterable[str]) -> dict[str, Look]:
        found = self.species_among(names)
        return {name: Look(one.shown_name, one.types, one.name) for name, one in found.items()}

    def continent_names(self) -> list[str]:
        return list(self._whole.continents)

    def find_continent(self, typed: str) -> str:
        return CONTINENT.find(self._whole.continent_names, typed)

    def continent_with(self, wanted: int) -> str:
        for name in self.continent_names():
            if fingerprint(name) == wanted:
                return name
        raise Refusal(
            "That is no longer in this server's Pokédex.",
            NextStep("See what is with", "pokedex world"),
        )

    def residents(self, continent: str) -> list[Species]:
        name = self._whole.continent_names.get(continent)
        return list(map(_species, self._whole.continents[name].pokemon)) if name else []

    def pick_resident(self, continent: str, rng: Random) -> Species:
        return rng.choice(self.residents(continent))

    def pick_any(self, rng: Random) -> Species:
        return rng.choice(self.all_species())


def in_use(db: Connection, server_id: int) -> StoredPokedex:
    """The server's own Pokédex, or else the bundled one."""
    return StoredPokedex(db, server_id)


def _species(record: Record) -> Species:
    return Species(record["name"], record["type"], tuple(record["locations"]))
