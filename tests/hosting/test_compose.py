"""The Compose file's commands, run in a folder that is laid out like its containers."""

import os
import re
import socket
import subprocess
import sys
from asyncio import to_thread
from pathlib import Path

import pytest

from tests.support.data import ROOT

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the container is Linux")

COMPOSE = (ROOT / "docker-compose.yml").read_text("utf-8").replace("$$", "$")
SHARED = COMPOSE.partition("\nservices:")[0]
IMAGES_USER = int(re.search(r"USER (\d+)", (ROOT / "Dockerfile").read_text("utf-8"))[1])


def test_both_services_get_the_settings_and_the_hosts_folder():
    assert COMPOSE.count("<<: *kaijudex") == 2
    for line in ("env_file: .env", "working_dir: /backups", "- ./backups:/backups"):
        assert f"{line}\n" in SHARED


@pytest.mark.parametrize("owner", [4321, 0])
def test_commands_run_as_the_host_who_then_owns_every_backup(owner):
    if os.geteuid():
        pytest.skip("the container starts as root")
    is_rootless = "4294967295" not in Path("/proc/self/uid_map").read_text()
    user = owner if owner or is_rootless else IMAGES_USER
    Path("backups/daily").mkdir(parents=True)
    for file in ("docker-compose.yml", "backups/daily/.lock"):
        Path(file).touch()
    os.chown("docker-compose.yml", owner, owner)
    Path("kaijudex").write_text('#!/bin/sh\ntouch "$2"; id -u; exit 3')
    for path in (".", "kaijudex"):
        Path(path).chmod(0o755)

    script = re.search(r"- -ec\n +- \|\n(.*?)\n +- kaijudex", SHARED, re.S)[1]
    outcome = subprocess.run(
        ["sh", "-ec", script, "kaijudex", "backup", "monday night"],
        cwd="backups",
        env={"PATH": f"..:{os.defpath}"},
        capture_output=True,
    )

    assert (outcome.returncode, outcome.stdout) == (3, b"%d\n" % user), outcome.stderr
    owners = {file.name: file.stat().st_uid for file in Path("backups").rglob("*")}
    assert owners == dict.fromkeys(["monday night", "daily", ".lock"], user)


async def test_the_health_check_passes_only_while_the_bot_runs(host, sqlite_url):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
    command = re.search(r"- CMD-SHELL\n +- (.*)", COMPOSE)[1]
    variables = {"PATH": str(Path(sys.executable).parent), "KAIJUDEX_HTTP_PORT": port}

    def is_healthy():
        return not subprocess.run(
            command, shell=True, env=variables, capture_output=True
        ).returncode

    bot = await host.start(sqlite_url, KAIJUDEX_HTTP_PORT=port)
    await bot.logs("Logged in as")
    assert await to_thread(is_healthy)
    await bot.stop()
    assert not await to_thread(is_healthy)
