"""What members have achieved."""

from sqlalchemy.orm import Mapped

from kaijudex_db.columns import Key, ServerKey, TextKey
from kaijudex_db.models.base import Base


class Catch(Base):
    """A species that a member has caught. It outlives the monster, and the species too."""

    __tablename__ = "catches"

    server_id: Mapped[ServerKey]
    user_id: Mapped[Key]
    species_identity: Mapped[TextKey]


class Score(Base):
    """A member's lifetime totals in a server."""

    __tablename__ = "scores"

    server_id: Mapped[ServerKey]
    user_id: Mapped[Key]
    exp: Mapped[int]
    species_caught: Mapped[int]
    """Those of their catches that are in the Pokédex in use."""
    invaders_felled: Mapped[int]
