"""The Compose file's `migrate` service, played in a folder that is laid out like its container."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.data import ROOT

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the container is Linux")

MIGRATE = re.search(
    r"  migrate:\n(.*?)\n\n", (ROOT / "docker-compose.yml").read_text("utf-8"), re.S
)[1]
HOSTS_USER = 4321
BOTS_USER = int(re.search(r"USER (\d+)", (ROOT / "Dockerfile").read_text("utf-8"))[1])


def listed(key):
    return re.findall(r"- (.*)", re.search(rf"{key}:\n((?: +- .*\n)+)", MIGRATE)[1])


def run_migrate(url, *arguments):
    return subprocess.run(
        [part.replace("$$", "$") for part in listed("entrypoint")] + list(arguments),
        cwd=re.search(r"working_dir: /(.*)", MIGRATE)[1],
        env={"DATABASE_URL": url, "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"},
        capture_output=True,
        text=True,
    )


def test_a_backup_lands_in_the_hosts_folder_and_belongs_to_the_host(sqlite_url):
    assert listed("volumes") == [
        "./backups:/backups",
        "./docker-compose.yml:/docker-compose.yml:ro",
    ]
    Path("backups").mkdir()
    compose_file = Path(shutil.copy(ROOT / "docker-compose.yml", "."))
    if os.geteuid() == 0:
        os.chown(compose_file, HOSTS_USER, HOSTS_USER)

    backup = run_migrate(sqlite_url, "db", "backup", "monday night.kjbackup")
    assert backup.returncode == 0, backup.stderr
    assert Path("backups/monday night.kjbackup").stat().st_uid == compose_file.stat().st_uid
    assert os.geteuid() or Path("backups/daily").stat().st_uid == BOTS_USER
    assert run_migrate(sqlite_url, "db", "restore", "monday night.kjbackup").returncode == 0
    assert run_migrate(sqlite_url, "db", "restore", "missing.kjbackup").returncode == 1
