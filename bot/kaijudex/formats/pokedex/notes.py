"""Notes that stay short, however many rows they concern."""

from collections.abc import Collection
from functools import partial
from itertools import islice

from kaijudex.language import Message
from kaijudex.rules.quantities import some_of
from kaijudex.rules.safe_text import quoted


def quoted_list(texts: Collection[str], most: int) -> str:
    return some_of([*map(quoted, islice(texts, most))], most, len(texts))


class Notes:
    """One note for each kind of thing, with a few examples."""

    def __init__(self) -> None:
        self._notes: dict[str, tuple[Message, dict[str, None]]] = {}

    def add(self, note: Message, example: str, **fields: object) -> None:
        """The note is a sentence with the placeholder `{examples}`."""
        if (kind := note(examples="", **fields)) not in self._notes:
            self._notes[kind] = partial(note, **fields), {}
        self._notes[kind][1][example] = None

    def sentences(self) -> list[str]:
        return [note(examples=quoted_list(found, 3)) for note, found in self._notes.values()]
