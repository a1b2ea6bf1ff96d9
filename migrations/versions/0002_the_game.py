"""Catches, scores, fights and invasions."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

SERIAL = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def server_id(*, primary_key: bool = False) -> sa.Column[int]:
    server = sa.ForeignKey("servers.id", ondelete="CASCADE")
    return sa.Column("server_id", sa.BigInteger, server, nullable=False, primary_key=primary_key)


def monster_id() -> sa.Column[int]:
    monster = sa.ForeignKey("monsters.id", ondelete="SET NULL")
    return sa.Column("monster_id", sa.BigInteger, monster, index=True)


def upgrade() -> None:
    op.add_column("monsters", sa.Column("species", sa.Text))
    op.add_column("battles", sa.Column("kind", sa.Text, nullable=False, server_default="upload"))
    create_achievements()
    create_fights()
    create_invasions()


def create_achievements() -> None:
    op.create_table(
        "catches",
        server_id(primary_key=True),
        sa.Column("user_id", sa.BigInteger, primary_key=True),
        sa.Column("species_identity", sa.Text, primary_key=True),
    )
    op.create_table(
        "scores",
        server_id(primary_key=True),
        sa.Column("user_id", sa.BigInteger, primary_key=True),
        sa.Column("exp", sa.BigInteger, nullable=False),
        sa.Column("species_caught", sa.BigInteger, nullable=False),
        sa.Column("invaders_felled", sa.BigInteger, nullable=False),
    )


def create_fights() -> None:
    op.create_table(
        "challenges",
        sa.Column("id", SERIAL, primary_key=True),
        server_id(),
        sa.Column("challenger_id", sa.BigInteger, nullable=False),
        sa.Column("opponent_id", sa.BigInteger, nullable=False),
        sa.Column("seed", sa.BigInteger, nullable=False),
        sa.Column("expires_at", sa.DateTime, nullable=False),
        monster_id(),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("type", sa.Text, nullable=False),
        sa.Column("exp", sa.BigInteger, nullable=False),
        sa.Column("attacks", sa.JSON, nullable=False),
        sa.Index(None, "server_id", "challenger_id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "fights",
        server_id(primary_key=True),
        sa.Column("number", sa.BigInteger, primary_key=True),
        sa.Column("fought_at", sa.DateTime, nullable=False),
        sa.Column("is_spar", sa.Boolean, nullable=False),
        sa.Column("challenger_id", sa.BigInteger),
        sa.Column("challenger_monster", sa.Text, nullable=False),
        sa.Column("challenger_type", sa.Text, nullable=False),
        sa.Column("opponent_id", sa.BigInteger),
        sa.Column("opponent_monster", sa.Text, nullable=False),
        sa.Column("opponent_type", sa.Text, nullable=False),
        sa.Column("bout", sa.JSON, nullable=False),
    )


def create_invasions() -> None:
    op.create_table(
        "invasions",
        sa.Column("id", SERIAL, primary_key=True),
        server_id(),
        sa.Column("starter_id", sa.BigInteger),
        sa.Column("continent", sa.Text, nullable=False),
        sa.Column("seed", sa.BigInteger, nullable=False),
        sa.Column("deadline", sa.DateTime, nullable=False),
        sa.Column("battle_number", sa.BigInteger),
        sa.Column("board_channel_id", sa.BigInteger),
        sa.Column("board_message_id", sa.BigInteger),
        sa.Index(None, "server_id", "id"),
        sa.Index(
            "ix_invasions_one_open",
            "server_id",
            unique=True,
            sqlite_where=sa.text("battle_number IS NULL"),
            postgresql_where=sa.text("battle_number IS NULL"),
        ),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "invaders",
        sa.Column("invasion_id", sa.BigInteger, primary_key=True),
        sa.Column("position", sa.BigInteger, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("type", sa.Text, nullable=False),
        sa.Column("max_hp", sa.BigInteger, nullable=False),
        sa.Column("hp", sa.BigInteger, nullable=False),
        sa.ForeignKeyConstraint(["invasion_id"], ["invasions.id"], ondelete="CASCADE"),
    )
    op.create_table(
        "defenders",
        sa.Column("id", SERIAL, primary_key=True),
        sa.Column("invasion_id", sa.BigInteger, nullable=False, index=True),
        sa.Column("user_id", sa.BigInteger),
        monster_id(),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("is_at_home", sa.Boolean, nullable=False),
        sa.Column("exp_gained", sa.BigInteger),
        sa.ForeignKeyConstraint(["invasion_id"], ["invasions.id"], ondelete="CASCADE"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "defender_attacks",
        sa.Column("defender_id", sa.BigInteger, primary_key=True),
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("turn", sa.BigInteger),
        sa.Column("target_position", sa.BigInteger),
        sa.Column("damage", sa.BigInteger),
        sa.ForeignKeyConstraint(["defender_id"], ["defenders.id"], ondelete="CASCADE"),
    )


def downgrade() -> None:
    for table in ("defender_attacks", "defenders", "invaders", "invasions"):
        op.drop_table(table)
    for table in ("fights", "challenges", "scores", "catches"):
        op.drop_table(table)
    op.drop_column("battles", "kind")
    op.drop_column("monsters", "species")
