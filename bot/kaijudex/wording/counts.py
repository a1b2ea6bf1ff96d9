"""Things with their numbers."""

from collections.abc import Mapping

from kaijudex.rules.quantities import format_number, plural


def counted(number: int, noun: str, nouns: str = "") -> str:
    return plural(number, "{count} {noun}", "{count} {nouns}", noun=noun, nouns=nouns or f"{noun}s")


def tallies(counts: Mapping[str, int]) -> list[str]:
    return [f"{name} {format_number(count)}" for name, count in counts.items()]
