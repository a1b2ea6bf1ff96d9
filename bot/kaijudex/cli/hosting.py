"""`run`, `demo` and `server`."""

import sys
import time
import traceback

import click

from kaijudex.admin import upkeep
from kaijudex.cli import servers
from kaijudex.cli.logs import start_logging
from kaijudex.cli.session import Session, in_session, parse_id
from kaijudex.cli.terminal import Result, confirm_at_a_terminal, note, yes_option
from kaijudex.errors import Refusal
from kaijudex.formats.limits import MIB
from kaijudex.settings import Settings
from kaijudex.wording.reports import counted

server_group = click.Group(
    "server", [servers.settings], help="The Discord servers whose data is stored."
)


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
        settings = Settings.load()
        start_logging(settings)
        process.run(settings)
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


@server_group.command("list")
@in_session
def list_servers(session: Session) -> Result:
    """What each server has stored. Direct messages count as a server with the user's id."""
    stored = upkeep.list_servers(session.store)
    lines = [
        f"{server.id}{'' if server.id else ' (local)'}: {counted(server.battles, 'battle')} "
        f"({server.battle_bytes / MIB:.1f} MiB), {counted(server.monsters, 'monster')}, "
        f"{'its own' if server.has_own_pokedex else 'the bundled'} Pokédex"
        for server in stored
    ]
    return Result({"servers": list(map(vars, stored))}, lines or ["Nothing is stored yet."])


@server_group.command()
@click.argument("id", type=parse_id)
@yes_option
@in_session
def remove(session: Session, id: int, yes: bool) -> Result:
    """Delete all of one server's data."""
    confirm_at_a_terminal(f"Delete all the data of server {id} for good?", yes=yes)
    upkeep.remove_server(session.store, id)
    return Result({"removed": id}, [f"Deleted all the data of server {id}."])
