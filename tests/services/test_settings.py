from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from itertools import pairwise
from random import Random

import pytest

from kaijudex.admin import upkeep
from kaijudex.errors import Refusal
from kaijudex.rules.settings import ServerSettings
from kaijudex.services import catching, settings
from tests.support.data import ELSEWHERE, MANAGER, MEMBER
from tests.support.programs import kaijudex
from tests.support.scenes.invasions import HOME, after, run_schedule
from tests.support.scenes.managers import configure
from tests.support.scenes.sightings import tend


def test_one_servers_settings_never_touch_anothers(store):
    configure(store, ELSEWHERE, catches=9)
    configure(store, time_zone="america/new york", quiet=True)

    assert settings.show(store, MANAGER).settings == ServerSettings(
        time_zone="America/New_York", quiet=True
    )
    assert settings.show(store, ELSEWHERE).settings == ServerSettings(catches=9)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"time_zone": "Berl"}, "Did you mean “Europe/Berlin · now 13:00”"),
        ({"time_zone": "Europe/Berln"}, "Did you mean “Europe/Berlin · now 13:00”"),
        ({"time_zone": "../../etc/passwd"}, "No time zone is called"),
        ({"time_zone": "Kochi"}, "such as Japan, Berlin or UTC"),
        ({"hour": 24}, "from 0 to 23"),
        ({"catches": 0}, "from 1 to 20"),
        ({"catches": 21}, "from 1 to 20"),
        ({"daily": True}, "no channel yet"),
    ],
)
def test_a_bad_value_changes_nothing(store, changes, message):
    with pytest.raises(Refusal, match=message):
        configure(store, quiet=True, **changes)
    assert settings.show(store, MANAGER).settings == ServerSettings()


def test_catches_renew_at_the_servers_midnight_on_a_short_day(store):
    def catch_at(day, hour, minute):
        now = datetime(2026, 3, day, hour, minute, tzinfo=UTC)
        return catching.catch(store, replace(MEMBER, now=now), "Asia")

    configure(store, catches=1, time_zone="Europe/Berlin")
    catch_at(28, 22, 59)
    catch_at(28, 23, 0)
    with pytest.raises(Refusal, match="today's"):
        catch_at(29, 21, 59)
    assert catch_at(29, 22, 0).catches_left == 0


@pytest.mark.parametrize("url", ["sqlite"], indirect=True)
@pytest.mark.parametrize("local_hour", [0, 23, None], ids=["just begun", "nearly over", "any"])
def test_no_run_of_zone_changes_brings_more_than_a_days_worth_a_day(store, local_hour):
    configure(store, catches=1, daily=True, hour=0, sightings=1, home_channel_id=HOME)
    rng, catches, invasions, sightings = Random(0), [], [], []
    for hour in range(72):
        member = after(MEMBER, hours=hour)
        offset = (rng.randrange(24) if local_hour is None else local_hour) - member.now.hour
        zone, manager = f"UTC{(offset + 12) % 24 - 12:+}", replace(MANAGER, now=member.now)
        configure(store, manager, time_zone=zone, sightings=0)
        configure(store, manager, sightings=1)
        upkeep.sweep(store, member.now)
        with suppress(Refusal):
            catches.append(catching.catch(store, member, "Asia") and hour)
        invasions += [hour] * bool(run_schedule(store, member.now))
        sightings += [hour] * len(tend(store, member.now))
    for hours in (catches, invasions, sightings):
        assert 1 <= len(hours) <= 4
        assert all(later - earlier >= 24 for earlier, later in pairwise(hours[1:]))


def test_changes_from_two_processes_are_all_kept(racers, url, store):
    changes = [{"hour": 0}, {"catches": 7}, {"quiet": True}, {"time_zone": "Asia/Tokyo"}]
    racers.race(url, [(settings.change, MANAGER, settings.Changes(**one)) for one in changes])
    assert settings.show(store, MANAGER).settings == ServerSettings(
        hour=0, catches=7, quiet=True, time_zone="Asia/Tokyo"
    )


def test_the_host_has_the_same_settings(store, url):
    assignments = ["daily=yes", "home_channel_id=77", "time-zone=Asia/Tokyo", "starters=Managers"]
    flags = [word for assignment in assignments for word in ("--set", assignment)]
    shown = kaijudex("server", "settings", MANAGER.server_id, *flags, "--json", url=url).json

    stored = vars(settings.show(store, MANAGER).settings)
    assert shown == {name: stored[name] for name in stored.keys() - {"managers_language"}}
    assert stored == {
        **vars(ServerSettings()),
        **{"daily": True, "home_channel_id": 77, "time_zone": "Asia/Tokyo", "starters": "managers"},
    }


@pytest.mark.parametrize(
    ("assignment", "message"),
    [
        ("colour=red", "Choose from: daily, hour"),
        ("hour=noon", "from 0 to 23"),
        ("quiet", "true or false"),
        ("starters=me", "everyone or managers"),
    ],
)
def test_the_hosts_slips_are_explained(sqlite_url, assignment, message):
    outcome = kaijudex("server", "settings", 5, "--set", assignment, url=sqlite_url)
    assert message in outcome.err
    assert outcome.code == 1
