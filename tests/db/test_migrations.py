import re
import runpy
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import make_url, text

from kaijudex.admin import backups, schema
from kaijudex.settings import Settings
from kaijudex_db.models import Base
from tests.support.data import FIXTURES, ROOT, SERVER, all_rows
from tests.support.programs import alembic, finish, interrupted, kaijudex, start_python
from tests.support.released import assert_nothing_lost

OWNER = ("--server", SERVER, "--user", 800_000_000_000_000_001)


def load_fixture(url, revision):
    """Put the revision's populated database at the URL, without migrating it any further."""
    if url.startswith("sqlite"):
        with closing(sqlite3.connect(make_url(url).database)) as db:
            db.executescript((FIXTURES / f"{revision}.sql").read_text(encoding="utf-8"))
        return
    with (
        schema.connect(Settings(database_url=url)) as database,
        (FIXTURES / f"{revision}.kjbackup").open("rb") as file,
    ):
        backups.restore(database, file, lambda _: None, replace_after_backup_to=None, upgrade=False)


def execute(url, statement):
    with schema.connect(Settings(database_url=url)) as database, database.writing() as db:
        db.execute(text(statement))


def test_alembic_goes_up_and_down_with_no_drift_on_the_bots_database(empty_url):
    up = alembic("upgrade", "head", url=empty_url)
    assert up.code == 0, up.err
    assert f"-> {schema.latest()}" in up.err
    assert kaijudex("db", "status", "--json", url=empty_url).json["state"] == "current"
    assert "No new upgrade operations" in alembic("check", url=empty_url).out
    assert alembic("downgrade", "base", url=empty_url).code == 0
    assert all_rows(empty_url) == {}


@pytest.mark.parametrize("revision", sorted(file.stem for file in FIXTURES.glob("*.kjbackup")))
@pytest.mark.parametrize("way", ["upgrade", "restore"])
def test_every_released_revision_opens_with_nothing_lost(empty_url, tmp_path, revision, way):
    reference = f"sqlite:///{tmp_path}/reference.sqlite3"
    load_fixture(reference, revision)
    if way == "upgrade":
        load_fixture(empty_url, revision)
        assert kaijudex("db", "upgrade", url=empty_url).code == 0
    else:
        assert kaijudex("db", "restore", FIXTURES / f"{revision}.kjbackup", url=empty_url).code == 0

    before = all_rows(reference)
    assert [table for table, rows in before.items() if not rows] == []
    after = all_rows(empty_url)
    if revision == "0009":  # Its offer was already off: in that release, gaining exp ended one.
        assert (len(before.pop("trades")), after["trades"]) == (1, [])
    assert_nothing_lost(before, after)
    assert kaijudex("history", "show", 1, "--json", *OWNER, url=empty_url).json["mothra"] == [
        "Mégalon"
    ]
    assert kaijudex("monster", "create", "New", *OWNER, url=empty_url).code == 0


def test_an_older_schema_is_refused_with_the_command_to_run_and_backed_up_first(
    empty_url, tmp_path
):
    load_fixture(empty_url, "0001")
    refused = kaijudex("history", "list", url=empty_url)
    assert refused.code == 1
    assert "kaijudex db upgrade" in refused.err
    assert kaijudex("db", "status", "--json", url=empty_url).json["state"] == "behind"

    for _ in range(2):
        assert kaijudex("db", "upgrade", "--backup-dir", "safe", url=empty_url).code == 0
    assert len(list(tmp_path.glob("safe/*.kjbackup"))) == 1


@pytest.mark.parametrize(
    "upgrade",
    [
        lambda url: kaijudex("db", "upgrade", url=url),
        lambda url: alembic("upgrade", "head", url=url),
    ],
)
def test_either_command_copies_a_sqlite_file_first(empty_sqlite_url, tmp_path, upgrade):
    load_fixture(empty_sqlite_url, "0001")
    before = all_rows(empty_sqlite_url)
    assert upgrade(empty_sqlite_url).code == 0
    (copy,) = tmp_path.glob("*.bak")
    assert all_rows(f"sqlite:///{copy}") == before


def test_a_newer_schema_is_refused_untouched(url):
    execute(url, "UPDATE alembic_version SET version_num = '9999'")
    before = all_rows(url)
    for command in (["history", "list"], ["db", "upgrade"]):
        assert "does not know" in kaijudex(*command, url=url).err
    assert all_rows(url) == before


def test_another_programs_database_is_refused_untouched(empty_url):
    execute(empty_url, "CREATE TABLE recipes (id INTEGER PRIMARY KEY)")
    assert "another program's tables" in kaijudex("db", "upgrade", url=empty_url).err
    assert all_rows(empty_url) == {"recipes": []}


@pytest.mark.parametrize("mishap", ["fail", "kill"])
def test_a_failed_or_killed_migration_leaves_the_database_as_it_was(empty_url, mishap):
    load_fixture(empty_url, "0001")
    before = all_rows(empty_url)
    outcome = interrupted(mishap, "CREATE TABLE invaders", "db", "upgrade", url=empty_url)
    assert outcome.code in (1, -9, 9)
    assert all_rows(empty_url) == before
    assert kaijudex("db", "upgrade", url=empty_url).code == 0


def test_several_upgrades_at_once_do_no_harm(empty_url):
    commands = [
        ["-m", "alembic", "-c", ROOT / "pyproject.toml", "upgrade", "head"],
        ["-m", "kaijudex", "db", "upgrade"],
        ["-m", "kaijudex", "pokedex", "world"],
    ]
    outcomes = list(map(finish, [start_python(*command, url=empty_url) for command in commands]))
    assert [outcome.code for outcome in outcomes] == [0, 0, 0], outcomes
    assert len(all_rows(empty_url)["pokemon"]) == 151


def test_the_refusal_of_sql_mode_says_why():
    assert "read the rows and tables" in alembic("upgrade", "head", "--sql").err


def test_no_migration_lets_sqlite_reuse_an_id_that_a_button_may_hold(sqlite_template):
    with closing(sqlite3.connect(sqlite_template)) as db:
        found = db.execute("SELECT name FROM sqlite_master WHERE sql LIKE '%AUTOINCREMENT%'")
        assert {name for (name,) in found} == {
            name
            for name, table in Base.metadata.tables.items()
            if table.dialect_options["sqlite"]["autoincrement"]
        }


def test_no_migration_imports_code_that_may_change():
    files = list(ROOT.glob("migrations/versions/*.py"))
    assert len(files) == len(schema.revisions())
    for file in files:
        assert not re.search(r"(from|import) kaijudex", file.read_text(encoding="utf-8")), file


@pytest.mark.parametrize(
    ("name", "identity", "search_key"),
    [
        ("Mr.  Mime", "mr. mime", "mrmime"),
        ("Flabe\u0301bé", "flabébé", "flabebe"),
        ("Farfetchʼd ♀\ufe0f", "farfetchʼd ♀\ufe0f", "farfetchd♀"),
        ("Straße ｶﾞ", "strasse ｶﾞ", "strasseカ\u3099"),
        ("㍿" * 100, "㍿" * 100, "株式会社" * 50),
    ],
    ids=range(5),
)
def test_the_rules_that_migrations_copied_stay_as_released(name, identity, search_key):
    species, growth = (
        runpy.run_path(next(ROOT.glob(f"migrations/versions/{revision}_*.py")))
        for revision in ("0004", "0007")
    )
    assert species["identity"](name) == growth["identity"](name) == identity
    assert species["search_key"](name) == search_key
