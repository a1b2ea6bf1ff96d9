"""Invasions, with their line and their defenders."""

from datetime import datetime

from sqlalchemy import BigInteger, ForeignKey, Index, text
from sqlalchemy.orm import Mapped, mapped_column

from kaijudex_db.columns import NEVER_REUSE_IDS, Key, Serial, ServerId, TextKey
from kaijudex_db.models.base import Base, part_of


class Invasion(Base):
    __tablename__ = "invasions"
    __table_args__ = (
        Index(None, "server_id", "id"),
        Index(
            "ix_invasions_one_open",
            "server_id",
            unique=True,
            sqlite_where=text("battle_number IS NULL"),
            postgresql_where=text("battle_number IS NULL"),
        ),
        NEVER_REUSE_IDS,
    )

    id: Mapped[Serial]
    server_id: Mapped[ServerId]
    starter_id: Mapped[int | None]
    continent: Mapped[str]
    seed: Mapped[int]
    deadline: Mapped[datetime]
    battle_number: Mapped[int | None]
    """Its place in history. Null while it is open."""
    board_channel_id: Mapped[int | None]
    board_message_id: Mapped[int | None]


class Invader(Base):
    __tablename__ = "invaders"
    __table_args__ = (part_of("invasions", invasion_id="id"),)

    invasion_id: Mapped[Key]
    position: Mapped[Key]
    name: Mapped[str]
    type: Mapped[str]
    max_hp: Mapped[int]
    hp: Mapped[int]


class Defender(Base):
    """A monster as it was sent to an invasion. A lent or released one has no monster id."""

    __tablename__ = "defenders"
    __table_args__ = (part_of("invasions", invasion_id="id"), NEVER_REUSE_IDS)

    id: Mapped[Serial]
    invasion_id: Mapped[int] = mapped_column(index=True)
    user_id: Mapped[int | None]
    monster_id: Mapped[int | None] = mapped_column(
        BigInteger, ForeignKey("monsters.id", ondelete="SET NULL"), index=True
    )
    name: Mapped[str]
    is_at_home: Mapped[bool]
    exp_gained: Mapped[int | None]
    """0 if its member was past the day's results; null if none was due."""


class DefenderAttack(Base):
    """An attack that a defender brought. The other columns are filled when it is used."""

    __tablename__ = "defender_attacks"
    __table_args__ = (part_of("defenders", defender_id="id"),)

    defender_id: Mapped[Key]
    name: Mapped[TextKey]
    turn: Mapped[int | None]
    target_position: Mapped[int | None]
    damage: Mapped[int | None]
