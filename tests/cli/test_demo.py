import asyncio
from unittest import mock

import pytest

from kaijudex.cli import demo
from kaijudex.settings import Settings
from tests.support.club import open_club
from tests.support.programs import python


def test_the_demo_is_short_and_opens_with_the_three_commands(tmp_path):
    demo = python("-m", "kaijudex", "demo", url=f"sqlite:///{tmp_path}/untouched.sqlite3")
    assert demo.err == ""
    assert demo.code == 0
    in_order = ["Gezora, Varan", "Ivysaur", "learned Slash", "4 of 4 defeated", "Running upgrade"]
    assert sorted(in_order, key=demo.out.index) == in_order
    assert len(demo.out.splitlines()) < 110
    assert "  │ " in demo.out
    assert "`make" not in demo.out  # Windows has none.
    assert not (tmp_path / "untouched.sqlite3").exists()


def test_the_browser_demo_begins_with_the_welcome(sqlite_url, monkeypatch):
    shown = []

    async def look(_env, channel, *_people):
        shown.extend(message.embeds[0].title for message in channel.history())

    monkeypatch.setattr(demo, "_serve_page", look)
    asyncio.run(demo._serve(Settings(database_url=sqlite_url, backups_kept=0), in_browser=True))
    assert shown == ["The space monsters are coming!"]


@pytest.fixture
async def club(sqlite_url):
    async with open_club(sqlite_url) as club:
        await demo.add_tomorrow_command(club.env)
        yield club


def daily_boards(club):
    posted = (message for message in club.channel.history() if message.embeds)
    return [m for m in posted if "Daily invasion of" in (m.embeds[0].title or "")]


async def test_tomorrow_brings_a_new_daily_invasion_and_new_catches(club):
    form = await club.manager.presses(await club.manager.runs("help"), "Play here every day")
    await club.manager.actor.submit_modal(form, {"time_zone": "UTC"})
    (today,) = daily_boards(club)
    for _ in range(4):
        last = await club.member.runs("catch", continent="Asia")
    assert "You caught" not in last
    await club.member.runs("tomorrow")
    assert daily_boards(club)[-1].id > today.id
    assert "You caught" in await club.member.runs("catch", continent="Asia")


async def test_the_browser_demos_clock_runs_and_the_page_learns_of_a_new_day(club):
    page, started, refreshed = mock.Mock(), club.env.now(), asyncio.Event()
    page.refresh = mock.AsyncMock(side_effect=refreshed.set)
    midnight = started.replace(day=started.day + 1, hour=0, minute=0, second=0, microsecond=0)
    club.env.backend.advance_clock((midnight - started).total_seconds() - 0.2)
    clock = asyncio.create_task(demo.keep_time(club.env, page))
    await asyncio.wait_for(refreshed.wait(), 30)
    clock.cancel()
    assert club.env.now() >= midnight
