"""The Pokédex's answers in words."""

from collections.abc import Sequence

from kaijudex.language import _
from kaijudex.rules.quantities import some_of
from kaijudex.rules.safe_text import quoted
from kaijudex.rules.shortest_route import Route
from kaijudex.rules.species import Species
from kaijudex.wording.counts import counted

AFTER_A_REMOVAL = "Members keep their monsters, but it no longer counts as caught."


def repeats_note(names: Sequence[str]) -> str:
    return f"You named {some_of(names, 3)} more than once, and each time counts."


def route_headline(route: Route) -> str:
    stops = counted(len(route.stops), "continent")
    if route.proven_shortest:
        return f"{stops} will do, and no fewer"
    return f"{stops} will do. The search was cut short, so fewer might"


def route_report(route: Route) -> str:
    stops = (f"{stop}: {', '.join(names)}" for stop, names in route.stops.items())
    return "\n".join([route_headline(route), *stops])


def route_scope(planned: int, uncaught: int, member: str) -> str:
    if planned == uncaught:
        return _(
            "For the {count} species that {member} has yet to catch.", count=uncaught, member=member
        )
    return _(
        "For the first {planned} of the {count} species that {member} has yet to catch.",
        planned=planned,
        count=uncaught,
        member=member,
    )


def edit_report(before: Species | None, after: Species) -> str:
    if before is None:
        return f"Added {quoted(after.name)}."
    if before == after:
        return "Nothing was changed."
    if before.name == after.name:
        return "Saved."
    return f"Renamed {quoted(before.name)} to {quoted(after.name)}. Catches and monsters followed."
