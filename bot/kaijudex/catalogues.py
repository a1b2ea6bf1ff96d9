"""Reads translations straight from their `.po` files, so nothing needs compiling. Internal."""

import gettext
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from kaijudex.resources import DATA

ENGLISH = "en"
FOLDER = DATA / "languages"


class Catalogue(NamedTuple):
    """One language's translations: the forms of each, by its context and its English."""

    messages: dict[tuple[str, str], tuple[str, ...]]
    plural_form: Callable[[int], int] = int

    def find(self, context: str, message: str, count: int | None = None) -> str | None:
        forms = self.messages.get((context, message))
        return forms[0 if count is None else self.plural_form(count)] if forms else None


@cache
def catalogue(language: str) -> Catalogue:
    if language == ENGLISH:
        return Catalogue({})
    from babel.messages.pofile import read_po

    with (FOLDER / f"{language}.po").open("rb") as file:
        read = read_po(file, abort_invalid=True)
    messages = {}
    for message in read:
        english = message.id if isinstance(message.id, str) else message.id[0]
        forms = (message.string,) if isinstance(message.string, str) else message.string or ()
        if english and all(forms) and not message.fuzzy:
            messages[message.context or "", english] = tuple(forms)
    return Catalogue(messages, gettext.c2py(read.plural_expr))
