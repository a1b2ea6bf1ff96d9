"""Members' text as plain text, and lists that stay inside Discord's limits.

Discord does not say how it counts characters, so lengths are in UTF-16 units: the safe way.
"""

import re
from collections.abc import Mapping, Sequence

from kaijudex.language import _
from kaijudex.rules.names import MAX_NAME_LENGTH
from kaijudex.rules.showing import and_more, first_lines, visible

TITLE = 256
DESCRIPTION = 4096
FIELD = 1024
GAP = "\u200b"
"""An empty line that no app collapses."""

# discord.py's `escape_markdown` lets links through and can take seconds. This never backtracks.
_MARKUP = re.compile(r"[\\*_~|`\[\]<]|:(?=\S)|^[#>+-]|\.(?=gg/)", re.MULTILINE)
_LIST_NUMBER = re.compile(r"^(\d+)\.", re.MULTILINE)
# As long as any real id, so that whatever fitted a limit still does.
_NO_ID = "0" * 20
_COMMAND = re.compile(rf"</((\w+)[\w ]*):{_NO_ID}>")


def length(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "replace")) // 2


def clip(text: str, room: int) -> str:
    """Returns the text, or as much of it as fits with an ellipsis."""
    if length(text) <= room:
        return text
    units = text[:room].encode("utf-16-le", "replace")[: 2 * (room - 1)]
    return units.decode("utf-16-le", "ignore") + "…"


def plain(text: str, width: int = MAX_NAME_LENGTH) -> str:
    """Escapes text, so that Discord shows it as written. The result is at most twice the width."""
    text = clip(text, width)
    if text.isalnum():
        return text
    escaped = _MARKUP.sub(lambda mark: f"\\{mark[0]}", visible(text))
    return _LIST_NUMBER.sub(lambda number: f"{number[1]}\\.", escaped).replace("@", "@\u200b")


def fit(items: Sequence[str], room: int, separator: str = "\n") -> str:
    """Joins as many whole items as fit, and says how many more there are."""
    if length(whole := separator.join(items)) <= room:
        return whole
    room -= length(separator + and_more(len(items)))
    shown = 0
    while (room := room - length(items[shown] + separator)) >= 0:
        shown += 1
    return separator.join(first_lines(items, shown))


def mention(user_id: int | None) -> str:
    """Mentions a member. The `Finisher` puts their name in its place."""
    return f"<@{user_id}>" if user_id else _("a former member")


def command(name: str) -> str:
    """Mentions a slash command, such as `monster learn`, in a description or a field's value."""
    return f"</{name}:{_NO_ID}>"


def link_commands(text: str, ids: Mapping[str, int]) -> str:
    """Turns each `command` into a clickable mention if its id is known, or else its name."""

    def link(found: re.Match[str]) -> str:
        name, top_level = found.groups()
        return f"</{name}:{ids[top_level]}>" if top_level in ids else f"`/{name}`"

    return _COMMAND.sub(link, text)


def unbroken(text: str) -> str:
    """Makes the spaces non-breaking, so that a phone keeps the text on one line."""
    return text.replace(" ", "\u00a0")
