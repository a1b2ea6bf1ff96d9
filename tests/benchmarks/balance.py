"""Whether the game rewards thought. Seeded, on the real rules, with no home bonus."""

from functools import cache
from itertools import combinations, permutations, product
from random import Random

from kaijudex import Monster
from kaijudex.rules.elements import ELEMENT_OF
from kaijudex.rules.fight import even_fight
from kaijudex.rules.invasion import MONSTERS_PER_MEMBER, line_up, strike_damage
from kaijudex.rules.monster import BASE_DAMAGE, MAX_ATTACKS
from kaijudex.rules.pokedex import STANDARD_TYPES
from tests.benchmarks.measuring import Row
from tests.support.data import STRONGEST

GAMES = 500


def after(line, attacks):
    """The line that is left, as a tuple."""
    for attack in attacks:
        if line:
            first = line[0].struck(strike_damage(attack, line[0], home_bonus=False))
            line = (first, *line[1:]) if first.hp else line[1:]
    return line


def careless(line, rng):
    """The four strongest attacks, in any order."""
    return rng.sample(STRONGEST, MAX_ATTACKS)


def planned(line, rng):
    """The four attacks, and the order, that take the most HP off the line as it stands."""
    return _best_against(line[:MAX_ATTACKS])


@cache
def _best_against(line):
    orders = permutations(ELEMENT_OF, MAX_ATTACKS)
    return min(orders, key=lambda attacks: sum(invader.hp for invader in after(line, attacks)))


def wins(play, size, games=GAMES):
    won = 0
    for seed in range(games):
        rng = Random(seed)
        line = tuple(line_up(size, rng))
        for _ in range(size * MONSTERS_PER_MEMBER):
            line = line and after(line, play(line, rng))
        won += not line
    return 100 * won / games


def builds():
    """Every standard type with every set of attacks. `wait` is the same as an empty slot."""
    for type, size in product(STANDARD_TYPES, range(1, MAX_ATTACKS + 1)):
        for attacks in combinations(ELEMENT_OF, size):
            monster = Monster(type, type=type)
            monster.retrain(attacks)
            yield monster


def unbeaten_builds():
    """Those that no other build beats whichever way the coin falls."""
    everyone = list(builds())
    strong_first = sorted(everyone, key=lambda m: -sum(map(BASE_DAMAGE.get, m.attacks)))
    return [
        build
        for build in everyone
        if not any(
            all(even_fight(rival, build, coin).winner == 0 for coin in (0, 1))
            for rival in strong_first
        )
    ], len(everyone)


def measure(_):
    for size in (1, 3, 10):
        detail = f"{GAMES} games"
        yield Row(
            f"Careless play wins, size {size}",
            "",
            [wins(careless, size)],
            detail,
            at_most=45,
            unit="%",
        )
        games = GAMES // size
        rate = wins(planned, size, games)
        yield Row(
            f"Planned play wins, size {size}", "", [rate], f"{games} games", at_least=85, unit="%"
        )
    unbeaten, total = unbeaten_builds()
    yield Row(
        "Builds that no other beats outright",
        "",
        [len(unbeaten)],
        f"Of {total:,}",
        at_most=0,
        unit="",
    )
