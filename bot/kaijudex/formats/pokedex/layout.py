"""A sheet's columns, and the role of each."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from kaijudex.formats.pokedex.roles import REQUIRED_ROLES, Role
from kaijudex.language import pgettext
from kaijudex.rules.safe_text import quoted

Roles = Mapping[Role, tuple[int, ...]]
"""Each role's columns, as indexes from 0."""


class Column(NamedTuple):
    number: int
    """From 1."""
    heading: str
    examples: tuple[str, ...]

    @property
    def name(self) -> str:
        """What `--column` takes."""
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
    """The number of a row that was read as a species, and may be a header."""

    @property
    def filled(self) -> list[Role]:
        return [role for role in Role if self.roles.get(role)]

    @property
    def missing(self) -> list[Role]:
        given = [*self.filled, *self.defaults, *([Role.CONTINENT] if self.joins_sheets else [])]
        return [role for role in REQUIRED_ROLES if role not in given]

    @property
    def may_be_a_battle(self) -> bool:
        """True of names alone, until they are given a type and a place."""
        used = sum(bool(column.examples or column.heading) for column in self.columns)
        return used == 1 and len(self.sheets) <= 1 and bool(self.missing)

    @property
    def doubts(self) -> list[Role]:
        """The roles that a manager should look at first."""
        return [*self.missing, *self.guessed]

    def columns_of(self, role: Role) -> list[Column]:
        return [self.columns[index] for index in self.roles.get(role, ())]


def overruled(roles: Roles, chosen: Roles) -> dict[Role, tuple[int, ...]]:
    """Every role's columns. A column that is chosen for one role leaves the role that it had."""
    taken = {index for indexes in chosen.values() for index in indexes}
    return {
        role: chosen.get(role, tuple(i for i in roles.get(role, ()) if i not in taken))
        for role in Role
    }
