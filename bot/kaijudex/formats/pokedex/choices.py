"""What a manager says about a file, in place of the reader's guesses."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from kaijudex.formats.pokedex.roles import Role


@dataclass(frozen=True)
class Choices:
    sheet: str | None = None
    has_header: bool | None = None
    columns: Mapping[Role, tuple[str | int, ...]] = field(default_factory=dict)
    """Headings or numbers as typed, or indexes from 0. A role that is absent is guessed."""
    skip_incomplete: bool = False
    fixes: tuple[str, ...] = ()
    """The typos to fix."""
    fix_all: bool = False
    encoding: str | None = field(default=None, compare=False)
    """That of a file which is not Unicode. It comes with the upload, and no click changes it."""


NO_CHOICES = Choices()
