"""History: battles and fights share one sequence of numbers. A challenge waits to be a fight."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON, BigInteger, ForeignKey, Index, false
from sqlalchemy.orm import Mapped, mapped_column, relationship

from kaijudex_db.columns import NEVER_REUSE_IDS, Key, Serial, ServerId, ServerKey, TextKey
from kaijudex_db.models.base import Base, part_of, parts
from kaijudex_db.models.monsters import Monster
from kaijudex_db.models.servers import Server


class Battle(Base):
    """The summary of an uploaded battle, or of an invasion that has ended."""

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

    server: Mapped[Server] = relationship(back_populates="battles")
    file: Mapped["BattleFile"] = parts("battle")
    tallies: Mapped[list["BattleTally"]] = parts("battle")


class BattleFile(Base):
    """A battle's packed arrivals, apart from its summary so that lists never read them."""

    __tablename__ = "battle_files"
    __table_args__ = (part_of("battles", server_id="server_id", number="number"),)

    server_id: Mapped[Key]
    number: Mapped[Key]
    packed: Mapped[bytes]
    notes: Mapped[str | None]
    """How the file was read, one note a line."""
    extra_bytes: Mapped[int] = mapped_column(server_default="0")
    """What the server's quota was charged for the battle, besides the length of `packed`."""

    battle: Mapped[Battle] = relationship(back_populates="file")


class BattleTally(Base):
    """How often one of a battle's commonest monsters was defeated."""

    __tablename__ = "battle_tallies"
    __table_args__ = (part_of("battles", server_id="server_id", number="number"),)

    server_id: Mapped[Key]
    number: Mapped[Key]
    name_identity: Mapped[TextKey]
    name: Mapped[str]
    defeats: Mapped[int]

    battle: Mapped[Battle] = relationship(back_populates="tallies")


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
