"""Notes that stay short, however many rows they concern."""

from collections.abc import Collection
from itertools import islice

from kaijudex.rules.quantities import some_of
from kaijudex.rules.safe_text import quoted


def quoted_list(texts: Collection[str], most: int) -> str:
    return some_of([*map(quoted, islice(texts, most))], most, len(texts))


class Notes:
    """One note for each kind of thing, with a few examples."""

    def __init__(self) -> None:
        self._examples: dict[str, dict[str, None]] = {}

    def add(self, what: str, example: str) -> None:
        self._examples.setdefault(what, {})[example] = None

    def sentences(self) -> list[str]:
        return [f"{what}: {quoted_list(found, 3)}." for what, found in self._examples.items()]
