from datetime import UTC, date, datetime, timedelta

import pytest

from kaijudex.rules.settings import ServerSettings


@pytest.mark.parametrize(
    ("time_zone", "day", "hours"),
    [
        ("UTC", date(2026, 3, 29), 24),
        ("Europe/Berlin", date(2026, 3, 29), 23),
        ("Europe/Berlin", date(2026, 10, 25), 25),
        ("America/Santiago", date(2026, 9, 6), 23),  # Its midnight is skipped.
        ("America/Santiago", date(2026, 4, 4), 25),
        ("America/Havana", date(2025, 11, 2), 25),  # Its midnight comes twice.
        ("Australia/Lord_Howe", date(2026, 10, 4), 23.5),
    ],
)
def test_a_day_is_right_across_daylight_saving(time_zone, day, hours):
    settings = ServerSettings(time_zone=time_zone)
    start, end = settings.end_of(day - timedelta(days=1)), settings.end_of(day)
    second = timedelta(seconds=1)

    assert end - start == timedelta(hours=hours)
    assert [settings.day_of(moment) for moment in (start - second, start, end - second, end)] == [
        day - timedelta(days=1),
        day,
        day,
        day + timedelta(days=1),
    ]


@pytest.mark.parametrize(
    ("day", "expected"),
    [
        (date(2026, 3, 28), datetime(2026, 3, 28, 1, tzinfo=UTC)),
        (date(2026, 3, 29), datetime(2026, 3, 29, 1, tzinfo=UTC)),
        (date(2026, 3, 30), datetime(2026, 3, 30, 0, tzinfo=UTC)),
        (date(2026, 10, 25), datetime(2026, 10, 25, 0, tzinfo=UTC)),
    ],
    ids=["winter", "skipped", "summer", "repeated"],
)
def test_the_daily_hour_comes_once_a_day(day, expected):
    assert ServerSettings(hour=2, time_zone="Europe/Berlin").daily_invasion_on(day) == expected
