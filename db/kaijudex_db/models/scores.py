"""What members have achieved."""

from datetime import datetime

from sqlalchemy.orm import Mapped, mapped_column

from kaijudex_db.columns import Key, ServerKey, TextKey
from kaijudex_db.models.base import Base


class Catch(Base):
    """A species that a member has caught. It outlives the monster, and the species too."""

    __tablename__ = "catches"

    server_id: Mapped[ServerKey]
    user_id: Mapped[Key]
    species_identity: Mapped[TextKey]


class Score(Base):
    """A member's lifetime totals in a server, and the exp of their latest week."""

    __tablename__ = "scores"

    server_id: Mapped[ServerKey]
    user_id: Mapped[Key]
    exp: Mapped[int]
    species_caught: Mapped[int]
    """Those of their catches that are in the Pokédex in use."""
    invaders_felled: Mapped[int]
    week_exp: Mapped[int] = mapped_column(server_default="0")
    week_ends_at: Mapped[datetime | None]
    """From then on, `week_exp` counts as 0."""
