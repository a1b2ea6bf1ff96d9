"""An id for the database, by which it knows its own backups."""

import secrets

import sqlalchemy as sa
from alembic import op

revision = "83165c229703"
down_revision = "0016"


def upgrade() -> None:
    table = op.create_table(
        "database_ids",
        sa.Column("id", sa.Text()),
        sa.PrimaryKeyConstraint("id", name="pk_database_ids"),
    )
    # Backups from before this revision count as those of database 0.
    is_in_use = op.get_bind().scalar(sa.text("SELECT count(*) FROM servers"))
    op.bulk_insert(table, [{"id": "0" if is_in_use else secrets.token_hex(4)}])


def downgrade() -> None:
    op.drop_table("database_ids")
