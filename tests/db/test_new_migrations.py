"""An admin adds migrations to a copy of the project."""

import os
import re
import shutil
import sqlite3
from contextlib import closing

import pytest

from kaijudex.admin import schema
from kaijudex.errors import Refusal
from kaijudex.settings import Settings
from tests.db.test_migrations import execute, load_fixture
from tests.support.data import ROOT, all_rows
from tests.support.programs import kaijudex, python
from tests.support.wine import copy_folder

NEW_COLUMNS = """
    is_shiny: Mapped[bool] = mapped_column(server_default=false())
    motto: Mapped[str] = mapped_column(server_default="It's on")
    fed_at: Mapped[datetime | None] = mapped_column(server_default=func.now())
"""


class Clone:
    def __init__(self, folder):
        self.folder = folder
        for name in ("bot", "db", "data", "migrations"):
            copy_folder(ROOT / name, folder / name)
        shutil.copy(ROOT / "pyproject.toml", folder)

    def edit(self, model, old, new):
        file = self.folder / "db/kaijudex_db/models" / model
        source = file.read_text(encoding="utf-8")
        assert old in source
        file.write_text(source.replace(old, new, 1), encoding="utf-8")

    def run(self, command, url, code=0):
        path = os.pathsep.join(str(self.folder / name) for name in ("bot", "db"))
        outcome = python("-m", *command.split(), url=url, cwd=self.folder, PYTHONPATH=path)
        assert outcome.code == code, outcome.err
        return outcome


@pytest.fixture
def clone(tmp_path):
    return Clone(tmp_path / "clone")


@pytest.fixture
def add_migration(tmp_path, monkeypatch):
    """Adds to the migrations that this process sees."""
    folder = copy_folder(ROOT / "migrations", tmp_path / "migrations")
    monkeypatch.setattr(schema, "MIGRATIONS", folder)

    def add(body="pass", revision="mottos", parent=None):
        parent = parent or schema.latest()
        (folder / f"versions/{revision}_mine.py").write_text(
            "from alembic import op\n"
            f"revision: str = {revision!r}\n"
            f"down_revision = {parent!r}\n"
            f"def upgrade():\n    {body}\n"
        )
        schema.revisions.cache_clear()

    yield add
    schema.revisions.cache_clear()


def upgrade(url):
    with schema.connect(Settings(database_url=url)) as database:
        schema.upgrade(database)


def test_what_autogenerate_writes_on_sqlite_runs_on_postgres_too(clone, sqlite_url, postgres_url):
    last_column = "    second_type: Mapped[str | None]"
    clone.edit("monsters.py", last_column, last_column + NEW_COLUMNS)
    clone.edit("monsters.py", "from sqlalchemy import ", "from sqlalchemy import false, func, ")
    clone.edit("events.py", "    is_practice: ", "    # is_practice: ")
    clone.edit("events.py", "    played_at: ", "    # played_at: ")
    clone.run("alembic revision --autogenerate -m Mottos", sqlite_url)
    (file,) = clone.folder.glob("migrations/versions/*_mottos.py")
    assert re.fullmatch(r"\d{4}_\d\d_\d\d_[0-9a-f]{12}_mottos", file.stem)

    for url in (sqlite_url, postgres_url):
        kaijudex("monster", "create", "Old", url=url)
        clone.run("alembic upgrade head", url)
        (old,) = all_rows(url)["monsters"]
        assert (old["is_shiny"], old["motto"], bool(old["fed_at"])) == (False, "It's on", True)
    clone.run("alembic downgrade -1", postgres_url)
    assert "Old" in kaijudex("monster", "list", url=postgres_url).out


def test_a_hosts_own_0017_is_joined_to_a_release_by_the_command_in_the_error(
    clone, empty_sqlite_url
):
    url = empty_sqlite_url
    load_fixture(url, "0016")
    clone.run("alembic revision -m Released", url)
    clone.run("alembic revision -m Mine --rev-id 0017 --splice --head 0016", url)
    clone.run("alembic upgrade 0017", url)

    advice = clone.run("alembic upgrade head", url, code=1).err
    clone.run(advice.partition("Join them with: ")[2], url)
    outcome = clone.run("kaijudex db upgrade", url)
    assert ", Released" in outcome.err
    assert "up to date" in outcome.out


def test_rebuilding_tables_keeps_their_indexes_and_used_ids(add_migration, sqlite_url):
    def inspect(query):
        with closing(sqlite3.connect(sqlite_url.removeprefix("sqlite:///"))) as db:
            return sorted(db.execute(query))

    outline = """
        SELECT name, sql LIKE '%AUTOINCREMENT%', sql LIKE '%WITHOUT ROWID%', sql LIKE '%CHECK%',
            iif(type = 'index', sql, '')
        FROM sqlite_master WHERE sql IS NOT NULL
    """
    kaijudex("monster", "create", "Gone", url=sqlite_url)
    execute(sqlite_url, "DELETE FROM monsters")
    before, rows = inspect(outline), all_rows(sqlite_url)
    add_migration(
        f"for table in {list(rows)}:\n"
        "        with op.batch_alter_table(table, recreate='always'): pass"
    )
    upgrade(sqlite_url)
    assert (inspect(outline), all_rows(sqlite_url)) == (before, rows)
    assert inspect("SELECT seq FROM sqlite_sequence WHERE name = 'monsters'") == [(1,)]


@pytest.mark.parametrize(
    ("body", "error"),
    [
        ("op.execute('UPDATE monstres SET exp = 0')", "monstres"),
        ("op.execute('UPDATE monsters SET exp = NULL')", "(?i:not.null)"),
        ("sa.Column()", "NameError: name 'sa' is not defined"),
        ("op.execute(", "SyntaxError"),
    ],
)
def test_a_mistake_is_reported_with_its_revision(add_migration, url, body, error):
    kaijudex("monster", "create", "Old", url=url)
    before = all_rows(url)
    add_migration(body)
    with pytest.raises(Refusal, match=f"^A migration failed at line 5 of .*mottos_mine.*{error}"):
        upgrade(url)
    assert all_rows(url) == before


def test_a_full_disk_is_not_blamed_on_the_migration(add_migration, sqlite_url):
    add_migration(
        "op.execute('PRAGMA max_page_count = 1');"
        "op.execute('CREATE TABLE large AS SELECT zeroblob(9000000)')"
    )
    with pytest.raises(Refusal, match="cannot be used: database or disk is full"):
        upgrade(sqlite_url)


def test_a_migration_may_not_orphan_rows(add_migration, sqlite_url):
    kaijudex("monster", "create", "Old", url=sqlite_url)
    add_migration("op.execute('DELETE FROM servers')")
    with pytest.raises(Refusal, match=r"At revision mottos, rows of \w+ would have no parent"):
        upgrade(sqlite_url)
    assert all_rows(sqlite_url)["servers"]


@pytest.mark.parametrize(
    ("revision", "parent", "message"),
    [
        ("0009", "0008", "0009 is present more than once"),
        ("mine", "0008", "alembic merge heads"),
        ("mine", "mine", "correct revision or down_revision"),
        ("mine", "lost", "correct revision or down_revision"),
    ],
)
def test_migrations_out_of_order_are_refused(add_migration, sqlite_url, revision, parent, message):
    add_migration(revision=revision, parent=parent)
    for command in (["db", "upgrade"], ["db", "status"], ["monster", "list"]):
        assert message in kaijudex(*command, url=sqlite_url).err


def test_a_current_database_is_opened_without_loading_alembic(sqlite_url):
    outcome = python("-X", "importtime", "-m", "kaijudex", "monster", "list", url=sqlite_url)
    assert outcome.code == 0
    assert " sqlalchemy" in outcome.err
    assert " alembic" not in outcome.err
