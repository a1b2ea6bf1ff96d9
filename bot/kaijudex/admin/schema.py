"""Bringing the database's tables to the revision that this release needs."""

import logging
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum

from sqlalchemy import Connection, exc, inspect, text

from kaijudex.admin.revisions import LATEST, REVISIONS, mistakes_explained, require_one_history
from kaijudex.errors import Refusal, Unavailable
from kaijudex.resources import MIGRATIONS
from kaijudex.settings import Settings
from kaijudex.storage.connection import DATABASE_ERRORS, cause_of, database_for, is_outage
from kaijudex.storage.pokedex.bundled import refresh_bundled
from kaijudex.storage.store import Store
from kaijudex_db.database import Database, RowsWithoutParent

log = logging.getLogger(__name__)

STAY = object()

# A failed connection has no error code, so only the words of PostgreSQL or PgBouncer can tell.
_WRONG_LOGIN = re.compile("authentication failed|no password|pg_hba|does not exist|no such")


class DatabaseDown(Unavailable):
    """PostgreSQL cannot be used at present, and waiting may cure that."""


TIMESTAMP = "%Y%m%dT%H%M%S.%fZ"
"""In the names of backups and safety copies."""


class State(StrEnum):
    """How a database's schema stands to this release."""

    EMPTY = "empty"
    CURRENT = "current"
    BEHIND = "behind"
    AHEAD = "ahead"
    FOREIGN = "foreign"


_ADVICE = {
    State.EMPTY: "The database has no tables yet. They are made on first use.",
    State.CURRENT: "The schema is up to date, at revision {revision}.",
    State.BEHIND: "The schema is at revision {revision} and this release needs {latest}. "
    "Run: kaijudex db upgrade",
    State.AHEAD: "The schema is at revision {revision}, which this release does not know. "
    "Upgrade Kaijudex, or restore a backup into a new database.",
    State.FOREIGN: "The database holds another program's tables. "
    "Point DATABASE_URL at an empty one.",
}


@dataclass(frozen=True)
class Status:
    state: State
    revision: str | None

    def __str__(self) -> str:
        return _ADVICE[self.state].format(revision=self.revision, latest=LATEST)

    def require(self, *states: State) -> None:
        if self.state not in states:
            raise Refusal(str(self))

    def require_known(self) -> None:
        self.require(State.EMPTY, State.BEHIND, State.CURRENT)


@contextmanager
def explained_to_the_host(database: Database) -> Iterator[None]:
    try:
        yield
    except DATABASE_ERRORS as error:
        if not is_outage(error) and not isinstance(error, exc.ProgrammingError):
            raise
        cause = cause_of(error)
        kind = Unavailable
        advice = "Check DATABASE_URL, and that the database is running, writable and not full."
        if isinstance(error, exc.ProgrammingError):
            advice = "Check that the user in DATABASE_URL owns the database."
        elif database.file:
            if type(getattr(error, "orig", error)) is sqlite3.DatabaseError:
                advice = "If it is damaged, move it aside and run kaijudex db restore."
        elif _WRONG_LOGIN.search(cause):
            advice = "Check the user, the password and the database's name in DATABASE_URL."
        else:
            kind = DatabaseDown
        raise kind(f"The database at {database} cannot be used: {cause}. {advice}") from None


@contextmanager
def connect(settings: Settings) -> Iterator[Database]:
    """The database whatever its schema, for the commands that look after it."""
    with closing(database_for(settings)) as database, explained_to_the_host(database):
        yield database


def status(database: Database) -> Status:
    require_one_history()
    return _stored_status(database)


def _stored_status(database: Database) -> Status:
    if database.file and not database.file.exists():  # Looking inside would make it.
        return Status(State.EMPTY, None)
    with database.reading() as db:
        return status_of(db)


def status_of(db: Connection) -> Status:
    tables = set(inspect(db).get_table_names())
    revision = None
    if "alembic_version" in tables:
        revision = db.scalar(text("SELECT version_num FROM alembic_version"))
    if revision is None:
        return Status(State.FOREIGN if tables - {"alembic_version"} else State.EMPTY, None)
    if revision not in REVISIONS:
        return Status(State.AHEAD if "servers" in tables else State.FOREIGN, revision)
    return Status(State.CURRENT if revision == LATEST else State.BEHIND, revision)


def upgrade(database: Database) -> None:
    """Migrate to the latest revision, all or nothing."""
    with migrating(database, LATEST) as db:
        run_migrations(db, LATEST)


@contextmanager
def migrating(database: Database, destination: object) -> Iterator[Connection]:
    """The transaction for a migration. A SQLite file that is about to change is copied first."""
    _stored_status(database).require_known()
    _make_folder(database)
    try:
        with database.migrating() as db:
            current = status_of(db)
            current.require_known()
            log.info("Database: %s", database)
            if database.file and current.revision and destination not in (STAY, current.revision):
                copy = database.file.with_name(
                    f"{database.file.name}.{current.revision}-{timestamp()}.bak"
                )
                database.copy_sqlite_file(copy)
                log.info("Copied the database to %s", copy)
            yield db
            reached = status_of(db).revision
    except RowsWithoutParent as table:
        raise Refusal(
            f"At revision {reached}, rows of {table} would have no parent row. "
            "The database is as it was. Correct the migration or those rows, and try again."
        ) from None


def run_migrations(db: Connection, revision: str) -> None:
    from alembic import command
    from alembic.config import Config

    require_one_history()
    config = Config(attributes={"connection": db})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    with mistakes_explained():
        command.upgrade(config, revision)


def log_migrations() -> None:
    """Without this, Alembic upgrades in silence."""
    for name in ("alembic.runtime.migration", __name__):
        logging.getLogger(name).setLevel(logging.INFO)


def check_writable(database: Database) -> None:
    """Try a change of the kind that the bot would make first, and leave no trace of it."""
    statements = ["UPDATE alembic_version SET version_num = version_num"]
    if status(database).state is State.EMPTY:
        _make_folder(database)
        statements = ["CREATE TABLE kaijudex_trial (id INTEGER)", "DROP TABLE kaijudex_trial"]
    with database.writing() as db:
        for statement in statements:
            db.execute(text(statement))


def _make_folder(database: Database) -> None:
    try:
        if database.file:
            database.file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise Refusal(
            f"The database's folder cannot be made ({error}). Point DATABASE_URL elsewhere."
        ) from None


def timestamp() -> str:
    return datetime.now(UTC).strftime(TIMESTAMP)


def prepare(store: Store) -> None:
    """Set up a new database, refuse one of another revision, and store the bundled Pokédex."""
    with explained_to_the_host(store.database):
        found = status(store.database)
        found.require(State.EMPTY, State.CURRENT)
        if found.state is State.EMPTY:
            upgrade(store.database)
        refresh_bundled(store.database)
