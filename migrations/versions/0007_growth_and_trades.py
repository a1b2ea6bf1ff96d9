"""Second types of monsters, and trades."""

import sqlalchemy as sa
from alembic import op

from kaijudex.rules.names import identity

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("monsters", sa.Column("species_identity", sa.Text))
    op.add_column("monsters", sa.Column("second_type", sa.Text))
    db = op.get_bind()
    found = db.execute(sa.text("SELECT id, species FROM monsters WHERE species IS NOT NULL"))
    if rows := [{"id": id, "identity": identity(species)} for id, species in found]:
        db.execute(sa.text("UPDATE monsters SET species_identity = :identity WHERE id = :id"), rows)


def downgrade() -> None:
    op.drop_column("monsters", "second_type")
    op.drop_column("monsters", "species_identity")
