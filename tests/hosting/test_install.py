"""The package works away from its checkout."""

import re
import shutil
import subprocess
import tomllib
from importlib.util import find_spec

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from kaijudex.language import catalogue
from tests.support.data import ROOT
from tests.support.programs import python
from tests.support.wine import copy_folder

PIP = ("-m", "pip", "--quiet", "--disable-pip-version-check")
OFFLINE = ("--no-deps", "--no-index", "--no-build-isolation")


@pytest.fixture
def source(tmp_path):
    if not find_spec("pip"):
        pytest.skip("pip is not installed")
    folder = tmp_path / "source"
    for name in ("bot", "db", "migrations", "data"):
        copy_folder(ROOT / name, folder / name)
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    return folder


def as_wheel(source):
    assert python(*PIP, "wheel", *OFFLINE, "--wheel-dir", source / "dist", source).code == 0
    return next(source.glob("dist/*.whl"))


def as_git_url(source):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    identity = [
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@localhost",
        "-c",
        "commit.gpgsign=false",
    ]
    for command in (["init"], ["add", "."], ["commit", "-m", "Test"]):
        subprocess.run(["git", *identity, *command], cwd=source, check=True, capture_output=True)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("package", [as_wheel, as_git_url])
def test_an_install_migrates_and_runs_a_battle(source, tmp_path, package):
    site = tmp_path / "site"
    installed = python(*PIP, "install", *OFFLINE, "--no-compile", "--target", site, package(source))
    assert installed.code == 0, installed.err
    source.rename(tmp_path / "elsewhere")
    assert {path.name.partition("-")[0] for path in site.iterdir()} == {
        "bin",
        "kaijudex",
        "kaijudex_db",
    }

    def run(*arguments):
        return python(*arguments, PYTHONPATH=str(site))

    assert str(site) in run("-c", "from kaijudex.resources import DATA; print(DATA)").out
    (script,) = site.glob("bin/kaijudex*")
    assert "up to date" in run(script, "db", "upgrade").out
    assert "Gezora, Varan" in run(script, "battle", site / "kaijudex/data/monsters1.txt").out
    translate = (
        "from kaijudex.language import catalogue; print(catalogue('fr').gettext('Settings'))"
    )
    assert run("-c", translate).out.strip() == catalogue("fr").gettext("Settings") != "Settings"


def test_the_python_api_loads_neither_discord_nor_sqlalchemy():
    loaded = python("-c", "import sys, kaijudex; print(*sys.modules)").out.split()
    assert "kaijudex" in loaded
    assert {"discord", "sqlalchemy"} & set(loaded) == set()


def test_each_dependency_is_bounded_around_its_tested_version():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    pins = re.findall(r"^(\S+)==(\S+)", (ROOT / "constraints.txt").read_text(), re.MULTILINE)
    tested = {canonicalize_name(name): version for name, version in pins}
    lists = [project["dependencies"], *project["optional-dependencies"].values()]
    for wanted in (Requirement(line) for lines in lists for line in lines):
        if wanted.name != "kaijudex":
            assert tested[canonicalize_name(wanted.name)] in wanted.specifier, wanted
            goes_by_date = wanted.name in ("tzdata", "regex")
            operators = {bound.operator for bound in wanted.specifier}
            assert operators == ({">="} if goes_by_date else {">=", "<"}), wanted
