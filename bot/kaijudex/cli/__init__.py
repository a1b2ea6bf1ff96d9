"""The `kaijudex` command. Its commands, flags and JSON are public; its Python is internal.

discord.py, Pillow, Alembic and Rich are imported where they are used, to keep start-up quick.
"""

import errno
import gc
import io
import re
import sys

import click

from kaijudex.cli import battles, database, doctor, hosting, monster, pokedex, privacy
from kaijudex.cli.session import session_options
from kaijudex.cli.terminal import note
from kaijudex.errors import Refusal

# Refusals name the next step as a slash command. These have a twin here.
_SLASH_COMMAND = re.compile(r"(?<= )/(?=(battle|history|pokedex|monster|privacy)\b)")


@click.group(
    commands=[
        *(battles.battle, battles.group, pokedex.group, monster.group, privacy.group),
        *(hosting.run, hosting.demo, hosting.server_group, doctor.doctor, database.group),
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="kaijudex", message="kaijudex %(version)s")
@session_options
def app() -> None:
    """Kaiju battles, a Pokédex and monsters to train: a Discord bot that you host."""


def main() -> None:
    gc.freeze()  # All that is loaded so far lives to the end, so the collector need not look at it.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="kaijudex")
    except Refusal as refusal:
        message = _SLASH_COMMAND.sub("kaijudex ", str(refusal))
        note(" ".join([message, *getattr(refusal, "__notes__", [])]))
        sys.exit(1)
    except OSError as error:
        advice = "Free some space." if error.errno == errno.ENOSPC else "Check the path."
        note(f"Cannot use {error.filename or 'that file'}: {error.strerror or error}. {advice}")
        sys.exit(1)
