"""Periodic work belongs to the client, so a bot from `create_bot` does it too."""

from kaijudex.admin import upkeep
from kaijudex.discord_ui.runtime import client
from tests.support.club import open_club
from tests.support.data import all_rows

HOUR = 3600


async def test_expired_rows_are_swept_and_a_failed_sweep_is_not_the_last(
    sqlite_url, monkeypatch, caplog
):
    hourly = dict.fromkeys(client._SECONDS_BETWEEN_RUNS, HOUR)  # Spares 320 idle runs.
    del hourly[client.sweep]
    monkeypatch.setattr(client, "_SECONDS_BETWEEN_RUNS", client._SECONDS_BETWEEN_RUNS | hourly)
    async with open_club(sqlite_url) as club:
        await club.member.runs("monster learn", attack="slash")
        with monkeypatch.context() as patch:
            patch.setattr(upkeep, "sweep", lambda *_: 1 / 0)
            await club.env.advance_time(HOUR + 60)
        assert "ZeroDivisionError" in caplog.text
        assert len(all_rows(sqlite_url)["receipts"]) == 1

        await club.env.advance_time(HOUR)
        assert all_rows(sqlite_url)["receipts"] == []
