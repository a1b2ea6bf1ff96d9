"""Whether the game lasts: months of play, seeded, on the real services and the bundled Pokédex."""

from contextlib import ExitStack, contextmanager
from dataclasses import replace
from datetime import timedelta
from itertools import count
from random import Random
from statistics import mean, median
from tempfile import mkdtemp

from benchmarks.measuring import Row, opened, ratios
from kaijudex.services import leaderboard
from kaijudex.services.invasion import start_and_end
from tests.support.data import NOON
from tests.support.players import CASUAL, KEEN, RARE, REGULAR, Player
from tests.support.scenes.invasions import run_schedule, turn_daily_on

CLUB = (KEEN, REGULAR, REGULAR, CASUAL, CASUAL, CASUAL, RARE, RARE)
DAYS = 60
MAX_DAYS = 130
DAYS_OF_EARNING = 30
SEEDS = range(3)
MORE_FIRST_WEEKS = range(3, 9)


class Season:
    """A server with the daily invasion turned on. Its first member is the keen one."""

    def __init__(self, store, habits, seed):
        self.store, self.rng = store, Random(seed)
        self.players = [Player(store, id, one, seed) for id, one in enumerate(habits, 1)]
        self.keen = self.players[0]
        self.days, self.dailies, self.keen_had_all_on = 0, [], None
        turn_daily_on(store, NOON, hour=NOON.hour)

    def play_until(self, last_day):
        while self.days < last_day:
            noon = NOON + timedelta(days=self.days)
            self.dailies.append(run_schedule(self.store, noon, seed=self.rng.getrandbits(62)).id)
            for hour, player in enumerate(self.rng.sample(self.players, len(self.players)), 1):
                # Everyone comes on the first day, so that all have the same first week.
                if self.rng.random() < player.habits.turnout or not self.days:
                    player.play(noon + timedelta(hours=hour))
            self.keen.look_in_again(noon + timedelta(hours=len(CLUB) + 1))
            self.days += 1
            if not (self.keen_had_all_on or self.keen.lacks()):
                self.keen_had_all_on = self.days

    def evolved_in_first_week(self):
        self.play_until(7)
        return sum(player.evolutions > 0 for player in self.players)

    def keen_exp(self):
        self.play_until(DAYS_OF_EARNING)
        return totals(self.keen)[0]

    def share_of_dailies_won(self):
        self.play_until(DAYS)
        return 100 * mean(self.keen.does(start_and_end.find, id).is_won for id in self.dailies)

    def days_until_keen_has_all(self):
        while not self.keen_had_all_on and self.days < MAX_DAYS:
            self.play_until(self.days + 1)
        return self.keen_had_all_on or MAX_DAYS


def totals(player):
    """Exp, species caught and invaders felled."""
    standings = player.does(leaderboard.rank).standings
    return next(one.totals for one in standings if one.user_id == player.user_id)


def second_and_third_invasions(season):
    """What each adds to the keen member's totals, on the first day that the daily one is won."""
    keen = season.keen
    for day in count():
        noon = NOON + timedelta(days=day)
        run_schedule(season.store, noon, seed=day)
        keen.play(noon)
        if not keen.does(start_and_end.show).is_open:
            break
    gains = []
    for _ in range(2):
        before = sum(totals(keen))
        keen.defend(keen.does(start_and_end.start).id)
        gains.append(sum(totals(keen)) - before)
    return gains


@contextmanager
def seasons(folder, habits, seeds=SEEDS):
    """One for each seed, in a database of its own."""
    with ExitStack() as stack:
        urls = (f"sqlite:///{mkdtemp(dir=folder)}/season.sqlite3" for _ in seeds)
        stores = (stack.enter_context(opened(url)) for url in urls)
        yield [Season(store, habits, seed) for store, seed in zip(stores, seeds, strict=True)]


def measure(folder):
    with seasons(folder, CLUB) as clubs:
        evolved = [club.evolved_in_first_week() for club in clubs]
        exp_together = [club.keen_exp() for club in clubs]
        won = [club.share_of_dailies_won() for club in clubs]
        days = [club.days_until_keen_has_all() for club in clubs]
    with seasons(folder, CLUB, MORE_FIRST_WEEKS) as clubs:
        evolved += [club.evolved_in_first_week() for club in clubs]
    with seasons(folder, [replace(habits, switches=False) for habits in CLUB]) as clubs:
        evolved_unguided = median(club.evolved_in_first_week() for club in clubs)
    with seasons(folder, [KEEN]) as loners:
        exp_alone = [loner.keen_exp() for loner in loners]
    with seasons(folder, [KEEN]) as loners:
        second, third = map(sum, zip(*map(second_and_third_invasions, loners), strict=True))

    work = "Daily invasions that eight mixed members win"
    yield Row(work, "", won, f"{DAYS} days", at_least=50, at_most=80, unit="%")
    work = "Of the eight, those who see an evolution in their first week"
    detail = f"{evolved_unguided} if none ever changes their active monster"
    yield Row(work, "", evolved, detail, at_least=len(CLUB) // 2 + 1, unit="")
    work = f"A keen member's exp among them, in {DAYS_OF_EARNING} days"
    exp = ratios(list(zip(exp_together, exp_alone, strict=True)), lambda exp: f"{exp:,}")
    yield Row(work, "The same member alone", *exp, at_least=1.01)
    work = "What a day's third invasion adds to their totals"
    yield Row(work, "The second", [third / second], f"{third} against {second}", at_most=0)
    yield Row("Days until they have all 151", "", days, at_least=45, at_most=120, unit="")
