"""Whom an open invasion pays, and its prizes. The exp for waves comes at its end."""

from collections.abc import Iterable
from random import Random

from kaijudex.actor import Actor
from kaijudex.rules.invasion.defenders import MONSTERS_PER_MEMBER, Defender
from kaijudex.rules.invasion.panel import Panel
from kaijudex.rules.invasion.pay import Practice
from kaijudex.rules.invasion.state import Front
from kaijudex.services.catching import give_species
from kaijudex.storage import Connection, catches, servers
from kaijudex.storage.invasion import limits, saving


def why_practice(
    db: Connection, actor: Actor, front: Front, own: list[Defender], sends_left: int
) -> Practice | None:
    """None if a strike now would be paid. Once one has been, the member's others are too."""
    if any(defender.is_paid for defender in own):
        return None
    if len(own) + sends_left < MONSTERS_PER_MEMBER:
        return Practice.DELETED_DATA
    if front.is_daily:
        return None
    if front.open_daily_id:
        return Practice.DAILY_IS_OPEN
    return None if limits.paid_invasions(db, actor).left(db) else Practice.HAD_TODAYS


def may_win_prize(db: Connection, actor: Actor, state: Panel) -> bool:
    if not state.is_paid or (state.front.is_won and state.has_struck):
        return False
    caught, total = catches.progress(db, actor)
    prizes = limits.prizes(actor, servers.settings_of(db, actor.server_id))
    return caught < total and (state.front.is_daily or bool(prizes.left(db)))


def give_prizes(
    db: Connection, actor: Actor, front: Front, winners: Iterable[tuple[int, int]]
) -> None:
    """A species that each lacks. A winner is a member's id, and that of a defender of theirs."""
    settings = servers.settings_of(db, actor.server_id)
    for user_id, defender_id in winners:
        member = actor.other_member(user_id)
        species = catches.pick_uncaught(db, member, front.continent, Random(front.seed + user_id))
        if species and (limits.prizes(member, settings).use(db) or front.is_daily):
            give_species(db, member, species)
            saving.note_prize(db, defender_id, species.shown_name)
