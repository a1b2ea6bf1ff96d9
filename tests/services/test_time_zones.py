from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from kaijudex.errors import Refusal
from kaijudex.services.manage.time_zone_names import all_zones
from kaijudex.services.manage.time_zones import find, suggest
from kaijudex.wording.server_settings import zone_name
from tests.support.programs import python


@pytest.mark.parametrize(
    ("typed", "hours"),
    [
        ("GMT+2", 2),
        ("utc -5", -5),
        ("UTC−08:00", -8),
        ("+0530", 5.5),
        ("UTC+5:45", 5.75),
        ("+0", 0),
    ],
)
def test_an_offset_has_its_usual_sign_all_year(typed, hours):
    zone = find(typed)
    for month in (1, 7):
        assert datetime(2027, month, 1, tzinfo=ZoneInfo(zone)).utcoffset().total_seconds() == (
            hours * 3600
        )
    assert find(zone_name(zone)) == zone


@pytest.mark.parametrize(
    ("zone", "names"),
    [
        ("America/New_York", "EST, edt, ET, Eastern, Eastern Time, Boston, new york"),
        ("America/Chicago", "CST, Central, Houston"),
        ("America/Denver", "MST, Colorado"),
        ("America/Los_Angeles", "PST, Pacific Time, San Francisco, Seattle, California"),
        ("America/Sao_Paulo", "BRT, São Paulo, Rio de Janeiro"),
        ("Europe/London", "BST, UK, England, United Kingdom, Manchester"),
        ("Europe/Berlin", "Germany, Berlin, Munich, Europe/Berlin · Munich · now 13:00"),
        ("Asia/Kolkata", "India, Mumbai, New Delhi"),
        ("Asia/Tokyo", "JST, Japan, Osaka"),
        ("Asia/Shanghai", "Beijing"),
        ("Asia/Tbilisi", "Georgia"),
        ("Australia/Sydney", "AEST"),
    ],
)
def test_places_and_abbreviations(zone, names):
    assert {find(name) for name in names.split(", ")} == {zone}


def test_names_of_times_stay_when_a_province_leaves_summer_time():
    """The tzdata package knows that some of Canada's have, though the system may not."""
    program = "from kaijudex.services.manage.time_zones import find\n"
    program += "print(*map(find, ['CST', 'MST', 'Pacific Time']))"
    found = python("-c", program, PYTHONTZPATH="").out.split()
    assert found == ["America/Chicago", "America/Denver", "America/Los_Angeles"]


def test_every_zone_is_found_by_its_full_name():
    zones = [zone for zone in all_zones().values() if "/" in zone]
    assert list(map(find, zones)) == zones


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("IST", "Asia/Kolkata"), ("USA", "America/New_York"), ("Birmingham", "Europe/London")],
)
def test_a_name_with_several_clocks_asks_which(typed, offered):
    with pytest.raises(Refusal, match=f"fits more than one time zone.*{offered}"):
        find(typed)


@pytest.mark.parametrize("typed", ["Narnia", "UTC+15", "GMT+2:07", "asdf", "?", "x" * 6000])
def test_nothing_is_suggested_for_what_is_no_place(typed):
    assert suggest(typed, 25) == {}


def test_a_stored_reversed_name_is_shown_as_what_it_means():
    assert zone_name("Etc/GMT+2") == "UTC-2"
