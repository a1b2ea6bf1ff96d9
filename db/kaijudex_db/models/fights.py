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
    """It holds a copy of the challenger's monster, as it was when they last challenged."""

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
    second_type: Mapped[str | None]
    species: Mapped[str | None]
    """With those below, this fixes the portrait."""
    family: Mapped[str | None]
    stage: Mapped[int | None]
    body: Mapped[str | None]
    colour: Mapped[str | None]
    art: Mapped[str | None]
    is_shiny: Mapped[bool] = mapped_column(server_default=false())
    language: Mapped[str] = mapped_column(server_default="en")

    monster: Mapped[Monster | None] = relationship()


class Fight(Base):
    """A challenge or a spar. A member who deleted their data has a null id."""

    __tablename__ = "fights"
    __table_args__ = (
        Index(None, "server_id", "challenger_id", "is_practice"),
        Index(None, "server_id", "opponent_id", "is_practice"),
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
    """Version 2 is {"version", "sides", "blows"}, with the challenger as side 0.

    A side has `hp` at the start and `level`, and may have `second_type`, `plays_as`, and
    `species` with `family`, `stage` and maybe `body`, `colour`, `art`, `is_shiny`.
    A blow has `side`, `attack` and `damage`.
    Version 1 has no "version": it is {"hp": [both sides'], "blows": [[side, attack, damage]]}.
    """
    challenger_monster_id: Mapped[int | None]
    """Null in a version 1 fight. It is no foreign key, since a fight outlives its monsters."""
    opponent_monster_id: Mapped[int | None]
    is_practice: Mapped[bool] = mapped_column(server_default=false())
    """It gave nobody any exp, so only a member's latest few are kept."""

    server: Mapped[Server] = relationship(back_populates="fights")
