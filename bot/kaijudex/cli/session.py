"""Gives a command the database, and `--server`, `--user` and `--json`."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import wraps
from typing import Any, ParamSpec, TypeVar

import click

from kaijudex.actor import LOCAL, MAX_ID, Actor
from kaijudex.admin import schema
from kaijudex.cli.terminal import Output, note
from kaijudex.settings import Settings
from kaijudex.storage.store import Service, Store

P = ParamSpec("P")
T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])


def parse_id(text: str) -> int:
    if not (text.isdecimal() and len(text) < 20 and int(text) <= MAX_ID):
        raise ValueError("an id is a number of up to 19 digits")
    return int(text)


def _shared_option(*names: str, **details: Any) -> Callable[[F], F]:
    """An option that may stand before or after the command's name. `chosen` gives its value."""

    def keep(context: click.Context, option: click.Parameter, value: object) -> None:
        if value:
            context.meta[str(option.name)] = value

    return click.option(*names, callback=keep, expose_value=False, **details)


def chosen(option: str) -> Any:
    return click.get_current_context().meta.get(option)


json_option = _shared_option("--json", is_flag=True, help="Print JSON.")


def session_options(command: F) -> F:
    for whose in ("user", "server"):
        help = f"A Discord {whose}. Default: a local one."
        command = _shared_option(f"--{whose}", type=parse_id, metavar="ID", help=help)(command)
    return json_option(command)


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


def in_session(command: Callable[..., Output]) -> Callable[..., None]:
    """Pass the command a `Session` first, and print its result."""

    @session_options
    @wraps(command)
    def run(**arguments: Any) -> None:
        ids = (chosen("server") or LOCAL, chosen("user") or LOCAL)
        actor = Actor(*ids, now=datetime.now(UTC), is_manager=True)
        with closing(Store(Settings.load())) as store:
            schema.prepare(store)
            command(Session(store, actor), **arguments).show(as_json=chosen("json"))

    return run
