"""What every model shares."""

from datetime import datetime
from typing import Any, ClassVar

from sqlalchemy import BigInteger, ForeignKeyConstraint, MetaData, Text, inspect
from sqlalchemy.orm import DeclarativeBase, Relationship, relationship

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

    def __repr__(self) -> str:
        """Shows the row's key and name, without a query."""
        state = inspect(self)
        keys = [column.name for column in state.mapper.primary_key]
        known = dict(zip(keys, state.identity or (), strict=False)) | state.dict
        shown = (f"{key}={known[key]!r}" for key in dict.fromkeys([*keys, "name"]) if key in known)
        return f"{type(self).__name__}({', '.join(shown)})"


def parts(back_populates: str, order_by: str | None = None) -> Relationship[Any]:
    """Relates a row to those that it owns, which are saved and deleted with it."""
    return relationship(
        back_populates=back_populates,
        order_by=order_by or False,
        cascade="all, delete-orphan",
        passive_deletes=True,
    )


def part_of(table: str, **columns: str) -> ForeignKeyConstraint:
    """Makes a foreign key that deletes the row with its parent. `columns` maps ours to theirs."""
    return ForeignKeyConstraint(
        list(columns), [f"{table}.{column}" for column in columns.values()], ondelete="CASCADE"
    )
