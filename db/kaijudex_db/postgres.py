"""Engines for PostgreSQL, reached directly or through a pooler such as PgBouncer.

A pooler may give each transaction another server session, so nothing is set for a session. One
message starts a transaction, sets its limits, and shows whether the connection still works.
"""

import selectors
from functools import partial
from typing import Any

import psycopg
from psycopg.pq import ExecStatus
from sqlalchemy import URL, Engine, create_engine, event
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.exc import InvalidatePoolError
from sqlalchemy.pool import ConnectionPoolEntry

_ANSWER_TIMEOUT_SECONDS = 5
_DEFAULTS = {
    "connect_timeout": str(_ANSWER_TIMEOUT_SECONDS),
    # Together, these notice within half a minute that the network has gone.
    "tcp_user_timeout": "30000",
    "keepalives_idle": "10",
    "keepalives_interval": "5",
    "client_encoding": "utf8",
}
_Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)  # Windows has no poll.

_Connection = psycopg.Connection[Any]


def make_engine(url: URL, isolation_level: str, lock_timeout_seconds: float) -> Engine:
    """Makes an engine that hands out each connection already in its transaction."""
    engine = create_engine(
        url.set(query={**_DEFAULTS, **url.query}),
        connect_args={"autocommit": True},  # So that the driver says no BEGIN of its own.
        hide_parameters=True,
    )
    begin = (
        f"BEGIN ISOLATION LEVEL {isolation_level}; "
        f"SET LOCAL lock_timeout = {round(1000 * lock_timeout_seconds)}"
    )
    event.listen(engine, "connect", _prepare_nothing_through_a_pooler, insert=True)
    event.listen(engine, "checkout", partial(_begin_or_reconnect, begin.encode()))
    event.listen(engine, "handle_error", _reconnect_if_read_only)
    return engine


def _prepare_nothing_through_a_pooler(connection: _Connection, _: ConnectionPoolEntry) -> None:
    """Turns prepared statements off behind a pooler, which reports a made-up process id."""
    if connection.execute("SELECT pg_backend_pid()").fetchone() != (connection.info.backend_pid,):
        connection.prepare_threshold = None


def _begin_or_reconnect(
    begin: bytes, connection: _Connection, entry: ConnectionPoolEntry, _: object
) -> None:
    try:
        _send_with_timeout(connection, begin)
    except psycopg.OperationalError:
        if entry.info.get("has_worked"):  # The server may have restarted since.
            raise InvalidatePoolError from None
        raise
    entry.info["has_worked"] = True


def _send_with_timeout(connection: _Connection, statements: bytes) -> None:
    """Runs the statements, but gives up on a frozen server, which the driver would not."""
    libpq = connection.pgconn
    libpq.send_query(statements)
    with _Selector() as selector:
        selector.register(libpq.socket, selectors.EVENT_READ)
        if not selector.select(_ANSWER_TIMEOUT_SECONDS):
            raise psycopg.OperationalError("the server does not answer")
    while result := libpq.get_result():
        if result.status != ExecStatus.COMMAND_OK:
            raise psycopg.OperationalError(result.error_message.decode(errors="replace"))


def _reconnect_if_read_only(context: ExceptionContext) -> None:
    """Drops a read-only connection, since after a failover a new one may reach the primary."""
    if isinstance(context.original_exception, psycopg.errors.ReadOnlySqlTransaction):
        context.is_disconnect = True
