"""Errors whose message is written for the person who will read it."""

from typing import NamedTuple


class NextStep(NamedTuple):
    """A command to suggest, such as `NextStep("Get one with", "monster learn", "slash")`."""

    lead: str
    command: str
    arguments: str = ""

    def sentence(self, command_as_shown: str) -> str:
        return f"{self.lead} {command_as_shown} {self.arguments}".rstrip() + "."


class Refusal(Exception):
    """A request that was not carried out. Each front end shows the next step in its own way."""

    def __init__(self, cause: str, next_step: NextStep | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.next_step = next_step

    def __str__(self) -> str:
        step = self.next_step
        return f"{self.cause} {step.sentence(f'/{step.command}')}" if step else self.cause


class FileRefused(Refusal, ValueError):
    """A file that has no safe reading."""

    def __init__(self, *args: object, next_step: NextStep | None = None) -> None:
        # This class is public, so it takes whatever a ValueError does.
        super().__init__(str(ValueError(*args)), next_step)
        self.args = args


class Unavailable(Refusal):
    """Nothing is wrong with the request, but it cannot be served right now."""


class AlreadyHandled(Refusal):
    """A second delivery of an interaction whose change is already stored."""


class OutOfDate(Refusal):
    """What was confirmed is no longer what would happen."""


def already_exists(path: object) -> Refusal:
    return Refusal(f"{path} already exists. Choose another name, or move that file.")
