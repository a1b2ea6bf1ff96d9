"""Pokédexes: their species, continents and pictures, previewed files, and earlier worlds.

No index but a primary key starts with `pokedex_id`. PostgreSQL has no statistics yet for a Pokédex
that is being written, and might otherwise check each foreign key through the wrong index.
"""

from datetime import datetime
from secrets import token_hex
from typing import Any

from sqlalchemy import JSON, ForeignKey, Index, event, false, update
from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.orm import Mapped, Session, mapped_column, relationship

from kaijudex_db.columns import NEVER_REUSE_IDS, Key, Serial, ServerId, ServerKey, TextKey
from kaijudex_db.models.base import Base, part_of, parts

# Alembic checks a default by comparing it, which PostgreSQL cannot do for plain JSON.
_NAMES = JSON().with_variant(JSONB(), "postgresql")


class Pokedex(Base):
    """A server's own Pokédex, or with no server, the bundled one."""

    __tablename__ = "pokedexes"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[Serial]
    server_id: Mapped[int | None] = mapped_column(
        ForeignKey("servers.id", ondelete="CASCADE"), unique=True
    )
    digest: Mapped[str] = mapped_column(default=lambda: token_hex(16))
    """Every change renews it, which tells the bot to load the Pokédex again."""
    edits: Mapped[int] = mapped_column(server_default="0")
    plays_as: Mapped[dict[str, str]] = mapped_column(_NAMES, server_default="{}")
    """From the identity of each type outside the 18, to the standard type that it plays as."""
    renamed: Mapped[dict[str, str]] = mapped_column(_NAMES, server_default="{}")
    """From the name of each bundled species that was renamed, to its name now."""

    pokemon: Mapped[list["Pokemon"]] = parts("pokedex", "Pokemon.number")
    continents: Mapped[list["Continent"]] = parts("pokedex", "Continent.number")


class Pokemon(Base):
    """A species."""

    __tablename__ = "pokemon"
    __table_args__ = (
        part_of("pokedexes", pokedex_id="id"),
        Index(None, "identity", "pokedex_id", unique=True),
    )

    pokedex_id: Mapped[Key]
    number: Mapped[Key]
    """It gives the order of the file, and may have gaps."""
    name: Mapped[str]
    type: Mapped[str]
    identity: Mapped[str]
    """The name, case-folded."""
    rarity: Mapped[str] = mapped_column(default="common")
    second_type: Mapped[str | None]
    shown_as: Mapped[str | None]
    description: Mapped[str | None]
    picture: Mapped[str | None]
    evolves_into: Mapped[str | None]
    """One name a line. Null if it does not evolve."""
    body: Mapped[str | None]
    colour: Mapped[str | None]
    invader: Mapped[bool] = mapped_column(server_default=false())

    pokedex: Mapped[Pokedex] = relationship(back_populates="pokemon")
    continents: Mapped[list["Continent"]] = relationship(
        secondary="habitats", back_populates="pokemon", order_by="Habitat.position"
    )


class Continent(Base):
    __tablename__ = "continents"
    __table_args__ = (part_of("pokedexes", pokedex_id="id"),)

    pokedex_id: Mapped[Key]
    number: Mapped[Key]
    name: Mapped[str]

    pokedex: Mapped[Pokedex] = relationship(back_populates="continents")
    pokemon: Mapped[list[Pokemon]] = relationship(
        secondary="habitats", back_populates="continents", order_by=Pokemon.number
    )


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
    position: Mapped[int] = mapped_column(default=1_000_000)
    """Its place among the Pokémon's continents. One that a Session adds comes last."""


@event.listens_for(Session, "after_flush")
def _renew_digests(session: Session, _context: object) -> None:
    """Lets a running bot see a change that was made through these models."""
    rows = (*session.new, *session.dirty, *session.deleted)
    ids = {row.pokedex_id for row in rows if isinstance(row, Pokemon | Continent | Habitat)}
    for id in ids | {row.id for row in rows if isinstance(row, Pokedex)}:
        renew = update(Pokedex).values(digest=token_hex(16), edits=Pokedex.edits + 1)
        session.connection().execute(renew.filter_by(id=id))


class ArtFile(Base):
    """A picture. It never changes, and is deleted once no other table refers to it."""

    __tablename__ = "art_files"
    __table_args__ = (Index(None, "server_id", "preview_id", "key"),)

    key: Mapped[TextKey]
    """Random, so that a cache can never take one picture for another."""
    server_id: Mapped[ServerId]
    preview_id: Mapped[int | None]
    """The import that brought it. It is no foreign key, since the picture outlives that."""
    name: Mapped[str]
    """As uploaded, with its folders."""
    size: Mapped[int]
    """The bytes of `sprite` and `picture`. Those come last, so that SQLite can skip them."""
    sprite: Mapped[bytes]
    """A small copy without clear margins, which is quick to draw."""
    picture: Mapped[bytes]


class SpeciesArt(Base):
    """Which picture a server's species has."""

    __tablename__ = "species_art"

    server_id: Mapped[ServerKey]
    identity: Mapped[TextKey]
    key: Mapped[str] = mapped_column(ForeignKey("art_files.key", ondelete="CASCADE"), index=True)

    file: Mapped[ArtFile] = relationship()


class DepartedArt(Base):
    """A picture that has left a server's world, and may come back."""

    __tablename__ = "departed_art"
    __table_args__ = (Index(None, "server_id", "id"), NEVER_REUSE_IDS)

    id: Mapped[Serial]
    server_id: Mapped[ServerId]
    identity: Mapped[str | None]
    """The species that it returns with. Null if only an undo brings it back."""
    key: Mapped[str] = mapped_column(ForeignKey("art_files.key", ondelete="CASCADE"), index=True)
    expires_at: Mapped[datetime]

    file: Mapped[ArtFile] = relationship()


class ImportPreview(Base):
    """An uploaded Pokédex file that waits for its uploader's decision."""

    __tablename__ = "import_previews"
    __table_args__ = (Index(None, "server_id", "user_id"), NEVER_REUSE_IDS)

    id: Mapped[Serial]
    server_id: Mapped[ServerId]
    user_id: Mapped[int]
    expires_at: Mapped[datetime]
    file: Mapped[bytes]
    draft: Mapped[str | None]
    """The uploader's choices so far and the file's columns, as JSON."""
    archive: Mapped[dict[str, Any] | None] = mapped_column(JSON)
    """For a zip, its `Extras`. `file` is then its sheet, or empty, and `art_files` has the rest."""


class KeptWorld(Base):
    """A server's world from before its latest import, reset, removal or undo."""

    __tablename__ = "kept_worlds"
    __table_args__ = (Index(None, "server_id", unique=True), NEVER_REUSE_IDS)

    id: Mapped[Serial]
    server_id: Mapped[ServerId]
    expires_at: Mapped[datetime]
    plays_as: Mapped[dict[str, str]] = mapped_column(JSON)
    art: Mapped[dict[str, str]] = mapped_column(JSON)
    """From a species' identity to the key of its picture."""
    renames: Mapped[dict[str, str]] = mapped_column(JSON)
    """From the name of each species that was renamed since, to its name now."""
    species: Mapped[bytes | None]
    """zlib over a JSON list, with an object for each species. Null for the bundled world."""
