"""`privacy`, for when a member asks the host."""

from pathlib import Path
from typing import Annotated

import typer

from kaijudex.cli import terminal
from kaijudex.cli.session import Session, command
from kaijudex.cli.terminal import NOTHING, STANDARD_STREAM, Result, YesFlag
from kaijudex.services import privacy

app = terminal.group("One member's data in one server. Choose them with --server and --user.")


@command(app)
def export(
    session: Session,
    file: Annotated[Path, typer.Argument(help="Where to save it.")] = STANDARD_STREAM,
) -> Result:
    """Write it all as JSON."""
    terminal.write_file(file, session.read(privacy.export))
    return NOTHING


@command(app)
def delete(session: Session, yes: YesFlag = False) -> Result:
    """Delete it, and make the member anonymous in shared results."""
    terminal.confirm_at_a_terminal(f"Delete the member from {session.whose}?", yes=yes)
    session.write(privacy.erase)
    return Result({"deleted": True}, ["Deleted."])
