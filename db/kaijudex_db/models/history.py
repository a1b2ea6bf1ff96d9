"""Battles. They share one sequence of numbers with the server's fights."""

from datetime import datetime

from sqlalchemy import Index
from sqlalchemy.orm import Mapped, mapped_column, relationship

from kaijudex_db.columns import Key, ServerKey, TextKey
from kaijudex_db.models.base import Base, part_of, parts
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
