"""Copies every table out of a database, or into one, a few rows at a time.

Tables are found by reflection, so this serves every schema revision and any table added later.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import Connection, LargeBinary, MetaData, Table, select, text


def tables(connection: Connection) -> list[Table]:
    """The tables that hold data, parents first."""
    metadata = MetaData()
    metadata.reflect(connection)
    return [table for table in metadata.sorted_tables if table.name != "alembic_version"]


def drop_everything(connection: Connection) -> None:
    metadata = MetaData()
    metadata.reflect(connection)
    metadata.drop_all(connection)


def stop_writers(connection: Connection) -> None:
    """Every change starts by locking its server's row, so this holds them all back."""
    if connection.dialect.name == "postgresql":
        connection.execute(text("LOCK TABLE servers IN EXCLUSIVE MODE"))


def rows(connection: Connection, table: Table) -> Iterator[Sequence[Any]]:
    holds_files = any(isinstance(column.type, LargeBinary) for column in table.columns)
    query = select(table).order_by(*table.primary_key)
    with connection.execute(
        query.execution_options(yield_per=20 if holds_files else 1000)
    ) as found:
        yield from found


def last_id(connection: Connection, table: Table) -> int | None:
    """The highest id that the table has ever generated, whether or not its row remains."""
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
