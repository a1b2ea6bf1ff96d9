"""Asking the database about one Pokédex, and keeping the latest answers."""

import threading
from collections.abc import Callable, Hashable, Sequence, Sized
from dataclasses import dataclass, field
from typing import Any, TypeVar, TypeVarTuple, cast

import cachetools
from sqlalchemy import ColumnElement, Connection, Row, Select, bindparam

from kaijudex.rules.own_types import PlaysAs

T = TypeVar("T", bound=Sized)
Arguments = TypeVarTuple("Arguments")
Columns = TypeVarTuple("Columns")

MAX_CACHED_ROWS = 20_000
MAX_ROWS_OF_ONE_ANSWER = 3000


@dataclass(frozen=True)
class Source:
    """One Pokédex, as one transaction sees it."""

    db: Connection
    id: int
    digest: str
    size: int
    plays_as: PlaysAs = field(default_factory=dict, kw_only=True)

    def rows(self, statement: Select[*Columns], **values: object) -> Sequence[Row[*Columns]]:
        return self.db.execute(statement, {"pokedex": self.id, **values}).all()


def here(table: Any) -> ColumnElement[bool]:
    """The condition that a row belongs to the Pokédex that `Source.rows` is asked about."""
    return cast(ColumnElement[bool], table.pokedex_id == bindparam("pokedex"))


def _rows_in(answer: Sized) -> int:
    """A huge answer would push out many others, so it counts as too large to keep."""
    return 1 + (len(answer) if len(answer) < MAX_ROWS_OF_ONE_ANSWER else MAX_CACHED_ROWS)


_ANSWERS = cachetools.LRUCache[Hashable, Any](MAX_CACHED_ROWS, getsizeof=_rows_in)
_LOCK = threading.Lock()


def cached(read: Callable[[Source, *Arguments], T]) -> Callable[[Source, *Arguments], T]:
    """Every change gives a Pokédex a new digest, which is in the key, so no answer goes stale.

    An answer is shared between threads, so nobody may change it.
    """
    keep = cachetools.cached(_ANSWERS, lambda source, *rest: (source.digest, read, rest), _LOCK)
    return cast(Callable[[Source, *Arguments], T], keep(read))
