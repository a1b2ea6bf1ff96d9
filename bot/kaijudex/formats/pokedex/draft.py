"""Where an import stands between two clicks, and the JSON in which that is kept."""

import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from kaijudex.formats.pokedex.choices import NO_CHOICES, Choices
from kaijudex.formats.pokedex.layout import Column, Layout, overruled
from kaijudex.formats.pokedex.roles import REQUIRED_ROLES, Role

_VERSION = 1
# Posted buttons hold a checksum of these, in this order.
_CHOICES_KEPT = ("sheet", "has_header", "columns", "skip_incomplete", "fixes")
# These count only where they are set, so that buttons posted before they existed still match.
_CHOICES_KEPT_IF_SET = ("defaults", "header_row", "all_sheets")


@dataclass(frozen=True)
class Draft:
    """The choices, and enough of the last reading to make more without reading the file again."""

    choices: Choices = NO_CHOICES
    layout: Layout = Layout((), {}, has_header=False)  # noqa: RUF009
    typos: tuple[str, ...] = ()

    @property
    def fingerprint(self) -> int:
        """Lets a button say which choices its preview showed. It is 0 if there are none."""
        if self.choices == NO_CHOICES:
            return 0
        return 1 + zlib.crc32(json.dumps(_choices_as_json(self.choices)).encode())

    @property
    def choices_for_this_sheet(self) -> Choices:
        """A choice of columns or of a header holds only for the sheet that was shown."""
        if self.layout.sheets[1:] and not self.choices.all_sheets:
            return replace(self.choices, sheet=self.layout.sheet)
        return self.choices

    def is_read_as(self, layout: Layout) -> bool:
        """False if another release previewed the file, and read another sheet or other columns."""
        shown = self.layout
        return not shown.columns or (
            shown.sheet == layout.sheet
            and all(shown.roles.get(r, ()) == layout.roles.get(r, ()) for r in REQUIRED_ROLES)
        )

    def with_columns(self, role: Role, indexes: Sequence[int]) -> Self:
        """Every role becomes a choice, so that the next reading uses just what was shown."""
        known = sorted(index for index in indexes if 0 <= index < len(self.layout.columns))
        roles = overruled(self.layout.roles, {role: tuple(known)})
        return replace(
            self,
            choices=replace(
                self.choices_for_this_sheet, columns=roles, skip_incomplete=False, fixes=()
            ),
            layout=replace(self.layout, roles=roles, guessed=(), doubtful_row=None),
        )

    def to_json(self) -> str:
        columns = [{"heading": c.heading, "examples": c.examples} for c in self.layout.columns]
        return json.dumps(
            {
                **vars(self.layout),
                "columns": columns,
                "version": _VERSION,
                "choices": _choices_as_json(self.choices),
                "encoding": self.choices.encoding,
                "typos": self.typos,
            }
        )

    @classmethod
    def from_json(cls, text: str | None) -> Self:
        """A file that an earlier release is holding has no draft."""
        if text is None:
            return cls()
        kept = json.loads(text)
        made = kept["choices"]
        made |= {"columns": _by_role(made["columns"]), "fixes": tuple(made["fixes"])}
        made["defaults"] = _defaults_in(made)
        choices = Choices(**made, encoding=kept.get("encoding"))
        layout = Layout(
            columns=tuple(
                Column(number, column["heading"], tuple(column["examples"]))
                for number, column in enumerate(kept["columns"], 1)
            ),
            roles=_by_role(kept["roles"]),
            has_header=kept["has_header"],
            guessed=tuple(map(Role, kept["guessed"])),
            sheet=kept["sheet"],
            sheets=tuple(kept["sheets"]),
            is_workbook=kept.get("is_workbook", False),
            joins_sheets=kept.get("joins_sheets", False),
            defaults=_defaults_in(kept),
            top_rows=tuple(map(tuple, kept.get("top_rows", ()))),
            doubtful_row=kept.get("doubtful_row"),
        )
        return cls(choices, layout, tuple(kept["typos"]))


def _choices_as_json(choices: Choices) -> dict[str, object]:
    names = [*_CHOICES_KEPT, *(name for name in _CHOICES_KEPT_IF_SET if getattr(choices, name))]
    return {name: getattr(choices, name) for name in names}


def _defaults_in(kept: dict[str, Any]) -> dict[Role, str]:
    return {Role(role): text for role, text in kept.get("defaults", {}).items()}


def _by_role(columns: dict[str, list[Any]]) -> dict[Role, tuple[Any, ...]]:
    return {Role(role): tuple(indexes) for role, indexes in columns.items()}
