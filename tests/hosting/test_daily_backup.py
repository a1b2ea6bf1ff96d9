"""The bot's own backups, and the same by hand."""

import json
import socket
from datetime import UTC, datetime
from pathlib import Path

from kaijudex.formats.backup_file import BackupWriter
from tests.support.club import open_club
from tests.support.data import all_rows
from tests.support.host import get
from tests.support.programs import kaijudex

NOON = datetime(2031, 5, 4, 12, tzinfo=UTC)


def made(folder):
    return sorted(Path(folder).glob("*Z.kjbackup"))


def backup_check(url):
    return json.loads(kaijudex("doctor", "--json", url=url).out)["checks"]["backups"]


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
    restored = f"sqlite:///{tmp_path / 'restored.sqlite3'}"
    assert kaijudex("db", "restore", made(folder)[-1], url=restored).code == 0
    assert len(all_rows(restored)["monsters"]) >= 3


def test_by_hand_only_its_own_files_are_removed(url):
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
    monkeypatch.setattr(BackupWriter, "finish", fill_the_disk)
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


async def test_of_several_processes_only_the_first_backs_up(sqlite_url):
    shards = {"shard_count": 2, "shard_ids": (1,)}
    async with open_club(sqlite_url, backup_dir=Path("daily"), backups_kept=7, **shards):
        assert not made("daily")
