"""`run` and `demo`."""

import sys
import time
import traceback

import click

from kaijudex.cli.terminal import note
from kaijudex.errors import Refusal
from kaijudex.settings import Settings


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
