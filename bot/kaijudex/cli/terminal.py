"""What every command shares: its session, its options, its input and its output."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, ParamSpec, TypeVar

import click

from kaijudex.actor import LOCAL, MAX_ID, Actor
from kaijudex.admin import schema
from kaijudex.errors import Refusal, already_exists
from kaijudex.formats.limits import FileKind
from kaijudex.rules.showing import visible
from kaijudex.services import open_store
from kaijudex.settings import Settings
from kaijudex.storage.store import Service, Store

if TYPE_CHECKING:
    from kaijudex.pictures.canvas import Picture

P = ParamSpec("P")
T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])

STANDARD_STREAM = Path("-")

FILE = click.Path(path_type=Path, allow_dash=True, readable=False)
"""A path that click does not check, so that a missing file is a refusal and not wrong usage."""

yes_option = click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
encoding_option = click.option(
    "--encoding", metavar="NAME", help="If FILE is not Unicode, such as windows-1250."
)


class Output(NamedTuple):
    """What a command found or did, for programs and for people."""

    data: object
    lines: list[str]

    def show(self) -> None:
        if chosen("json") and self.data is not None:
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
    """Asks, unless `--yes` was given, and refuses on any answer but yes. Silence is no."""
    if yes:
        return
    print(f"{visible(question)} [y/N] ", end="", file=sys.stderr, flush=True)
    answer = sys.stdin.readline() if sys.stdin else ""
    if not (answer and sys.stdin.isatty()):
        note("")  # No terminal has echoed the end of the line.
    if answer.strip().lower() not in ("y", "yes"):
        raise Refusal("Nothing was changed. To go ahead without being asked, add --yes.")


@contextmanager
def progress(doing: str, steps: int | None = None) -> Iterator[Callable[[int], None]]:
    """Shows a bar while the work lasts. Yields a function to call with the steps just done."""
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


def parse_id(text: str) -> int:
    if not (text.isdecimal() and len(text) < 20 and int(text) <= MAX_ID):
        raise ValueError("an id is a number of up to 19 digits")
    return int(text)


def _shared_option(*names: str, **details: Any) -> Callable[[F], F]:
    """Makes an option that may stand before or after the command's name."""

    def keep(context: click.Context, option: click.Parameter, value: object) -> None:
        if value:
            context.meta[str(option.name)] = value

    return click.option(*names, callback=keep, expose_value=False, **details)


def chosen(option: str) -> Any:
    """Returns the value of `--json`, `--server` or `--user`, wherever it was given."""
    return click.get_current_context().meta.get(option)


json_option = _shared_option("--json", is_flag=True, help="Print JSON.")


def session_options(command: F) -> F:
    command = json_option(command)
    for whose in ("server", "user"):
        help = f"A Discord {whose}. Default: a local one."
        command = _shared_option(f"--{whose}", type=parse_id, metavar="ID", help=help)(command)
    return command


@dataclass(frozen=True)
class Session:
    """What a terminal command is given: the store, and who is asking."""

    store: Store
    actor: Actor

    def read(self, service: Service[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        return service(self.store, self.actor, *args, **kwargs)

    def write(self, service: Service[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        result = service(self.store, self.actor, *args, **kwargs)
        note(f"Changed {self.whose}.")
        return result

    @property
    def whose(self) -> str:
        server, user = self.actor.server_id, self.actor.user_id
        place = f"the data of server {server}" if server else "the local data (no Discord server's)"
        return f"{place}, as user {user}" if user else place


class SessionCommand(click.Command):
    """A command whose function is passed a `session`, and returns the `Output` to print."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        session_options(self)

    def invoke(self, context: click.Context) -> None:
        ids = (chosen("server") or LOCAL, chosen("user") or LOCAL)
        actor = Actor(*ids, now=datetime.now(UTC), is_manager=True)
        with closing(open_store(Settings.load())) as store:
            schema.prepare(store)
            context.params["session"] = Session(store, actor)
            super().invoke(context).show()


class SessionGroup(click.Group):
    command_class = SessionCommand


def _use_the_hosts_font(_: click.Context, __: click.Parameter, path: Path | None) -> Path | None:
    if path:
        from kaijudex.pictures.canvas import use_font

        use_font(Settings.load().font)
    return path


chart_option = click.option(
    "--chart", type=FILE, callback=_use_the_hosts_font, help="Save the chart to this PNG file."
)


def save_chart(path: Path, chart: "Picture") -> None:
    if path.suffix.lower() != ".png":
        raise Refusal("A chart is a PNG picture. Give a file name that ends in .png.")
    path.write_bytes(chart.content)
    note(f"Saved {path}", *(f"{label} is {name}" for label, name in chart.key.items()))
