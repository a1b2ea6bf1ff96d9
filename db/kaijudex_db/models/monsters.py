"""Members' monsters."""

from sqlalchemy import CheckConstraint, Index, UniqueConstraint, text
from sqlalchemy.orm import Mapped

from kaijudex_db.columns import NEVER_REUSE_IDS, Key, Serial, ServerId
from kaijudex_db.models.base import Base, part_of


class Monster(Base):
    """Its types and species are text, so that no import can change or break it."""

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


class Attack(Base):
    """The slots are the backstop of the four-attack cap, which the services enforce."""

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
