import gzip
import io
from contextlib import closing
from pathlib import Path

import pytest

from kaijudex.admin import backups
from kaijudex.services import monsters
from kaijudex.settings import Settings
from kaijudex.storage.store import Store
from kaijudex_db.models import Base
from tests.support.community import populate
from tests.support.data import FIXTURES, MEMBER, all_rows
from tests.support.programs import kaijudex
from tests.support.scenes.battles import upload

GOOD = (FIXTURES / "0001.kjbackup").read_bytes()


def test_sqlite_to_postgresql_and_back_keeps_every_table(
    sqlite_url, empty_postgres_url, empty_sqlite_url
):
    with closing(Store(Settings(database_url=sqlite_url))) as store:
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
        with closing(Store(Settings(database_url=url))) as store:
            assert monsters.create(store, MEMBER, "New").id > released.id


def test_a_backup_is_of_one_moment_while_writes_go_on(store, url, empty_sqlite_url):
    upload(store, MEMBER, "Gigan", "Mothra")
    before, output = all_rows(url), io.BytesIO()
    writes = iter([lambda: upload(store, MEMBER, "Orga", "Mothra")])

    backups.back_up(store.database, output, lambda _: next(writes, lambda: None)())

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
        (edited(b'"table":"attacks"', b'"table":"recipes"'), "do not fit"),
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


def test_a_backup_never_overwrites_a_file(sqlite_url):
    Path("old").write_text("precious")
    assert "already exists" in kaijudex("db", "backup", "old", url=sqlite_url).err
    assert Path("old").read_text() == "precious"
