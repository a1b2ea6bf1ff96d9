import gzip
import io
import os
import random
import sqlite3
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path

import pytest
from sqlalchemy import exc, func, select

from kaijudex.admin import backups, schema
from kaijudex.services import monsters, open_store
from kaijudex.settings import Settings
from kaijudex_db import snapshot
from kaijudex_db.models import Base
from tests.db.test_migrations import execute
from tests.support.club import Seen, open_club
from tests.support.community import populate
from tests.support.data import BEATEN, FIXTURES, MEMBER, OWNERS_POKEDEX, all_rows
from tests.support.programs import kaijudex
from tests.support.scenes.battles import upload
from tests.support.surface import required_options, slash_commands
from tests.support.zips import picture, zipped

GOOD = (FIXTURES / "0001.kjbackup").read_bytes()


def test_sqlite_to_postgresql_and_back_keeps_every_table(
    sqlite_url, empty_postgres_url, empty_sqlite_url
):
    with closing(open_store(Settings(database_url=sqlite_url))) as store:
        populate(store)
        released = monsters.create(store, MEMBER, "Gone")
        monsters.release(store, MEMBER, released.id)
    original = all_rows(sqlite_url)
    assert {table for table, rows in original.items() if rows} == Base.metadata.tables.keys()

    assert kaijudex("db", "backup", "one", url=sqlite_url).code == 0
    assert kaijudex("db", "restore", "one", url=empty_postgres_url).code == 0
    piped = kaijudex("db", "backup", "-", url=empty_postgres_url).raw
    assert kaijudex("db", "restore", "-", stdin=piped, url=empty_sqlite_url).code == 0

    for url in (empty_postgres_url, empty_sqlite_url):
        assert all_rows(url) == original
        with closing(open_store(Settings(database_url=url))) as store:
            assert monsters.create(store, MEMBER, "New").id > released.id


async def play_at_random(club, rng):
    """Run commands and press their buttons, and leave a sheet and a zip in preview."""
    people = [club.manager, club.join("deputy", club.role)]
    commands = sorted(slash_commands().items())
    for name, command in rng.sample(commands, 20):
        person, other = rng.sample(people, 2)
        options = required_options(command, other) | ({"file": BEATEN} if name == "/battle" else {})
        seen = await person.runs(name[1:], **options)
        if isinstance(seen, Seen) and (buttons := seen.buttons) and rng.random() < 0.7:
            await person.presses(seen, rng.choice(buttons))
    for person, file in zip(people, [OWNERS_POKEDEX, zipped({"Mew.png": picture()})], strict=True):
        await person.runs("pokedex import", file=file)


EDGE_VALUES = {
    bytes: [b"", b"\0", b"null", bytes(range(256))],
    str: ["", "null", "007", "1e5", "[\r\n\u2028\\\"'", "ゴジラ🦖", "2031-05-04T12:00:00"],
    int: [0, -1, 2**53 + 1, 2**63 - 1],
    bool: [False, True],
    float: [0.0, 0.1, 1e300],
    datetime: [datetime.fromisoformat(at) for at in ("1970-01-01", "9999-12-31T23:59:59.999999")],
}
JSON_VALUES = [{}, [], "", 0, {"ゴジラ": [None, 2**63]}]


def scribble(url, rng):
    """Give rows the edge values of their columns' types, wherever the constraints allow."""
    with schema.connect(Settings(database_url=url)) as database, database.writing() as db:
        for table in snapshot.tables(db):
            keys = db.execute(select(*table.primary_key).order_by(*table.primary_key)).all()
            for column in (c for c in table.columns if not c.primary_key and not c.foreign_keys):
                values = EDGE_VALUES.get(column.type.python_type, JSON_VALUES)
                for key in rng.sample(keys, min(len(keys), 2)):
                    change = {column.name: rng.choice(values + [None] * column.nullable)}
                    with suppress(exc.IntegrityError, exc.DataError), db.begin_nested():
                        db.execute(table.update().filter_by(**key._asdict()).values(change))


def contents(url):
    """The rows, the next ids, and how many values are not NULL, which JSON's null would hide."""
    with schema.connect(Settings(database_url=url)) as database, database.reading() as db:
        return all_rows(url), {
            table.name: (
                snapshot.last_id(db, table),
                *db.execute(select(*map(func.count, table.c))),
            )
            for table in snapshot.tables(db)
        }


@pytest.mark.parametrize(
    ("source", "target", "seed"),
    [
        ("sqlite", "sqlite", 1),
        ("sqlite", "postgres", 2),
        ("postgres", "sqlite", 3),
        ("postgres", "postgres", 4),
    ],
)
async def test_any_state_comes_back_from_a_backup(request, source, target, seed):
    rng = random.Random(seed)
    url, restored = map(request.getfixturevalue, (f"{source}_url", f"empty_{target}_url"))
    with closing(open_store(Settings(database_url=url))) as store:
        populate(store)
    async with open_club(url) as club:
        await play_at_random(club, rng)
    assert b"" in [row["file"] for row in all_rows(url)["import_previews"]]

    for is_last in (False, True):
        backup = kaijudex("db", "backup", "-", url=url).raw
        outcome = kaijudex("db", "restore", "-", "--replace", stdin=backup, url=restored)
        assert outcome.code == 0, outcome.err
        assert contents(restored) == contents(url)
        if not is_last:
            scribble(url, rng)


@pytest.mark.parametrize("table", ["servers", "battles"])
def test_a_sqlite_file_with_a_stale_page_is_not_backed_up(sqlite_url, table):
    file = Path(sqlite_url.removeprefix("sqlite:///"))
    old = file.read_bytes()
    with closing(open_store(Settings(database_url=sqlite_url))) as store:
        upload(store, MEMBER, "Gigan")
    with closing(sqlite3.connect(file)) as db:
        (size,) = db.execute("PRAGMA page_size").fetchone()
        (page,) = db.execute(
            "SELECT rootpage FROM sqlite_master WHERE name = ?", [table]
        ).fetchone()
    with file.open("r+b") as pages:
        pages.seek(start := (page - 1) * size)
        pages.write(old[start : start + size])

    for target in ("new.kjbackup", "-"):
        outcome = kaijudex("db", "backup", target, url=sqlite_url)
        assert (outcome.code, outcome.raw) == (1, b"")
        assert "The database is damaged" in outcome.err
    assert not list(Path().glob("new.kjbackup*"))


def test_a_backup_can_be_restored_for_the_release_that_made_it(url):
    assert kaijudex("db", "restore", "-", "--no-upgrade", stdin=GOOD, url=url).code == 0
    assert kaijudex("db", "status", "--json", url=url).json["revision"] == "0001"
    assert all_rows(url)["monsters"]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no modes")
def test_only_its_owner_can_read_a_new_sqlite_file_or_its_copies():
    url, umask = "sqlite:///new.sqlite3", os.umask(0o022)
    try:
        kaijudex("db", "restore", "-", "--no-upgrade", stdin=GOOD, url=url)
        kaijudex("db", "upgrade", "--backup-dir", ".", url=url)
        with closing(open_store(Settings(database_url=url))) as store:
            upload(store, MEMBER, "Gigan")
            modes = {file.suffix: file.stat().st_mode & 0o777 for file in Path().glob("*.*")}
    finally:
        os.umask(umask)
    suffixes = [".sqlite3", ".sqlite3-wal", ".sqlite3-shm", ".bak", ".kjbackup"]
    assert modes.items() >= dict.fromkeys(suffixes, 0o600).items()


def test_a_backup_is_of_one_moment_while_writes_go_on(store, url, empty_sqlite_url):
    upload(store, MEMBER, "Gigan", "Mothra")
    before, output = all_rows(url), io.BytesIO()
    writes = iter([lambda: upload(store, MEMBER, "Orga", "Mothra")])

    with store.database.reading() as db:
        backups.back_up(db, output, lambda _: next(writes, lambda: None)())

    assert kaijudex("db", "restore", "-", stdin=output.getvalue(), url=empty_sqlite_url).code == 0
    assert all_rows(empty_sqlite_url) == before != all_rows(url)


def edited(old, new):
    content = gzip.decompress(GOOD)
    assert old in content
    return gzip.compress(content.replace(old, new, 1))


@pytest.mark.parametrize(
    ("file", "message"),
    [
        (b"", "damaged"),
        (b"Gigan\n", "damaged"),
        (b"SQLite format 3\0", "Point DATABASE_URL at it"),
        (GOOD[:-9], "damaged"),
        (GOOD[:900] + bytes([GOOD[900] ^ 1]) + GOOD[901:], "damaged"),
        (edited(b'{"rows":', b'{"rows":1'), "more or fewer rows"),
        (edited(b'"table":"attacks"', b'"table":"recipes"'), "lacks the table attacks"),
        (edited(b'"damage"', b'"harm"'), "do not fit"),
        (edited(b'"slash",2]', b"null,2]"), "do not fit"),
        (edited(b'"version":1', b'"version":2'), "newer format"),
        (edited(b'"revision":"0001"', b'"revision":"9999"'), "newer schema"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_backup_changes_nothing(store, url, file, message):
    upload(store, MEMBER, "Gigan")
    before = all_rows(url)
    outcome = kaijudex("db", "restore", "-", "--replace", stdin=file, url=url)
    assert outcome.code == 1, outcome.err
    assert message in outcome.err
    assert all_rows(url) == before


def test_servers_data_is_replaced_only_when_asked_and_after_a_backup(store, url, empty_sqlite_url):
    upload(store, MEMBER, "Gigan")
    before = all_rows(url)
    assert "add --replace" in kaijudex("db", "restore", "-", stdin=GOOD, url=url).err
    assert all_rows(url) == before

    assert kaijudex("db", "restore", "-", "--replace", stdin=GOOD, url=url).code == 0
    assert all_rows(url)["monsters"]
    (safety_copy,) = Path().glob("before-restore-*")
    kaijudex("db", "restore", safety_copy, url=empty_sqlite_url)
    assert all_rows(empty_sqlite_url) == before


def test_what_no_migration_made_stops_no_backup_and_a_restore_spares_its_table(store, url, caplog):
    upload(store, MEMBER, "Gigan")
    before = all_rows(url)
    execute(url, "CREATE TABLE recipes (price NUMERIC)")
    execute(url, "INSERT INTO recipes VALUES (2)")
    execute(url, "ALTER TABLE servers ADD COLUMN rent NUMERIC DEFAULT 3")

    assert kaijudex("db", "backup", "one", url=url).code == 0
    assert "leaves out recipes" in caplog.text
    assert kaijudex("db", "restore", "one", "--replace", url=url).code == 0
    assert "Left out servers.rent" in caplog.text
    assert all_rows(url) == before | {"recipes": [{"price": 2}]}


def test_a_restore_drops_no_view_of_the_hosts(postgres_url):
    execute(postgres_url, "CREATE VIEW mine AS SELECT id FROM servers")
    outcome = kaijudex("db", "restore", "-", stdin=GOOD, url=postgres_url)
    assert outcome.code == 1
    assert "depend on it. Drop those" in outcome.err


def test_a_backup_with_another_programs_table_restores(empty_sqlite_url, caplog):
    file = edited(b'{"rows":', b'{"table":"recipes","columns":[],"last_id":null}\n{"rows":')
    assert kaijudex("db", "restore", "-", stdin=file, url=empty_sqlite_url).code == 0
    assert "Left out recipes" in caplog.text
    assert all_rows(empty_sqlite_url)["monsters"]


def test_a_backup_never_overwrites_a_file(sqlite_url):
    Path("old").write_text("precious")
    assert "already exists" in kaijudex("db", "backup", "old", url=sqlite_url).err
    assert Path("old").read_text() == "precious"
