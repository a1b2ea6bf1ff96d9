"""Real databases, built by the migrations. CONTRIBUTING.md explains the two TEST_ variables."""

import gc
import os
import shutil
import tempfile
from contextlib import closing

import pytest
from hypothesis import HealthCheck, settings

from kaijudex.admin import schema
from kaijudex.services import open_store
from kaijudex.settings import VARIABLES, Settings
from tests.support import shared_work
from tests.support.postgres import Cluster, find_programs, new_database
from tests.support.wine import IS_WINE

# That file imports calamine, which Wine cannot load.
collect_ignore = ["formats/test_workbooks.py"] if IS_WINE else []

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
# At Python's own threshold, the collector takes a seventh of the tests' time.
gc.set_threshold(50_000)
shared_work.share_compiled_sql()
shared_work.share_command_translations()
# Databases in memory wait for no disk. A container's own /dev/shm is too small.
if os.access("/dev/shm", os.W_OK) and shutil.disk_usage("/dev/shm").free > 2**31:
    tempfile.tempdir = os.environ.get("TMPDIR") or "/dev/shm"


def pytest_xdist_auto_num_workers():
    """Two more than the cores, since the tests of real processes mostly wait."""
    return (os.cpu_count() or 1) + 2


@pytest.fixture(autouse=True)
def _away_from_the_hosts_data(tmp_path, monkeypatch):
    for name in VARIABLES:
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("DATABASE_URL", f"sqlite:///{tmp_path}/default.sqlite3")
    monkeypatch.chdir(tmp_path)  # Where no .env is.


@pytest.fixture(scope="session")
def postgres_programs():
    if not find_programs():
        give_up = pytest.fail if os.environ.get("TEST_REQUIRE_POSTGRES") else pytest.skip
        give_up("PostgreSQL is not installed")


@pytest.fixture(scope="session")
def postgres_server(request):
    if url := os.environ.get("TEST_POSTGRES_URL"):
        yield url
        return
    request.getfixturevalue("postgres_programs")
    with Cluster() as cluster:
        yield cluster.url


def _set_up(url):
    with closing(open_store(Settings(database_url=url))) as store:
        schema.prepare(store)


@pytest.fixture(scope="session")
def sqlite_template(tmp_path_factory):
    file = tmp_path_factory.mktemp("template") / "kaijudex.sqlite3"
    _set_up(f"sqlite:///{file}")
    return file


@pytest.fixture(scope="session")
def postgres_template(postgres_server):
    with new_database(postgres_server) as url:
        _set_up(url)
        yield url


@pytest.fixture
def sqlite_url(sqlite_template, tmp_path):
    return f"sqlite:///{shutil.copy(sqlite_template, tmp_path)}"


@pytest.fixture
def postgres_url(postgres_server, postgres_template):
    with new_database(postgres_server, copy_of=postgres_template) as url:
        yield url


@pytest.fixture
def empty_sqlite_url(tmp_path):
    return f"sqlite:///{tmp_path}/empty.sqlite3"


@pytest.fixture
def empty_postgres_url(postgres_server):
    with new_database(postgres_server) as url:
        yield url


@pytest.fixture(params=["sqlite", "postgres"])
def url(request):
    """A migrated database of each kind."""
    return request.getfixturevalue(f"{request.param}_url")


@pytest.fixture(params=["sqlite", "postgres"])
def empty_url(request):
    return request.getfixturevalue(f"empty_{request.param}_url")


@pytest.fixture
def store(url):
    with closing(open_store(Settings(database_url=url))) as store:
        yield store
