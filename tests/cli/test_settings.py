"""Settings, `doctor` and logs."""

import json
import logging
import sys
from pathlib import Path

import pytest

from kaijudex.discord_ui.runtime.logs import LogFormat
from kaijudex.settings import Settings
from tests.support.data import all_rows
from tests.support.postgres import free_port
from tests.support.programs import kaijudex
from tests.support.stand_in import APPLICATION, TOKEN
from tests.support.stand_in.payloads import GRANTED


def test_the_environment_wins_over_the_env_file(monkeypatch):
    lines = "DISCORD_TOKEN=a$b KAIJUDEX_BACKLOG=5 KAIJUDEX_LOG_FORMAT=JSON KAIJUDEX_HTTP_PORT="
    Path(".env").write_text(lines.replace(" ", "\r\n"), encoding="utf-8-sig")
    monkeypatch.setenv("KAIJUDEX_BACKLOG", "6")
    settings = Settings.load()
    assert (settings.discord_token, settings.backlog, settings.log_format) == ("a$b", 6, "json")
    assert settings.http_port is None
    assert "a$b" not in repr(settings)


def test_doctor_prints_the_invite_link_and_never_a_secret(url, monkeypatch):
    monkeypatch.setenv("DISCORD_TOKEN", TOKEN)
    outcome = kaijudex("doctor", url=url.replace("postgresql:", "postgres:"))
    assert outcome.code == 0, outcome.out
    assert f"client_id={APPLICATION}&scope=bot+applications.commands&" in outcome.out
    assert f"permissions={GRANTED.value}" in outcome.out
    assert TOKEN not in outcome.out
    assert url.startswith("sqlite") or url not in outcome.out


@pytest.mark.parametrize(
    ("name", "value", "advice"),
    [
        ("DISCORD_TOKEN", "", "is not set"),
        ("DISCORD_TOKEN", "hunter2", "does not look like a bot's token"),
        ("DISCORD_TOKEN", "“hunter2”", "characters that no token has"),
        ("KAIJUDEX_BAKLOG", "5", "rename it to KAIJUDEX_BACKLOG"),
        ("KAIJUDEX_FONT", "not-a-database", "not a readable font"),
        ("KAIJUDEX_FONT", "~fonts/a.ttf", "must be a path, with ~/"),
        ("KAIJUDEX_BACKUP_DIR", "~backups", "must be a path, with ~/"),
        ("DATABASE_URL", "sqlite:///~data/kaijudex.sqlite3", "names no user's home folder"),
        ("KAIJUDEX_BACKLOG", "lots", "must be a whole number"),
        ("KAIJUDEX_SHARD_IDS", "0,1", "KAIJUDEX_SHARD_COUNT is 1"),
        ("DATABASE_URL", "hunter2", "not a URL"),
        ("DATABASE_URL", "mysql://me:hunter2@127.0.0.1/x", "only SQLite and PostgreSQL"),
        ("DATABASE_URL", "postgres://me:x@hunter2@127.0.0.1/x", "%40"),
        ("DATABASE_URL", "postgres://me:hunter2@127.0.0.1:PORT/x", "database is running"),
        ("DATABASE_URL", "sqlite:///not-a-database", "move it aside"),
    ],
)
def test_doctor_says_how_to_fix_it(monkeypatch, name, value, advice):
    if "~" in value and sys.platform == "win32":
        pytest.skip("Windows gives any name after ~ a home folder")
    Path("not-a-database").write_text("Gigan\n" * 100)
    monkeypatch.setenv("DISCORD_TOKEN", TOKEN)
    monkeypatch.setenv(name, value.replace("PORT", str(free_port())))
    outcome = kaijudex("doctor")
    said = outcome.out + outcome.err
    assert outcome.code == 1, said
    assert advice in said
    assert "hunter2" not in said


def test_an_old_sqlite_is_refused_at_the_start(monkeypatch):
    monkeypatch.setattr("sqlite3.sqlite_version_info", (3, 34, 1))
    monkeypatch.setattr("sqlite3.sqlite_version", "3.34.1")
    assert "has SQLite 3.34.1, and Kaijudex needs 3.35 or later" in kaijudex("history", "list").err


def test_a_log_entry_holds_no_web_page():
    record = logging.makeLogRecord({"msg": "429: <!DOCTYPE html>\n<html>Error 1015</html> Later."})
    assert LogFormat(Settings()).format(record).endswith("429: [a web page] Later.")


@pytest.mark.parametrize("log_format", ["text", "json"])
def test_a_log_entry_holds_no_secret_and_cannot_be_forged(log_format):
    message = f"{TOKEN} postgres://me:hunter2@db/x /webhooks/1/hunter2/messages\nforged \x1b[2J"
    record = logging.makeLogRecord({"msg": message, "levelname": "ERROR", "reference": "1a2b"})
    entry = LogFormat(Settings(discord_token=TOKEN, log_format=log_format)).format(record)
    assert not any(bad in entry for bad in (TOKEN, "hunter2", "\nforged", "\x1b"))
    assert json.loads(entry)["reference"] == "1a2b" if log_format == "json" else "1a2b" in entry


def test_asking_for_the_status_makes_no_database():
    assert kaijudex("db", "status", "--json", url="sqlite:///a/typo").json["state"] == "empty"
    assert not Path("a").exists()


def test_doctor_tries_an_empty_database_and_leaves_it_empty(empty_url):
    assert kaijudex("doctor", "--json", url=empty_url).raw.count(b'"ok": true') == 4
    assert all_rows(empty_url) == {}
