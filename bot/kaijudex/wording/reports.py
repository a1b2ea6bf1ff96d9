"""Results in words, as both Discord and the command line give them."""

from collections.abc import Mapping, Sequence

from kaijudex.rules.battle import BattleResult
from kaijudex.rules.route import Route


def headline(first_in_line: str | None) -> str:
    if first_in_line is None:
        return "The space monsters were beaten!"
    return f"Oh no! The space monsters won thanks to {first_in_line}"


def battle_report(result: BattleResult) -> str:
    lines = [headline(result.first_in_line)]
    if result.first_in_line is None:
        lines.append(f"Godzilla defeated: {', '.join(result.godzilla) or 'nobody'}")
        lines.append(f"Mothra defeated: {', '.join(result.mothra) or 'nobody'}")
    return "\n".join(lines)


def route_headline(route: Route) -> str:
    stops = counted(len(route.stops), "continent")
    if route.proven_shortest:
        return f"{stops} will do, and no fewer"
    return f"{stops} will do. The search was cut short, so fewer might"


def route_report(route: Route) -> str:
    stops = (f"{stop}: {', '.join(names)}" for stop, names in route.stops.items())
    return "\n".join([route_headline(route), *stops])


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {plural or noun + 's'}"


def some_of(items: Sequence[str], most: int, total: int | None = None) -> str:
    """The first few items and how many more there are, of `total` if not all are given."""
    shown = items[:most]
    more = (len(items) if total is None else total) - len(shown)
    return ", ".join(shown) + (f" and {more:,} more" if more else "")


def tallies(counts: Mapping[str, int]) -> list[str]:
    return [f"{name} {count:,}" for name, count in counts.items()]
