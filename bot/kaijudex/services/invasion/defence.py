"""One member's part in an invasion: sending monsters, striking, and the rewards.

A click that comes too late is no error. It spends nothing and returns things as they now are.
A member's limits are allowances, so they outlast any deletion of history or data.
"""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from random import Random

from sqlalchemy import Connection, bindparam, func, insert, select, update

from kaijudex.actor import Actor
from kaijudex.errors import Refusal
from kaijudex.language import _
from kaijudex.rules.invasion import state
from kaijudex.rules.invasion.line import (
    LENT_MONSTERS,
    MONSTERS_PER_MEMBER,
    WAVE_SIZE,
    Candidate,
    Defender,
    Hit,
    line_up,
)
from kaijudex.rules.monster import WAIT
from kaijudex.rules.owned_monster import Reward
from kaijudex.services.attacks import enforce_attack_cap
from kaijudex.services.catching import give_species
from kaijudex.services.invasion.start_and_end import add_invaders, finish, reward_defender
from kaijudex.storage import catching, leaderboard, monsters, pokedex, servers
from kaijudex.storage import invasion as invasions
from kaijudex.storage.allowances import Allowance, Kind
from kaijudex.storage.store import Store
from kaijudex_db import models

# Built once, since a strike is the busiest path. Each update sets the columns that it is given.
_ADD_DEFENDER = insert(models.Defender).returning(models.Defender.id)
_ADD_ATTACKS = insert(models.DefenderAttack)
_UPDATE_INVASION = update(models.Invasion).filter_by(id=bindparam("invasion"))
_UPDATE_INVADER = update(models.Invader).filter_by(
    invasion_id=bindparam("invasion"), position=bindparam("target")
)
_UPDATE_ATTACK = update(models.DefenderAttack).filter_by(
    defender_id=bindparam("defender"), name=bindparam("attack")
)
_UPDATE_DEFENDER = update(models.Defender).filter_by(id=bindparam("defender"))
_CREDIT_DEFENDER = _UPDATE_DEFENDER.values(
    is_rewarded=True, felled=models.Defender.felled + bindparam("fell")
)


def panel(
    store: Store, actor: Actor, invasion_id: int, *, is_drafting: bool = False
) -> state.Panel | state.Aftermath:
    """Shows the member's part. With `is_drafting`, it has candidates even while one is ready."""
    with store.reading(actor) as db:
        if (part := _part(db, actor, invasion_id)) is None:
            return _aftermath(db, actor, invasion_id)
        return _panel(db, actor, part, is_drafting=is_drafting)


def open_panels(db: Connection, actor: Actor) -> list[state.Panel]:
    """Shows the member's part in each open invasion, the daily one first."""
    parts = (_part(db, actor, id) for id in invasions.open_ids(db, actor.server_id))
    return [_panel(db, actor, part) for part in parts if part]


def send(
    store: Store,
    actor: Actor,
    invasion_id: int,
    sends_left: int,
    monster_id: int,
    attacks: Sequence[str],
) -> state.Panel | state.Aftermath:
    """Sends a monster with these attacks, for this invasion only. What it knows is unchanged.

    `sends_left` is what the panel showed, so that a double click sends one monster.
    """
    chosen = set(attacks)
    enforce_attack_cap(chosen)
    if chosen == {WAIT}:
        raise Refusal(_("Pick at least one attack other than Wait."))
    with store.writing_once(actor) as db:
        if (part := _part(db, actor, invasion_id)) is None:
            return _aftermath(db, actor, invasion_id)
        candidate = next((c for c in _candidates(db, actor, part) if c.id == monster_id), None)
        if candidate is None or part.sends_left != sends_left:
            return _panel(db, actor, part, is_drafting=True)
        _sends(db, actor, part.front).use()
        row: dict[str, object]
        row = {"invasion_id": invasion_id, "user_id": actor.user_id, "name": candidate.name}
        if own := candidate.monster:
            row |= {"monster_id": own.id, "type": own.type, "second_type": own.second_type}
        id = db.execute(_ADD_DEFENDER, row | {"stars": candidate.stars}).scalar_one()
        db.execute(_ADD_ATTACKS, [{"defender_id": id, "name": name} for name in chosen - {WAIT}])
        return _panel(db, actor, _part_in(db, actor, part.front))


def strike(
    store: Store, actor: Actor, invasion_id: int, defender_id: int, attack: str, position: int
) -> state.Panel | state.Aftermath:
    """Uses one attack on the invader at `position`, if that one is still first in line."""
    with store.writing_once(actor) as db:
        if (part := _part(db, actor, invasion_id)) is None:
            return _aftermath(db, actor, invasion_id)
        if (defender := next((d for d in part.defenders if d.id == defender_id), None)) is None:
            raise Refusal(
                _("That monster is not yours. Press Defend on the board to send your own.")
            )
        if attack not in defender.unused:
            return replace(_panel(db, actor, part), miss=_("That attack is already used."))
        if (target := (front := part.front).line[0]).position != position:
            too_late = _("That invader had already fallen, so your attack is not spent.")
            return replace(_panel(db, actor, part), miss=too_late)

        hit = Hit.on(target, defender, attack, defender.damage(attack, target))
        reward = _land(db, actor, part, hit)
        is_goal = not hit.target.hp and position == WAVE_SIZE * front.goal
        is_late = front.is_won and part.is_rewarded and not part.has_struck
        if is_goal:
            _give_prizes(db, actor, front, _rewarded_strikers(db, front.id))
        if is_late:
            _give_prizes(db, actor, front, [(actor.user_id, defender.id)])
        if is_goal and not front.is_daily:
            finish(db, actor.server_id, invasions.require(db, actor.server_id, front.id), actor.now)
            return _aftermath(db, actor, invasion_id, hit)

        after = part.after(hit, reward)
        if not after.front.line:
            after = replace(after, front=_add_wave(db, actor.server_id, after.front))
        if is_goal or is_late:
            after = _part_in(db, actor, after.front)  # Read again, for the prize.
        return replace(_panel(db, actor, after), hit=hit, reward=reward)


def a_new_one_would_reward(db: Connection, actor: Actor) -> bool:
    """Says whether a member's invasion that began now would reward the actor."""
    is_daily_on = servers.settings_of(db, actor.server_id).daily
    if is_daily_on and not invasions.is_daily_paused(db, actor.server_id):
        return False
    return bool(Allowance(db, actor, Kind.REWARDED_INVASION, 1).left())


def _rewarded_invasions(db: Connection, actor: Actor, day_ends_at: datetime) -> Allowance:
    """Limits a member to one of the invasions that began on a day, whenever they strike in it."""
    on_that_day = replace(actor, now=day_ends_at - timedelta(seconds=1))
    return Allowance(db, on_that_day, Kind.REWARDED_INVASION, 1, day_ends_at)


def _sends(db: Connection, actor: Actor, front: state.Front) -> Allowance:
    kind = Kind.MONSTER_SENT.about(front.id)
    return Allowance(db, actor, kind, MONSTERS_PER_MEMBER, front.deadline)


def _part(db: Connection, actor: Actor, invasion_id: int) -> state.Part | None:
    """Reads the member's part in an invasion, or None if that is not open."""
    front = invasions.front(db, actor.server_id, invasion_id)
    return _part_in(db, actor, front) if front else None


def _part_in(db: Connection, actor: Actor, front: state.Front) -> state.Part:
    own = invasions.own_defenders(db, actor, front.id)
    sends_left = _sends(db, actor, front).left() if len(own) < MONSTERS_PER_MEMBER else 0
    return state.Part(front, own, sends_left, _why_practice(db, actor, front, own, sends_left))


def _why_practice(
    db: Connection, actor: Actor, front: state.Front, own: list[Defender], sends_left: int
) -> state.Practice | None:
    """Says why a strike now would earn nothing, if so. Once one earns, all the member's do."""
    if any(defender.is_rewarded for defender in own):
        return None
    if len(own) + sends_left < MONSTERS_PER_MEMBER:
        return state.Practice.DELETED_DATA
    if front.yields_to_daily:
        return state.Practice.DAILY_IS_ON
    if front.has_boss or _rewarded_invasions(db, actor, front.day_ends_at).left():
        return None
    return state.Practice.HAD_THAT_DAYS


def _panel(
    db: Connection, actor: Actor, part: state.Part, *, is_drafting: bool = False
) -> state.Panel:
    """Adds the next steps to a part, reading only what this stage of the member's turn shows."""
    retreat = state.Retreat(is_allowed=actor.is_manager)
    if part.is_spent and not part.front.is_daily:
        retreat = invasions.require(db, actor.server_id, part.front.id).retreat_for(actor)
    return state.Panel(
        **vars(part),
        has_company=actor.server_id != actor.user_id,
        may_win_prize=(part.is_spent or not part.has_struck) and _may_win_prize(db, actor, part),
        candidates=_candidates(db, actor, part) if is_drafting or not part.ready else [],
        retreat=retreat,
        roster=monsters.all_of(db, actor) if part.is_spent else [],
    )


def _aftermath(db: Connection, actor: Actor, id: int, hit: Hit | None = None) -> state.Aftermath:
    if (invasion := invasions.find(db, actor.server_id, id=id)) is None:
        return state.Aftermath(None)
    part = next((part for part in invasion.contributions if part.user_id == actor.user_id), None)
    roster = monsters.all_of(db, actor) if part else []
    may_start = invasion.may_start_another(is_manager=actor.is_manager)
    return state.Aftermath(invasion, part, roster, may_start, hit)


def _candidates(db: Connection, actor: Actor, part: state.Part) -> list[Candidate]:
    """Lists whom the member could send next, best first."""
    if not part.sends_left:
        return []
    sent = {defender.monster_id for defender in part.defenders}
    unsent = [monster for monster in monsters.all_of(db, actor) if monster.id not in sent]
    if not unsent:
        return [Candidate(LENT_MONSTERS[-part.sends_left])]
    unsent.sort(key=lambda monster: (monster.is_active, monster.exp), reverse=True)
    candidates = [Candidate(monster.shown_name, monster) for monster in unsent]
    return sorted(candidates, key=lambda candidate: -candidate.advantage(part.front.line))


def _land(db: Connection, actor: Actor, part: state.Part, hit: Hit) -> Reward | None:
    """Stores a hit and, if the member is rewarded, its score and its monster's first exp."""
    front, defender, target, turn = part.front, hit.defender, hit.target, part.front.turns + 1
    strike = {"turn": turn, "target_position": target.position, "damage": hit.damage}
    db.execute(_UPDATE_ATTACK, {"defender": defender.id, "attack": hit.attack, **strike})
    db.execute(_UPDATE_INVADER, {"invasion": front.id, "target": target.position, "hp": target.hp})
    db.execute(_UPDATE_INVASION, {"invasion": front.id, "turns": turn, "played_at": actor.now})
    if not part.has_struck:
        _count_striker(db, actor)
    if not part.is_rewarded:
        return None
    if not (front.has_boss or any(one.is_rewarded for one in part.defenders)):
        _rewarded_invasions(db, actor, front.day_ends_at).use()
    if not (target.hp and defender.is_rewarded):
        db.execute(_CREDIT_DEFENDER, {"defender": defender.id, "fell": int(not target.hp)})
    if not target.hp:
        leaderboard.add(db, actor, invaders_felled=1)
    return (
        None if defender.strikes else reward_defender(db, actor, defender, state.FIRST_STRIKE_EXP)
    )


def _count_striker(db: Connection, actor: Actor) -> None:
    """Counts a member towards the daily goal, and ends a pause from the next hour on."""
    invasions.forget_striker(db, actor)
    Allowance(db, actor, Kind.RECENT_STRIKE, 1, actor.now + timedelta(days=state.RECENT_DAYS)).use()
    db.execute(update(models.DailyState).filter_by(server_id=actor.server_id).values(unplayed=0))
    if invasions.is_daily_paused(db, actor.server_id):
        hour = state.next_hour(servers.settings_of(db, actor.server_id), actor.now)
        db.execute(update(models.Server).filter_by(id=actor.server_id).values(daily_check_at=hour))


def _add_wave(db: Connection, server_id: int, front: state.Front) -> state.Front:
    """Lines up the daily invasion's next wave. The nth past the goal has n more HP an invader."""
    wave = front.waves_beaten + 1
    extra_hp = (front.threat.level if front.threat else 0) + wave - front.goal
    rng, species = Random(f"{front.seed} {wave}"), pokedex.in_use(db, server_id).possible_invaders
    line = line_up(1, rng, extra_hp, species, after=front.total)
    add_invaders(db, front.id, line)
    return replace(front, line=line, total=line[-1].position)


def _may_win_prize(db: Connection, actor: Actor, part: state.Part) -> bool:
    if not part.is_rewarded or (part.front.is_won and part.has_struck):
        return False
    caught, total = catching.progress(db, actor)
    return caught < total or part.front.boss is not None


def _rewarded_strikers(db: Connection, id: int) -> list[tuple[int, int]]:
    """Lists each member's id, with that of the first of their defenders that was rewarded."""
    member = models.Defender.user_id
    firsts = select(member, func.min(models.Defender.id)).group_by(member)
    rows = db.execute(firsts.filter_by(invasion_id=id, is_rewarded=True))
    return [(user_id, defender_id) for user_id, defender_id in rows if user_id is not None]


def _give_prizes(
    db: Connection, actor: Actor, front: state.Front, winners: Sequence[tuple[int, int]]
) -> None:
    """Gives each member the boss's species or one that they lack, and notes it on a defender."""
    world = pokedex.in_use(db, actor.server_id)
    for user_id, defender_id in winners:
        winner, rng = actor.other_member(user_id), Random(front.seed + user_id)
        caught = catching.identities(db, winner)
        if species := front.boss or world.pick_uncaught(caught, front.continent, rng):
            give_species(db, winner, species)
            db.execute(_UPDATE_DEFENDER, {"defender": defender_id, "prize": species.shown_name})
