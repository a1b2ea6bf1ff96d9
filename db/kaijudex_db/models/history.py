"""Battles and fights. They share one sequence of numbers in each server."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON, Index
from sqlalchemy.orm import Mapped, mapped_column

from kaijudex_db.columns import Key, ServerKey, TextKey
from kaijudex_db.models.base import Base, part_of


class Battle(Base):
    __tablename__ = "battles"
    __table_args__ = (Index(None, "server_id", "user_id", "number"),)

    server_id: Mapped[ServerKey]
    number: Mapped[Key]
    user_id: Mapped[int | None]
    fought_at: Mapped[datetime]
    arrivals: Mapped[int]
    defeated: Mapped[int]
    first_in_line: Mapped[str | None]
    """Null when the guardians won."""
    kind: Mapped[str] = mapped_column(server_default="upload")
    """`upload` or `invasion`."""


class BattleFile(Base):
    """A battle's packed arrivals, apart from its summary so that lists never read them."""

    __tablename__ = "battle_files"
    __table_args__ = (part_of("battles", server_id="server_id", number="number"),)

    server_id: Mapped[Key]
    number: Mapped[Key]
    packed: Mapped[bytes]


class BattleTally(Base):
    """How often one of a battle's commonest monsters was defeated."""

    __tablename__ = "battle_tallies"
    __table_args__ = (part_of("battles", server_id="server_id", number="number"),)

    server_id: Mapped[Key]
    number: Mapped[Key]
    name_identity: Mapped[TextKey]
    name: Mapped[str]
    defeats: Mapped[int]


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
