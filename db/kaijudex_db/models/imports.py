"""Pokédex files on their way in, and the worlds that they replaced."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON, Index
from sqlalchemy.orm import Mapped, mapped_column

from kaijudex_db.columns import NEVER_REUSE_IDS, Serial, ServerId
from kaijudex_db.models.base import Base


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
