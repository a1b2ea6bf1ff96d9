"""A finished picture. Importing this does not load Pillow."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import takewhile
from operator import eq

from kaijudex.rules.safe_text import shorten

MAX_ALT_TEXT_LENGTH = 1024


@dataclass(frozen=True)
class Picture:
    content: bytes
    """A PNG file, or a JPEG if it shows stored art."""
    alt_text: str
    key: Mapping[str, str] = field(default_factory=dict)
    """For each label that is drawn as a number, the name that it stands for."""

    def file_name(self, png_name: str) -> str:
        is_jpeg = self.content.startswith(b"\xff\xd8")
        return png_name.replace(".png", ".jpg") if is_jpeg else png_name

    def short_key(self, width: int) -> dict[str, str]:
        """Cuts each name in the key to the width, keeping the part that sets it apart."""
        names = self.key.values()
        return {label: _cut_apart(name, names, width) for label, name in self.key.items()}


def _cut_apart(name: str, names: Iterable[str], width: int) -> str:
    shared = max((_shared_start(name, other) for other in names if other != name), default=0)
    if len(name) <= width or shared < width - 1:
        return shorten(name, width)
    start = name[: width // 3] + "…"
    room = width - len(start)
    return start + shorten(name[min(shared - room // 2, len(name) - room) :], room)


def _shared_start(first: str, second: str) -> int:
    return sum(takewhile(bool, map(eq, first, second)))
