"""The schedule's use cases: making sightings, and keeping their messages up to date.

`claim` hands a message to one process for a while. If that one never reports back with `shown` or
`turn_off`, any of them takes it up again.
"""

from dataclasses import replace
from datetime import datetime, timedelta
from random import Random

from kaijudex.actor import Actor
from kaijudex.language import speaking
from kaijudex.rules.server_settings import DailyProblem
from kaijudex.rules.sightings import Sighting, next_time
from kaijudex.services.invasion.daily import CLAIM_LASTS
from kaijudex.storage import Connection, pokedex, servers, sightings
from kaijudex.storage.allowances import Allowance, Kind, per_day
from kaijudex.storage.store import Store

# After this, Discord may have forgotten the nonce, and a retry could post a second message.
_RETRIED_FOR = timedelta(minutes=3)


def servers_due(store: Store, now: datetime) -> list[int]:
    with store.reading_ungated() as db:
        return sightings.servers_due(db, now)


def claim(store: Store, server_id: int, now: datetime, seed: int) -> list[Sighting]:
    """Those whose message is to be posted or edited now, with a new one if its time has come."""
    with store.writing_locked(server_id) as db:
        if sightings.is_due(db, server_id, now):
            _add_next(db, server_id, now, Random(seed))
        claimed = []
        for sighting in sightings.to_check(db, server_id, now):
            may_post = sighting.is_open(now) and now < sighting.appeared_at + _RETRIED_FOR
            if sighting.message_id or may_post:
                sightings.change(db, sighting, check_at=now + CLAIM_LASTS)
                claimed.append(sighting)
            else:
                _rest(db, sighting, now)
        return claimed


def shown(store: Store, server_id: int, sighting: Sighting, now: datetime) -> None:
    """Its message shows it as it was claimed at `now`, or can never be edited again."""
    with store.writing_locked(server_id) as db:
        if current := sightings.by_id(db, server_id, sighting.id):
            sightings.change(db, sighting, message_id=sighting.message_id, check_at=now)
            if current.named == sighting.named:
                _rest(db, sighting, now)


def turn_off(
    store: Store, server_id: int, unposted: Sighting, problem: DailyProblem, now: datetime
) -> None:
    """The home channel cannot be used. A sighting that nobody saw is not one of the day's."""
    with store.writing_locked(server_id) as db:
        sightings.remove(db, unposted)
        _days_number(db, server_id, now).give_back(db)
        settings = servers.settings_of(db, server_id)
        if settings.sightings and settings.home_channel_id == unposted.channel_id:
            off = replace(settings, sightings=0, sightings_problem=problem)
            servers.save_settings(db, server_id, off, now)


def _add_next(db: Connection, server_id: int, now: datetime, rng: Random) -> None:
    settings = servers.settings_of(db, server_id)
    if not (settings.sightings and settings.home_channel_id):
        sightings.plan_next(db, server_id, None)
        return
    sightings.plan_next(db, server_id, next_time(settings, now, rng))
    if not sightings.is_paused(db, server_id, now) and _days_number(db, server_id, now).use(db):
        in_use = pokedex.in_use(db, server_id)
        species = in_use.pick_resident(rng.choice(in_use.continent_names()), rng)
        with speaking(settings.home_language):
            sightings.add(db, server_id, species, settings.home_channel_id, now)


def _days_number(db: Connection, server_id: int, now: datetime) -> Allowance:
    settings = servers.settings_of(db, server_id)
    return per_day(Actor(server_id, 0, now), settings, Kind.SIGHTING, settings.sightings)


def _rest(db: Connection, sighting: Sighting, now: datetime) -> None:
    if now < sighting.closes_at:
        sightings.change(db, sighting, check_at=sighting.closes_at)
    else:
        sightings.remove(db, sighting)
