"""Whether the game lasts: months of play, seeded, on the real services and the bundled Pokédex."""

from contextlib import ExitStack, contextmanager
from dataclasses import replace
from datetime import timedelta
from random import Random
from statistics import mean, median
from tempfile import mkdtemp

from benchmarks import presses
from benchmarks.measuring import Row, opened, ratios
from kaijudex.services import leaderboard
from kaijudex.services.invasion import start_and_end
from tests.support.data import NOON, ROOT
from tests.support.players import CASUAL, KEEN, RARE, REGULAR, Player
from tests.support.scenes.invasions import run_schedule, turn_daily_on
from tests.support.scenes.sightings import tend, turn_sightings_on

CLUB = (KEEN, REGULAR, REGULAR, CASUAL, CASUAL, CASUAL, RARE, RARE)
DAYS = 60
MAX_DAYS = 130
DAYS_OF_EARNING = 30
DAYS_WITH_NEWCOMERS = 10
SEEDS = range(3)
MORE_FIRST_WEEKS = range(3, 9)


class Season:
    """A server with the daily invasion turned on. Its first member is the keen one."""

    def __init__(self, store, habits, seed, is_keen_first=False, sightings=0):
        self.store, self.rng = store, Random(seed)
        self.players = [Player(store, id, one, seed) for id, one in enumerate(habits, 1)]
        self.is_keen_first = is_keen_first
        self.keen = self.players[0]
        self.days, self.dailies, self.keen_had_all_on = 0, [], None
        turn_daily_on(store, NOON, hour=NOON.hour)
        if sightings:
            turn_sightings_on(store, sightings)
        self.tended_at, self.has_sightings = NOON, bool(sightings)

    def play_until(self, last_day):
        while self.days < last_day:
            noon = NOON + timedelta(days=self.days)
            self.dailies.append(run_schedule(self.store, noon, seed=self.rng.getrandbits(62)).id)
            order = self.rng.sample(self.players, len(self.players))
            if self.is_keen_first:
                order.sort(key=lambda player: player is not self.keen)
            for hour, player in enumerate(order, 1):
                # Everyone comes on the first day, so that all have the same first week.
                if self.rng.random() < player.habits.turnout or not self.days:
                    player.play(self._wait_until(noon + timedelta(hours=hour)))
            self.keen.look_in_again(self._wait_until(noon + timedelta(hours=len(CLUB) + 1)))
            self.days += 1
            if not (self.keen_had_all_on or self.keen.lacks()):
                self.keen_had_all_on = self.days

    def _wait_until(self, moment):
        """Sightings are posted meanwhile, within the hour of their time."""
        while self.has_sightings and self.tended_at < moment:
            self.tended_at += timedelta(hours=1)
            tend(self.store, self.tended_at, self.rng.getrandbits(62))
        return moment

    def evolved_in_first_week(self):
        self.play_until(7)
        return sum(player.evolutions > 0 for player in self.players)

    def keen_exp(self):
        """All of it, and that from invasions."""
        self.play_until(DAYS_OF_EARNING)
        return totals(self.keen)[0], self.keen.invasion_exp()

    def fewest_strikes_in_a_visit(self):
        self.play_until(DAYS_OF_EARNING)
        return min(min(player.strikes_by_day.values()) for player in self.players)

    def share_of_dailies_won(self):
        self.play_until(DAYS)
        return 100 * mean(self.keen.does(start_and_end.find, id).is_won for id in self.dailies)

    def days_until_keen_has_all(self):
        while not self.keen_had_all_on and self.days < MAX_DAYS:
            self.play_until(self.days + 1)
        return self.keen_had_all_on or MAX_DAYS

    def veteran_and_newcomer_damage(self):
        """The keen member's, and that of one as keen who comes for the first time, each day."""
        self.play_until(DAYS)
        veterans = newcomers = 0
        for day in range(DAYS_WITH_NEWCOMERS):
            self.play_until(self.days + 1)
            newcomer = Player(self.store, len(self.players) + 1 + day, KEEN, self.rng.random())
            newcomer.play(self.keen.now)
            parts = self.keen.does(start_and_end.find, self.dailies[-1]).contributions
            damage = {part.user_id: part.damage for part in parts}
            veterans += damage[self.keen.user_id]
            newcomers += damage[newcomer.user_id]
        return veterans, newcomers


def totals(player):
    """Exp, species caught and invaders felled."""
    standings = player.does(leaderboard.rank).standings
    return next(one.totals for one in standings if one.user_id == player.user_id)


def daily_and_own_invasions(season):
    """What each adds to the keen member's totals, on their second day."""
    season.play_until(1)
    keen, gains = season.keen, []
    keen.now = NOON + timedelta(days=1)
    for id in (run_schedule(season.store, keen.now).id, keen.does(start_and_end.start).id):
        before = sum(totals(keen))
        keen.defend(id)
        gains.append(sum(totals(keen)) - before)
    return gains


@contextmanager
def seasons(folder, habits, seeds=SEEDS, **options):
    """One for each seed, in a database of its own."""
    with ExitStack() as stack:
        urls = (f"sqlite:///{mkdtemp(dir=folder)}/season.sqlite3" for _ in seeds)
        stores = (stack.enter_context(opened(url)) for url in urls)
        yield [
            Season(store, habits, seed, **options)
            for store, seed in zip(stores, seeds, strict=True)
        ]


def measure(folder):
    with seasons(folder, CLUB) as clubs:
        evolved = [club.evolved_in_first_week() for club in clubs]
        exp_together = [club.keen_exp() for club in clubs]
        won = [club.share_of_dailies_won() for club in clubs]
        days = [club.days_until_keen_has_all() for club in clubs]
        damage = [club.veteran_and_newcomer_damage() for club in clubs]
    with seasons(folder, CLUB, sightings=2) as clubs:
        days_with_sightings = [club.days_until_keen_has_all() for club in clubs]
    with seasons(folder, CLUB, MORE_FIRST_WEEKS) as clubs:
        evolved += [club.evolved_in_first_week() for club in clubs]
    with seasons(folder, [replace(habits, switches=False) for habits in CLUB]) as clubs:
        evolved_unguided = median(club.evolved_in_first_week() for club in clubs)
    with seasons(folder, [KEEN]) as loners:
        exp_alone = [loner.keen_exp() for loner in loners]
    with seasons(folder, [KEEN]) as loners:
        daily, own = map(sum, zip(*map(daily_and_own_invasions, loners), strict=True))
    with seasons(folder, (KEEN, REGULAR, CASUAL), is_keen_first=True) as trios:
        strikes = min(trio.fewest_strikes_in_a_visit() for trio in trios)

    work = "Daily invasions that eight mixed members win"
    yield Row(work, "", won, f"{DAYS} days", at_least=50, at_most=80, unit="%")
    work = "Of the eight, those who see an evolution in their first week"
    detail = f"{evolved_unguided} if none ever changes their active monster"
    yield Row(work, "", evolved, detail, at_least=len(CLUB) // 2 + 1, unit="")
    for place, (kind, least) in enumerate({"exp": 1.01, "invasion exp": 1.5}.items()):
        work = f"A keen member's {kind} among them, in {DAYS_OF_EARNING} days"
        pairs = [(a[place], b[place]) for a, b in zip(exp_together, exp_alone, strict=True)]
        yield Row(work, "The same member alone", *ratios(pairs, "{:,}".format), at_least=least)
    work = "What their own invasion adds to their totals"
    yield Row(work, "The daily one beside it", [own / daily], f"{own} against {daily}", at_most=0)
    work = "The fewest strikes in a visit by any of three, the keenest coming first"
    yield Row(work, "", [strikes], f"{DAYS_OF_EARNING} days", at_least=1, unit="")
    for detail, found in {"No sightings": days, "Two sightings a day": days_with_sightings}.items():
        work = "Days until a keen member has all 151"
        yield Row(work, "", found, detail, at_least=45, at_most=120, unit="")
    work = "A veteran's damage, once they have all 151"
    yield Row(work, "A newcomer's", *ratios(damage, "{:,}".format), at_least=1.3, at_most=2)
    yield from presses.measure(folder)
    words = len((ROOT / "docs/playing.md").read_text(encoding="utf-8").split())
    yield Row("Words in the rules", "", [words], at_most=900, unit="")
