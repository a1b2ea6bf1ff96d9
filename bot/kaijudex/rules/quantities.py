"""Numbers, plurals and shortened lists: the parts of a sentence that differ by language."""

from collections.abc import Sequence


def format_number(number: int) -> str:
    return f"{number:,}"


def plural(count: int, one: str, other: str, **fields: str) -> str:
    """The sentence that fits the count, with `{count}` and its other placeholders filled in."""
    return (one if count == 1 else other).format(count=format_number(count), **fields)


def and_more(count: int, after: str = "…") -> str:
    return f"{after}and {format_number(count)} more"


def some_of(items: Sequence[str], most: int, total: int = 0, separator: str = ", ") -> str:
    """For inside a sentence. Give `total` if `items` is only the start of the list."""
    shown = items[:most]
    more = (total or len(items)) - len(shown)
    return and_more(more, after=f"{separator.join(shown)} ") if more else separator.join(shown)


def first_lines(items: Sequence[str], most: int, total: int = 0) -> list[str]:
    shown = list(items[:most])
    more = (total or len(items)) - len(shown)
    return [*shown, and_more(more)] if more else shown
