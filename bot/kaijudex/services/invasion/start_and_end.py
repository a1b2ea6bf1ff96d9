"""Starting an invasion, showing it, and ending it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from random import Random

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from kaijudex.actor import Actor
from kaijudex.errors import NextStep, Refusal
from kaijudex.formats.battle_record import run_and_record
from kaijudex.language import _, current_language, lazy
from kaijudex.rules.battles import guardian_named
from kaijudex.rules.invasion.line import MAX_SIZE, Defender, Invader, arrivals, boss_at, line_up
from kaijudex.rules.invasion.state import DURATION, MAX_PRACTICE_KEPT, Board, Invasion, daily_goal
from kaijudex.rules.owned_monster import Reward
from kaijudex.rules.species import Species
from kaijudex.services.pokedex import find_species
from kaijudex.storage import battles, monsters, pokedex, servers
from kaijudex.storage import invasion as invasions
from kaijudex.storage.allowances import Kind
from kaijudex.storage.store import Store, session_on
from kaijudex.wording.pokedex import continent_name
from kaijudex_db import models

_NOTE_EXP = update(models.Defender).where(models.Defender.id == bindparam("defender"))


class RetreatNeedsConfirming(Refusal):
    """A retreat that may cost others is asked about first."""

    def __init__(self, invasion: Invasion) -> None:
        super().__init__(_("This ends the invasion for everyone, so confirm the retreat first."))
        self.invasion = invasion


class AlreadyUnderWay(Refusal):
    """A server has one member's invasion or boss at a time. The way on depends on who asks."""

    def __init__(self, invasion: Invasion) -> None:
        cause = lazy("An invasion of {continent} is already under way.")
        super().__init__(cause(continent=continent_name(invasion.continent)))
        self.invasion = invasion


def start(store: Store, actor: Actor, size: int | None = None, boss: str | None = None) -> Invasion:
    """Starts a member's invasion of so many waves, or a manager's boss, beside the daily one."""
    if size is not None and not 1 <= size <= MAX_SIZE:
        raise Refusal(
            _("An invasion has 1 to {most} waves. Choose a size in that range.", most=MAX_SIZE)
        )
    with store.writing_once(actor) as db:
        species = None if boss is None else _boss_species(db, actor, boss)
        if under_way := invasions.open_one(db, actor.server_id, is_daily=False):
            raise AlreadyUnderWay(under_way)
        if not may_start(db, actor):
            actor.require_manager(
                lazy("You need the Manage Server permission to start an invasion in this server.")
            )
        server_id, now = actor.server_id, actor.now
        goal = size or (daily_goal(invasions.recent_strikers(db, server_id, now)) if species else 1)
        return launch(db, server_id, goal, actor.seed, now, now + DURATION, actor.user_id, species)


def show(store: Store, actor: Actor) -> Invasion:
    """Finds the actor's own invasion, or else the daily one, any open one, or the last."""
    with store.reading(actor) as db:
        members = invasions.open_one(db, actor.server_id, is_daily=False)
        if members and actor.user_id in {members.starter_id, *members.strikers}:
            return members
        daily = invasions.open_one(db, actor.server_id, is_daily=True)
        if (invasion := daily or members or invasions.find(db, actor.server_id)) is None:
            raise _none_under_way(db, actor)
        return invasion


def find(store: Store, actor: Actor, id: int) -> Invasion | None:
    """Finds an invasion by its id, or None if it was deleted from history."""
    with store.reading(actor) as db:
        return invasions.find(db, actor.server_id, id=id)


def retreat(
    store: Store, actor: Actor, id: int | None = None, *, is_confirmed: bool = False
) -> Invasion:
    """Ends the invasion that a button names, or else the member's one, or else the daily one."""
    with store.writing_once(actor) as db:
        if not (open_ids := invasions.open_ids(db, actor.server_id)):
            raise _none_under_way(db, actor)
        if id not in (None, *open_ids):
            raise Refusal(
                _("That invasion is over."),
                NextStep(lazy("See the new one with {command}."), "invasion show"),
            )
        invasion = invasions.require(db, actor.server_id, id or open_ids[-1])
        if not invasion.retreat_for(actor).is_allowed:
            raise _may_not_end(invasion, actor)
        if not is_confirmed and _needs_confirming(invasion, actor):
            raise RetreatNeedsConfirming(invasion)
        finish(db, actor.server_id, invasion, actor.now, is_retreat=not invasion.is_won)
        return invasions.require(db, actor.server_id, invasion.id)


def may_start(db: Connection, actor: Actor) -> bool:
    return servers.settings_of(db, actor.server_id).starters.include(is_manager=actor.is_manager)


def launch(
    db: Connection,
    server_id: int,
    goal: int,
    seed: int,
    now: datetime,
    deadline: datetime,
    starter_id: int | None = None,
    boss: Species | None = None,
) -> Invasion:
    """Stores an invasion with the waves up to its goal. Without a starter, it is the daily one."""
    rng, world = Random(seed), pokedex.in_use(db, server_id)
    new = models.Invasion(
        server_id=server_id,
        starter_id=starter_id,
        language=current_language(),
        continent=rng.choice(boss.continents if boss else list(world.continents)),
        goal=goal,
        seed=seed,
        deadline=deadline,
        is_daily=starter_id is None,
        boss=boss.name if boss else None,
    )
    with daily_state(db, server_id) as state:
        day_end = servers.settings_of(db, server_id).renewal(now, state.latest_day_end)
        new.day_ends_at = state.latest_day_end = day_end
        if new.is_daily:
            new.threat, new.best_threat, new.record = state.threat, state.best_threat, state.record
    with session_on(db) as session:
        session.add(new)
    line = line_up(goal, rng, new.threat, world.possible_invaders)
    if boss:
        line[-1] = boss_at(goal, boss.shown_name, world.types_of(boss))
    add_invaders(db, new.id, line)
    return invasions.require(db, server_id, new.id)


def add_invaders(db: Connection, invasion_id: int, invaders: Sequence[Invader]) -> None:
    rows = []
    for one in invaders:
        names = dict(zip(("type", "second_type"), map(str, one.types), strict=False))
        rows.append({"invasion_id": invasion_id, **vars(one), **names})
    db.execute(insert(models.Invader), rows)


def settle_overdue(db: Connection, server_id: int, now: datetime) -> None:
    """Ends each open invasion as of its deadline, if that has passed."""
    oldest_first = invasions.OVERDUE.order_by(models.Invasion.deadline)
    for id in db.scalars(oldest_first, {"server_id": server_id, "now": now}).all():
        invasion = invasions.require(db, server_id, id)
        finish(db, server_id, invasion, invasion.deadline)


def finish(
    db: Connection, server_id: int, invasion: Invasion, at: datetime, *, is_retreat: bool = False
) -> None:
    """Puts an invasion into history, gives its exp, and moves the daily one's threat and record."""
    record = run_and_record(arrivals(invasion.line_for_history))[1]
    battle = battles.add(db, server_id, record, battles.INVASION, invasion.starter_id, at)
    is_practice = not any(part.is_rewarded for part in invasion.contributions)
    ended = {"battle_number": battle.number, "is_retreat": is_retreat, "is_practice": is_practice}
    db.execute(update(models.Invasion).filter_by(id=invasion.id).values(ended))
    if invasion.board:
        mark_stale(db, server_id, invasion.id, invasion.board)
    sends = Kind.MONSTER_SENT.about(invasion.id)
    db.execute(delete(models.AllowanceUse).filter_by(server_id=server_id, kind=sends))

    for defender, exp in invasion.exp_owed:
        if defender.user_id is not None:
            reward_defender(db, Actor(server_id, defender.user_id, at), defender, exp)
    if invasion.threat is not None:
        with daily_state(db, server_id) as state:
            state.threat, state.best_threat = invasion.threat.after(is_won=invasion.is_won)
            state.record = max(invasion.record, invasion.waves_beaten)
    if is_practice:
        _drop_old_practice(db, server_id)


def reward_defender(db: Connection, owner: Actor, defender: Defender, exp: int) -> Reward | None:
    """Gives a defender's monster exp. Returns None if that is lent, or has been released."""
    if not (defender.monster_id and (monster := monsters.by_id(db, owner, defender.monster_id))):
        return None
    db.execute(_NOTE_EXP, {"defender": defender.id, "exp_gained": (defender.exp_gained or 0) + exp})
    return monsters.give_exp(db, owner, monster, exp)


def mark_stale(db: Connection, server_id: int, invasion_id: int, board: Board) -> None:
    """Notes that a message must be edited, so that no crash leaves it looking open."""
    stale = models.StaleBoard(server_id=server_id, invasion_id=invasion_id, **board._asdict())
    with session_on(db) as session:
        session.merge(stale)


@contextmanager
def daily_state(db: Connection, server_id: int) -> Iterator[models.DailyState]:
    """Opens what the server's daily invasions have left behind, and saves any change to it."""
    with session_on(db) as session:
        if (state := session.get(models.DailyState, server_id)) is None:
            session.add(state := models.DailyState(server_id=server_id))
            session.flush()
        yield state


def _boss_species(db: Connection, actor: Actor, typed: str) -> Species:
    actor.require_manager(lazy("You need the Manage Server permission to bring a boss."))
    species = find_species(pokedex.in_use(db, actor.server_id), typed)
    if guardian_named(species.name) or guardian_named(species.shown_name):
        raise Refusal(_("Godzilla and Mothra are the guardians. Choose another boss."))
    return species


def _drop_old_practice(db: Connection, server_id: int) -> None:
    """Keeps only the latest invasions that rewarded nobody, since anyone can repeat those."""
    ended = select(models.Invasion.battle_number).filter_by(server_id=server_id, is_practice=True)
    if old := db.scalars(ended.order_by(models.Invasion.id.desc()).offset(MAX_PRACTICE_KEPT)).all():
        battles.remove(db, server_id, models.Battle.number.in_(old))


def _needs_confirming(invasion: Invasion, actor: Actor) -> bool:
    """Says whether a retreat may cost others, or a manager may have meant the daily invasion."""
    if actor.is_manager and not invasion.open_daily_id:
        return invasion.others_have_struck(actor.user_id)
    return not invasion.is_only_for(actor)


def _none_under_way(db: Connection, actor: Actor) -> Refusal:
    if may_start(db, actor):
        return Refusal(
            _("No invasion is under way."),
            NextStep(lazy("Begin one with {command}."), "invasion start"),
        )
    return Refusal(_("No invasion is under way. In this server, a manager starts them."))


def _may_not_end(invasion: Invasion, actor: Actor) -> Refusal:
    if invasion.is_daily:
        return Refusal(_("You need the Manage Server permission to end the daily invasion."))
    if invasion.has_boss:
        return Refusal(_("You need the Manage Server permission to end a boss's invasion."))
    cause = _(
        "You need the Manage Server permission to end the invasion of {continent} now, "
        "since others have a part in it.",
        continent=continent_name(invasion.continent),
    )
    step = NextStep(lazy("See what is under way with {command}."), "invasion show")
    return Refusal(cause, step, invasion.retreat_for(actor).allowed_at)
