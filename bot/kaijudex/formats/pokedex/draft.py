"""Where an import stands between two clicks, and the JSON in which that is kept."""

import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from kaijudex.formats.pokedex.choices import NO_CHOICES, Choices
from kaijudex.formats.pokedex.layout import Column, Layout, overruled
from kaijudex.formats.pokedex.roles import Role

_VERSION = 1
# Posted buttons hold a checksum of these, in this order.
_CHOICES_KEPT = ("sheet", "has_header", "columns", "skip_incomplete", "fixes")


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

    def with_columns(self, role: Role, indexes: Sequence[int]) -> Self:
        """Every role becomes a choice, so that the next reading uses just what was shown."""
        known = sorted(index for index in indexes if 0 <= index < len(self.layout.columns))
        roles = overruled(self.layout.roles, {role: tuple(known)})
        return replace(
            self,
            choices=replace(self.choices, columns=roles, skip_incomplete=False, fixes=()),
            layout=replace(self.layout, roles=roles, guessed=()),
        )

    def to_json(self) -> str:
        layout = self.layout
        return json.dumps(
            {
                "version": _VERSION,
                "choices": _choices_as_json(self.choices),
                "encoding": self.choices.encoding,
                "columns": [{"heading": c.heading, "examples": c.examples} for c in layout.columns],
                "roles": layout.roles,
                "has_header": layout.has_header,
                "guessed": layout.guessed,
                "sheet": layout.sheet,
                "sheets": layout.sheets,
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
        )
        return cls(choices, layout, tuple(kept["typos"]))


def _choices_as_json(choices: Choices) -> dict[str, object]:
    return {name: getattr(choices, name) for name in _CHOICES_KEPT}


def _by_role(columns: dict[str, list[Any]]) -> dict[Role, tuple[Any, ...]]:
    return {Role(role): tuple(indexes) for role, indexes in columns.items()}
