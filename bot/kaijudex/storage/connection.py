"""Reaching the database, and telling its outages from our own mistakes."""

import sqlite3

from sqlalchemy import exc

from kaijudex.errors import Refusal
from kaijudex.settings import Settings
from kaijudex_db.database import Database, UnusableUrl

DATABASE_ERRORS = (exc.SQLAlchemyError, sqlite3.Error)


def is_outage(error: BaseException) -> bool:
    """Whether the database is at fault (down, locked, full, damaged), not our statement."""
    kinds = (exc.OperationalError, exc.InterfaceError, exc.TimeoutError, sqlite3.OperationalError)
    return isinstance(error, kinds) or type(error) in (exc.DatabaseError, sqlite3.DatabaseError)


def cause_of(error: BaseException) -> str:
    """The driver's own words, without the statement or its values."""
    return " ".join(str(getattr(error, "orig", error)).partition("\n")[0].split())


def database_for(settings: Settings) -> Database:
    try:
        return Database(settings.database_url)
    except UnusableUrl as error:
        raise Refusal(
            f"DATABASE_URL cannot be used: {error}. Write it as sqlite:////absolute/path "
            "or postgresql://user:password@host/name."
        ) from None
