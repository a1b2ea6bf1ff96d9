"""`run`, `demo`, `doctor` and `server`."""

import time
import traceback
from typing import Annotated

import typer

from kaijudex.cli.doctor import doctor
from kaijudex.cli.logs import start_logging
from kaijudex.cli.session import Session, command, parse_id
from kaijudex.cli.terminal import Result, YesFlag, confirm_at_a_terminal, group, note
from kaijudex.errors import Refusal
from kaijudex.formats.limits import MIB
from kaijudex.formats.reports import counted
from kaijudex.services import upkeep
from kaijudex.settings import Settings

top_level = typer.Typer()
server_app = group("The Discord servers whose data is stored.")

top_level.command()(doctor)


@top_level.command()
def run(
    pause_on_failure: Annotated[
        int,
        typer.Option(
            min=0, metavar="SECONDS", help="Wait before a failed exit, to slow a restart loop."
        ),
    ] = 0,
) -> None:
    """Start the bot on Discord. Ctrl-C or SIGTERM finishes the commands in hand, then stops."""
    from kaijudex.discord_ui import running

    try:
        settings = Settings.load()
        start_logging(settings)
        running.run(settings)
    except Exception as error:
        if not pause_on_failure:
            raise
        cause = str(error) if isinstance(error, Refusal) else traceback.format_exc()
        note(cause, f"Exiting in {pause_on_failure} seconds.")
        time.sleep(pause_on_failure)
        raise typer.Exit(1) from None


@top_level.command()
def demo(
    browser: Annotated[bool, typer.Option("--browser", help="Click through it yourself.")] = False,
) -> None:
    """Watch the real bot on a simulated Discord. It needs no token, and keeps nothing."""
    try:
        from kaijudex.cli.demo import run_demo
    except ModuleNotFoundError:
        raise Refusal(
            'The demo needs simcord. In the checkout, run: pip install ".[demo]"'
        ) from None
    run_demo(in_browser=browser)


@command(server_app, "list")
def list_servers(session: Session) -> Result:
    """What each server has stored. Direct messages count as a server with the user's id."""
    servers = upkeep.list_servers(session.store)
    lines = [
        f"{server.id}{'' if server.id else ' (local)'}: {counted(server.battles, 'battle')} "
        f"({server.battle_bytes / MIB:.1f} MiB), {counted(server.monsters, 'monster')}, "
        f"{'its own' if server.has_own_pokedex else 'the bundled'} Pokédex"
        for server in servers
    ]
    return Result({"servers": list(map(vars, servers))}, lines or ["Nothing is stored yet."])


@command(server_app)
def remove(
    session: Session,
    id: Annotated[int, typer.Argument(parser=parse_id, metavar="ID", help="The server's id.")],
    yes: YesFlag = False,
) -> Result:
    """Delete all of one server's data."""
    confirm_at_a_terminal(f"Delete all the data of server {id} for good?", yes=yes)
    upkeep.remove_server(session.store, id)
    return Result({"removed": id}, [f"Deleted all the data of server {id}."])
