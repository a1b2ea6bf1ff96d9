"""Wild creatures that appear by themselves."""

from datetime import datetime

from sqlalchemy import Index
from sqlalchemy.orm import Mapped, mapped_column

from kaijudex_db.columns import NEVER_REUSE_IDS, Serial, ServerId
from kaijudex_db.models.base import Base


class Sighting(Base):
    """It holds the clues as they were posted. Members' tries are in `allowance_uses`."""

    __tablename__ = "sightings"
    __table_args__ = (Index(None, "server_id", "id"), NEVER_REUSE_IDS)

    id: Mapped[Serial]
    server_id: Mapped[ServerId]
    species: Mapped[str]
    types: Mapped[str]
    """One a line, as are the continents."""
    continents: Mapped[str]
    description: Mapped[str]
    named: Mapped[int]
    appeared_at: Mapped[datetime]
    channel_id: Mapped[int]
    message_id: Mapped[int | None]
    check_at: Mapped[datetime] = mapped_column(index=True)
    """When the schedule next posts or edits its message."""
    expires_at: Mapped[datetime]
    """When it is dropped, even if its message could never be closed."""
    language: Mapped[str] = mapped_column(server_default="en")
