"""The pictures that managers give their species."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.create_table(
        "art_files",
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("server_id", sa.BigInteger, _server(), nullable=False),
        sa.Column("preview_id", sa.BigInteger),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("size", sa.BigInteger, nullable=False),
        sa.Column("sprite", sa.LargeBinary, nullable=False),
        sa.Column("picture", sa.LargeBinary, nullable=False),
        sa.Index("ix_art_files_server_id_preview_id_key", "server_id", "preview_id", "key"),
    )
    file = sa.ForeignKey("art_files.key", ondelete="CASCADE")
    op.create_table(
        "species_art",
        sa.Column("server_id", sa.BigInteger, _server(), primary_key=True),
        sa.Column("identity", sa.Text, primary_key=True),
        sa.Column("key", sa.Text, file, nullable=False, index=True),
    )
    op.add_column("challenges", sa.Column("art", sa.Text))
    op.add_column("import_previews", sa.Column("archive", sa.JSON))


def downgrade() -> None:
    op.drop_column("import_previews", "archive")
    op.drop_column("challenges", "art")
    op.drop_table("species_art")
    op.drop_table("art_files")


def _server() -> sa.ForeignKey:
    return sa.ForeignKey("servers.id", ondelete="CASCADE")
