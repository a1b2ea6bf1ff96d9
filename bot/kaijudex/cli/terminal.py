"""Reading from and writing to a terminal, or whatever stands in for one."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import click

from kaijudex.errors import Refusal, already_exists
from kaijudex.formats.limits import FileKind
from kaijudex.rules.safe_text import visible

STANDARD_STREAM = Path("-")

FILE = click.Path(path_type=Path, allow_dash=True, readable=False)
"""Unchecked, so that a missing file is a refusal and not wrong usage."""

yes_option = click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
encoding_option = click.option(
    "--encoding", metavar="NAME", help="If FILE is not Unicode, such as windows-1250."
)


class Output(NamedTuple):
    """What a command found or did, for programs and for people."""

    data: object
    lines: list[str]

    def show(self, *, as_json: bool) -> None:
        if as_json and self.data is not None:
            print(json.dumps(self.data, default=lambda moment: moment.isoformat()))
        elif self.lines:
            print("\n".join(map(visible, self.lines)))


NOTHING = Output(None, [])
"""For a command whose output is a file."""


def note(*lines: str) -> None:
    for line in lines:
        print(visible(line), file=sys.stderr)


def read_file(path: Path, kind: FileKind) -> bytes:
    if path == STANDARD_STREAM:
        return kind.read(sys.stdin.buffer)
    with path.open("rb") as file:
        return kind.read(file)


def write_file(path: Path, data: bytes) -> None:
    if path == STANDARD_STREAM:
        sys.stdout.buffer.write(data)
    elif path.is_file() and path.stat().st_size:
        raise already_exists(path)
    else:
        path.write_bytes(data)
        note(f"Saved {path}")


def confirm(question: str, *, yes: bool = False) -> None:
    """Ask, unless `--yes` was given, and refuse on any answer but yes. Silence is no."""
    if yes:
        return
    print(f"{visible(question)} [y/N] ", end="", file=sys.stderr, flush=True)
    answer = sys.stdin.readline() if sys.stdin else ""
    if not (answer and sys.stdin.isatty()):
        note("")  # No terminal has echoed the end of the line.
    if answer.strip().lower() not in ("y", "yes"):
        raise Refusal("Nothing was changed. To go ahead without being asked, add --yes.")


confirm_at_a_terminal = confirm


@contextmanager
def progress(doing: str, steps: int | None = None) -> Iterator[Callable[[int], None]]:
    """A bar that goes when the work ends. Call what this gives with the steps just done."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    columns = (doing, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(doing, total=steps)
        yield lambda done: bar.advance(task, done)
