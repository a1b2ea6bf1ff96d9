import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.programs import kaijudex

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="systemd is Linux's")


@pytest.fixture
def printed(monkeypatch):
    folder = Path("my bot at 100%").absolute()
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setenv("DISCORD_TOKEN", "a.secret.token")
    monkeypatch.setenv("HTTPS_PROXY", "http://me:a.secret.word@localhost:3128")
    monkeypatch.setenv("PGPASSWORD", "a.secret.phrase")
    monkeypatch.setenv("XDG_DATA_HOME", str(folder))
    return kaijudex("service", url="postgresql://me:a.secret.password@localhost/db")


def test_the_unit_runs_this_installation_and_holds_no_secret(printed):
    assert f'ExecStart="{sys.executable}" -m kaijudex run' in printed.out
    assert "my bot at 100%%\n" in printed.out
    assert "a.secret" not in printed.out + printed.err
    assert "your shell's DISCORD_TOKEN, DATABASE_URL" in printed.err
    assert re.search("leaves out .*HTTPS_PROXY, .*PGPASSWORD.* /etc/kaijudex.env", printed.err)
    assert "\nEnvironmentFile=-/etc/kaijudex.env\n" in printed.out
    assert "\nOOMPolicy=continue\n" in printed.out


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("https_proxy", "http://localhost:3128"),
        ("NO_PROXY", "localhost"),
        ("SSL_CERT_FILE", "/home/me@work/our ca.pem"),
        ("PGSSLMODE", "require"),
    ],
)
def test_the_unit_keeps_a_variable_that_holds_no_secret(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    assert f'\nEnvironment="{name}={value}"\n' in kaijudex("service").out


@pytest.mark.parametrize("user", ["root", "ann"])
def test_running_as_root_is_pointed_out(monkeypatch, user):
    monkeypatch.setenv("LOGNAME", user)
    printed = kaijudex("service")
    assert f"\nUser={user}\n" in printed.out
    assert ("would run as root" in printed.err) == (user == "root")


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd is not installed")
def test_systemd_accepts_it(printed, tmp_path):
    unit = tmp_path / "kaijudex.service"
    unit.write_text(printed.out)
    checked = subprocess.run(["systemd-analyze", "verify", unit], capture_output=True, text=True)
    assert checked.returncode == 0
    assert "kaijudex.service" not in checked.stderr
