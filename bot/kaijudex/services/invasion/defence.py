"""One member's part in an invasion: sending monsters and striking.

A click that comes too late is no error. It spends nothing and returns the panel as it now is.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from sqlalchemy import Connection, insert, update

from kaijudex.actor import Actor
from kaijudex.errors import Refusal
from kaijudex.rules.invasion import LENT_MONSTERS, MONSTERS_PER_MEMBER
from kaijudex.rules.monster import BASE_DAMAGE, MAX_ATTACKS, WAIT, Monster
from kaijudex.rules.names import identity
from kaijudex.rules.pokedex import Pokedex
from kaijudex.storage import monsters, scores
from kaijudex.storage.allowances import Allowance
from kaijudex.storage.invasion import loading
from kaijudex.storage.invasion.ending import finish
from kaijudex.storage.invasion.loading import Defender, Invasion
from kaijudex.storage.store import Store
from kaijudex_db import models

LENT = 0
"""The id of a lent monster."""


class Outcome(Enum):
    SHOWN = auto()
    SENT = auto()
    STRUCK = auto()
    ALREADY_USED = auto()
    TARGET_FELL = auto()
    LEARNED_SINCE = auto()


@dataclass(frozen=True)
class Candidate:
    id: int
    monster: Monster
    is_at_home: bool


@dataclass(frozen=True)
class Panel:
    invasion: Invasion
    outcome: Outcome
    defenders: list[Defender]
    """The member's own."""
    sends_left: int
    candidates: list[Candidate]
    """Whom the member could send next, best first. Empty when no more may go."""


def panel(store: Store, actor: Actor, invasion_id: int) -> Panel:
    with store.reading(actor) as db:
        return _panel(db, store, actor, invasion_id, Outcome.SHOWN)


def send(
    store: Store,
    actor: Actor,
    invasion_id: int,
    sends_left: int,
    monster_id: int,
    attacks: Sequence[str],
    may_forget: Collection[str] = (WAIT,),
) -> Panel:
    """Send a monster, which then knows just these attacks.

    `sends_left` and `may_forget` are what the member's panel showed. A double click finds that the
    first has changed, and a panel from before a lesson, the second.
    """
    chosen = set(attacks)
    if not (chosen - {WAIT} and len(chosen) <= MAX_ATTACKS and chosen <= BASE_DAMAGE.keys()):
        raise Refusal(f"Pick up to {MAX_ATTACKS} attacks, at least one of them other than Wait.")
    with store.writing_once(actor) as db:
        before = _panel(db, store, actor, invasion_id, Outcome.SHOWN)
        candidate = next((c for c in before.candidates if c.id == monster_id), None)
        if candidate is None or before.sends_left != sends_left:
            return before
        if candidate.monster.attacks.keys() - chosen - set(may_forget):
            return replace(before, outcome=Outcome.LEARNED_SINCE)
        _sends(actor, before.invasion).use(db)
        if candidate.id != LENT:
            candidate.monster.retrain(attacks)
            monsters.save(db, monsters.require(db, actor, candidate.id), candidate.monster)
        new = insert(models.Defender).values(
            invasion_id=invasion_id,
            user_id=actor.user_id,
            monster_id=None if candidate.id == LENT else candidate.id,
            name=candidate.monster.name,
            is_at_home=candidate.is_at_home,
        )
        id = db.execute(new.returning(models.Defender.id)).scalar_one()
        brought = [{"defender_id": id, "name": attack} for attack in chosen - {WAIT}]
        db.execute(insert(models.DefenderAttack), brought)
        return _panel(db, store, actor, invasion_id, Outcome.SENT)


def strike(
    store: Store, actor: Actor, invasion_id: int, defender_id: int, attack: str, position: int
) -> Panel:
    """Use one attack on the invader at `position`, if that one is still first in line."""
    with store.writing_once(actor) as db:
        invasion = loading.load(db, actor.server_id, invasion_id)
        defender = next((d for d in invasion.defenders if d.id == defender_id), None)
        if defender is None or defender.user_id != actor.user_id:
            raise Refusal("That monster is not yours. Press Defend on the board to send your own.")
        target = invasion.first_in_line
        if not invasion.is_open or target is None:
            outcome = Outcome.SHOWN
        elif attack not in defender.unused:
            outcome = Outcome.ALREADY_USED
        elif target.position != position:
            outcome = Outcome.TARGET_FELL
        else:
            outcome = Outcome.STRUCK
            damage = defender.damage(attack, target)
            hp = target.struck(damage).hp
            db.execute(
                update(models.DefenderAttack)
                .filter_by(defender_id=defender_id, name=attack)
                .values(turn=len(invasion.strikes) + 1, target_position=position, damage=damage)
            )
            struck = update(models.Invader).filter_by(invasion_id=invasion_id, position=position)
            db.execute(struck.values(hp=hp))
            if hp == 0:
                _count_the_fallen(db, actor, invasion)
        return _panel(db, store, actor, invasion_id, outcome)


def _count_the_fallen(db: Connection, actor: Actor, before_the_strike: Invasion) -> None:
    scores.add(db, actor, invaders_felled=1)
    if len(before_the_strike.standing) == 1:
        won = loading.load(db, actor.server_id, before_the_strike.id)
        finish(db, actor.server_id, won, actor.now)


def _sends(actor: Actor, invasion: Invasion) -> Allowance:
    return Allowance(actor, f"send:{invasion.id}", MONSTERS_PER_MEMBER, invasion.deadline)


def _panel(db: Connection, store: Store, actor: Actor, invasion_id: int, outcome: Outcome) -> Panel:
    invasion = loading.load(db, actor.server_id, invasion_id)
    defenders = [defender for defender in invasion.defenders if defender.user_id == actor.user_id]
    sends_left = _sends(actor, invasion).left(db) if invasion.is_open else 0
    if not sends_left:
        return Panel(invasion, outcome, defenders, 0, [])

    pokedex = store.pokedexes.of(db, actor.server_id)
    sent = {defender.monster_id for defender in defenders}
    own = [
        Candidate(m.id, m.as_monster(), _lives_on(pokedex, m.species, invasion.continent))
        for m in monsters.active_first(db, actor)
        if m.id not in sent
    ]
    own.sort(key=lambda candidate: not candidate.is_at_home)
    lent = Candidate(LENT, Monster(LENT_MONSTERS[-sends_left]), is_at_home=False)
    return Panel(invasion, outcome, defenders, sends_left, own or [lent])


def _lives_on(pokedex: Pokedex, species: str | None, continent: str) -> bool:
    name = pokedex.pokemon_names.get(species or "")
    return name is not None and identity(continent) in map(
        identity, pokedex.records[name]["locations"]
    )
