"""What challenges and fights keep of each monster, and which fights were only practice."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

MEMBER_COLUMNS = ("challenger_id", "opponent_id")


def new_columns() -> list[tuple[str, sa.Column[Any]]]:
    return [
        ("challenges", sa.Column("second_type", sa.Text)),
        ("challenges", sa.Column("species", sa.Text)),
        ("challenges", sa.Column("family", sa.Text)),
        ("challenges", sa.Column("stage", sa.BigInteger)),
        ("fights", sa.Column("challenger_monster_id", sa.BigInteger)),
        ("fights", sa.Column("opponent_monster_id", sa.BigInteger)),
        ("fights", sa.Column("is_practice", sa.Boolean, nullable=False, server_default=sa.false())),
    ]


def upgrade() -> None:
    for table, column in new_columns():
        op.add_column(table, column)
    for member in MEMBER_COLUMNS:
        op.create_index(None, "fights", ["server_id", member, "is_practice"])
    op.execute(
        "UPDATE challenges SET second_type = "
        "(SELECT second_type FROM monsters WHERE monsters.id = challenges.monster_id)"
    )


def downgrade() -> None:
    write_bouts_as_version_1()
    for member in MEMBER_COLUMNS:
        op.drop_index(f"ix_fights_server_id_{member}_is_practice", "fights")
    for table, column in new_columns():
        op.drop_column(table, column.name)


def write_bouts_as_version_1() -> None:
    key = (sa.column("server_id", sa.BigInteger), sa.column("number", sa.BigInteger))
    fights = sa.table("fights", *key, sa.column("bout", sa.JSON))
    db = op.get_bind()
    for server_id, number, bout in db.execute(fights.select()).all():
        if "version" in bout:
            old = {
                "hp": [side["hp"] for side in bout["sides"]],
                "blows": [[b["side"], b["attack"], b["damage"]] for b in bout["blows"]],
            }
            row = fights.update().filter_by(server_id=server_id, number=number)
            db.execute(row.values(bout=old))
