"""Whether fights are fair, on the real rules with the bundled Pokédex.

Nothing is sampled: the odds of every pairing are worked out, once with the suggested attacks on
both sides, and once with any of the six strong sets on each.
"""

from collections import Counter
from functools import cache
from itertools import accumulate, pairwise, product, zip_longest
from statistics import mean
from typing import NamedTuple

from benchmarks.measuring import Row
from kaijudex.rules.elements import STANDARD_TYPES, assign, has_edge, in_world, plays_as
from kaijudex.rules.fights import (
    Contender,
    fighting_hp,
    slots_against,
    strong_sets,
    suggested_attacks,
)
from kaijudex.rules.owned_monster import STAR_LEVELS, stars_at
from kaijudex.rules.species import Rarity
from kaijudex.rules.world import World
from kaijudex.storage.pokedex import bundled_species

LEVELS = (1, *STAR_LEVELS)
SUGGESTED = (tuple(suggested_attacks()),)
BUILDS = {"Suggested attacks": SUGGESTED, "Six strong sets": tuple(strong_sets())}
NEGLIGIBLE = 1e-7


class Kind(NamedTuple):
    types: tuple
    stars: int


@cache
def turns_to_deal(damages, hp):
    """The odds that it takes one turn, two turns and so on, with a random slot in each."""
    odds, standing = [], {hp: 1.0}
    while (before := sum(standing.values())) > NEGLIGIBLE:
        after = Counter()
        for (left, chance), damage in product(standing.items(), damages):
            if left > damage:
                after[left - damage] += chance / len(damages)
        standing = after
        odds.append(before - sum(after.values()))
    return odds


@cache
def damages_to(types, target_types, builds):
    slots = (slots_against(Contender(types, 1, attacks), target_types) for attacks in builds)
    return tuple(tuple(sorted(damage for _, damage in one)) for one in slots)


@cache
def turns_with_any(builds_damages, hp):
    each = zip_longest(*(turns_to_deal(damages, hp) for damages in builds_damages), fillvalue=0)
    return [sum(odds) / len(builds_damages) for odds in each]


def turns_to_beat(kind, target, builds):
    return turns_with_any(damages_to(kind.types, target.types, builds), fighting_hp(*target))


def win_rate(kind, other, builds):
    """Of two that need as many turns, the one that strikes first wins."""
    ours, theirs = turns_to_beat(kind, other, builds), turns_to_beat(other, kind, builds)
    turns = zip(ours, theirs, accumulate(theirs), strict=False)
    return 100 * sum(now * (1 - by_now + tie / 2) for now, tie, by_now in turns)


def rates_among(kinds, builds):
    """How often each wins against them all."""
    field = Counter(kinds.values())
    rates = {
        kind: sum(n * win_rate(kind, other, builds) for other, n in field.items()) / len(kinds)
        for kind in field
    }
    return {name: rates[kind] for name, kind in kinds.items()}


def extremes(work, against, rates, least, most):
    for word, pick in (("weakest", min), ("strongest", max)):
        name = pick(rates, key=rates.get)
        yield percent(f"The {word} {work} wins", against, rates[name], least, most, name)


def percent(work, against, value, least, most=None, detail=""):
    return Row(work, against, [value], detail, at_least=least, at_most=most, unit="%")


def species_rows(world, level, label, builds):
    species, against = world.all_species, f"{label}, level {level}"
    kinds = {one.name: Kind(one.types, stars_at(level, world.stars(one))) for one in species}
    rates = rates_among(kinds, builds)
    yield from extremes("species", against, rates, 15, 85)
    means = [mean(rates[one.name] for one in species if one.rarity is r) for r in Rarity]
    step = min(higher - lower for lower, higher in pairwise(means))
    detail = ", ".join(f"{rate:.0f}%" for rate in means)
    yield percent("The least rise from a rarity to the next", against, step, 1, None, detail)
    gains = {
        f"{one.name} to {name}": rates[name] - rates[one.name]
        for one in species
        for name in one.evolves_into
    }
    weaker = [name for name, gain in gains.items() if gain < 0]
    detail = ", ".join([f"mean gain {mean(gains.values()):.0f} points", *weaker])
    yield Row("Evolutions that weaken", against, [len(weaker)], detail, at_most=0, unit="")


def type_rows(level, label, builds):
    """In worlds with one common species of each type."""
    own = assign({f"type {number}": 1 for number in range(12)}, settled={})
    worlds = {"18 standard": STANDARD_TYPES, "12 own": [in_world(name, own) for name in own]}
    for name, types in worlds.items():
        kinds = {plays_as(type): Kind((type,), stars_at(level, 1)) for type in types}
        rates = rates_among(kinds, builds)
        yield from extremes(f"of {name} types", f"{label}, level {level}", rates, 30, 70)


def underdog_row(world, label, builds):
    def kinds(rarity, level):
        of_rarity = (one for one in world.all_species if one.rarity is rarity)
        return [Kind(one.types, stars_at(level, world.stars(one))) for one in of_rarity]

    rate = mean(
        win_rate(common, legend, builds)
        for common, legend in product(kinds(Rarity.COMMON, 10), kinds(Rarity.LEGENDARY, 1))
        if has_edge(common.types, legend.types) and not has_edge(legend.types, common.types)
    )
    return percent("A level 10 common with the only edge beats a new legendary", label, rate, 60)


def measure(_, levels=LEVELS):
    world = World(bundled_species())
    for label, builds in BUILDS.items():
        for level in levels:
            yield from species_rows(world, level, label, builds)
            yield from type_rows(level, label, builds)
        yield underdog_row(world, label, builds)
