"""Questions about several species at once: their types, and a route that catches them all."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

from kaijudex.actor import Actor
from kaijudex.errors import NextStep, Refusal
from kaijudex.language import _, lazy
from kaijudex.rules.names import identity, tidy
from kaijudex.rules.safe_text import quoted
from kaijudex.rules.shortest_route import Route, plan_route
from kaijudex.rules.species import ListedSpecies
from kaijudex.rules.species_names import SpeciesNames
from kaijudex.storage import catches
from kaijudex.storage.pokedex import StoredPokedex, in_use, listing, search, totals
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


def count(store: Store, actor: Actor, names: Sequence[str]) -> tuple[dict[str, int], list[str]]:
    """How many have each type, and the shown names of those that were counted more than once."""
    with store.reading(actor) as db:
        rows = _named(in_use(db, actor.server_id), names)
    repeated = [row.shown_name for row, times in Counter(rows).items() if times > 1]
    return dict(Counter(row.type for row in rows).most_common()), repeated


def wanted(store: Store, actor: Actor, names: Sequence[str]) -> Wanted:
    """Those named, or with no names, those that the member has not caught."""
    with store.reading(actor) as db:
        pokedex = in_use(db, actor.server_id)
        return _with_homes(pokedex, *_chosen(pokedex, actor, names))


def quick_route(store: Store, actor: Actor, names: Sequence[str]) -> tuple[Wanted, Route] | None:
    """None unless it takes little work to find the route and to prove it shortest."""
    with store.reading(actor) as db:
        pokedex = in_use(db, actor.server_id)
        chosen, uncaught = _chosen(pokedex, actor, names)
        numbers = [one.number for one in chosen[: _QUICK_HABITATS + 1]]
        if listing.count_habitats(pokedex, numbers) > _QUICK_HABITATS:
            return None
        found = _with_homes(pokedex, chosen, uncaught)
    route = plan_route(found.homes, _QUICK_STEPS)
    return (found, route) if route.proven_shortest else None


def _chosen(
    pokedex: StoredPokedex, actor: Actor, names: Sequence[str]
) -> tuple[Sequence[ListedSpecies], int | None]:
    if names:
        return list(dict.fromkeys(_named(pokedex, names))), None
    caught = catches.identities(pokedex.db, actor)
    first = listing.in_order(pokedex, 0, min(len(caught) + MAX_UNCAUGHT_IN_A_ROUTE, pokedex.size))
    if not (lacking := [entry for entry in first if entry.identity not in caught]):
        raise Refusal(
            _("You have caught them all, so there is nowhere left to go."),
            NextStep(lazy("See where that puts you on {command}."), "leaderboard"),
        )
    return lacking[:MAX_UNCAUGHT_IN_A_ROUTE], pokedex.size - catches.total(pokedex.db, actor)


def _with_homes(
    pokedex: StoredPokedex, chosen: Sequence[ListedSpecies], uncaught: int | None
) -> Wanted:
    homes = listing.homes(pokedex, [one.number for one in chosen])
    weights: Counter[str] = Counter()
    for one in chosen:
        weights.update(dict.fromkeys(homes[one.number], one.rarity.weight))
    places = totals.continents(pokedex).by_name
    odds = [(name, weight / places[name].weight) for name, weight in weights.most_common()]
    return Wanted(
        {one.name: homes[one.number] for one in chosen},
        {one.name: one.shown_name for one in chosen},
        uncaught,
        dict(sorted(odds, key=lambda place: -place[1])),
    )


def _named(pokedex: StoredPokedex, texts: Sequence[str]) -> list[ListedSpecies]:
    """Each text holds one name, or several with commas between them."""
    pieces = [list(filter(identity, text.split(","))) for text in texts]
    pairs = (",".join(pair) for some in pieces for pair in pairwise(some))
    known = search.names_like(pokedex, chain(*pieces, pairs, *map(_split_wide, chain(*pieces))))
    whole = (name for some in pieces for name in _rejoined(some, known))
    typed = [
        one for name in whole for one in ([name] if known.matches(name) else _split_wide(name))
    ]
    if not typed:
        raise Refusal(_("Name at least one species, with commas between them."))
    if len(typed) > MAX_NAMES:
        raise Refusal(_("That is over the limit of {limit} names. Give fewer.", limit=MAX_NAMES))
    matches = {text: known.matches(text) for text in typed}
    if unknown := [text for text, names in matches.items() if len(names) != 1]:
        raise _refusal(pokedex, unknown)
    rows = pokedex.rows_among(name for (name,) in matches.values())
    return [rows[matches[text][0]] for text in typed]


def _split_wide(text: str) -> list[str]:
    """At the commas that Japanese and Chinese keyboards type."""
    return [tidy(name) for name in re.split("[、\uff0c]", text) if identity(name)]


def _rejoined(pieces: Sequence[str], known: SpeciesNames) -> list[str]:
    """A name may itself hold a comma, so two pieces that make a known name stay together."""
    names: list[str] = []
    for piece in pieces:
        if names and f"{names[-1]},{piece}" in known:
            names[-1] += f",{piece}"
        else:
            names.append(piece)
    return [tidy(name) for name in names]


def _refusal(pokedex: StoredPokedex, unknown: Sequence[str]) -> Refusal:
    refusals = [search.not_found(pokedex, text) for text in unknown[:_UNKNOWN_WITH_SUGGESTIONS]]
    lines = [refusal.cause for refusal in refusals]
    if others := unknown[_UNKNOWN_WITH_SUGGESTIONS:]:
        lines.append(_("Also not found: {names}.", names=", ".join(map(quoted, others))))
    return Refusal("\n".join(lines), next(filter(None, (r.next_step for r in refusals)), None))
