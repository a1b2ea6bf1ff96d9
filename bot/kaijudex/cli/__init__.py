"""The `kaijudex` command. Its commands, flags and JSON are public; its Python is internal.

discord.py, Pillow, Alembic and Rich are imported where they are used, to keep start-up quick.
"""

import gc
import io
import re
import sys
from typing import Annotated

import typer

from kaijudex.cli import battles, database, hosting, monster, pokedex, privacy
from kaijudex.cli.session import Defaults, JsonFlag, ServerOption, UserOption
from kaijudex.cli.terminal import group, note
from kaijudex.errors import Refusal

# Refusals name the next step as a slash command. These have a twin here.
_SLASH_COMMAND = re.compile(r"(?<= )/(?=(battle|history|pokedex|monster|privacy)\b)")

app = group("Kaiju battles, a Pokédex and monsters to train: a Discord bot that you host.")
app.add_typer(battles.top_level)
app.add_typer(hosting.top_level)
app.add_typer(battles.history_app, name="history")
app.add_typer(pokedex.app, name="pokedex")
app.add_typer(monster.app, name="monster")
app.add_typer(privacy.app, name="privacy")
app.add_typer(database.app, name="db")
app.add_typer(hosting.server_app, name="server")


def _show_version(is_wanted: bool) -> None:
    if is_wanted:
        from importlib.metadata import version

        print(f"kaijudex {version('kaijudex')}")
        raise typer.Exit


@app.callback()
def _before_any_command(
    context: typer.Context,
    server: ServerOption = None,
    user: UserOption = None,
    as_json: JsonFlag = False,
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    context.obj = Defaults(server, user, as_json)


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
        note(
            f"Cannot use {error.filename or 'that file'}: {error.strerror or error}. "
            "Check the path, its permissions and the free space."
        )
        sys.exit(1)
