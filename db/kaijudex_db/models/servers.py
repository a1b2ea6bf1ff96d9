"""Servers, and the bookkeeping that keeps their members' changes single and within limits."""

from datetime import datetime
from typing import TYPE_CHECKING

from sqlalchemy import Index, false
from sqlalchemy.orm import Mapped, mapped_column

from kaijudex_db.columns import NEVER_REUSE_IDS, Key, Serial, ServerId, ServerKey, TextKey
from kaijudex_db.models.base import Base, parts

if TYPE_CHECKING:
    from kaijudex_db.models import Battle, Fight, Invasion, Monster


class Server(Base):
    """A Discord server, a user's direct messages (under the user's id), or 0 for local use."""

    __tablename__ = "servers"

    id: Mapped[Key]
    last_history_number: Mapped[int] = mapped_column(server_default="0")
    battle_bytes: Mapped[int] = mapped_column(server_default="0")
    daily: Mapped[bool] = mapped_column(server_default=false())
    hour: Mapped[int] = mapped_column(server_default="18")
    time_zone: Mapped[str] = mapped_column(server_default="UTC")
    catches: Mapped[int] = mapped_column(server_default="3")
    starters: Mapped[str] = mapped_column(server_default="everyone")
    quiet: Mapped[bool] = mapped_column(server_default=false())
    home_channel_id: Mapped[int | None]
    daily_problem: Mapped[str | None]
    daily_check_at: Mapped[datetime | None] = mapped_column(index=True)
    """When the schedule next looks whether a daily invasion is due. Null while that is off."""
    sightings: Mapped[int] = mapped_column(server_default="0")
    sightings_problem: Mapped[str | None]
    sighting_due_at: Mapped[datetime | None] = mapped_column(index=True)
    sightings_wanted_at: Mapped[datetime | None]
    """The last try at naming one, or the last time that a manager saved the settings."""
    language: Mapped[str] = mapped_column(server_default="auto")
    managers_language: Mapped[str] = mapped_column(server_default="en")
    role: Mapped[int | None]
    welcomed_for: Mapped[datetime | None]
    """When the bot joined, for the last invitation whose welcome is spent."""
    bot_removed_at: Mapped[datetime | None]
    """When the bot found that it had been removed from the server. Null while it is there."""

    monsters: Mapped[list["Monster"]] = parts("server", "Monster.id")
    battles: Mapped[list["Battle"]] = parts("server", "Battle.number")
    fights: Mapped[list["Fight"]] = parts("server", "Fight.number")
    invasions: Mapped[list["Invasion"]] = parts("server", "Invasion.id")


class DatabaseId(Base):
    """One row, by which a database tells its own backups from those of one that it replaced."""

    __tablename__ = "database_ids"

    id: Mapped[TextKey]
    welcomes_from: Mapped[datetime | None]
    """An earlier invitation gets no welcome. Null until the bot's first start."""


class Block(Base):
    """A member whom the server's managers have barred."""

    __tablename__ = "blocks"

    server_id: Mapped[ServerKey]
    user_id: Mapped[Key]


class Receipt(Base):
    """An interaction whose change is stored, kept so that a second delivery does nothing."""

    __tablename__ = "receipts"

    interaction_id: Mapped[Key]
    expires_at: Mapped[datetime]


class AllowanceUse(Base):
    """One use of something limited, such as a catch. It counts until it expires."""

    __tablename__ = "allowance_uses"
    __table_args__ = (Index(None, "server_id", "user_id", "kind"), NEVER_REUSE_IDS)

    id: Mapped[Serial]
    server_id: Mapped[ServerId]
    user_id: Mapped[int]
    kind: Mapped[str]
    expires_at: Mapped[datetime]
