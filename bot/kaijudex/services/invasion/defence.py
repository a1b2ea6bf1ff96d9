"""One member's part in an invasion: sending monsters and striking.

A click that comes too late is no error. It spends nothing and returns things as they now are.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace

from kaijudex.actor import Actor
from kaijudex.errors import Refusal
from kaijudex.language import _
from kaijudex.rules.invasion import line
from kaijudex.rules.invasion.defenders import (
    LENT_MONSTERS,
    MONSTERS_PER_MEMBER,
    Candidate,
    Hit,
    Strike,
)
from kaijudex.rules.invasion.panel import Aftermath, Miss, Panel
from kaijudex.rules.invasion.pay import FIRST_STRIKE_EXP
from kaijudex.rules.invasion.state import Retreat
from kaijudex.rules.monster import WAIT
from kaijudex.rules.names import identity
from kaijudex.services.attacks import enforce_attack_cap, teach_only
from kaijudex.services.invasion import pay, waves
from kaijudex.storage import Connection, monsters, pokedex
from kaijudex.storage.invasion import daily, limits, loading, saving
from kaijudex.storage.invasion.ending import finish
from kaijudex.storage.store import Store


def panel(
    store: Store, actor: Actor, invasion_id: int, *, is_drafting: bool = False
) -> Panel | Aftermath:
    """With `is_drafting`, the panel lists candidates even while a defender is ready."""
    with store.reading(actor) as db:
        if (state := _look(db, actor, invasion_id)) is None:
            return _result(db, actor, invasion_id)
        return _with_next_steps(db, actor, state, is_drafting=is_drafting)


def open_panels(db: Connection, actor: Actor) -> list[Panel]:
    """The member's part in each open invasion, the daily one first, without the next steps."""
    panels = filter(None, (_look(db, actor, id) for id in loading.open_ids(db, actor.server_id)))
    return [
        replace(_with_retreat(db, actor, one), may_win_prize=pay.may_win_prize(db, actor, one))
        for one in panels
    ]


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
        raise Refusal(_("Pick at least one attack other than Wait."))
    with store.writing_once(actor) as db:
        if (state := _look(db, actor, invasion_id)) is None:
            return _result(db, actor, invasion_id)
        before = _with_next_steps(db, actor, state, is_drafting=True)
        candidate = next((c for c in before.candidates if c.id == monster_id), None)
        if candidate is None or before.sends_left != sends_left:
            return before
        if candidate.monster:
            if set(candidate.known) - chosen - {WAIT, *may_forget}:
                return replace(before, miss=Miss.LEARNED_SINCE)
            teach_only(db, candidate.monster, attacks)
        limits.sends(actor, state.front).use(db)
        saving.add_defender(db, actor, state.front, candidate, chosen - {WAIT})
        own = loading.own_defenders(db, invasion_id, actor.user_id)
        return _with_next_steps(db, actor, replace(state, defenders=own, sends_left=sends_left - 1))


def strike(
    store: Store, actor: Actor, invasion_id: int, defender_id: int, attack: str, position: int
) -> Panel | Aftermath:
    """Use one attack on the invader at `position`, if that one is still first in line."""
    with store.writing_once(actor) as db:
        if (state := _look(db, actor, invasion_id)) is None:
            return _result(db, actor, invasion_id)
        if (defender := next((d for d in state.defenders if d.id == defender_id), None)) is None:
            raise Refusal(
                _("That monster is not yours. Press Defend on the board to send your own.")
            )
        if attack not in defender.unused:
            return _with_next_steps(db, actor, replace(state, miss=Miss.ALREADY_USED))
        if (target := (front := state.front).line[0]).position != position:
            return _with_next_steps(db, actor, replace(state, miss=Miss.TARGET_FELL))

        hit = Hit.on(target, defender, attack, defender.damage(attack, target))
        after = _land(db, actor, state, hit)
        is_goal = not hit.target.hp and position == line.WAVE_SIZE * front.goal
        if is_goal:
            pay.give_prizes(db, actor, front, loading.paid_strikers(db, front.id))
        if is_late := front.is_won and state.is_paid and not state.has_struck:
            pay.give_prizes(db, actor, front, [(actor.user_id, defender.id)])
        if is_goal and not front.is_daily:
            finish(db, actor.server_id, loading.require(db, actor.server_id, front.id), actor.now)
            return replace(_result(db, actor, invasion_id), hit=hit)
        if is_goal or is_late:
            after = replace(after, defenders=loading.own_defenders(db, front.id, actor.user_id))
        return _with_next_steps(db, actor, after)


def _land(db: Connection, actor: Actor, state: Panel, hit: Hit) -> Panel:
    """Store the hit, and bring what was read up to date, which costs less than reading it again."""
    front, defender, reward = state.front, hit.defender, None
    if not state.has_struck:
        daily.count_striker(db, actor)
    if state.is_paid and not (front.is_daily or any(d.is_paid for d in state.defenders)):
        limits.paid_invasions(db, actor).use(db)
    saving.add_hit(db, actor, front, hit, is_paid=state.is_paid)
    if state.is_paid and not defender.strikes:
        reward = saving.add_exp(db, actor, defender, FIRST_STRIKE_EXP)
    standing = line.standing([hit.target, *front.line[1:]])
    if front.is_daily and not standing:
        standing = waves.add_wave(db, actor.server_id, front)
        front = replace(front, total=standing[-1].position)

    struck = defender.after(Strike(front.turns + 1, hit.attack, hit.target.position, hit.damage))
    exp = reward.exp if reward else struck.exp_gained
    struck = replace(struck, is_paid=state.is_paid, exp_gained=exp)
    own = [struck if d is defender else d for d in state.defenders]
    return replace(
        state, front=replace(front, line=standing), defenders=own, hit=hit, reward=reward
    )


def _look(db: Connection, actor: Actor, invasion_id: int) -> Panel | None:
    """None unless the invasion is open."""
    if (front := loading.front(db, actor.server_id, invasion_id)) is None:
        return None
    own = loading.own_defenders(db, invasion_id, actor.user_id)
    sends_left = limits.sends(actor, front).left(db) if len(own) < MONSTERS_PER_MEMBER else 0
    practice = pay.why_practice(db, actor, front, own, sends_left)
    has_company = actor.server_id != actor.user_id
    return Panel(front, own, sends_left, practice, has_company, retreat=Retreat(actor.is_manager))


def _with_next_steps(
    db: Connection, actor: Actor, state: Panel, *, is_drafting: bool = False
) -> Panel:
    """It reads only what this stage of the member's turn shows."""
    if state.ready and not (is_drafting and state.sends_left):
        return state
    if state.is_spent or not state.has_struck:
        state = replace(state, may_win_prize=pay.may_win_prize(db, actor, state))
    if state.sends_left:
        return replace(state, candidates=_candidates(db, actor, state))
    return replace(_with_retreat(db, actor, state), roster=monsters.all_of(db, actor))


def _with_retreat(db: Connection, actor: Actor, state: Panel) -> Panel:
    if state.front.is_daily or not state.is_spent:
        return state
    invasion = loading.require(db, actor.server_id, state.front.id)
    return replace(state, retreat=invasion.retreat_for(actor))


def _candidates(db: Connection, actor: Actor, state: Panel) -> list[Candidate]:
    sent = {defender.monster_id for defender in state.defenders}
    unsent = [monster for monster in monsters.all_of(db, actor) if monster.id not in sent]
    if not unsent:
        return [Candidate(LENT_MONSTERS[-state.sends_left])]
    names = {monster.species for monster in unsent if monster.species}
    at_home = {
        name
        for name, species in pokedex.in_use(db, actor.server_id).species_among(names).items()
        if identity(state.front.continent) in map(identity, species.continents)
    }
    unsent.sort(key=lambda monster: (monster.is_active, monster.exp), reverse=True)
    candidates = [Candidate(m.shown_name, m, m.species in at_home) for m in unsent]
    return sorted(candidates, key=lambda candidate: -candidate.advantage(state.front.line))


def _result(db: Connection, actor: Actor, invasion_id: int) -> Aftermath:
    if (invasion := loading.by_id(db, actor.server_id, invasion_id)) is None:
        return Aftermath(None)
    part = next((part for part in invasion.contributions if part.user_id == actor.user_id), None)
    roster = monsters.all_of(db, actor) if part else []
    may_start = invasion.may_start_another(is_manager=actor.is_manager)
    return Aftermath(invasion, part, roster, may_start)
