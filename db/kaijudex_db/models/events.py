"""Events: invasions, with their line, defenders and boards, and sightings of wild creatures."""

from datetime import datetime

from sqlalchemy import BigInteger, ForeignKey, Index, false, text
from sqlalchemy.orm import Mapped, mapped_column, relationship

from kaijudex_db.columns import NEVER_REUSE_IDS, Key, Serial, ServerId, ServerKey, TextKey
from kaijudex_db.models.base import Base, part_of, parts
from kaijudex_db.models.monsters import Monster
from kaijudex_db.models.servers import Server


class Invasion(Base):
    """An invasion, open or ended. A server has at most one daily and one other open."""

    __tablename__ = "invasions"
    __table_args__ = (
        Index(None, "server_id", "id"),
        Index(
            "ix_invasions_one_open",
            "server_id",
            "is_daily",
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
    is_daily: Mapped[bool] = mapped_column(server_default=false())
    threat: Mapped[int] = mapped_column(server_default="0")
    best_threat: Mapped[int] = mapped_column(server_default="0")
    turns: Mapped[int] = mapped_column(server_default="0")
    played_at: Mapped[datetime | None]
    is_retreat: Mapped[bool] = mapped_column(server_default=false())
    is_practice: Mapped[bool] = mapped_column(server_default=false())
    """It ended and rewarded nobody. Only the latest of these are kept."""
    goal: Mapped[int]
    """How many waves win it."""
    record: Mapped[int] = mapped_column(server_default="0")
    language: Mapped[str] = mapped_column(server_default="en")
    day_ends_at: Mapped[datetime]
    """The end of the day on which it began."""
    boss: Mapped[str | None]
    """The name of the species that is its last invader and its prize."""

    server: Mapped[Server] = relationship(back_populates="invasions")
    invaders: Mapped[list["Invader"]] = parts("invasion", "Invader.position")
    defenders: Mapped[list["Defender"]] = parts("invasion", "Defender.id")


class Invader(Base):
    """One place in an invasion's line."""

    __tablename__ = "invaders"
    __table_args__ = (part_of("invasions", invasion_id="id"),)

    invasion_id: Mapped[Key]
    position: Mapped[Key]
    name: Mapped[str]
    type: Mapped[str]
    max_hp: Mapped[int]
    hp: Mapped[int]
    second_type: Mapped[str | None]

    invasion: Mapped[Invasion] = relationship(back_populates="invaders")


class Defender(Base):
    """A monster as it was sent to an invasion. A lent or released one has no monster id."""

    __tablename__ = "defenders"
    __table_args__ = (
        part_of("invasions", invasion_id="id"),
        Index("ix_defenders_member", "invasion_id", "user_id"),
        NEVER_REUSE_IDS,
    )

    id: Mapped[Serial]
    invasion_id: Mapped[int]
    user_id: Mapped[int | None]
    monster_id: Mapped[int | None] = mapped_column(
        BigInteger, ForeignKey("monsters.id", ondelete="SET NULL"), index=True
    )
    name: Mapped[str]
    exp_gained: Mapped[int | None]
    type: Mapped[str | None]
    second_type: Mapped[str | None]
    stars: Mapped[int] = mapped_column(server_default="0")
    is_rewarded: Mapped[bool] = mapped_column(server_default=false())
    felled: Mapped[int] = mapped_column(server_default="0")
    """What it has added to its member's score."""
    prize: Mapped[str | None]
    """The species that its member won, as shown then."""

    invasion: Mapped[Invasion] = relationship(back_populates="defenders")
    monster: Mapped[Monster | None] = relationship()
    attacks: Mapped[list["DefenderAttack"]] = parts("defender")


class DefenderAttack(Base):
    """An attack that a defender brought. The other columns are filled when it is used."""

    __tablename__ = "defender_attacks"
    __table_args__ = (part_of("defenders", defender_id="id"),)

    defender_id: Mapped[Key]
    name: Mapped[TextKey]
    turn: Mapped[int | None]
    target_position: Mapped[int | None]
    damage: Mapped[int | None]

    defender: Mapped[Defender] = relationship(back_populates="attacks")


class DailyState(Base):
    """What a server's daily invasions have left behind. No deletion of history touches it."""

    __tablename__ = "daily_states"

    server_id: Mapped[ServerKey]
    threat: Mapped[int] = mapped_column(default=0)
    best_threat: Mapped[int] = mapped_column(default=0)
    began_at: Mapped[datetime | None]
    """When the last one began."""
    day_ended_at: Mapped[datetime | None]
    """When that day ends, whatever becomes of the time zone."""
    is_posted: Mapped[bool] = mapped_column(default=True)
    unplayed: Mapped[int] = mapped_column(default=0)
    """How many have begun since the last strike."""
    record: Mapped[int] = mapped_column(server_default="0")
    """The most waves that were beaten in one."""
    latest_day_end: Mapped[datetime | None]
    """The `day_ends_at` of the latest invasion of any kind."""


class StaleBoard(Base):
    """A message that still invites members to defend, and must be edited so that it does not."""

    __tablename__ = "stale_boards"

    server_id: Mapped[ServerKey]
    message_id: Mapped[Key]
    channel_id: Mapped[int]
    invasion_id: Mapped[int]
    """No foreign key, since the message outlives an invasion that is called off or deleted."""


class Sighting(Base):
    """It holds the clues as they were posted. Members' tries are in `allowance_uses`."""

    __tablename__ = "sightings"
    __table_args__ = (Index(None, "server_id", "id"), NEVER_REUSE_IDS)

    id: Mapped[Serial]
    server_id: Mapped[ServerId]
    species: Mapped[str]
    types: Mapped[str]
    """One a line, as are the continents."""
    continents: Mapped[str]
    description: Mapped[str]
    named: Mapped[int]
    appeared_at: Mapped[datetime]
    channel_id: Mapped[int]
    message_id: Mapped[int | None]
    check_at: Mapped[datetime] = mapped_column(index=True)
    """When the schedule next posts or edits its message."""
    expires_at: Mapped[datetime]
    """When it is dropped, even if its message could never be closed."""
    language: Mapped[str] = mapped_column(server_default="en")
