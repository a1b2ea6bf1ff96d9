"""The manual stays true to the code."""

import doctest
import re
from pathlib import Path

import click
import pytest

from kaijudex.rules.elements import STANDARD_TYPES, factor
from kaijudex.rules.monster import BASE_DAMAGE, attack_key
from kaijudex.settings import VARIABLES
from kaijudex_db.models import Base
from tests.support.data import ROOT, all_rows
from tests.support.programs import kaijudex
from tests.support.surface import slash_commands, terminal_commands

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *ROOT.glob("docs/*.md")]


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def rows(name, first_cell):
    cells = (
        [cell.strip(" `") for cell in line.split("|")[1:-1]] for line in page(name).splitlines()
    )
    return [row for row in cells if row and re.match(first_cell, row[0])]


def test_the_slash_commands_are_listed_with_their_options():
    assert {row[0] for row in rows("commands.md", "/")} == {
        " ".join([name, *(p.name if p.required else f"[{p.name}]" for p in command.parameters)])
        for name, command in slash_commands().items()
    }


def test_the_terminal_commands_are_listed_with_their_arguments():
    def usage(parameter):
        is_option = isinstance(parameter, click.Option)
        word = parameter.opts[0] if is_option else parameter.human_readable_name
        return word if parameter.required else f"[{word}]"

    assert {row[0] for row in rows("commands.md", "kaijudex ")} == {
        " ".join([name, *(usage(p) for p in command.params if p.expose_value)])
        for name, command in terminal_commands().items()
    }


def test_the_settings_are_listed_with_their_defaults():
    listed = {name: default for name, default, _ in rows("settings.md", "[A-Z_]+$")}
    assert listed.keys() == VARIABLES.keys()
    for name, setting in VARIABLES.items():
        if setting.default and isinstance(setting.default, str | int):
            assert listed[name] == str(setting.default)


def types_taking(attack, times):
    return ", ".join(type for type in sorted(STANDARD_TYPES) if factor(attack, type) == times)


def test_the_players_guide_has_the_real_attacks():
    assert {attack_key(name): cells for name, *cells in rows("playing.md", "(?!Attack$)[A-Z]")} == {
        attack: [str(damage), *(types_taking(attack, f) for f in (2, 0.5, 0))]
        for attack, damage in BASE_DAMAGE.items()
    }


def test_the_architecture_names_every_table():
    assert Base.metadata.tables.keys() <= set(re.findall(r"\w+", page("architecture.md")))


def test_the_example_of_the_models(url):
    kaijudex("monster", "learn", "slash", url=url)
    path = str(ROOT / "docs/architecture.md")
    assert doctest.testfile(path, False, globs={"url": url}, encoding="utf-8").failed == 0
    rows = all_rows(url)
    assert rows["monsters"] == rows["attacks"] == []


def test_the_python_example():
    failed, tried = doctest.testfile(str(ROOT / "docs/commands.md"), False, encoding="utf-8")
    assert failed == 0
    assert tried > 0


@pytest.mark.parametrize(
    "example",
    re.findall(r"```console\n(.*?)```", page("files.md"), re.DOTALL),
    ids=lambda text: text.split()[2],
)
def test_the_file_examples(example, sqlite_url):
    for step in example.split("$ ")[1:]:
        line, _, shown = step.partition("\n")
        program, *arguments = line.split()
        if program == "cat":
            Path(arguments[0]).write_text(shown, encoding="utf-8")
        else:
            outcome = kaijudex(*arguments, url=sqlite_url)
            notes = re.sub("(Changed the local data|Stored as).*\n", "", outcome.err)
            assert notes + outcome.out == shown


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    links = re.findall(r"\]\((?!https:)([^)#]+)", path.read_text(encoding="utf-8"))
    assert [link for link in links if not (path.parent / link).exists()] == []


def test_the_source_paths_exist():
    """A path starts at the repository or at the package."""
    text = "\n".join(path.read_text(encoding="utf-8") for path in PAGES)
    named = set(re.findall(r"`(\w[\w/]*/(?:[\w-]+\.\w+)?|\w+\.py)`", text))
    assert {"services/attacks.py", "rules/"} <= named
    roots = (ROOT, ROOT / "bot/kaijudex")
    assert [name for name in named if not any((root / name).exists() for root in roots)] == []
