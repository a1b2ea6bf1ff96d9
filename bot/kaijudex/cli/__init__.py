"""The `kaijudex` command. Its commands, flags and JSON are public; its Python is internal.

discord.py, Pillow and Rich are imported where they are used, to keep start-up quick.
"""

import errno
import gc
import io
import os
import sys
from pathlib import Path

import click

from kaijudex.cli import battles, hosting, monsters, pokedex, privacy, servers
from kaijudex.cli.terminal import note, session_options
from kaijudex.errors import Refusal


@session_options
@click.group(
    commands=[
        *(battles.battle, battles.group, pokedex.group, monsters.group, privacy.group),
        *(hosting.run, hosting.demo, hosting.service, hosting.doctor),
        *(servers.group, hosting.db_group),
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="kaijudex", message="kaijudex %(version)s")
def app() -> None:
    """Kaiju battles, a Pokédex and monsters to train: a Discord bot that you host."""


def _as_typed(name: str) -> str:
    """Writes a command as it is typed in a terminal or, if only Discord has it, there."""
    command: click.Command | None = app
    for word in name.split():
        command = command.commands.get(word) if isinstance(command, click.Group) else None
    return f"kaijudex {name}" if command else f"Discord's /{name}"


def _about_a_file(error: OSError) -> str:
    """Explains a file's error in the same words on every system."""
    code = error.errno
    # Windows says of a folder that permission is denied.
    if code == errno.EACCES and os.name == "nt" and Path(error.filename or "?").is_dir():
        code = errno.EISDIR
    cause = os.strerror(code) if code else error
    advice = "Free some space." if code == errno.ENOSPC else "Check the path."
    return f"Cannot use {error.filename or 'that file'}: {cause}. {advice}"


def _set_up_output() -> None:
    """Lets any character be printed. On Windows, a pipe's code page would lack most."""
    encoding = "utf-8" if os.name == "nt" and "PYTHONIOENCODING" not in os.environ else None
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def main() -> None:
    gc.freeze()  # All that is loaded so far lives to the end, so the collector need not look at it.
    _set_up_output()
    try:
        app(prog_name="kaijudex")
    except Refusal as refusal:
        note(" ".join([refusal.worded(_as_typed), *getattr(refusal, "__notes__", [])]))
        sys.exit(1)
    except OSError as error:
        note(_about_a_file(error))
        sys.exit(1)
