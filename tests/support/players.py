"""Members who play a day as people might, through the real services.

They know only what the screens show. Nobody trades, plans for the others or waits for a turn.
"""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from itertools import chain
from math import inf
from random import Random

from kaijudex.actor import Actor
from kaijudex.rules.elements import ELEMENT_OF
from kaijudex.rules.fights import RESULTS_A_DAY
from kaijudex.rules.invasion.line import strike_damage
from kaijudex.rules.invasion.state import Panel
from kaijudex.rules.monster import MAX_ATTACKS
from kaijudex.rules.names import fingerprint
from kaijudex.rules.owned_monster import EXP_PER_LEVEL
from kaijudex.services import catching, fights, monsters, sightings, today
from kaijudex.services.invasion import defence, start_and_end
from kaijudex.storage import catching as stored_catching
from kaijudex.storage.pokedex import bundled_species
from tests.support.data import SERVER


@dataclass(frozen=True)
class Habits:
    turnout: float
    """The chance of playing on a day."""
    spars: int
    reads_the_line: bool = False
    """Otherwise they send the default attacks, and always press the hardest hit."""
    is_keen: bool = False
    """They hunt and train for the species that they lack, and look in twice a day."""
    switches: bool = True
    """They press "Make active" on a catch that is nearer to evolving than their active one."""


KEEN = Habits(1, spars=5, reads_the_line=True, is_keen=True)
REGULAR = Habits(0.75, spars=3, reads_the_line=True)
CASUAL = Habits(0.5, spars=2)
RARE = Habits(0.25, spars=1)


@cache
def pokedex():
    return {species.name: species for species in bundled_species()}


def exp_to_evolve(monster):
    return (monster.evolves_at - 1) * EXP_PER_LEVEL - monster.exp if monster.evolves_at else inf


class Player:
    def __init__(self, store, user_id, habits, seed):
        self.store, self.user_id, self.habits = store, user_id, habits
        self.rng = Random(f"{seed} {user_id}")
        self.now = None
        self.evolutions = 0
        self.strikes_by_day, self.invasion_ids = Counter(), []

    def does(self, service, *arguments, **options):
        actor = Actor(SERVER, self.user_id, self.now, seed=self.rng.getrandbits(63))
        return service(self.store, actor, *arguments, **options)

    def lacks(self):
        actor = Actor(SERVER, self.user_id, self.now)
        with self.store.reading(actor) as db:
            return pokedex().keys() - stored_catching.identities(db, actor)

    def play(self, now):
        self.now = now
        self._catch()
        self._name_sightings()
        self._spar()
        self.strikes_by_day[now.date()] = 0
        self.defend(self.does(start_and_end.show).id)
        self._evolve()

    def look_in_again(self, now):
        """They start an invasion of their own, beside the daily one."""
        self.now = now
        self._name_sightings()
        self.defend(self.does(start_and_end.start).id)
        self._evolve()

    def invasion_exp(self):
        parts = (self.does(start_and_end.find, id).contributions for id in self.invasion_ids)
        return sum(part.exp for part in chain(*parts) if part.user_id == self.user_id)

    def defend(self, invasion_id):
        panel = self.does(defence.panel, invasion_id)
        if panel.is_rewarded:
            self.invasion_ids.append(invasion_id)
        while isinstance(panel, Panel) and (panel.ready or panel.sends_left):
            panel = self._strike(panel) if panel.ready else self._send(panel)
        if isinstance(panel, Panel) and panel.retreat.is_allowed:
            self.does(start_and_end.retreat)

    def _catch(self):
        catches_left = 1
        while catches_left:
            caught = self.does(catching.catch, self._continent() if self.habits.is_keen else None)
            self._keep_or_give_up(caught)
            catches_left = caught.catches_left

    def _name_sightings(self):
        """They look each one up, so their first answer is right."""
        for sighting, tries in self.does(today.look).sightings:
            guess = self.does(sightings.guess, sighting.id, tries, sighting.species)
            self._keep_or_give_up(guess.caught)

    def _keep_or_give_up(self, caught):
        if caught.keeper:
            self.does(catching.give_up, caught.monster.id, caught.keeper.id)
        elif self.habits.switches:
            self._prefer(caught.monster)

    def _prefer(self, monster):
        if exp_to_evolve(monster) < exp_to_evolve(self.does(monsters.show)):
            self.does(monsters.select, monster.id)

    def _continent(self):
        """One where a species that they lack lives."""
        wanted = self.rng.choice(sorted(self.lacks() or pokedex()))
        return self.rng.choice(pokedex()[wanted].continents)

    def _spar(self):
        """With the active monster, or if keen, with the one nearest to a new species."""
        trainee = None
        if self.habits.is_keen:
            lacking = self.lacks()
            exp_to_go = {
                monster.id: exp_to_evolve(monster)
                for monster in self.does(monsters.list_all)
                if lacking.intersection(pokedex()[monster.species].evolves_into)
            }
            trainee = min(exp_to_go, key=exp_to_go.get, default=None)
        if self.habits.spars == RESULTS_A_DAY:
            self.does(fights.train, trainee or self.does(today.look).trainee.id)
            return
        for _ in range(self.habits.spars):
            self.does(fights.spar, trainee)

    def _send(self, panel):
        candidate = panel.candidates[0]
        attacks = candidate.default_plan
        if self.habits.reads_the_line:
            first_two = panel.front.line[:2]
            by_damage = sorted(
                ELEMENT_OF, key=lambda attack: -sum(strike_damage(attack, i) for i in first_two)
            )
            attacks = by_damage[:MAX_ATTACKS]
        choice = (panel.sends_left, candidate.id, attacks)
        return self.does(defence.send, panel.front.id, *choice)

    def _strike(self, panel):
        defender, target = panel.ready[0], panel.front.line[0]
        damage = {attack: defender.damage(attack, target) for attack in sorted(defender.unused)}
        attack = max(damage, key=damage.get)
        if self.habits.reads_the_line:  # The weakest that fells it wastes least.
            attack = min(
                (a for a in damage if damage[a] >= target.hp), key=damage.get, default=attack
            )
        self.strikes_by_day[self.now.date()] += 1
        return self.does(defence.strike, panel.front.id, defender.id, attack, target.position)

    def _evolve(self):
        for monster in self.does(monsters.list_all):
            if monster.can_evolve:
                ways = pokedex()[monster.species].evolves_into
                into = min(self.lacks().intersection(ways) or ways)
                self.does(
                    monsters.evolve_by_id, monster.id, *map(fingerprint, (monster.species, into))
                )
                self.evolutions += 1
