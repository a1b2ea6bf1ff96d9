"""`run`, `service` and `demo`: the ways to start the bot."""

import getpass
import os
import re
import sys
import time
import traceback
from pathlib import Path

import click

from kaijudex.cli.terminal import note
from kaijudex.errors import Refusal
from kaijudex.settings import VARIABLES, Settings


@click.command()
@click.option(
    "--pause-on-failure",
    type=click.IntRange(0),
    default=0,
    metavar="SECONDS",
    help="Wait before a failed exit, to slow a restart loop.",
)
def run(pause_on_failure: int) -> None:
    """Start the bot on Discord. Ctrl-C or SIGTERM finishes the commands in flight, then stops."""
    from kaijudex.discord_ui.runtime import process

    try:
        process.run(Settings.load())
    except Exception as error:
        if not pause_on_failure:
            raise
        cause = str(error) if isinstance(error, Refusal) else traceback.format_exc()
        note(cause, f"Exiting in {pause_on_failure} seconds.")
        time.sleep(pause_on_failure)
        sys.exit(1)


@click.command()
@click.option("--browser", is_flag=True, help="Click through it yourself.")
def demo(browser: bool) -> None:
    """Watch the real bot on a simulated Discord. It needs no token, and keeps nothing."""
    try:
        from kaijudex.cli.demo import run_demo
    except ModuleNotFoundError:
        raise Refusal(
            'The demo needs simcord. In the checkout, run: pip install ".[demo]"'
        ) from None
    run_demo(in_browser=browser)


_SECRETS_FILE = "/etc/kaijudex.env"
# Variables that the bot's libraries read, and that .env cannot set.
_NEEDED = re.compile(r"XDG_DATA_HOME|SSL_CERT_(FILE|DIR)|(?i:(https|all|no)_proxy)|PG[A-Z]+")
_HARMLESS_TO_POSTGRES = re.compile(
    r"PG(HOST|PORT|USER|DATABASE|PASSFILE|SERVICE(FILE)?|SSL(MODE|ROOTCERT|CERT|KEY))"
)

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
{environment}# For a proxy or a PGPASSWORD that this file should not hold. It need not exist.
EnvironmentFile=-{secrets}
Restart=always
# Discord resets the token of a bot that logs in 1,000 times in a day.
RestartSec=120
# The bot finishes its commands and ends its own child processes.
KillMode=mixed
TimeoutStopSec=60
# If a child process is killed for its memory, the bot refuses that one file and carries on.
OOMPolicy=continue

[Install]
WantedBy=multi-user.target"""


@click.command()
def service() -> None:
    """Print a systemd unit that keeps the bot running from this folder. It holds no secret."""
    if sys.platform != "linux":
        raise Refusal("systemd runs only on Linux. Elsewhere, Docker Compose restarts the bot.")
    needed = {name: text for name, text in os.environ.items() if text and _NEEDED.fullmatch(name)}
    secrets = sorted(name for name, text in needed.items() if _may_be_secret(name, text))
    environment = "".join(
        f"Environment={_quoted(f'{name}={text}')}\n"
        for name, text in sorted(needed.items())
        if name not in secrets
    )
    user, folder = getpass.getuser(), str(Path.cwd()).replace("%", "%%")
    print(
        _UNIT.format(
            user=user,
            folder=folder,
            python=_quoted(sys.executable),
            environment=environment,
            secrets=_SECRETS_FILE,
        )
    )
    if user == "root":
        note("The bot would run as root. Run this as an ordinary user, with sudo only on tee.")
    if secrets:
        note(
            f"The unit leaves out {', '.join(secrets)}, which may hold a password. "
            f"Put NAME=value lines in {_SECRETS_FILE}, readable only by root."
        )
    if not Path(".env").exists():
        note("This folder has no .env. Make one with DISCORD_TOKEN, or run this where yours is.")
    if names := [name for name in VARIABLES if os.environ.get(name)]:
        note(f"The service will not see your shell's {', '.join(names)}. Put them in .env.")


def _may_be_secret(name: str, text: str) -> bool:
    if name.startswith("PG"):
        return not _HARMLESS_TO_POSTGRES.fullmatch(name)
    return name.lower().endswith("_proxy") and "@" in text


def _quoted(text: str) -> str:
    escaped = text.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%").replace("\n", "\\n")
    return f'"{escaped}"'
