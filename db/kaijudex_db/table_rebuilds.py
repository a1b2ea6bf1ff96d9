"""Keeps ids from being used again when Alembic rebuilds a SQLite table.

That is how `batch_alter_table` makes most changes. Alone, it would lose both AUTOINCREMENT and the
record of the highest id so far.
"""

from typing import Any

from alembic.ddl.sqlite import SQLiteImpl
from alembic.operations.batch import ApplyBatchImpl
from sqlalchemy import Inspector, Table, text

_HAS_AUTOINCREMENT = text(
    "SELECT 1 FROM sqlite_master WHERE name = :table AND sql LIKE '% AUTOINCREMENT%'"
)
_COPY_HIGHEST_ID = text(
    "INSERT INTO sqlite_sequence SELECT :new, seq FROM sqlite_sequence WHERE name = :old"
)


class SQLiteKeepingIds(SQLiteImpl):
    __dialect__ = "sqlite"  # Alembic uses the last class defined for a dialect.

    def autogen_column_reflect(
        self, inspector: Inspector, table: Table, column_info: dict[str, Any]
    ) -> None:
        super().autogen_column_reflect(inspector, table, column_info)
        assert self.connection
        if self.connection.scalar(_HAS_AUTOINCREMENT, {"table": table.name}):
            table.dialect_kwargs["sqlite_autoincrement"] = True

    def prep_table_for_batch(self, batch_impl: ApplyBatchImpl, table: Table) -> None:
        assert self.connection
        names = {"old": table.name, "new": batch_impl.temp_table_name}
        if batch_impl.table_kwargs.get("sqlite_autoincrement"):
            self.connection.execute(_COPY_HIGHEST_ID, names)
