"""Connections and transactions, with the differences between the two databases kept here."""

import math
import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.exc import ArgumentError

_TIMEOUT_SECONDS = 5
_MIGRATION_TIMEOUT_MS = 600_000
_POSTGRES_DISK_FULL = "53100"
_SCHEMA_LOCK = int.from_bytes(b"kaijudex")
_DRIVERS = {
    "sqlite": "sqlite",
    "postgres": "postgresql+psycopg",
    "postgresql": "postgresql+psycopg",
}


class UnusableUrl(ValueError):
    """A URL that names no usable database. The message leaves it out, for its password."""


class RowsWithoutParent(Exception):
    """A change of the tables would break a foreign key. The message is the rows' table."""


class Database:
    """A SQLite file or a PostgreSQL database. Nothing connects until the first transaction."""

    def __init__(self, url: str) -> None:
        self.url = _parse(url)
        self.file = Path(self.url.database or "") if self.url.drivername == "sqlite" else None
        """The SQLite file, or None on PostgreSQL."""
        if self.file:
            self._reader = _sqlite_engine(self.url)
            self._writer = _sqlite_engine(self.url)
            event.listen(self._writer, "connect", _prepare_sqlite_writer)
        else:
            self._reader = _postgres_engine(self.url, "REPEATABLE READ")
            self._writer = _postgres_engine(self.url, "READ COMMITTED")
        self.was_full_at = -math.inf
        """When a write last failed for lack of space, by `time.monotonic`."""
        event.listen(self._writer, "handle_error", self._note_a_full_disk)

    def __str__(self) -> str:
        return str(self.file or self.url.set(drivername="postgresql", query={}))

    def close(self) -> None:
        self._reader.dispose()
        self._writer.dispose()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """Opens a transaction that sees one moment throughout."""
        with self._reader.begin() as connection:
            if self.file:
                _begin(connection, "BEGIN")
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """Opens a transaction that is on disk when the block ends, or undone if it raises."""
        with self._writer.begin() as connection:
            if self.file:
                # A plain BEGIN fails at its first write, without waiting, if another got in first.
                _begin(connection, "BEGIN IMMEDIATE")
            yield connection

    @contextmanager
    def migrating(self) -> Iterator[Connection]:
        """Opens a transaction that may change tables. Only one runs at a time."""
        with self._writer.connect() as connection:
            connection.detach()  # Its settings change, so it must not return to the pool.
            if self.file:
                # With foreign keys on, rebuilding a table would delete its children's rows.
                connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
                connection.exec_driver_sql(f"PRAGMA busy_timeout = {_MIGRATION_TIMEOUT_MS}")
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            else:
                connection.exec_driver_sql(f"SET LOCAL lock_timeout = {_MIGRATION_TIMEOUT_MS}")
            self.lock_schema(connection)
            yield connection
            if self.file and (
                orphan := connection.exec_driver_sql("PRAGMA foreign_key_check").first()
            ):
                raise RowsWithoutParent(orphan.table)
            connection.commit()

    def lock_schema(self, connection: Connection) -> None:
        """Keeps out other set-up work. On SQLite, any write transaction already does."""
        if not self.file:
            connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_SCHEMA_LOCK})")

    def copy_sqlite_file(self, target: Path) -> None:
        partial = target.with_name(target.name + ".partial")
        partial.touch(mode=0o600)
        try:
            with (
                closing(sqlite3.connect(str(self.file))) as source,
                closing(sqlite3.connect(partial)) as copy,
            ):
                source.backup(copy)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)

    def _note_a_full_disk(self, context: ExceptionContext) -> None:
        error = context.original_exception
        code = getattr(error, "sqlite_errorcode" if self.file else "sqlstate", None)
        if code in (sqlite3.SQLITE_FULL, _POSTGRES_DISK_FULL):
            self.was_full_at = time.monotonic()


def _begin(connection: Connection, statement: str) -> None:
    """Begins through the driver, at a tenth of the cost. It raises sqlite3's own errors."""
    connection.connection.cursor().execute(statement)


def _parse(text: str) -> URL:
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        raise UnusableUrl("it is not a URL") from None
    if (driver := _DRIVERS.get(url.get_backend_name())) is None:
        raise UnusableUrl("only SQLite and PostgreSQL are supported")
    if "@" in (url.host or ""):
        raise UnusableUrl("an @ in the password must be written as %40")
    if driver != "sqlite":
        return url.set(drivername=driver)
    if not url.database or url.database == ":memory:":
        raise UnusableUrl("it names no file, so nothing would be kept")
    try:
        return URL.create(driver, database=str(Path(url.database).expanduser().absolute()))
    except RuntimeError:
        raise UnusableUrl("the ~ in its path names no user's home folder") from None


def _sqlite_engine(url: URL) -> Engine:
    # The driver's own transactions leave out reads and DDL, so `Database` says BEGIN itself.
    connect_args = {"isolation_level": None, "timeout": _TIMEOUT_SECONDS}
    engine = create_engine(url, connect_args=connect_args, hide_parameters=True)

    @event.listens_for(engine, "do_connect")
    def create_privately(*_: object) -> None:
        # SQLite would let everyone read a new file. Its -wal and -shm take the file's mode.
        with suppress(OSError):
            Path(os.path.realpath(str(url.database))).touch(mode=0o600, exist_ok=False)

    return engine


def _prepare_sqlite_writer(connection: sqlite3.Connection, _record: Any) -> None:
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA synchronous = FULL")
    # When two processes switch a new file to WAL together, one fails without waiting.
    give_up_at = time.perf_counter() + _TIMEOUT_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.perf_counter() > give_up_at:
                raise
            time.sleep(0.05)


def _postgres_engine(url: URL, isolation_level: str) -> Engine:
    try:
        from kaijudex_db import postgres
    except ImportError:
        raise UnusableUrl(
            'PostgreSQL needs its driver: run pip install ".[postgres]" in the checkout'
        ) from None
    # Without a limit, every thread could end up waiting for one stuck transaction.
    return postgres.make_engine(url, isolation_level, lock_timeout_seconds=3 * _TIMEOUT_SECONDS)
