"""Members' text as plain text, and lists that stay inside Discord's limits."""

import re
from collections.abc import Sequence

from kaijudex.rules.names import MAX_NAME_LENGTH
from kaijudex.rules.safe_text import shorten, visible

DESCRIPTION = 4096
FIELD = 1024
GAP = "\u200b"
"""An empty line that no app collapses."""

# discord.py's `escape_markdown` lets links through and can take seconds. This never backtracks.
_MARKUP = re.compile(r"[\\*_~|`\[\]<]|:(?=\S)|^[#>+-]|\.(?=gg/)", re.MULTILINE)
_LIST_NUMBER = re.compile(r"^(\d+)\.", re.MULTILINE)


def plain(text: str, width: int = MAX_NAME_LENGTH) -> str:
    """Text that Discord shows as written. The result is at most twice the width."""
    if text.isalnum() and len(text) <= width:
        return text
    escaped = _MARKUP.sub(lambda mark: f"\\{mark[0]}", visible(shorten(text, width)))
    return _LIST_NUMBER.sub(lambda number: f"{number[1]}\\.", escaped).replace("@", "@\u200b")


def fit(items: Sequence[str], room: int, separator: str = "\n") -> str:
    """As many whole items as fit, then how many more there are."""
    if len(whole := separator.join(items)) <= room:
        return whole
    room -= len(f"{separator}…and {len(items):,} more")
    shown = 0
    while (room := room - len(items[shown]) - len(separator)) >= 0:
        shown += 1
    return separator.join([*items[:shown], f"…and {len(items) - shown:,} more"])


def mention(user_id: int | None) -> str:
    """The member's name takes its place on the way out."""
    return f"<@{user_id}>" if user_id else "a former member"
