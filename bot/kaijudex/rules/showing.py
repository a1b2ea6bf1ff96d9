"""Text made fit to show: harmless, short, or a page or the start of a long list."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from kaijudex.language import format_number, ngettext
from kaijudex.rules.names import INVISIBLE, MAX_NAME_LENGTH

_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def shorten(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"


def visible(text: str) -> str:
    """Returns the text with nothing that could steer a terminal or reorder the words around it."""
    return text if text.isprintable() else _UNPRINTABLE.sub("\ufffd", INVISIBLE.sub("", text))


def quoted(text: str) -> str:
    """Shortens someone's text and puts it in quotes, as a message cites it."""
    return f"“{shorten(' '.join(text[:MAX_NAME_LENGTH].split()), 40)}”"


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


def counted(number: int, noun: str, nouns: str = "") -> str:
    """Puts a number before its noun, in English, for the command line."""
    return f"{number:,} {noun if number == 1 else nouns or f'{noun}s'}"


def tallies(counts: Mapping[str, int]) -> list[str]:
    return [f"{name} {format_number(count)}" for name, count in counts.items()]
