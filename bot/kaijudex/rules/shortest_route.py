"""The fewest continents on which a set of Pokémon can all be caught.

This is set cover, solved by branch and bound. A set of Pokémon is an int with one bit for each.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

# About a second of work. Counting steps instead of seconds gives every machine the same answer.
SEARCH_STEPS = 3_000_000


@dataclass(frozen=True)
class Route:
    stops: dict[str, list[str]]
    """Each continent to visit, and whom to catch there."""
    proven_shortest: bool


def plan_route(homes: Mapping[str, Sequence[str]], steps: int = SEARCH_STEPS) -> Route:
    """Finds the fewest stops. `homes` gives the continents of each Pokémon that is wanted."""
    wanted = sorted(homes, key=lambda name: len(homes[name]))
    residents: dict[str, int] = {}
    for bit, name in enumerate(wanted):
        for continent in homes[name]:
            residents[continent] = residents.get(continent, 0) | 1 << bit
    search = _Search(residents, [homes[name] for name in wanted], steps)
    search.extend([], (1 << len(wanted)) - 1)

    stops: dict[str, list[str]] = {
        continent: [] for continent in sorted(search.best, key=lambda c: -residents[c].bit_count())
    }
    for name in wanted:
        stops[next(stop for stop in stops if stop in homes[name])].append(name)
    return Route(
        {stop: names for stop, names in stops.items() if names}, proven_shortest=not search.gave_up
    )


class _Search:
    """One branch-and-bound search, with its budget of steps."""

    def __init__(self, residents: dict[str, int], homes: list[Sequence[str]], steps: int) -> None:
        self.residents = residents
        self.homes = homes
        self.steps_left = steps
        self.gave_up = False
        self.best = self._greedy()
        self.neighbours = [self._anyone_in(continents) for continents in homes]
        self.reached_in: dict[int, int] = {}

    def extend(self, route: list[str], missing: int) -> None:
        """Tries each home of the rarest Pokémon still missing, keeping the shortest full route."""
        if len(route) + self._fewest_more(missing) >= len(self.best):
            return
        if not missing:
            self.best = route
            return
        if self.reached_in.get(missing, len(route) + 1) <= len(route):
            return
        self.reached_in[missing] = len(route)

        gains = {home: self.residents[home] & missing for home in self.homes[_first(missing)]}
        tried: list[int] = []
        for home in sorted(gains, key=lambda home: -gains[home].bit_count()):
            if self.steps_left <= 0:
                self.gave_up = True
                return
            self.steps_left -= 10 + len(tried)
            if all(gains[home] & ~other for other in tried):
                tried.append(gains[home])
                self.extend([*route, home], missing & ~gains[home])

    def _fewest_more(self, missing: int) -> int:
        """Counts the stops still needed at least: one each for Pokémon that share no continent."""
        stops = 0
        while missing:
            missing &= ~self.neighbours[_first(missing)]
            stops += 1
        self.steps_left -= stops
        return stops

    def _greedy(self) -> list[str]:
        route: list[str] = []
        missing = (1 << len(self.homes)) - 1
        while missing:
            gains = {home: (found & missing).bit_count() for home, found in self.residents.items()}
            route.append(max(gains, key=gains.__getitem__))
            missing &= ~self.residents[route[-1]]
        return route

    def _anyone_in(self, continents: Sequence[str]) -> int:
        found = 0
        for continent in continents:
            found |= self.residents[continent]
        return found


def _first(pokemon: int) -> int:
    return (pokemon & -pokemon).bit_length() - 1
