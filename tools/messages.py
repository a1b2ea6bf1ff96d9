"""Writes the translators' template from the source, and brings each language's file up to date.

python -m tools.messages
"""

from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po, write_po
from discord.app_commands import Group

import kaijudex
from kaijudex.catalogues import FOLDER, languages
from kaijudex.discord_ui.features import COMMANDS
from kaijudex.discord_ui.runtime.registration import CONTEXT
from kaijudex.storage.pokedex import bundled_species

TEMPLATE = FOLDER / "template.pot"
WITH_CONTEXT = ((1, "c"), 2)
KEYWORDS = {
    "_": None,
    "lazy": None,
    "ngettext": (1, 2),
    "pgettext": WITH_CONTEXT,
    "lazy_pgettext": WITH_CONTEXT,
}
HEADER = """# Kaijudex. docs/translating.md says how to use this file.
#
# {command}   a slash command. Its sentence follows the message above it, as the next step
# {member}    a member's name, of any gender
# {when}      a relative time with its own preposition, such as "in 3 hours"
# {examples}  a few quoted names or cells from a file
msgid ""
msgstr ""
"Content-Type: text/plain; charset=utf-8\\n"
"""


def command_texts(commands=COMMANDS):
    for command in commands:
        yield f"/{command.qualified_name}", command.description
        if isinstance(command, Group):
            yield from command_texts(command.commands)
            continue
        for option in command.parameters:
            where = f"/{command.qualified_name} {option.name}"
            yield where, option.description
            yield from (
                (where, choice.name) for choice in option.choices if choice.value not in languages()
            )


def messages():
    found = Catalog()
    source = Path(kaijudex.__file__).parent
    for file, _, text, comments, context in extract_from_dir(
        source, keywords=KEYWORDS, comment_tags=["Translators:"], strip_comment_tags=True
    ):
        where = [(Path(file).as_posix(), None)]
        found.add(text, locations=where, auto_comments=comments, context=context)
    for where, text in command_texts():
        found.add(text, auto_comments=[where], context=CONTEXT)
    for species in bundled_species():
        found.add(species.description, auto_comments=[species.shown_name], context="description")
    for message in found:
        message.flags.clear()  # Babel takes "50% of" for a placeholder.
    return found


def read(path):
    locale = None if path == TEMPLATE else path.stem.replace("-", "_")  # It gives the plurals.
    with path.open("rb") as file:
        return read_po(file, locale, abort_invalid=True)


def write(path, catalog, header):
    """With the file's own header, since Babel's would add dates and made-up names."""
    with path.open("wb") as file:
        file.write(f"{header}\n".encode())
        write_po(file, catalog, width=0, omit_header=True, ignore_obsolete=True)
    path.write_bytes(path.read_bytes().rstrip() + b"\n")


def main():
    template = messages()
    write(TEMPLATE, template, HEADER)
    for path in FOLDER.glob("*.po"):
        header = path.read_text(encoding="utf-8").partition("\n\n")[0] + "\n"
        catalog = read(path)
        catalog.update(template, no_fuzzy_matching=True)
        write(path, catalog, header)
        print(f"{path.name}: {sum(not all_forms(message) for message in catalog)} to translate")


def all_forms(message):
    return all(message.string) if message.pluralizable else bool(message.string)


if __name__ == "__main__":
    main()
