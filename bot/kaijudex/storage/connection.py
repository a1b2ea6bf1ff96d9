"""Reaching the database, and telling its outages from our own mistakes."""

import sqlite3

from sqlalchemy import exc

from kaijudex.errors import Refusal
from kaijudex.settings import Settings
from kaijudex_db.database import Database, UnusableUrl

DATABASE_ERRORS = (exc.SQLAlchemyError, sqlite3.Error)
MIN_SQLITE_VERSION = (3, 35)  # The first with RETURNING.

_OUTAGES = (exc.OperationalError, exc.InterfaceError, exc.TimeoutError, sqlite3.OperationalError)
_POSTGRES_READ_ONLY = "25006"
_POSTGRES_PERMISSION_DENIED = "42501"


def is_outage(error: BaseException) -> bool:
    """Says whether the database is at fault: down, locked, full, read-only or damaged."""
    return (
        isinstance(error, _OUTAGES)
        or type(error) in (exc.DatabaseError, sqlite3.DatabaseError)
        or _sqlstate(error) == _POSTGRES_READ_ONLY
    )


def is_permission_denied(error: BaseException) -> bool:
    return _sqlstate(error) == _POSTGRES_PERMISSION_DENIED


def _sqlstate(error: BaseException) -> str | None:
    return getattr(getattr(error, "orig", None), "sqlstate", None)


def cause_of(error: BaseException) -> str:
    """Returns the driver's own words, without the statement or its values."""
    return " ".join(str(getattr(error, "orig", error)).partition("\n")[0].split())


def database_for(settings: Settings) -> Database:
    try:
        database = Database(settings.database_url)
    except UnusableUrl as error:
        raise Refusal(
            f"DATABASE_URL cannot be used: {error}. Write it as sqlite:////absolute/path "
            "or postgresql://user:password@host/name."
        ) from None
    if database.file and sqlite3.sqlite_version_info < MIN_SQLITE_VERSION:
        raise Refusal(
            f"This Python has SQLite {sqlite3.sqlite_version}, and Kaijudex needs "
            f"{'.'.join(map(str, MIN_SQLITE_VERSION))} or later. "
            "Use a newer Python or system, or point DATABASE_URL at PostgreSQL."
        )
    return database
