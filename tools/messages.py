"""Writes the translators' template from the source, and brings each language's file up to date.

python -m tools.messages
"""

import gettext
import re
from codecs import BOM_UTF8
from pathlib import Path
from string import Formatter

from babel import Locale, UnknownLocaleError
from babel.messages import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import PoFileError, read_po, write_po
from discord.app_commands import Group

import kaijudex
from kaijudex.discord_ui.features import COMMANDS
from kaijudex.discord_ui.runtime.registration import CONTEXT
from kaijudex.language import FOLDER, languages
from kaijudex.rules.elements import STANDARD_TYPES
from kaijudex.rules.species import BODY_NAMES, Rarity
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
# The rules' own words, which the bot looks up with `translated`, by their context.
NAMES = {
    "type": [type.capitalize() for type in STANDARD_TYPES],
    "rarity": [rarity.capitalize() for rarity in Rarity],
    "body": BODY_NAMES,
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
# A comment, a text in quotes, or nothing. Babel takes any letter for a missing quote.
SOUND_LINE = re.compile(r'#.*|(msg\w+(\[\d])?\s*)?"([^"\\]|\\.)*"|')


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
        for continent in species.continents:
            found.add(continent, context="continent")
    for context, texts in NAMES.items():
        for text in texts:
            found.add(text, context=context)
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


def faults(path):
    """Yield the mistakes in a language's file, each with its line."""
    lines = path.read_bytes().removeprefix(BOM_UTF8).splitlines()
    for number, line in enumerate(lines, 1):
        if "\ufffd" in (text := line.decode(errors="replace")):
            yield f"{path.name}, line {number}: is not UTF-8"
            return
        if not SOUND_LINE.fullmatch(text.strip()):
            yield f"{path.name}, line {number}: cannot be read"
            return
    try:
        catalog = read_po(lines, Locale.parse(path.stem, sep="-"), abort_invalid=True)
        if max(map(gettext.c2py(catalog.plural_expr), range(200))) >= catalog.num_plurals:
            raise ValueError("Plural-Forms gives more forms than its nplurals")
    except PoFileError as error:
        yield f"{path.name}, line {error.lineno + 1}: cannot be read"
        return
    except (ValueError, LookupError, UnknownLocaleError) as error:
        yield f"{path.name}: {error}"
        return
    for message in catalog:
        if message.id and any(forms(message.string)) and not message.fuzzy:
            where = f"{path.name}, line {message.lineno}"
            if not all_forms(message):
                yield f"{where}: needs msgstr[0] to msgstr[{catalog.num_plurals - 1}]"
            elif not keeps_placeholders(message):
                yield f"{where}: its {{placeholders}} differ"


def keeps_placeholders(message):
    """Whether each form has the English's. A plural's may leave the count out: "a monster"."""
    free = {("count", "", None)} if message.pluralizable else set()
    try:
        wanted = placeholders(forms(message.id)[-1]) - free
        return all(placeholders(form) - free == wanted for form in forms(message.string))
    except ValueError:  # A brace with no partner.
        return False


def placeholders(text):
    return {part[1:] for part in Formatter().parse(text) if part[1] is not None}


def forms(text):
    return (text,) if isinstance(text, str) else text


if __name__ == "__main__":
    main()
