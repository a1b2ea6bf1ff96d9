"""How a file is read: its layout, the manager's choices, and both between two clicks."""

import json
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

from kaijudex.errors import Refusal
from kaijudex.formats.pokedex import cells
from kaijudex.formats.pokedex.roles import REQUIRED_ROLES, Role
from kaijudex.language import _, pgettext
from kaijudex.rules.names import MAX_NAME_LENGTH
from kaijudex.rules.showing import quoted

Roles = Mapping[Role, tuple[int, ...]]
"""Each role's columns, as indexes from 0."""

USUAL_DEFAULTS = {Role.TYPE: "Normal", Role.CONTINENT: "Everywhere"}


class Column(NamedTuple):
    number: int
    """From 1."""
    heading: str
    examples: tuple[str, ...]

    @property
    def name(self) -> str:
        """Returns what `--column` takes."""
        return self.heading or str(self.number)

    @property
    def cited(self) -> str:
        return (
            quoted(self.heading)
            if self.heading
            else pgettext("a {column} with no heading", "column {number}", number=self.number)
        )


@dataclass(frozen=True)
class Layout:
    """Which column has which role."""

    columns: tuple[Column, ...]
    roles: Roles
    has_header: bool
    guessed: tuple[Role, ...] = ()
    """The roles that were given to a column only because of where it stands."""
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    is_workbook: bool = False
    joins_sheets: bool = False
    """If so, and no column holds the places, each sheet's name is its rows' place."""
    defaults: Mapping[Role, str] = field(default_factory=dict)
    top_rows: tuple[tuple[int, str], ...] = ()
    """The number and first cells of each row that could be chosen as the header."""
    doubtful_row: int | None = None
    """The first row's number, if nothing shows whether it is a species, a title or a header."""

    @property
    def filled(self) -> list[Role]:
        return [role for role in Role if self.roles.get(role)]

    @property
    def missing(self) -> list[Role]:
        given = [*self.filled, *self.defaults, *([Role.CONTINENT] if self.joins_sheets else [])]
        return [role for role in REQUIRED_ROLES if role not in given]

    @property
    def may_be_a_battle(self) -> bool:
        """Says whether the file has names alone, which have not been given a type and a place."""
        used = sum(bool(column.examples or column.heading) for column in self.columns)
        return used == 1 and len(self.sheets) <= 1 and bool(self.missing)

    def columns_of(self, role: Role) -> list[Column]:
        return [self.columns[index] for index in self.roles.get(role, ())]


def overruled(roles: Roles, chosen: Roles) -> dict[Role, tuple[int, ...]]:
    """Applies the chosen columns to the roles. A chosen column leaves the role that it had."""
    taken = {index for indexes in chosen.values() for index in indexes}
    return {
        role: chosen.get(role, tuple(i for i in roles.get(role, ()) if i not in taken))
        for role in Role
    }


@dataclass(frozen=True)
class Choices:
    """What a manager says about a file, in place of the reader's own findings."""

    sheet: str | None = None
    has_header: bool | None = None
    columns: Mapping[Role, tuple[str | int, ...]] = field(default_factory=dict)
    """Headings or numbers as typed, or indexes from 0. A role that is absent is guessed."""
    skip_incomplete: bool = False
    fixes: tuple[str, ...] = ()
    """The typos to fix."""
    fix_all: bool = False
    encoding: str | None = field(default=None, compare=False)
    """The encoding of a file that is not Unicode. No click changes it."""
    defaults: Mapping[Role, str] = field(default_factory=dict)
    """The type or the place for a missing column and for empty cells."""
    header_row: int | None = None
    """The header's number in the file. It overrules `has_header`."""
    all_sheets: bool = False
    adds: bool = False
    """Whether the rows join the present world, and do not replace it."""
    renames: Mapping[str, str] = field(default_factory=dict)
    """From the names of present species to their names in the file."""
    plays_as: Mapping[str, str] = field(default_factory=dict)
    """From the file's own types to standard ones."""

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


@dataclass(frozen=True)
class Draft:
    """The choices, and enough of the last reading to make more without reading the file again."""

    choices: Choices = NO_CHOICES
    layout: Layout = Layout((), {}, has_header=False)
    typos: tuple[str, ...] = ()

    @property
    def fingerprint(self) -> int:
        """Hashes the choices, so that a button knows which it showed. With none, returns 0."""
        if self.choices == NO_CHOICES:
            return 0
        return 1 + zlib.crc32(json.dumps(vars(self.choices)).encode())

    @property
    def choices_for_this_sheet(self) -> Choices:
        """Ties the choices to the sheet that was shown, since columns and headers depend on it."""
        if self.layout.sheets[1:] and not self.choices.all_sheets:
            return replace(self.choices, sheet=self.layout.sheet)
        return self.choices

    def with_columns(self, role: Role, indexes: Sequence[int]) -> Self:
        """Gives a role these columns. All roles become choices, so a new reading matches this."""
        known = sorted(index for index in indexes if 0 <= index < len(self.layout.columns))
        roles = overruled(self.layout.roles, {role: tuple(known)})
        choices = replace(
            self.choices_for_this_sheet, columns=roles, skip_incomplete=False, fixes=()
        )
        usual = {role: USUAL_DEFAULTS[role]} if role in USUAL_DEFAULTS and not known else {}
        layout = replace(
            self.layout, roles=roles, guessed=(), defaults={**usual, **self.layout.defaults}
        )
        return replace(self, choices=choices, layout=layout)

    def to_json(self) -> str:
        columns = [{"heading": c.heading, "examples": c.examples} for c in self.layout.columns]
        choices = {"choices": vars(self.choices), "encoding": self.choices.encoding}
        return json.dumps(vars(self.layout) | choices | {"columns": columns, "typos": self.typos})

    @classmethod
    def from_json(cls, text: str) -> Self:
        kept = json.loads(text, object_hook=_as_it_was)
        kept.pop("version", None)  # 1.2 stored one.
        choices = Choices(**kept.pop("choices") | {"encoding": kept.pop("encoding")})
        typos, columns = kept.pop("typos"), enumerate(kept.pop("columns"), 1)
        kept["guessed"] = tuple(map(Role, kept["guessed"]))
        kept["top_rows"] = tuple(map(tuple, kept["top_rows"]))
        layout = Layout(tuple(Column(number, **column) for number, column in columns), **kept)
        return cls(choices, layout, typos)


def _as_it_was(stored: dict[str, Any]) -> dict[str, Any]:
    """Gives an object back the tuples, and the roles as keys, that JSON made plain."""
    return {
        Role(key) if key in set(Role) else key: tuple(value) if isinstance(value, list) else value
        for key, value in stored.items()
    }
