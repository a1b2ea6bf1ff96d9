"""`privacy`, for when a member asks the host."""

from pathlib import Path

import click

from kaijudex.cli import terminal
from kaijudex.cli.terminal import FILE, NOTHING, Output, Session, SessionGroup, yes_option
from kaijudex.services import privacy

group = SessionGroup("privacy", help="The data of the --user in the --server.")


@group.command()
@click.argument("file", type=FILE, default="-")
def export(session: Session, file: Path) -> Output:
    """Write it all as JSON, to FILE or to standard output."""
    terminal.write_file(file, session.read(privacy.export))
    return NOTHING


@group.command()
@yes_option
def delete(session: Session, yes: bool) -> Output:
    """Delete it, and make the member anonymous in shared results."""
    terminal.confirm(f"Delete the member from {session.whose}?", yes=yes)
    session.write(privacy.erase)
    return Output({"deleted": True}, ["Deleted."])
