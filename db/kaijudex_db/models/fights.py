"""Challenges, and the fights that they and spars leave in history."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON, BigInteger, ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from kaijudex_db.columns import NEVER_REUSE_IDS, Key, Serial, ServerId, ServerKey
from kaijudex_db.models.base import Base


class Challenge(Base):
    """It holds a copy of the challenger's monster, which is fixed from the challenge on."""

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
    name: Mapped[str]
    type: Mapped[str]
    exp: Mapped[int]
    attacks: Mapped[dict[str, int]] = mapped_column(JSON)


class Fight(Base):
    """A challenge or a spar. A member who deleted their data has a null id."""

    __tablename__ = "fights"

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
    """`hp`: both sides' at the start; `blows`: [side, attack, damage], the challenger being 0."""
