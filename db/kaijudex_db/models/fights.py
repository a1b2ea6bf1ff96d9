"""Challenges, and the fights that they and spars leave in history."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON, BigInteger, ForeignKey, Index, false
from sqlalchemy.orm import Mapped, mapped_column, relationship

from kaijudex_db.columns import NEVER_REUSE_IDS, Key, Serial, ServerId, ServerKey
from kaijudex_db.models.base import Base
from kaijudex_db.models.monsters import Monster
from kaijudex_db.models.servers import Server


class Challenge(Base):
    """One member's offer to fight another. It is over once its monster is released."""

    __tablename__ = "challenges"
    __table_args__ = (Index(None, "server_id", "challenger_id"), NEVER_REUSE_IDS)

    id: Mapped[Serial]
    server_id: Mapped[ServerId]
    challenger_id: Mapped[int]
    opponent_id: Mapped[int]
    seed: Mapped[int]
    expires_at: Mapped[datetime]
    monster_id: Mapped[int | None] = mapped_column(
        BigInteger, ForeignKey("monsters.id", ondelete="SET NULL"), index=True
    )
    language: Mapped[str] = mapped_column(server_default="en")

    monster: Mapped[Monster | None] = relationship()


class Fight(Base):
    """A challenge or a spar. A member who deleted their data has a null id."""

    __tablename__ = "fights"
    __table_args__ = (
        Index(None, "server_id", "challenger_id", "is_practice"),
        Index(None, "server_id", "opponent_id", "is_practice"),
        Index(None, "server_id", "is_spar", "number"),
    )

    server_id: Mapped[ServerKey]
    number: Mapped[Key]
    fought_at: Mapped[datetime]
    is_spar: Mapped[bool]
    challenger_id: Mapped[int | None]
    challenger_monster: Mapped[str]
    challenger_type: Mapped[str]
    opponent_id: Mapped[int | None]
    opponent_monster: Mapped[str]
    opponent_type: Mapped[str]
    bout: Mapped[dict[str, Any]] = mapped_column(JSON)
    """{"version": 2, "sides", "blows"}, with the challenger as side 0.

    A side has `hp` at the start and `level` (null in the oldest fights). It may have `stars`,
    `second_type`, `plays_as`, and `species` with `family`, `stage` and maybe `body`, `colour`,
    `art` and `is_shiny`. A blow has `side`, `attack` and `damage`.
    """
    challenger_monster_id: Mapped[int | None]
    """Null in the oldest fights. It is no foreign key, since a fight outlives its monsters."""
    opponent_monster_id: Mapped[int | None]
    is_practice: Mapped[bool] = mapped_column(server_default=false())
    """It gave nobody any exp, so only a member's latest few are kept."""

    server: Mapped[Server] = relationship(back_populates="fights")
