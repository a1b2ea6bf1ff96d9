"""The bot's own backups, and the same by hand."""

import json
import shlex
import shutil
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from kaijudex.admin import backups
from kaijudex.admin.backups import back_up_daily
from kaijudex.discord_ui import create_bot
from kaijudex.discord_ui.runtime.client import back_up
from kaijudex.errors import Refusal
from kaijudex.settings import Settings
from kaijudex_db import snapshot
from tests.support.club import open_club
from tests.support.data import FIXTURES, all_rows
from tests.support.host import get
from tests.support.programs import kaijudex

NOON = datetime(2031, 5, 4, 12, tzinfo=UTC)


def made(folder):
    return sorted(Path(folder).glob("*Z.kjbackup"))


def backup_check(url):
    return json.loads(kaijudex("doctor", "--json", url=url).out)["checks"]["backups"]


def run_for(url, days, kept=2):
    """Make the daily backups of those days, counted from now. Returns their files."""
    settings, now = Settings(database_url=url, backups_kept=kept), datetime.now(UTC)
    return [back_up_daily(settings, now + timedelta(days=day)) for day in days]


@pytest.fixture
def no_trial(monkeypatch):
    """For the tests of which files stay, since a trial restore takes most of a backup's time."""
    monkeypatch.setattr(backups, "_try_restoring", lambda _: None)


def upgrade_an_old_database(url):
    """Returns the two copies that the upgrade made."""
    kaijudex("db", "restore", FIXTURES / "0016.kjbackup", "--no-upgrade", url=url)
    assert kaijudex("db", "upgrade", "--backup-dir", "backups", url=url).code == 0
    (beside,), (in_folder,) = Path().glob("*.bak"), made("backups")
    return [beside, in_folder]


async def test_one_a_day_is_made_beside_sqlite_and_the_newest_are_kept(sqlite_url, tmp_path):
    folder = Path(sqlite_url.removeprefix("sqlite:///")).parent / "backups"
    for day, hour in ((1, 9), (1, 15), (2, 9), (3, 9)):
        async with open_club(
            sqlite_url, at=NOON.replace(day=day, hour=hour), backups_kept=2
        ) as club:
            await club.member.runs("monster create", name=f"Day {day} at {hour}")
            question = await club.member.runs("privacy delete")

    assert [file.name.split("-")[-1][:11] for file in made(folder)] == [
        "20310502T09",
        "20310503T09",
    ]
    assert "2 days" in question
    assert "made for an upgrade stays for about a week" in question
    assert "until the bot's host deletes it" in question
    restored = f"sqlite:///{tmp_path / 'restored.sqlite3'}"
    assert kaijudex("db", "restore", made(folder)[-1], url=restored).code == 0
    assert len(all_rows(restored)["monsters"]) >= 3


@pytest.mark.parametrize("lose", [Path.unlink, lambda file: file.write_bytes(b"")])
async def test_a_lost_databases_backups_stay_and_are_named(sqlite_url, no_trial, lose, caplog):
    kaijudex("monster", "create", "Precious", url=sqlite_url)
    good, rows = run_for(sqlite_url, [-4, -3]), all_rows(sqlite_url)
    lose(Path(sqlite_url.removeprefix("sqlite:///")))
    assert good[0].name in backup_check(sqlite_url)["detail"]

    kaijudex("monster", "create", "Newcomer", url=sqlite_url)
    of_the_new = run_for(sqlite_url, [-2, -1, 0])
    assert set(made(good[0].parent)) == {*good, *of_the_new[1:]}
    async with open_club(sqlite_url, at=datetime.now(UTC), backups_kept=2):
        pass
    check = backup_check(sqlite_url)
    assert not check["ok"]
    assert all(file.name in check["detail"] for file in good)
    assert check["detail"] in caplog.text

    command = shlex.split(check["detail"].partition("run: kaijudex ")[2])
    assert kaijudex(*command, url=sqlite_url).code == 0
    assert all_rows(sqlite_url) == rows


def test_an_upgraded_database_rotates_the_last_releases_backups(empty_sqlite_url, no_trial):
    upgrade_an_old_database(empty_sqlite_url)
    old = [Path(f"backups/empty-2020010{day}T090000.000000Z.kjbackup") for day in (1, 2)]
    for file in old:
        shutil.copy(FIXTURES / "0016.kjbackup", file)
    run_for(empty_sqlite_url, [0])
    assert [file.exists() for file in old] == [False, True]
    assert backup_check(empty_sqlite_url)["ok"]


def test_an_upgrades_copies_go_after_a_week_and_a_sound_backup(empty_sqlite_url, no_trial):
    copies = upgrade_an_old_database(empty_sqlite_url)
    time = "20200101T090000.000000Z"
    older = [
        Path(f"empty.sqlite3.0009-{time}.bak"),
        Path(f"backups/before-upgrade-{time}.kjbackup"),
    ]
    others = [
        Path("empty.sqlite3.bak"),
        Path(f"other.sqlite3.0009-{time}.bak"),
        Path(f"empty.sqlite3.0009-1057-{time}.bak"),  # Of a database that was lost.
        Path(f"backups/before-restore-{time}.kjbackup"),
    ]
    for file in older + others:
        file.touch()
    run_for(empty_sqlite_url, [6])
    assert [file.exists() for file in older + copies] == [False, False, True, True]
    run_for(empty_sqlite_url, [7])
    assert not any(file.exists() for file in copies)
    assert all(file.exists() for file in others)


def test_a_backup_that_would_not_restore_costs_no_older_one(empty_sqlite_url, monkeypatch):
    copies = upgrade_an_old_database(empty_sqlite_url)
    copies += run_for(empty_sqlite_url, [0])
    rows = snapshot.rows
    monkeypatch.setattr(snapshot, "rows", lambda *table: [*rows(*table)] * 2)
    with pytest.raises(Refusal, match="failed a trial restore"):
        run_for(empty_sqlite_url, [8], kept=1)
    assert len(list(Path("backups").glob("*.kjbackup*"))) == 2
    assert all(file.exists() for file in copies)


@pytest.mark.parametrize("error", [365, -365])
def test_the_latest_are_kept_whatever_the_clock_said(sqlite_url, no_trial, error):
    files = run_for(sqlite_url, [-5, error, error + 1], kept=3)
    assert made("backups") == [Path("backups", file.name) for file in files]
    assert "the clock" in backup_check(sqlite_url)["detail"]
    files = run_for(sqlite_url, [-2, -1, 0], kept=3)
    assert made(files[0].parent) == files
    assert backup_check(sqlite_url)["ok"]


@pytest.mark.parametrize(("age", "is_ok"), [(1, True), (3, False), (60, False)])
def test_doctor_notices_that_backups_have_stopped(sqlite_url, no_trial, age, is_ok):
    run_for(sqlite_url, [-age])
    assert backup_check(sqlite_url)["ok"] == is_ok


def test_the_bots_backups_and_those_by_hand_leave_each_other_alone(sqlite_url, no_trial):
    run_for(sqlite_url, [-1])
    kaijudex("db", "backup", "backups", "--keep", "1", url=sqlite_url)
    assert len(made("backups")) == 2
    dailies = run_for(sqlite_url, [0, 1])
    (by_hand,) = set(made(dailies[0].parent)) - set(dailies)
    assert "manual" in by_hand.name


def test_two_at_once_make_one_backup(sqlite_url, no_trial):
    (yesterdays,) = run_for(sqlite_url, [-1])
    with ThreadPoolExecutor() as pool:
        (one,), (other,) = pool.map(run_for, [sqlite_url] * 2, [[0]] * 2)
    assert made(one.parent) == [yesterdays, one] == [yesterdays, other]


def test_by_hand_only_its_own_files_are_removed(url, no_trial):
    folder = Path("by hand")
    folder.mkdir()
    kaijudex("db", "backup", folder, url=url)
    (first,) = made(folder)
    others = [folder / "monday.kjbackup", folder / f"another-{first.name}", folder / "a.1.partial"]
    left_by_a_kill = folder / f"{first.name}.4321.partial"
    for file in (*others, left_by_a_kill):
        file.touch()

    for _ in range(2):
        kaijudex("db", "backup", folder, "--keep", "2", url=url)

    assert len(made(folder)) == 3  # With the other database's.
    assert not first.exists()
    assert not left_by_a_kill.exists()
    assert all(file.exists() for file in others)


def test_keep_needs_a_folder(sqlite_url):
    refused = kaijudex("db", "backup", "new", "--keep", "2", url=sqlite_url)
    assert "existing folder" in refused.err
    assert not Path("new").exists()


def test_a_full_disk_costs_no_older_backup(sqlite_url, monkeypatch):
    def fill_the_disk(_):
        raise OSError(28, "No space left on device")

    kaijudex("db", "backup", ".", url=sqlite_url)
    before = made(".")
    monkeypatch.setattr(backups.os, "fsync", fill_the_disk)
    assert "Free some space" in kaijudex("db", "backup", ".", "--keep", "1", url=sqlite_url).err
    assert made(".") == before
    assert not list(Path().glob("*.partial"))


async def test_a_failure_shows_in_the_log_the_metrics_and_doctor(
    host, sqlite_url, monkeypatch, tmp_path
):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
    lock = tmp_path / "daily" / ".lock"
    lock.mkdir(parents=True)  # In the way, as even root finds.
    settings = {"KAIJUDEX_BACKUP_DIR": lock.parent, "KAIJUDEX_BACKUPS_KEPT": 7}
    for name, value in settings.items():
        monkeypatch.setenv(name, str(value))

    bot = await host.start(sqlite_url, KAIJUDEX_HTTP_PORT=port, **settings)
    await bot.logs("The daily backup failed. Cannot write to")
    assert "kaijudex_backup_failing 1.0" in (await get(port, "/metrics"))[1]
    await bot.stop()
    assert "KAIJUDEX_BACKUP_DIR" in backup_check(sqlite_url)["detail"]

    lock.rmdir()
    bot = await host.start(sqlite_url, KAIJUDEX_HTTP_PORT=port, **settings)
    await bot.logs("Backed up to")
    metrics = (await get(port, "/metrics"))[1]
    assert "kaijudex_backup_failing 0.0" in metrics
    assert "kaijudex_backup_timestamp_seconds 1." in metrics
    assert backup_check(sqlite_url)["ok"]


def test_postgres_is_backed_up_with_no_setting(postgres_url, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    (backup,) = run_for(postgres_url, [0])
    assert made(tmp_path / "kaijudex/backups") == [backup]
    assert f"The newest in {backup.parent}" in backup_check(postgres_url)["detail"]


async def test_of_several_processes_only_the_first_backs_up(sqlite_url):
    for shard, count in ((1, 0), (0, 1)):
        settings = Settings(database_url=sqlite_url, shard_count=2, shard_ids=(shard,))
        with closing(create_bot(settings).dispatcher) as dispatcher:
            await back_up(dispatcher)
        assert len(made("backups")) == count
