"""What goes with a server's world: its pictures, previewed files, and the world before it."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON, ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column, relationship

from kaijudex_db.columns import NEVER_REUSE_IDS, Serial, ServerId, ServerKey, TextKey
from kaijudex_db.models.base import Base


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
