"""Pokédexes, with the totals and indexes that let a request read only what it shows.

No index but a primary key starts with `pokedex_id`. PostgreSQL has no statistics yet for a Pokédex
that is being written, and might otherwise check each foreign key through the wrong index.
"""

from datetime import datetime

from sqlalchemy import JSON, ForeignKey, Index, Text, false
from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.orm import Mapped, mapped_column, relationship

from kaijudex_db.columns import NEVER_REUSE_IDS, Key, Serial
from kaijudex_db.models.base import Base, part_of

# Alembic checks a default by comparing it, which PostgreSQL cannot do for plain JSON.
_NAMES = JSON().with_variant(JSONB(), "postgresql")


class Pokedex(Base):
    """A server's own Pokédex, the bundled one, or one on its way in or out."""

    __tablename__ = "pokedexes"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[Serial]
    server_id: Mapped[int | None] = mapped_column(
        ForeignKey("servers.id", ondelete="CASCADE"), unique=True
    )
    """Null unless a server uses it as its own."""
    digest: Mapped[str]
    """Equal digests mean equal contents."""
    size: Mapped[int] = mapped_column(server_default="0")
    edits: Mapped[int] = mapped_column(server_default="0")
    staged_for: Mapped[int | None]
    """The server whose import is writing it."""
    discard_at: Mapped[datetime | None]
    """When its rows may be deleted. Null while it is in use."""
    plays_as: Mapped[dict[str, str]] = mapped_column(_NAMES, server_default="{}")
    """From the identity of each type outside the 18, to the standard type that it plays as."""
    renamed: Mapped[dict[str, str]] = mapped_column(_NAMES, server_default="{}")
    """From the name of each bundled species that an edit renamed, to its name now."""


class Pokemon(Base):
    __tablename__ = "pokemon"
    __table_args__ = (
        part_of("pokedexes", pokedex_id="id"),
        Index(None, "identity", "pokedex_id", unique=True),
        Index(None, "type", "pokedex_id", "number"),
        Index(None, "second_type", "pokedex_id", "number"),
    )

    pokedex_id: Mapped[Key]
    number: Mapped[Key]
    name: Mapped[str]
    type: Mapped[str]
    identity: Mapped[str]
    rarity: Mapped[str]
    family: Mapped[str]
    stage: Mapped[int]
    second_type: Mapped[str | None]
    shown_as: Mapped[str | None]
    description: Mapped[str | None]
    picture: Mapped[str | None]
    evolves_from: Mapped[str | None]
    evolves_into: Mapped[str | None]
    """One name a line. Null if it does not evolve."""
    body: Mapped[str | None]
    colour: Mapped[str | None]
    invader: Mapped[bool] = mapped_column(server_default=false())

    habitats: Mapped[list["Habitat"]] = relationship(lazy="raise", viewonly=True)
    continents: Mapped[list["Continent"]] = relationship(
        secondary="habitats", order_by="Habitat.position", lazy="raise", viewonly=True
    )


class SearchKey(Base):
    """The loose spelling of a Pokémon's name, or of its shown name."""

    __tablename__ = "search_keys"
    __table_args__ = (part_of("pokedexes", pokedex_id="id"),)

    pokedex_id: Mapped[Key]
    # Sorted by code point, so that all keys with one start lie together.
    spelling: Mapped[str] = mapped_column(
        Text().with_variant(Text(collation="C"), "postgresql"), primary_key=True
    )
    pokemon_number: Mapped[Key]


class Continent(Base):
    __tablename__ = "continents"
    __table_args__ = (part_of("pokedexes", pokedex_id="id"),)

    pokedex_id: Mapped[Key]
    number: Mapped[Key]
    name: Mapped[str]
    total: Mapped[int]
    weight: Mapped[int]
    """The sum of its residents' weights in a catch."""


class PokemonType(Base):
    __tablename__ = "pokemon_types"
    __table_args__ = (part_of("pokedexes", pokedex_id="id"),)

    pokedex_id: Mapped[Key]
    number: Mapped[Key]
    name: Mapped[str]
    total: Mapped[int]
    """How many have it first."""
    second_total: Mapped[int]


class Habitat(Base):
    """A Pokémon lives on a continent."""

    __tablename__ = "habitats"
    __table_args__ = (
        part_of("pokemon", pokedex_id="pokedex_id", pokemon_number="number"),
        part_of("continents", pokedex_id="pokedex_id", continent_number="number"),
        Index(
            "ix_habitats_by_type", "continent_number", "pokedex_id", "type_number", "pokemon_number"
        ),
    )

    pokedex_id: Mapped[Key]
    pokemon_number: Mapped[Key]
    continent_number: Mapped[Key]
    position: Mapped[int]
    type_number: Mapped[int]
    """Of the Pokémon's first type, so that the index lists a continent type by type."""

    continent: Mapped[Continent] = relationship(lazy="raise", viewonly=True)


class TypeCount(Base):
    """How many on a continent have a type as their first."""

    __tablename__ = "type_counts"
    __table_args__ = (
        part_of("pokedexes", pokedex_id="id"),
        Index(None, "type_number", "pokedex_id", "total"),
    )

    pokedex_id: Mapped[Key]
    continent_number: Mapped[Key]
    type_number: Mapped[Key]
    total: Mapped[int]
    first_seen: Mapped[int]
    """The number of the Pokémon that began the count. It orders equal counts."""
