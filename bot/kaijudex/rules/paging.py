"""Which part of a long list is shown."""

from typing import NamedTuple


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
