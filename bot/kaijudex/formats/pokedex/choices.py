"""What a manager says about a file, in place of the reader's guesses."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from kaijudex.errors import Refusal
from kaijudex.formats.pokedex import cells
from kaijudex.formats.pokedex.roles import Role
from kaijudex.language import _
from kaijudex.rules.names import MAX_NAME_LENGTH
from kaijudex.rules.safe_text import quoted

USUAL_DEFAULTS = {Role.TYPE: "Normal", Role.CONTINENT: "Everywhere"}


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
    defaults: Mapping[Role, str] = field(default_factory=dict)
    """The type or the place for a missing column and for empty cells."""
    header_row: int | None = None
    """Its number in the file. It overrules `has_header`."""
    all_sheets: bool = False

    @property
    def says_header(self) -> bool:
        return bool(self.header_row or self.has_header)


NO_CHOICES = Choices()


def checked_default(role: Role, typed: str) -> str:
    if role not in USUAL_DEFAULTS:
        raise Refusal(_("Only the type and the continent can have a default."))
    text = cells.text_of(typed)
    items = cells.types_in(text) if role is Role.TYPE else cells.places_in(text)
    if not items or len(text) > MAX_NAME_LENGTH or any(map(cells.is_number, items)):
        raise Refusal(
            _(
                "{value} cannot be a default. Give a name of up to {limit} characters "
                "that is not a number.",
                value=quoted(text),
                limit=MAX_NAME_LENGTH,
            )
        )
    return text
