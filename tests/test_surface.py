"""What the docs show is pinned in fixtures/surface.txt, so that no break can go unnoticed."""

import inspect
import json
import re
from contextlib import closing
from dataclasses import fields
from operator import attrgetter

import pytest

import kaijudex as api
from kaijudex.actor import LOCAL, Actor
from kaijudex.discord_ui import create_bot
from kaijudex.services import open_store
from kaijudex.settings import VARIABLES, Settings
from tests.support.data import BEATEN, FIXTURES, MEMBER, OWNERS_POKEDEX, ROOT
from tests.support.programs import kaijudex
from tests.support.scenes.fights import spar
from tests.support.surface import slash_commands, terminal_commands

# In an order in which each finds something to show. History's #1 is a fight.
JSON_COMMANDS = """
    battle - --steps; history show 1; history show 2; history list; history stats;
    history delete 2;
    pokedex import - --yes; pokedex continent Asia; pokedex pokemon ivysaur; pokedex type grass;
    pokedex world; pokedex count ivysaur; pokedex route ivysaur; pokedex export; pokedex types;
    pokedex edit ivysaur --set rarity=rare; pokedex remove ivysaur -y; pokedex reset -y;
    monster create Rex; monster learn slash; monster forget slash; monster show; monster list;
    monster select Rex; monster rename Rex Zed; monster release Zed -y; monster attacks;
    privacy delete -y; server settings 0; server list; server remove 0 -y; db status;
    doctor
"""
KEYED_BY_DATA = {"types", "attacks", "continents", "catch", "most_defeated", "columns"}
NEVER_CALLED = {"BattleResult", "FileRefused", "Step"}


def signature(function):
    parameters = inspect.signature(function).parameters.values()
    return ", ".join(str(parameter.replace(annotation=parameter.empty)) for parameter in parameters)


def python_names():
    for name in api.__all__:
        thing = getattr(api, name)
        yield name if name in NEVER_CALLED else f"{name}({signature(thing)})"
        for method, function in vars(thing).items():
            if inspect.isfunction(function) and not method.startswith("_"):
                yield f"{name}.{method}({signature(function)})"
    yield from (f"Monster().{attribute}" for attribute in vars(api.Monster("Rex")))
    yield from (f"Settings.{field.name}" for field in fields(Settings))
    yield f"create_bot({signature(create_bot)})"


def json_fields(value, path=""):
    if isinstance(value, list) and value:
        yield from json_fields(value[0], f"{path}[]")
    elif isinstance(value, dict):
        is_data = path.rpartition(".")[2] in KEYED_BY_DATA
        for key, inner in value.items():
            yield from json_fields(inner, f"{path}.{'*' if is_data else key}")
    else:
        yield path


def json_surface(url):
    for line in map(str.split, JSON_COMMANDS.split(";")):
        stdin = BEATEN if line[0] == "battle" else OWNERS_POKEDEX
        data = json.loads(kaijudex(*line, "--json", stdin=stdin, url=url).out)
        yield from (f"json {' '.join(line[:2])} {path}" for path in json_fields(data))


def surface(url):
    yield from (f"python {name}" for name in python_names())
    yield from (f"setting {name}" for name in VARIABLES)
    for name, command in slash_commands().items():
        yield name
        for option in command.parameters:
            need = "required" if option.required else "optional"
            yield f"{name} {option.name}: {option.type.name}, {need}"
    for name, command in terminal_commands(with_groups=True).items():
        yield name
        for parameter in command.params:
            yield from (f"{name} {flag}{'!' * parameter.required}" for flag in parameter.opts)
    yield from json_surface(url)


def is_in_the_docs(line):
    """Whether the page of commands shows a JSON field or a method. It shows all the rest."""
    page = (ROOT / "docs/commands.md").read_text(encoding="utf-8")
    shown = set(re.findall(r"`(\w+)`", page))
    if line.startswith("json"):
        return shown.issuperset(re.findall(r"\.(\w+)", line))
    member = re.match(r"python (?:Monster|Dragon|Ghost|Queue)(?:\(\))?\.(\w+)", line)
    return not member or member[1] in shown


def has_only_grown(line, current):
    """Whether all that a pinned line allowed still works, though it now reads otherwise."""
    if line.endswith(", required"):
        return line.replace(", required", ", optional") in current
    if line.endswith("!"):
        return line[:-1] in current
    if not (call := re.fullmatch(r"python (\S+)\((.*)\)", line)):
        return False
    name, parameters = call.groups()
    names = [parameter.partition("=")[0] for parameter in parameters.split(", ") if parameter]
    required = [parameter for parameter in parameters.split(", ") if parameter.isidentifier()]
    try:
        takes = inspect.signature(attrgetter(name)(api)).bind
        takes(**dict.fromkeys(names))
        takes(*names)
        takes(*required)
    except (AttributeError, TypeError):
        return False
    return True


@pytest.mark.parametrize(
    "line",
    [
        "python Monster.add_attack(self, move)",
        "python Monster()",
        "python Kraken(name)",
        "/catch bait: string, required",
        "setting KAIJUDEX_COLOUR",
    ],
)
def test_a_break_is_not_taken_for_growth(line):
    assert not has_only_grown(line, current=set())


def test_the_public_surface_is_as_pinned(sqlite_url):
    with closing(open_store(Settings(database_url=sqlite_url))) as store:
        spar(store, Actor(LOCAL, LOCAL, MEMBER.now))
    pinned = set((FIXTURES / "surface.txt").read_text(encoding="utf-8").splitlines())
    current = set(surface(sqlite_url))
    gone = sorted(line for line in pinned - current if not has_only_grown(line, current))
    assert not gone, f"Released programs rely on these: {gone}"
    new = sorted(filter(is_in_the_docs, current - pinned))
    assert not new, f"Add to tests/fixtures/surface.txt: {new}"
