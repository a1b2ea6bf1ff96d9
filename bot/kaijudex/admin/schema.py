"""Bringing the database's tables to the revision that this release needs."""

import logging
import re
import sqlite3
import traceback
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from functools import cache
from pathlib import Path

from sqlalchemy import Connection, exc, inspect, text

from kaijudex.errors import Refusal, Unavailable
from kaijudex.resources import MIGRATIONS
from kaijudex.settings import Settings
from kaijudex.storage import connection
from kaijudex.storage.pokedex import refresh_bundled
from kaijudex.storage.store import Store
from kaijudex_db.database import Database, RowsWithoutParent
from kaijudex_db.snapshot import database_id

log = logging.getLogger(__name__)

STAY = object()
"""The destination of a command that leaves the schema at its revision."""

# A failed connection has no error code, so only the words of PostgreSQL or PgBouncer can tell.
_WRONG_LOGIN = re.compile("authentication failed|no password|pg_hba|does not exist|no such")
_LINK = re.compile(r"^revision.* = .(\w+).\ndown_revision.* = \W?(\w+)\W?$", re.MULTILINE)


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
        return _ADVICE[self.state].format(revision=self.revision, latest=latest())

    def require(self, *states: State) -> None:
        """Refuses, with advice, unless the schema is in one of these states."""
        if self.state not in states:
            raise Refusal(str(self))

    def require_known(self) -> None:
        """Refuses a database of a later release, or of another program."""
        self.require(State.EMPTY, State.BEHIND, State.CURRENT)


@cache
def revisions() -> dict[str, bool]:
    """Loads each revision, with whether it is a head. Refuses any that do not link up."""
    from alembic.script import ScriptDirectory
    from alembic.util import CommandError

    try:
        # Alembic only warns of a revision that is repeated or missing.
        with mistakes_explained(), warnings.catch_warnings(action="error", category=UserWarning):
            return {s.revision: s.is_head for s in ScriptDirectory(MIGRATIONS).walk_revisions()}
    except (CommandError, UserWarning) as error:
        raise Refusal(
            f"The migrations are out of order: {error}. "
            "In the one that is not released, correct revision or down_revision."
        ) from None


def _heads() -> list[str]:
    """Returns the last revisions. A plain chain is read as text, since Alembic takes 8 MiB."""
    texts = [file.read_text("utf-8", "replace") for file in MIGRATIONS.glob("versions/*.py")]
    following = {parent: child for child, parent in dict(_LINK.findall("\n".join(texts))).items()}
    last = "None"  # The first migration's parent.
    for _ in texts:
        last = following.get(last, "")
    return [last] if last else sorted(name for name, is_head in revisions().items() if is_head)


def latest() -> str:
    """Returns the revision that this release needs. Refuses migrations that end in several."""
    if len(heads := _heads()) > 1:
        raise Refusal(
            f"The migrations end in several revisions: {', '.join(heads)}. "
            "Join them with: alembic merge heads -m Join"
        )
    return heads[0]


@contextmanager
def mistakes_explained() -> Iterator[None]:
    """Names the migration and the line that raised an error, unless the database is at fault."""
    try:
        yield
    except Exception as error:
        places = [(at.filename, at.lineno) for at in traceback.extract_tb(error.__traceback__)]
        if isinstance(error, SyntaxError) and error.filename:
            places.append((error.filename, error.lineno))
        folder = (MIGRATIONS / "versions").resolve()
        in_migrations = [place for place in places if Path(place[0]).resolve().parent == folder]
        if not in_migrations or _is_the_databases_fault(error):
            raise
        file, line = in_migrations[-1]
        kind = type(getattr(error, "orig", error)).__name__
        raise Refusal(
            f"A migration failed at line {line} of {file}, "
            f"with {kind}: {connection.cause_of(error).rstrip('.')}. "
            "The database is as it was. Correct the migration and run the command again."
        ) from None


def _is_the_databases_fault(error: Exception) -> bool:
    # SQLite raises OperationalError for wrong SQL too, but with the code of a generic error.
    code = getattr(getattr(error, "orig", error), "sqlite_errorcode", None)
    return connection.is_permission_denied(error) or (
        connection.is_outage(error) and code != sqlite3.SQLITE_ERROR
    )


@contextmanager
def explained_to_the_host(database: Database) -> Iterator[None]:
    """Turns the errors of a database that cannot be used into advice for its host."""
    try:
        yield
    except connection.DATABASE_ERRORS as error:
        if not connection.is_outage(error) and not isinstance(error, exc.ProgrammingError):
            raise
        cause = connection.cause_of(error)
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
    """Opens the database whatever its schema, for the commands that look after it."""
    with closing(connection.database_for(settings)) as database, explained_to_the_host(database):
        yield database


def status(database: Database) -> Status:
    """Returns where the schema stands. Refuses migrations that are out of order."""
    latest()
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
    if _heads() == [revision]:
        return Status(State.CURRENT, revision)
    if revision in revisions():
        return Status(State.BEHIND, revision)
    return Status(State.AHEAD if "servers" in tables else State.FOREIGN, revision)


def upgrade(database: Database) -> None:
    """Migrates to the latest revision, all or nothing."""
    with migrating(database, latest()) as db:
        run_migrations(db, latest())


@contextmanager
def migrating(database: Database, destination: object) -> Iterator[Connection]:
    """Opens the transaction for a migration, after copying a SQLite file that it will change."""
    _stored_status(database).require_known()
    _make_folder(database)
    try:
        with database.migrating() as db:
            current = status_of(db)
            current.require_known()
            log.info("Database: %s", database)
            if database.file and current.revision and destination not in (STAY, current.revision):
                label = f"{current.revision}-{database_id(db)}-{timestamp()}"
                copy = database.file.with_name(f"{database.file.name}.{label}.bak")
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
    """Upgrades to the revision, inside the caller's transaction."""
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": db})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    with mistakes_explained():
        command.upgrade(config, revision)


def log_migrations() -> None:
    """Has each migration logged as it runs."""
    for name in ("alembic.runtime.migration", __name__):
        logging.getLogger(name).setLevel(logging.INFO)


def check_writable(database: Database) -> None:
    """Tries a change of the kind that the bot would make first, and leaves no trace of it."""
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
    """Sets up a new database, refuses one of another revision, and stores the bundled Pokédex."""
    with explained_to_the_host(store.database):
        found = status(store.database)
        found.require(State.EMPTY, State.CURRENT)
        if found.state is State.EMPTY:
            upgrade(store.database)
        refresh_bundled(store.database)
