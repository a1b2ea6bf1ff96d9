"""Things with their numbers."""

from collections.abc import Mapping

from kaijudex.language import format_number


def counted(number: int, noun: str, nouns: str = "") -> str:
    """Puts a number before its noun, in English, for the command line."""
    return f"{number:,} {noun if number == 1 else nouns or f'{noun}s'}"


def tallies(counts: Mapping[str, int]) -> list[str]:
    return [f"{name} {format_number(count)}" for name, count in counts.items()]
