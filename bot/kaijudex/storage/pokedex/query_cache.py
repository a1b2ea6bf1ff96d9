"""Asking the database about one Pokédex, and keeping the latest answers."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence, Sized
from dataclasses import dataclass
from functools import wraps
from typing import Any, TypeVar, TypeVarTuple, cast

from sqlalchemy import ColumnElement, Connection, Row, Select, bindparam

T = TypeVar("T", bound=Sized)
Arguments = TypeVarTuple("Arguments")
Columns = TypeVarTuple("Columns")

MAX_CACHED_ROWS = 20_000
_MAX_SHARE_OF_ONE_ANSWER = 0.15


@dataclass(frozen=True)
class Source:
    """One Pokédex, as one transaction sees it."""

    db: Connection
    id: int
    digest: str
    size: int

    def rows(self, statement: Select[*Columns], **values: object) -> Sequence[Row[*Columns]]:
        return self.db.execute(statement, {"pokedex": self.id, **values}).all()


def here(table: Any) -> ColumnElement[bool]:
    """The condition that a row belongs to the Pokédex that `Source.rows` is asked about."""
    return cast(ColumnElement[bool], table.pokedex_id == bindparam("pokedex"))


class AnswerCache:
    """Holds a limited number of rows, and drops the least recently used first."""

    def __init__(self, max_rows: int = MAX_CACHED_ROWS) -> None:
        self._max_rows = max_rows
        self._answers: OrderedDict[Hashable, tuple[Sized, int]] = OrderedDict()
        self._lock = threading.Lock()
        self.rows_held = 0

    def get(self, key: Hashable) -> Sized | None:
        with self._lock:
            if (entry := self._answers.get(key)) is None:
                return None
            self._answers.move_to_end(key)
            return entry[0]

    def keep(self, key: Hashable, answer: Sized, rows: int) -> None:
        with self._lock:
            if key in self._answers or rows > _MAX_SHARE_OF_ONE_ANSWER * self._max_rows:
                return
            self._answers[key] = answer, rows
            self.rows_held += rows
            while self.rows_held > self._max_rows:
                self.rows_held -= self._answers.popitem(last=False)[1][1]


CACHE = AnswerCache()


def cached(read: Callable[[Source, *Arguments], T]) -> Callable[[Source, *Arguments], T]:
    """Every change gives a Pokédex a new digest, which is in the key, so no answer goes stale.

    An answer is shared between threads, so nobody may change it.
    """

    @wraps(read)
    def read_once(source: Source, *arguments: *Arguments) -> T:
        key = (source.digest, read, arguments)
        if (answer := CACHE.get(key)) is None:
            answer = read(source, *arguments)
            asked = sum(len(part) if isinstance(part, tuple) else 0 for part in arguments)
            CACHE.keep(key, answer, 1 + asked + len(answer))
        return cast(T, answer)

    return read_once
