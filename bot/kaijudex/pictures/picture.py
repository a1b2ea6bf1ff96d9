"""A finished picture. Importing this does not load Pillow."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Picture:
    png: bytes
    alt_text: str
    key: Mapping[str, str] = field(default_factory=dict)
    """For each label that is drawn as a number, the name that it stands for."""
