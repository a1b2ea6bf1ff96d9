"""Copies every table out of a database, or into one, a few rows at a time.

Tables are found by reflection, so this serves every schema revision and any table added later.
"""

import sqlite3
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any

from sqlalchemy import JSON, Connection, LargeBinary, MetaData, Table, create_engine, inspect, text

UPGRADED_ID = "0"
"""The id of any database that held servers' data before there were ids."""


def tables(connection: Connection, but: Collection[str] = ()) -> list[Table]:
    """Returns the tables that hold data, parents first."""
    metadata = _reflected(connection, but)
    for column in (column for table in metadata.tables.values() for column in table.columns):
        if isinstance(column.type, JSON):  # By default, a NULL is written back as JSON's null.
            column.type = JSON(none_as_null=bool(column.nullable))
    return [table for table in metadata.sorted_tables if table.name != "alembic_version"]


def database_id(connection: Connection) -> str:
    """Returns what tells this database, wherever it is restored, from a new one in its place."""
    has_table = inspect(connection).has_table("database_ids")
    return (has_table and connection.scalar(text("SELECT id FROM database_ids"))) or UPGRADED_ID


def damage(connection: Connection) -> str | None:
    """Returns the first fault in a SQLite file's pages, indexes or constraints."""
    if connection.dialect.name != "sqlite":
        return None
    if (verdict := connection.scalar(text("PRAGMA integrity_check(1)"))) != "ok":
        return " ".join(verdict.split())
    orphan = connection.execute(text("PRAGMA foreign_key_check")).first()
    return f"a row of {orphan.table} has no parent row" if orphan else None


@contextmanager
def scratch_database() -> Iterator[Connection]:
    """Returns an empty database in a temporary file, which goes even if the process is killed."""
    with (
        closing(sqlite3.connect("")) as scratch,
        create_engine("sqlite://", creator=lambda: scratch).begin() as connection,
    ):
        yield connection


def drop_tables(connection: Connection, but: Collection[str]) -> None:
    _reflected(connection, but).drop_all(connection)


def _reflected(connection: Connection, but: Collection[str]) -> MetaData:
    metadata = MetaData()
    metadata.reflect(connection, only=lambda name, _: name not in but)
    return metadata


def stop_writers(connection: Connection) -> None:
    """Holds back every change, since each starts by locking its server's row."""
    if connection.dialect.name == "postgresql":
        connection.execute(text("LOCK TABLE servers IN EXCLUSIVE MODE"))


def rows(connection: Connection, table: Table) -> Iterator[Sequence[Any]]:
    """Returns the table's rows in the order of their keys, fetched a few at a time."""
    holds_files = any(isinstance(column.type, LargeBinary) for column in table.columns)
    query = table.select().order_by(*table.primary_key)
    batch_size = 20 if holds_files else 1000
    with connection.execute(query.execution_options(yield_per=batch_size)) as found:
        yield from found


def last_id(connection: Connection, table: Table) -> int | None:
    """Returns the highest id that the table has ever generated, whether or not its row remains."""
    if "id" not in table.columns:
        return None
    if connection.dialect.name == "sqlite":
        query = "SELECT seq FROM sqlite_sequence WHERE name = :table"
    else:
        query = "SELECT pg_sequence_last_value(pg_get_serial_sequence(:table, 'id')::regclass)"
    return connection.scalar(text(query), {"table": table.name}) or None


def continue_ids_after(connection: Connection, table: Table, id: int) -> None:
    if connection.dialect.name == "sqlite":
        statements = [
            "DELETE FROM sqlite_sequence WHERE name = :table",
            "INSERT INTO sqlite_sequence (name, seq) VALUES (:table, :id)",
        ]
    else:
        statements = ["SELECT setval(pg_get_serial_sequence(:table, 'id'), :id)"]
    for statement in statements:
        connection.execute(text(statement), {"table": table.name, "id": id})
