"""Gives a command the database, and `--server`, `--user` and `--json`."""

import inspect
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Annotated, Any, NamedTuple, ParamSpec, TypeVar

import typer

from kaijudex.cli.terminal import Result, note
from kaijudex.services.actor import LARGEST_ID, LOCAL, Actor
from kaijudex.services.store import Service, Store
from kaijudex.settings import Settings

P = ParamSpec("P")
T = TypeVar("T")
Command = Callable[..., Result]


def parse_id(text: str) -> int:
    if not (text.isdecimal() and len(text) < 20 and int(text) <= LARGEST_ID):
        raise typer.BadParameter("an id is a number of up to 19 digits")
    return int(text)


def id_option(flag: str, help: str) -> Any:
    return typer.Option(flag, parser=parse_id, metavar="ID", help=help)


ServerOption = Annotated[int | None, id_option("--server", "A Discord server. Default: local.")]
UserOption = Annotated[int | None, id_option("--user", "A Discord user. Default: local.")]
JsonFlag = Annotated[bool, typer.Option("--json", help="Print JSON.")]


class Defaults(NamedTuple):
    """The same options, where they are given before the command's name."""

    server: int | None
    user: int | None
    as_json: bool


@dataclass(frozen=True)
class Session:
    store: Store
    actor: Actor
    wants_json: bool

    def read(self, service: Service[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        return service(self.store, self.actor, *args, **kwargs)

    def write(self, service: Service[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        result = service(self.store, self.actor, *args, **kwargs)
        if result is not False:  # The way in which a service says that it changed nothing.
            note(f"Changed {self.whose}.")
        return result

    @property
    def whose(self) -> str:
        server, user = self.actor.server_id, self.actor.user_id
        place = f"the data of server {server}" if server else "the local data (no Discord server's)"
        return f"{place}, as user {user}" if user else place


def command(app: typer.Typer, name: str | None = None) -> Callable[[Command], Command]:
    """Register a function that takes a `Session` and then its own arguments."""

    def register(function: Command) -> Command:
        def run(
            *,
            context: typer.Context,
            server: ServerOption = None,
            user: UserOption = None,
            as_json: JsonFlag = False,
            **arguments: Any,
        ) -> None:
            outer: Defaults = context.obj
            ids = (server or outer.server or LOCAL, user or outer.user or LOCAL)
            actor = Actor(*ids, now=datetime.now(UTC), is_manager=True)
            with closing(Store(Settings.load())) as store:
                store.open()
                session = Session(store, actor, wants_json=as_json or outer.as_json)
                function(session, **arguments).show(as_json=session.wants_json)

        _, *own = inspect.signature(function).parameters.values()
        *shared, _ = inspect.signature(run).parameters.values()
        run.__signature__ = inspect.Signature([*own, *shared])  # type: ignore[attr-defined]
        run.__annotations__ = {p.name: p.annotation for p in (*own, *shared)}
        app.command(name or function.__name__, help=function.__doc__)(run)
        return function

    return register
