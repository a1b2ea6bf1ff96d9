"""The Pokédex's answers in words."""

from collections.abc import Callable, Iterable, Sequence

from kaijudex.language import _, lazy, ngettext, translated
from kaijudex.rules.names import identity
from kaijudex.rules.shortest_route import Route
from kaijudex.rules.showing import quoted, some_of
from kaijudex.rules.species import Species, capitalised

after_a_removal = lazy("Members keep their monsters, but the species no longer counts as caught.")


def continent_name(name: str, among: Iterable[str] = ()) -> str:
    """Translates one of the seven, unless a place `among` its neighbours is called that."""
    found = translated("continent", english := name.title())
    is_translated = found != english and identity(found) not in map(identity, among)
    return found if is_translated else capitalised(name)


def repeats_note(names: Sequence[str]) -> str:
    return _("You named {names} more than once, and each time counts.", names=some_of(names, 3))


def route_headline(route: Route) -> str:
    if route.proven_shortest:
        return ngettext(
            "{count} continent will do, and no fewer",
            "{count} continents will do, and no fewer",
            len(route.stops),
        )
    return ngettext(
        "{count} continent will do. The search was cut short, so fewer might",
        "{count} continents will do. The search was cut short, so fewer might",
        len(route.stops),
    )


def route_report(route: Route, shown: Callable[[str], str] = str) -> str:
    stops = (f"{shown(stop)}: {', '.join(names)}" for stop, names in route.stops.items())
    return "\n".join([route_headline(route), *stops])


def route_scope(planned: int, uncaught: int, member: str) -> str:
    if planned == uncaught:
        return ngettext(
            "For the {count} species that {member} has yet to catch.",
            "For the {count} species that {member} has yet to catch.",
            uncaught,
            member=member,
        )
    return ngettext(
        "For the first {planned} of the {count} species that {member} has yet to catch.",
        "For the first {planned} of the {count} species that {member} has yet to catch.",
        uncaught,
        planned=planned,
        member=member,
    )


def edit_report(before: Species | None, after: Species) -> str:
    if before is None:
        return _("Added {name}.", name=quoted(after.name))
    if before == after:
        return _("Nothing was changed.")
    if before.name == after.name:
        return _("Saved.")
    return _(
        "Renamed {old} to {new}. Catches and monsters followed.",
        old=quoted(before.name),
        new=quoted(after.name),
    )
