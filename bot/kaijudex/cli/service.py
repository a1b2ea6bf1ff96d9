"""`service`: a systemd unit that runs this installation."""

import getpass
import os
import sys
from pathlib import Path

import click

from kaijudex.cli.terminal import note
from kaijudex.errors import Refusal
from kaijudex.settings import VARIABLES

_UNIT = """\
[Unit]
Description=Kaijudex
Wants=network-online.target
After=network-online.target postgresql.service

[Service]
User={user}
# Settings, and the token, are read from .env in this folder.
WorkingDirectory={folder}
ExecStart={python} -m kaijudex run
{environment}Restart=always
# Discord resets the token of a bot that logs in 1,000 times in a day.
RestartSec=120
# The bot finishes its commands and ends its own child processes.
KillMode=mixed
TimeoutStopSec=60

[Install]
WantedBy=multi-user.target"""


@click.command()
def service() -> None:
    """Print a systemd unit that keeps the bot running from this folder. It holds no token."""
    if sys.platform != "linux":
        raise Refusal("systemd runs only on Linux. Elsewhere, Docker Compose restarts the bot.")
    data_home = os.environ.get("XDG_DATA_HOME")  # It says where the default database is.
    environment = f"Environment={_quoted(f'XDG_DATA_HOME={data_home}')}\n" if data_home else ""
    folder, python = str(Path.cwd()).replace("%", "%%"), _quoted(sys.executable)
    print(
        _UNIT.format(user=getpass.getuser(), folder=folder, python=python, environment=environment)
    )
    if not Path(".env").exists():
        note("This folder has no .env. Make one with DISCORD_TOKEN, or run this where yours is.")
    if names := [name for name in VARIABLES if os.environ.get(name)]:
        note(f"The service will not see your shell's {', '.join(names)}. Put them in .env.")


def _quoted(text: str) -> str:
    escaped = text.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%")
    return f'"{escaped}"'
