"""What every model shares."""

from datetime import datetime
from typing import Any, ClassVar

from sqlalchemy import BigInteger, ForeignKeyConstraint, MetaData, Text
from sqlalchemy.orm import DeclarativeBase

from kaijudex_db.columns import UtcDateTime


class Base(DeclarativeBase):
    # SQLite can only alter a constraint that has a name.
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(referred_table_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ck": "ck_%(table_name)s_%(constraint_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        }
    )
    type_annotation_map: ClassVar[dict[Any, Any]] = {
        int: BigInteger,
        str: Text,
        datetime: UtcDateTime,
    }


def part_of(table: str, **columns: str) -> ForeignKeyConstraint:
    """The row goes when its row in `table` does. Maps this table's columns to that one's."""
    return ForeignKeyConstraint(
        list(columns), [f"{table}.{column}" for column in columns.values()], ondelete="CASCADE"
    )
