"""Members' monsters, their offers to trade them, and what they have achieved."""

from datetime import datetime

from sqlalchemy import BigInteger, CheckConstraint, ForeignKey, Index, UniqueConstraint, false, text
from sqlalchemy.orm import Mapped, mapped_column, relationship

from kaijudex_db.columns import NEVER_REUSE_IDS, Key, Serial, ServerId, ServerKey, TextKey
from kaijudex_db.models.base import Base, part_of, parts
from kaijudex_db.models.servers import Server


class Monster(Base):
    """A member's monster. It holds its species and types as text, so it outlives them."""

    __tablename__ = "monsters"
    __table_args__ = (
        UniqueConstraint("server_id", "user_id", "name_identity"),
        Index(
            "ix_monsters_one_active",
            "server_id",
            "user_id",
            unique=True,
            sqlite_where=text("is_active = 1"),
            postgresql_where=text("is_active"),
        ),
        NEVER_REUSE_IDS,
    )

    id: Mapped[Serial]
    server_id: Mapped[ServerId]
    user_id: Mapped[int]
    name: Mapped[str]
    name_identity: Mapped[str]
    type: Mapped[str]
    max_hp: Mapped[int]
    exp: Mapped[int]
    is_active: Mapped[bool]
    species: Mapped[str | None]
    species_identity: Mapped[str | None]
    second_type: Mapped[str | None]
    is_shiny: Mapped[bool] = mapped_column(server_default=false())

    server: Mapped[Server] = relationship(back_populates="monsters")
    attacks: Mapped[list["Attack"]] = parts("monster", "Attack.slot")


class Attack(Base):
    """An attack that a monster knows. Its four slots back up the cap in `services/attacks.py`."""

    __tablename__ = "attacks"
    __table_args__ = (
        part_of("monsters", monster_id="id"),
        CheckConstraint("slot BETWEEN 0 AND 3", name="four_slots"),
        UniqueConstraint("monster_id", "name"),
    )

    monster_id: Mapped[Key]
    slot: Mapped[Key]
    name: Mapped[str]
    damage: Mapped[int]

    monster: Mapped[Monster] = relationship(back_populates="attacks")


class Trade(Base):
    """An open offer of one monster for another. It goes when either monster does."""

    __tablename__ = "trades"
    __table_args__ = (UniqueConstraint("server_id", "proposer_id"), NEVER_REUSE_IDS)

    id: Mapped[Serial]
    server_id: Mapped[ServerId]
    proposer_id: Mapped[int]
    partner_id: Mapped[int]
    offered_id: Mapped[int] = mapped_column(
        BigInteger,
        ForeignKey("monsters.id", name="fk_trades_offered", ondelete="CASCADE"),
        index=True,
    )
    wanted_id: Mapped[int] = mapped_column(
        BigInteger,
        ForeignKey("monsters.id", name="fk_trades_wanted", ondelete="CASCADE"),
        index=True,
    )
    # The monsters as the offer showed them. It is off if any of these changes.
    offered_name: Mapped[str]
    offered_species: Mapped[str | None]
    wanted_name: Mapped[str]
    wanted_species: Mapped[str | None]
    expires_at: Mapped[datetime]
    language: Mapped[str] = mapped_column(server_default="en")

    offered: Mapped[Monster] = relationship(foreign_keys=offered_id)
    wanted: Mapped[Monster] = relationship(foreign_keys=wanted_id)


class Catch(Base):
    """A species that a member has caught. It outlives the monster, and the species too."""

    __tablename__ = "catches"

    server_id: Mapped[ServerKey]
    user_id: Mapped[Key]
    species_identity: Mapped[TextKey]


class Score(Base):
    """A member's lifetime totals in a server, and the exp of their latest week."""

    __tablename__ = "scores"

    server_id: Mapped[ServerKey]
    user_id: Mapped[Key]
    exp: Mapped[int]
    species_caught: Mapped[int]
    """Those of their catches that are in the Pokédex in use."""
    invaders_felled: Mapped[int]
    week_exp: Mapped[int] = mapped_column(server_default="0")
    week_ends_at: Mapped[datetime | None]
    """From then on, `week_exp` counts as 0."""
