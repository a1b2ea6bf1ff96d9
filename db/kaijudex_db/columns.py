"""Column types that behave the same on SQLite and PostgreSQL."""

from datetime import UTC, datetime
from typing import Annotated

from sqlalchemy import BigInteger, DateTime, Dialect, ForeignKey, Integer, TypeDecorator
from sqlalchemy.orm import mapped_column


class UtcDateTime(TypeDecorator[datetime]):
    """A moment, stored as UTC with no offset, since SQLite would drop one without converting."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


# SQLite generates keys only for a column declared exactly INTEGER.
Serial = Annotated[
    int, mapped_column(BigInteger().with_variant(Integer, "sqlite"), primary_key=True)
]
# Buttons hold serial ids, so an old one must never come to mean a new row.
NEVER_REUSE_IDS = {"sqlite_autoincrement": True}

Key = Annotated[int, mapped_column(primary_key=True, autoincrement=False)]
TextKey = Annotated[str, mapped_column(primary_key=True)]
ServerId = Annotated[int, mapped_column(ForeignKey("servers.id", ondelete="CASCADE"))]
ServerKey = Annotated[
    int, mapped_column(ForeignKey("servers.id", ondelete="CASCADE"), primary_key=True)
]
