from datetime import datetime, timedelta
from importlib.resources import files
from zoneinfo import available_timezones

import pytest

from kaijudex.errors import Refusal
from kaijudex.language import speaking
from kaijudex.rules.settings import clock_of
from kaijudex.services import time_zones
from kaijudex.wording.settings import zone_name
from tests.support.data import NOON
from tests.support.programs import python


def find(typed):
    return time_zones.find(typed, NOON)


def suggest(typed):
    return time_zones.suggest(typed, NOON, 25)


@pytest.mark.parametrize(
    ("typed", "hours"),
    [
        ("GMT+2", 2),
        ("utc -5", -5),
        ("UTC−08:00", -8),
        ("+0530", 5.5),
        ("UTC+5:45", 5.75),
        ("+0", 0),
        ("ＵＴＣ＋９", 9),
    ],
)
def test_an_offset_has_its_usual_sign_all_year(typed, hours):
    zone = find(typed)
    for month in (1, 7):
        assert datetime(2027, month, 1, tzinfo=clock_of(zone)).utcoffset() == timedelta(hours=hours)
    assert find(zone_name(zone)) == zone


@pytest.mark.parametrize(
    ("zone", "names"),
    [
        ("America/New_York", "EST, edt, ET, Eastern, Eastern Time, new york, Nueva York"),
        ("America/Chicago", "CST, Central"),
        ("America/Denver", "MST"),
        ("America/Los_Angeles", "PST, Pacific Time"),
        ("America/Sao_Paulo", "BRT, São Paulo"),
        ("Europe/London", "BST, UK, England, United Kingdom, Londres"),
        ("Europe/Berlin", "Germany, Berlin, CET, Allemagne, Europe/Berlin · Germany · now 13:00"),
        ("Europe/Madrid", "Spain, España, espana"),
        ("Atlantic/Canary", "Canarias"),
        ("Asia/Kolkata", "India, Kolkata"),
        ("Asia/Tokyo", "JST, Japan, 東京, 日本, Japão"),
        ("Asia/Kuala_Lumpur", "MYT, Malaysia"),
        ("Asia/Tbilisi", "Georgia"),
        ("Australia/Sydney", "AEST"),
    ],
)
def test_places_and_abbreviations(zone, names):
    assert {find(name) for name in names.split(", ")} == {zone}


@pytest.mark.parametrize("town", ["Virginia", "Ontario", "Nara", "Kochi", "Victoria", "CA"])
def test_a_town_or_a_state_is_never_guessed(town):
    with pytest.raises(Refusal, match="No time zone is called"):
        find(town)


def test_the_systems_zones_are_not_used(tmp_path):
    (tmp_path / "Asia").mkdir()
    (tmp_path / "Asia/Tokyo").write_bytes(files("tzdata").joinpath("zoneinfo/UTC").read_bytes())
    program = "from datetime import date; from kaijudex.rules.settings import *\n"
    program += "print(ServerSettings(time_zone='Asia/Tokyo').end_of(date(2027, 1, 1)).hour)"
    assert python("-c", program, PYTHONTZPATH=str(tmp_path)).out.strip() == "15"


def test_every_zone_that_a_server_could_have_stored_works_and_is_found_by_its_full_name():
    for zone in available_timezones() - {"Factory", "localtime", "build/etc/localtime"}:
        assert clock_of(zone).key == zone
        assert "/" not in zone or find(zone) == zone


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("IST", "Asia/Kolkata · now 17:30"),
        ("USA", "America/New_York · now 07:00"),
        ("Brasil", "America/Sao_Paulo · now 09:00"),
    ],
)
def test_a_name_with_several_clocks_asks_which(typed, offered):
    with pytest.raises(Refusal, match=f"fits more than one time zone.*{offered}"):
        find(typed)


def test_suggestions_are_in_the_readers_language_and_show_the_time():
    assert suggest("japa") == {"Asia/Tokyo": "Asia/Tokyo · Japan · now 21:00"}
    with speaking("ja"):
        assert suggest("東")["Asia/Tokyo"].startswith("Asia/Tokyo · 東京 · ")


@pytest.mark.parametrize("typed", ["", "a", "United", "UTC-3", "Etc/GMT+5", "+5:30", "est"])
def test_a_label_that_discord_sends_for_its_value_means_the_same_zone(typed):
    assert (labels := suggest(typed))
    assert [find(label) for label in labels.values()] == list(labels)


@pytest.mark.parametrize("typed", ["Narnia", "UTC+15", "GMT+2:07", "asdf", "?", "x" * 6000])
def test_nothing_is_suggested_for_what_is_no_place(typed):
    assert suggest(typed) == {}


def test_a_stored_reversed_name_is_shown_as_what_it_means():
    assert zone_name("Etc/GMT+2") == "UTC-2"
