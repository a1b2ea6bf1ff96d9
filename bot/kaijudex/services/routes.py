"""Questions about several species at once: their types, and a route that catches them all."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from kaijudex.actor import Actor
from kaijudex.errors import NextStep, Refusal
from kaijudex.language import _, lazy
from kaijudex.rules.elements import Type
from kaijudex.rules.names import identity, tidy
from kaijudex.rules.safe_text import quoted
from kaijudex.rules.shortest_route import Route, plan_route
from kaijudex.rules.species import Species, SpeciesNames
from kaijudex.rules.world import World
from kaijudex.services import pokedex, worlds
from kaijudex.storage.store import Store

MAX_NAMES = 200
MAX_UNCAUGHT_IN_A_ROUTE = 2000
_UNKNOWN_WITH_SUGGESTIONS = 5
# A few milliseconds of work each, which a thread may do without holding up the others.
_QUICK_HABITATS = 1000
_QUICK_STEPS = 20_000


@dataclass(frozen=True)
class Wanted:
    """The species that a route is to catch, by name."""

    homes: dict[str, tuple[str, ...]]
    shown_names: dict[str, str]
    uncaught: int | None
    """How many the member lacks in all, if they named none."""
    odds: dict[str, float]
    """For each continent, the chance that a catch there is one of them. The best is first."""


def count(store: Store, actor: Actor, names: Sequence[str]) -> tuple[dict[Type, int], list[str]]:
    """Returns how many have each type, and the shown names of those named more than once."""
    world = worlds.current(store, actor)
    named = _named(world, names)
    repeated = [one.shown_name for one, times in Counter(named).items() if times > 1]
    return dict(Counter(world.type(one.type) for one in named).most_common()), repeated


def wanted(store: Store, actor: Actor, names: Sequence[str]) -> tuple[Wanted, Route | None]:
    """Finds those named, or with no names, those that the member has not caught.

    Their route comes too, if it takes little work to find it and to prove it shortest.
    """
    world, caught = pokedex.collection(store, actor)
    ticked = {one.name for one in caught}
    lacking = [] if names else [one for one in world.all_species if one.name not in ticked]
    chosen = dict.fromkeys(_named(world, names) if names else lacking[:MAX_UNCAUGHT_IN_A_ROUTE])
    if not chosen:
        raise Refusal(
            _("You have caught them all, so there is nowhere left to go."),
            NextStep(lazy("See where that puts you on {command}."), "leaderboard"),
        )
    weights: Counter[str] = Counter()
    for one in chosen:
        weights.update(dict.fromkeys(one.continents, one.rarity.weight))
    odds = [(name, total / world.continents[name].weight) for name, total in weights.most_common()]
    found = Wanted(
        {one.name: one.continents for one in chosen},
        {one.name: one.shown_name for one in chosen},
        len(lacking) or None,
        dict(sorted(odds, key=lambda place: -place[1])),
    )
    is_small = sum(map(len, found.homes.values())) <= _QUICK_HABITATS
    route = plan_route(found.homes, _QUICK_STEPS) if is_small else None
    return found, route if route and route.proven_shortest else None


def _named(world: World, texts: Sequence[str]) -> list[Species]:
    """Finds the species in some texts, each of one name or several with commas between them."""
    known, pieces = world.names, (list(filter(identity, text.split(","))) for text in texts)
    whole = (name for some in pieces for name in _rejoined(some, known))
    typed = [
        one for name in whole for one in ([name] if known.matches(name) else _split_wide(name))
    ]
    if not typed:
        raise Refusal(_("Name at least one species, with commas between them."))
    if len(typed) > MAX_NAMES:
        raise Refusal(_("That is over the limit of {limit} names. Give fewer.", limit=MAX_NAMES))
    if unknown := [text for text in dict.fromkeys(typed) if len(known.matches(text)) != 1]:
        raise _refusal(world, unknown)
    return [pokedex.find_species(world, text) for text in typed]


def _split_wide(text: str) -> list[str]:
    """Splits at the commas that Japanese and Chinese keyboards type."""
    return [tidy(name) for name in re.split("[、\uff0c]", text) if identity(name)]


def _rejoined(pieces: Sequence[str], known: SpeciesNames) -> list[str]:
    """Joins two pieces that make a known name, since a name may itself hold a comma."""
    names: list[str] = []
    for piece in pieces:
        if names and f"{names[-1]},{piece}" in known:
            names[-1] += f",{piece}"
        else:
            names.append(piece)
    return [tidy(name) for name in names]


def _refusal(world: World, unknown: Sequence[str]) -> Refusal:
    refusals = [pokedex.not_found(world, text) for text in unknown[:_UNKNOWN_WITH_SUGGESTIONS]]
    lines = [refusal.cause for refusal in refusals]
    if others := unknown[_UNKNOWN_WITH_SUGGESTIONS:]:
        lines.append(_("Also not found: {names}.", names=", ".join(map(quoted, others))))
    return Refusal("\n".join(lines), next(filter(None, (r.next_step for r in refusals)), None))
