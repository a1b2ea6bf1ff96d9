"""Errors whose message is written for the person who will read it."""

from collections.abc import Callable
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import NamedTuple

from kaijudex.language import ENGLISH, Message, _, speaking


class NextStep(NamedTuple):
    """A command to suggest, such as `NextStep(lazy("Get one with {command}."), "catch")`."""

    message: Message
    command: str
    arguments: str = ""

    def sentence(self, command_as_shown: str) -> str:
        return self.message(command=f"{command_as_shown} {self.arguments}".rstrip())


def _in_utc(moment: datetime) -> str:
    return f"at {moment.astimezone(UTC):%Y-%m-%d %H:%M} UTC"


class Refusal(Exception):
    """A request that was not carried out. Each front end shows the next step in its own way."""

    def __init__(
        self, cause: str, next_step: NextStep | None = None, retry_at: datetime | None = None
    ) -> None:
        super().__init__(cause)
        self.cause = cause
        self.next_step = next_step
        self.retry_at = retry_at

    def __str__(self) -> str:
        return self.worded(show_command="/{}".format)

    def worded(
        self,
        show_command: Callable[[str], str],
        show_time: Callable[[datetime], str] = _in_utc,
        escape: Callable[[str], str] = str,
    ) -> str:
        """Joins the cause, the time to retry and the next step. Only the cause needs escaping."""
        sentences = [escape(self.cause)]
        if self.retry_at:
            sentences.append(_("Try again {when}.", when=show_time(self.retry_at)))
        if step := self.next_step:
            sentences.append(step.sentence(show_command(step.command)))
        return " ".join(sentences)


class FileRefused(Refusal, ValueError):
    """A file that has no safe reading."""


class Unavailable(Refusal):
    """Nothing is wrong with the request, but it cannot be served right now."""


class AlreadyHandled(Refusal):
    """A second delivery of an interaction whose change is already stored."""


class OutOfDate(Refusal):
    """What was confirmed is no longer what would happen."""


IS_HURRIED = ContextVar("is_hurried", default=False)
"""True on the threads that every server's requests wait for."""


class WorldNotLoaded(Exception):
    """A hurried thread needs a large world. Its argument is the server's id."""


def already_exists(path: object) -> Refusal:
    return Refusal(f"{path} already exists. Choose another name, or move that file.")


def unavailable(message: Message) -> Unavailable:
    """Makes an `Unavailable` in the reader's language, with an English note for the log."""
    error = Unavailable(message())
    with speaking(ENGLISH):
        error.add_note(message())
    return error
