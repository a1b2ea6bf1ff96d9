"""Whether an invasion rewards thought. Seeded, on the real rules, with lent monsters."""

from functools import cache
from random import Random

from benchmarks.measuring import Row
from kaijudex.rules.elements import ELEMENT_OF
from kaijudex.rules.invasion.line import MONSTERS_PER_MEMBER, line_up, strike_damage
from kaijudex.rules.monster import MAX_ATTACKS
from tests.support.data import STRONGEST

GAMES = 500


def after(line, attacks):
    """The line that is left, as a tuple."""
    for attack in attacks:
        if line:
            first = line[0].struck(strike_damage(attack, line[0]))
            line = (first, *line[1:]) if first.hp else line[1:]
    return line


def careless(line, rng):
    """The four strongest attacks, in any order."""
    return rng.sample(STRONGEST, MAX_ATTACKS)


def planned(line, rng):
    """The four attacks, and the order, that take the most HP off the line as it stands."""
    front = line[:MAX_ATTACKS]
    damage = [
        {attack: strike_damage(attack, invader) for attack in ELEMENT_OF} for invader in front
    ]

    @cache
    def best(place, taken, used):
        """The HP yet to be removed and the attacks that do it, from an invader that is hurt."""
        if place == len(front) or len(used) == MAX_ATTACKS:
            return 0, ()
        hp, plans = front[place].hp - taken, []
        for attack in ELEMENT_OF:
            if attack not in used:
                dealt = min(damage[place][attack], hp)
                target = (place + 1, 0) if dealt == hp else (place, taken + dealt)
                more, attacks = best(*target, used | {attack})
                plans.append((dealt + more, (attack, *attacks)))
        return max(plans, key=lambda plan: plan[0])

    return best(0, 0, frozenset())[1]


def wins(play, size, games=GAMES):
    won = 0
    for seed in range(games):
        rng = Random(seed)
        line = tuple(line_up(size, rng))
        for _ in range(size * MONSTERS_PER_MEMBER):
            line = line and after(line, play(line, rng))
        won += not line
    return 100 * won / games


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
