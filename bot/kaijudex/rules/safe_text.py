"""Someone's text, made short and harmless enough to show."""

import re

from kaijudex.rules.names import INVISIBLE, MAX_NAME_LENGTH

_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def shorten(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"


def visible(text: str) -> str:
    """Returns the text with nothing that could steer a terminal or reorder the words around it."""
    return text if text.isprintable() else _UNPRINTABLE.sub("\ufffd", INVISIBLE.sub("", text))


def quoted(text: str) -> str:
    """Shortens someone's text and puts it in quotes, as a message cites it."""
    return f"“{shorten(' '.join(text[:MAX_NAME_LENGTH].split()), 40)}”"
