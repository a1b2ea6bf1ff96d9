"""Adapts Alembic, so that what it writes suits both databases and a rebuilt table reuses no id."""

import re
from typing import Any, Literal

from alembic.ddl.sqlite import SQLiteImpl
from alembic.operations.batch import ApplyBatchImpl
from sqlalchemy import INTEGER, Boolean, DefaultClause, Inspector, Table, TypeDecorator, text
from sqlalchemy.sql.functions import now
from sqlalchemy.types import TypeEngine

_QUOTED = re.compile(r"\(?'(.*)'(::[\w ]+)?\)?", re.DOTALL)
_BOOLEANS = {"0": "sa.false()", "false": "sa.false()", "1": "sa.true()", "true": "sa.true()"}


def render_item(kind: str, item: Any, _context: object) -> str | Literal[False]:
    """Returns the item's source code, or False to leave it to Alembic."""
    if kind == "type":
        return _render_type(item)
    if kind == "server_default" and isinstance(item, DefaultClause):
        return _render_default(item)
    return False


def _render_type(column_type: TypeEngine[Any]) -> str | Literal[False]:
    if isinstance(column_type, TypeDecorator):  # A migration must not import today's code.
        return f"sa.{column_type.impl_instance!r}"
    if isinstance(column_type, INTEGER):  # A `Serial`, as SQLite reports it.
        return 'sa.BigInteger().with_variant(sa.Integer(), "sqlite")'
    if type(column_type).__name__.isupper():  # One database's own, such as BLOB or BYTEA.
        return f"sa.{column_type.as_generic()!r}"
    return False


def _render_default(default: DefaultClause) -> str | Literal[False]:
    sql = str(default.arg)
    if isinstance(default.arg, now):
        return "sa.func.now()"
    if default.column is not None and isinstance(default.column.type, Boolean):
        return _BOOLEANS.get(sql.strip("(')").lower(), False)
    if default.reflected and (quoted := _QUOTED.fullmatch(sql)):
        return repr(quoted[1].replace("''", "'"))
    return False


_HAS_AUTOINCREMENT = text(
    "SELECT 1 FROM sqlite_master WHERE name = :table AND sql LIKE '% AUTOINCREMENT%'"
)
_COPY_HIGHEST_ID = text(
    "INSERT INTO sqlite_sequence SELECT :new, seq FROM sqlite_sequence WHERE name = :old"
)


class SQLiteKeepingIds(SQLiteImpl):
    """Keeps AUTOINCREMENT and the highest id used, which `batch_alter_table` would lose."""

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
