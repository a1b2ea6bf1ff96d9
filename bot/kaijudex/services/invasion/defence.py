"""One member's part in an invasion: sending monsters and striking.

A click that comes too late is no error. It spends nothing and returns things as they now are.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace

from kaijudex.actor import Actor
from kaijudex.errors import Refusal
from kaijudex.rules.invasion import line
from kaijudex.rules.invasion.defenders import (
    LENT_MONSTERS,
    MONSTERS_PER_MEMBER,
    Candidate,
    Defender,
    Hit,
    Strike,
)
from kaijudex.rules.invasion.panel import Aftermath, Miss, Panel
from kaijudex.rules.invasion.state import Front, others_have_struck
from kaijudex.rules.monster import WAIT
from kaijudex.rules.names import identity
from kaijudex.services.attacks import enforce_attack_cap, teach_only
from kaijudex.storage import Connection, monsters, pokedex
from kaijudex.storage.invasion import daily, limits, loading, saving
from kaijudex.storage.invasion.ending import finish
from kaijudex.storage.store import Store


def panel(
    store: Store, actor: Actor, invasion_id: int, *, is_drafting: bool = False
) -> Panel | Aftermath:
    """With `is_drafting`, the panel lists candidates even while a defender is ready."""
    with store.reading(actor) as db:
        if (front := loading.front(db, actor.server_id, invasion_id)) is None:
            return _result(db, actor, invasion_id)
        own = loading.own_defenders(db, invasion_id, actor.user_id)
        return _panel(db, actor, front, own, is_drafting=is_drafting)


def send(
    store: Store,
    actor: Actor,
    invasion_id: int,
    sends_left: int,
    monster_id: int,
    attacks: Sequence[str],
    may_forget: Collection[str] = (),
) -> Panel | Aftermath:
    """Send a monster with these attacks, which become all that it knows.

    `sends_left` and `may_forget` are what the member's panel showed. A double click finds that the
    first has changed, and a panel from before a lesson, the second.
    """
    chosen = set(attacks)
    enforce_attack_cap(chosen)  # It holds for a lent monster too, which learns nothing.
    if chosen == {WAIT}:
        raise Refusal("Pick at least one attack other than Wait.")
    with store.writing_once(actor) as db:
        if (front := loading.front(db, actor.server_id, invasion_id)) is None:
            return _result(db, actor, invasion_id)
        own = loading.own_defenders(db, invasion_id, actor.user_id)
        before = _panel(db, actor, front, own, is_drafting=True)
        candidate = next((c for c in before.candidates if c.id == monster_id), None)
        if candidate is None or before.sends_left != sends_left:
            return before
        if candidate.monster and candidate.is_retrained_by(chosen):
            if set(candidate.known) - chosen - {WAIT, *may_forget}:
                return replace(before, miss=Miss.LEARNED_SINCE)
            teach_only(db, candidate.monster, attacks)
        limits.sends(actor, front).use(db)
        saving.add_defender(db, actor, front, candidate, chosen - {WAIT})
        return _panel(db, actor, front, loading.own_defenders(db, invasion_id, actor.user_id))


def strike(
    store: Store, actor: Actor, invasion_id: int, defender_id: int, attack: str, position: int
) -> Panel | Aftermath:
    """Use one attack on the invader at `position`, if that one is still first in line."""
    with store.writing_once(actor) as db:
        if (front := loading.front(db, actor.server_id, invasion_id)) is None:
            return _result(db, actor, invasion_id)
        own = loading.own_defenders(db, invasion_id, actor.user_id)
        if (defender := next((d for d in own if d.id == defender_id), None)) is None:
            raise Refusal("That monster is not yours. Press Defend on the board to send your own.")
        if attack not in defender.unused:
            return replace(_panel(db, actor, front, own), miss=Miss.ALREADY_USED)
        if (target := front.line[0]).position != position:
            return replace(_panel(db, actor, front, own), miss=Miss.TARGET_FELL)

        if not any(d.strikes for d in own):
            daily.count_striker(db, actor)
        is_paid = _is_already_paid(front, own) or limits.paid_invasions(db, actor).use(db)
        hit = Hit.on(target, defender, attack, defender.damage(attack, target))
        saving.add_hit(db, actor, front, hit, is_paid=is_paid)

        if not (standing := line.standing([hit.target, *front.line[1:]])):
            finish(db, actor.server_id, loading.require(db, actor.server_id, front.id), actor.now)
            return replace(_result(db, actor, invasion_id), hit=hit)
        # What was read is brought up to date, which costs less than reading it again.
        struck = defender.after(
            Strike(front.turns + 1, attack, position, hit.damage), is_paid=is_paid
        )
        own = [struck if d is defender else d for d in own]
        return replace(_panel(db, actor, replace(front, line=standing), own), hit=hit)


def _is_already_paid(front: Front, own: list[Defender]) -> bool:
    return front.is_daily or any(defender.is_paid for defender in own)


def _panel(
    db: Connection, actor: Actor, front: Front, own: list[Defender], *, is_drafting: bool = False
) -> Panel:
    """It reads only what this stage of the member's turn shows."""
    sends_left = limits.sends(actor, front).left(db) if len(own) < MONSTERS_PER_MEMBER else 0
    is_paid = _is_already_paid(front, own) or bool(limits.paid_invasions(db, actor).left(db))
    state = Panel(front, own, sends_left, is_paid, has_company=actor.server_id != actor.user_id)
    if sends_left and (is_drafting or not state.ready):
        return replace(state, candidates=_candidates(db, actor, front, own, sends_left))
    if state.ready or not (actor.is_manager or front.starter_id == actor.user_id):
        return state
    if front.is_daily and state.has_company:  # Others have until tomorrow to come.
        return state
    strikers = loading.some_strikers(db, front.id)
    return replace(state, may_retreat=not others_have_struck(actor.user_id, strikers))


def _candidates(
    db: Connection, actor: Actor, front: Front, own: list[Defender], sends_left: int
) -> list[Candidate]:
    sent = {defender.monster_id for defender in own}
    if not (
        unsent := [monster for monster in monsters.all_of(db, actor) if monster.id not in sent]
    ):
        return [Candidate(LENT_MONSTERS[-sends_left])]
    names = {monster.species for monster in unsent if monster.species}
    at_home = {
        name
        for name, species in pokedex.in_use(db, actor.server_id).species_among(names).items()
        if identity(front.continent) in map(identity, species.continents)
    }
    unsent.sort(key=lambda monster: (monster.is_active, monster.exp), reverse=True)
    candidates = [Candidate(m.shown_name, m, m.species in at_home) for m in unsent]
    return sorted(candidates, key=lambda candidate: -candidate.advantage(front.line))


def _result(db: Connection, actor: Actor, invasion_id: int) -> Aftermath:
    if (invasion := loading.by_id(db, actor.server_id, invasion_id)) is None:
        return Aftermath(None)
    part = next((part for part in invasion.contributions if part.user_id == actor.user_id), None)
    roster = monsters.all_of(db, actor) if part else []
    may_start = invasion.may_start_another(is_manager=actor.is_manager)
    return Aftermath(invasion, part, roster, may_start)
