"""Pokédexes. One is never edited: an import replaces it whole."""

from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from kaijudex_db.columns import NEVER_REUSE_IDS, Key, Serial
from kaijudex_db.models.base import Base, part_of


class Pokedex(Base):
    """A server's own Pokédex, or with no server, the bundled one."""

    __tablename__ = "pokedexes"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[Serial]
    server_id: Mapped[int | None] = mapped_column(
        ForeignKey("servers.id", ondelete="CASCADE"), unique=True
    )
    digest: Mapped[str]
    """Equal digests mean equal contents."""


class Pokemon(Base):
    __tablename__ = "pokemon"
    __table_args__ = (part_of("pokedexes", pokedex_id="id"),)

    pokedex_id: Mapped[Key]
    number: Mapped[Key]
    name: Mapped[str]
    type: Mapped[str]


class Continent(Base):
    __tablename__ = "continents"
    __table_args__ = (part_of("pokedexes", pokedex_id="id"),)

    pokedex_id: Mapped[Key]
    number: Mapped[Key]
    name: Mapped[str]


class Habitat(Base):
    """A Pokémon lives on a continent."""

    __tablename__ = "habitats"
    __table_args__ = (
        part_of("pokemon", pokedex_id="pokedex_id", pokemon_number="number"),
        part_of("continents", pokedex_id="pokedex_id", continent_number="number"),
        Index(None, "continent_number", "pokedex_id"),
    )

    pokedex_id: Mapped[Key]
    pokemon_number: Mapped[Key]
    continent_number: Mapped[Key]
    position: Mapped[int]
