"""Has `alembic revision --autogenerate` write types and defaults that suit both databases."""

import re
from typing import Any, Literal

from sqlalchemy import INTEGER, Boolean, DefaultClause, TypeDecorator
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
