"""Saves the schema of a release, with rows, for later tests: python -m tools.make_fixture"""

import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from kaijudex.admin import backups, schema
from kaijudex.settings import Settings
from kaijudex.storage.store import Store
from tests.support.community import populate
from tests.support.data import FIXTURES


def save(store, revision):
    backups.back_up_to_file(store.database, FIXTURES / f"{revision}.kjbackup", lambda _: None)
    with closing(sqlite3.connect(store.database.file)) as db:
        (FIXTURES / f"{revision}.sql").write_text("\n".join(db.iterdump()) + "\n", encoding="utf-8")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        url = f"sqlite:///{Path(folder) / 'fixture.sqlite3'}"
        with closing(Store(Settings(database_url=url))) as store:
            schema.prepare(store)
            populate(store)
            save(store, schema.latest())
