"""Alembic's entry point, for plain `alembic` and for `kaijudex db` alike."""

import logging
import sys

from alembic import context
from sqlalchemy import Connection

from kaijudex.admin import schema
from kaijudex.errors import Refusal
from kaijudex.settings import Settings
from kaijudex_db import for_alembic
from kaijudex_db.models import Base


def migrate(connection: Connection) -> None:
    context.configure(
        connection=connection,
        target_metadata=Base.metadata,
        render_as_batch=True,
        transactional_ddl=True,
        compare_server_default=True,
        render_item=for_alembic.render_item,
    )
    context.run_migrations()


def destination() -> object:
    """Returns the revision that the command goes to."""
    if getattr(context.config.cmd_opts, "revision", None) in ("head", "heads"):
        return schema.latest()
    try:
        return context.get_revision_argument()
    except KeyError:  # Commands such as `current` and `check` go nowhere.
        return schema.STAY


def migrate_the_configured_database() -> None:
    if context.is_offline_mode():
        raise Refusal(
            "--sql is not supported, because the migrations read the rows and tables that they "
            "change, so their SQL cannot be written in advance. Run the command without it."
        )
    logging.basicConfig(format="%(message)s")
    schema.log_migrations()
    with (
        schema.connect(Settings.load()) as database,
        schema.mistakes_explained(),
        schema.migrating(database, destination()) as db,
    ):
        migrate(db)


if given := context.config.attributes.get("connection"):
    migrate(given)
else:
    try:
        migrate_the_configured_database()
    except Refusal as refusal:
        sys.exit(str(refusal))
