"""Showing part of a long list: a page of it, or its start and how many more there are."""

from collections.abc import Sequence
from typing import NamedTuple

from kaijudex.language import ngettext


def and_more(count: int) -> str:
    return ngettext("…and {count} more", "…and {count} more", count)


def some_of(items: Sequence[str], most: int, total: int = 0, separator: str = ", ") -> str:
    """Lists a few for inside a sentence. Give `total` if `items` is only the list's start."""
    shown = separator.join(items[:most])
    if more := (total or len(items)) - len(items[:most]):
        return ngettext("{items} and {count} more", "{items} and {count} more", more, items=shown)
    return shown


def first_lines(items: Sequence[str], most: int, total: int = 0) -> list[str]:
    shown = list(items[:most])
    more = (total or len(items)) - len(shown)
    return [*shown, and_more(more)] if more else shown


class Paging(NamedTuple):
    number: int
    """From 0."""
    pages: int
    size: int

    @classmethod
    def within(cls, total: int, size: int, number: int) -> "Paging":
        """Finds a page. The list may have shrunk, so one past the end is the last."""
        pages = max(-(-total // size), 1)
        return cls(min(number, pages - 1), pages, size)

    @property
    def start(self) -> int:
        return self.number * self.size
