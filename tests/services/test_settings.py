from dataclasses import replace
from datetime import UTC, datetime

import pytest

from kaijudex.errors import Refusal
from kaijudex.rules.server_settings import ServerSettings
from kaijudex.services import catching
from kaijudex.services.manage import settings
from tests.support.data import ELSEWHERE, MANAGER, MEMBER
from tests.support.programs import kaijudex
from tests.support.scenes.managers import configure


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
