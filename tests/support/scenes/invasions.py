"""Short ways to set a scene with invasions."""

from dataclasses import replace
from datetime import timedelta

from sqlalchemy import update

from kaijudex.rules.invasion.state import Board, Panel
from kaijudex.services import worlds
from kaijudex.services.invasion import defence, posts, start_and_end
from kaijudex.storage import monsters, servers
from kaijudex_db.models import Invader
from tests.support.data import FRIEND, MANAGER, MEMBER, NOON, SERVER, STRONGEST

HOME = 700_000_000_000_000_001


def after(actor, **time):
    return replace(actor, now=actor.now + timedelta(**time))


def give_exp(store, actor, exp):
    with store.writing_locked(actor.server_id) as db:
        monsters.give_exp(db, actor, monsters.active(db, actor), exp)


def start_against(store, type, hp, starter=MEMBER, size=1):
    """Start an invasion whose invaders are all alike, and return its id."""
    id = start_and_end.start(store, starter, size).id
    make_alike(store, starter.server_id, id, type, hp)
    return id


def boss_against(store, species, hp, manager=MANAGER):
    """Start a boss of one wave whose invaders are all alike, and return its id."""
    id = start_and_end.start(store, manager, 1, species).id
    make_alike(store, manager.server_id, id, "normal", hp)
    return id


def daily_against(store, hp, now=NOON):
    """Post a daily invasion whose first waves are all alike, and return its id."""
    turn_daily_on(store, now, hour=now.hour)
    id = run_schedule(store, now).id
    make_alike(store, SERVER, id, "normal", hp)
    return id


def make_alike(store, server, id, type, hp):
    with store.writing_locked(server) as db:
        db.execute(update(Invader).filter_by(invasion_id=id).values(type=type, hp=hp, max_hp=hp))


def win(store, actor):
    """The member wins an invasion alone, with their first monster. Returns their result."""
    id = start_against(store, "normal", hp=1, starter=actor)
    play_out(store, id, actor)
    return defence.panel(store, actor, id)


def send_next(store, actor, invasion_id, attacks=STRONGEST):
    """Send the member's first candidate, and return it as a defender."""
    panel = defence.panel(store, actor, invasion_id, is_drafting=True)
    candidate = panel.candidates[0]
    choice = (panel.sends_left, candidate.id, attacks)
    return defence.send(store, actor, invasion_id, *choice).defenders[-1]


def strike_first(store, actor, invasion_id, defender, attack):
    target = defence.panel(store, actor, invasion_id).front.line[0]
    return defence.strike(store, actor, invasion_id, defender.id, attack, target.position)


def strike_once(store, actor, invasion_id, attack="sneak_attack"):
    """Send a monster with one attack, and use it. This one hurts every type, and fells none."""
    defender = send_next(store, actor, invasion_id, [attack])
    return strike_first(store, actor, invasion_id, defender, attack)


def play_out(store, invasion_id, *members):
    """Each uses all their monsters in turn, hardest hit first, unless the invasion ends first."""
    for member in members:
        panel = defence.panel(store, member, invasion_id)
        while isinstance(panel, Panel) and (panel.ready or panel.sends_left):
            defender = panel.ready[0] if panel.ready else send_next(store, member, invasion_id)
            target = panel.front.line[0]
            attack = max(defender.unused, key=lambda attack: defender.damage(attack, target))
            panel = defence.strike(store, member, invasion_id, defender.id, attack, target.position)


def strike_four_times(store, actor, invasion_id):
    """With the next monster, which beats a wave that has 1 HP each. Gives the last result."""
    defender = send_next(store, actor, invasion_id)
    return [strike_first(store, actor, invasion_id, defender, a) for a in defender.unused][-1]


def change_settings(store, now=NOON, server=SERVER, **changes):
    with store.writing_locked(server) as db:
        servers.save_settings(db, server, replace(servers.settings_of(db, server), **changes), now)


def turn_daily_on(store, now=NOON, server=SERVER, **changes):
    change_settings(store, now, server, **{"daily": True, "home_channel_id": HOME, **changes})


def run_schedule(store, now, server=SERVER, seed=0):
    """What the bot's schedule does, without Discord. Gives the daily invasion that it posted."""
    if server not in posts.servers_due(store, now) or not (home := posts.look(store, server, now)):
        return None
    if invasion := posts.begin(store, server, now, seed):
        posts.posted(store, server, invasion.id, Board(home.home_channel_id, invasion.id), now)
    return invasion


def populate(store):
    """A daily invasion that ended in a retreat, with a stale board, and an open boss."""
    turn_daily_on(store, hour=NOON.hour)
    species = worlds.current(store, MEMBER).all_species[0].name
    boss = (store, replace(MEMBER, is_manager=True), 1, species)
    for is_last in (False, True):
        id = (start_and_end.start(*boss) if is_last else run_schedule(store, NOON)).id
        for actor in (MEMBER, FRIEND):
            strike_first(store, actor, id, send_next(store, actor, id), "tornado")
        if is_last:
            posts.adopt(store, SERVER, id, Board(HOME, id))
        else:
            start_and_end.retreat(store, MANAGER, is_confirmed=True)
