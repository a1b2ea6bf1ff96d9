"""What a manager has chosen in an import's preview."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("import_previews", sa.Column("draft", sa.Text))


def downgrade() -> None:
    op.drop_column("import_previews", "draft")
