"""Errors whose message is written for the person who will read it."""


class Refusal(Exception):
    """A request that was not carried out. The message gives the cause and the next step."""


class FileRefused(Refusal, ValueError):
    """A file that has no safe reading."""


class Unavailable(Refusal):
    """Nothing is wrong with the request, but it cannot be served right now."""


class AlreadyHandled(Refusal):
    """A second delivery of an interaction whose change is already stored."""


class OutOfDate(Refusal):
    """What was confirmed is no longer what would happen."""


def already_exists(path: object) -> Refusal:
    return Refusal(f"{path} already exists. Choose another name, or move that file.")
