"""Numbers and lists in words."""

from collections.abc import Mapping, Sequence


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {plural or noun + 's'}"


def some_of(items: Sequence[str], most: int, total: int | None = None) -> str:
    """The first few items and how many more there are, of `total` if not all are given."""
    shown = items[:most]
    more = (len(items) if total is None else total) - len(shown)
    return ", ".join(shown) + (f" and {more:,} more" if more else "")


def tallies(counts: Mapping[str, int]) -> list[str]:
    return [f"{name} {count:,}" for name, count in counts.items()]
