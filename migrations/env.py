"""Alembic's entry point, for plain `alembic` and for `kaijudex db` alike."""

import logging
import sys

from alembic import context
from sqlalchemy import Connection

from kaijudex.admin import schema
from kaijudex.errors import Refusal
from kaijudex.settings import Settings
from kaijudex_db.models import Base


def migrate(connection: Connection) -> None:
    context.configure(
        connection=connection,
        target_metadata=Base.metadata,
        render_as_batch=True,
        transactional_ddl=True,
        compare_server_default=True,
    )
    context.run_migrations()


def migrate_the_configured_database() -> None:
    if context.is_offline_mode():
        raise Refusal("--sql is not supported. Run the command without it.")
    logging.basicConfig(format="%(message)s")
    schema.log_migrations()
    destination: object
    try:
        destination = context.get_revision_argument()
    except KeyError:  # Commands such as `current` and `check` go nowhere.
        destination = schema.STAY
    with schema.connect(Settings.load()) as database, schema.migrating(database, destination) as db:
        migrate(db)


if given := context.config.attributes.get("connection"):
    migrate(given)
else:
    try:
        migrate_the_configured_database()
    except Refusal as refusal:
        sys.exit(str(refusal))
