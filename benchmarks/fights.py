"""Whether fights are fair, on the real rules with the bundled Pokédex.

Nothing is sampled: every pairing counts, with each of the six strong sets of attacks on each side
and with either side striking first.
"""

from collections import Counter
from functools import cache
from itertools import product
from statistics import mean
from typing import NamedTuple

from benchmarks.measuring import Row
from kaijudex.rules.elements import STANDARD_TYPES, assign, has_edge, in_world, plays_as
from kaijudex.rules.fights import MAX_LEVEL_COUNTED, Contender, even_fight, strong_sets
from kaijudex.rules.monster import WAIT
from kaijudex.storage.pokedex import bundled_species

LEVELS = (1, 5, 10)


class Kind(NamedTuple):
    types: tuple
    level: int


@cache
def builds(kind):
    return [Contender(*kind, attacks) for attacks in strong_sets()]


@cache
def rounds_to_beat(kind, target):
    """For each build. It does not depend on the target's attacks, which saves most of the work."""
    dummy = Contender(*target, [WAIT])
    return [even_fight(build, dummy, first=0).rounds for build in builds(kind)]


def win_rate(kind, other):
    """Of two that need as many rounds, the one that strikes first wins."""
    pairs = list(product(rounds_to_beat(kind, other), rounds_to_beat(other, kind)))
    return 100 * sum((ours < theirs) + (ours <= theirs) for ours, theirs in pairs) / len(pairs) / 2


@cache
def field():
    return Counter(species.types for species in bundled_species())


def mean_rate(pairs, level, other_level):
    """Each pair of types counts once for each pair of species that has them."""
    weights = {(a, b): field()[a] * field()[b] for a, b in pairs}
    won = sum(n * win_rate(Kind(a, level), Kind(b, other_level)) for (a, b), n in weights.items())
    return won / sum(weights.values())


def fewest_types_lost_to(level, margin=0):
    """With a margin of one round, only defeats that do not hang on the coin count."""
    singles = [Kind((type,), level) for type in STANDARD_TYPES]
    return min(
        sum(
            min(rounds_to_beat(rival, kind)) + margin <= rounds_to_beat(kind, rival)[build]
            for rival in singles
            if rival.types[0] not in kind.types
        )
        for kind in {*singles, *(Kind(types, level) for types in field())}
        for build in range(len(strong_sets()))
    )


def own_types_rates(level, count=12):
    """How often each wins against them all, in a world with one species of each type."""
    world = assign({f"type {number}": 1 for number in range(count)}, settled={})
    kinds = [Kind((in_world(name, world),), level) for name in world]
    return {plays_as(k.types[0]): mean(win_rate(k, other) for other in kinds) for k in kinds}


def percent(work, against, value, least, most, detail=""):
    return Row(work, against, [value], detail, at_least=least, at_most=most, unit="%")


def measure(_, levels_of_builds=range(1, MAX_LEVEL_COUNTED + 2)):
    everyone = list(product(field(), repeat=2))
    one_edge = [(a, b) for a, b in everyone if has_edge(a, b) and not has_edge(b, a)]
    for level in LEVELS:
        rates = {a: mean_rate(product([a], field()), level, level) for a in field()}
        for word, pick in (("weakest", min), ("strongest", max)):
            types = pick(rates, key=rates.get)
            work = f"The {word} species wins, level {level}"
            yield percent(work, "All 151", rates[types], 30, 70, "/".join(types))
        rate = mean_rate(one_edge, level, level)
        yield percent(f"The only side with the edge wins, level {level}", "", rate, 70, 90)
    yield percent("Level 10 wins", "Level 1", mean_rate(everyone, 10, 1), 75, 95)
    own = {f"as {t}, level {n}": rate for n in LEVELS for t, rate in own_types_rates(n).items()}
    for word, pick in (("weakest", min), ("strongest", max)):
        which = pick(own, key=own.get)
        yield percent(f"The {word} of 12 own types wins", "All 12", own[which], 30, 70, which)
    fewest, surely = (
        min(fewest_types_lost_to(level, margin) for level in levels_of_builds) for margin in (0, 1)
    )
    work, detail = "Other types that the best build loses to", f"{surely} even if it strikes first"
    yield Row(work, "Its own level", [fewest], detail, at_least=3, unit="")
