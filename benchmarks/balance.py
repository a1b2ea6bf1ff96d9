"""Whether an invasion rewards thought. Seeded, on the real rules, with lent monsters."""

from functools import cache
from random import Random
from statistics import mean

from benchmarks.measuring import Row
from kaijudex.rules.elements import ELEMENT_OF
from kaijudex.rules.invasion.line import MONSTERS_PER_MEMBER, boss_at, line_up, strike_damage
from kaijudex.rules.invasion.state import daily_goal
from kaijudex.rules.monster import MAX_ATTACKS
from kaijudex.storage.pokedex import bundled_species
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


def is_beaten(line, play, members, rng):
    for _ in range(members * MONSTERS_PER_MEMBER):
        line = line and after(line, play(line, rng))
    return not line


def wins(play, size, games=GAMES):
    rngs = map(Random, range(games))
    return 100 * mean(is_beaten(tuple(line_up(size, rng)), play, size, rng) for rng in rngs)


def wins_against_bosses(play, members):
    """Each bundled species is the boss twice, with the goal that it gets by default."""
    goal, results = daily_goal(members), []
    for seed, species in enumerate([*bundled_species()] * 2):
        rng = Random(seed)
        line = (*line_up(goal, rng)[:-1], boss_at(goal, species.name, species.types))
        results.append(is_beaten(line, play, members, rng))
    return 100 * mean(results)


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
    for members in (1, 5):
        detail = f"A goal of {daily_goal(members)}"
        work = f"Careless play beats a boss, for {members}"
        yield Row(work, "", [wins_against_bosses(careless, members)], detail, at_most=45, unit="%")
        work = f"Planned play beats a boss, for {members}"
        yield Row(work, "", [wins_against_bosses(planned, members)], detail, at_least=60, unit="%")
