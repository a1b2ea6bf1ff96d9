"""What import-linter cannot check about the source."""

import re
from collections import Counter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize("package", ["bot", "db"])
def test_no_two_classes_share_a_name(package):
    """A model may have the name of what it stores, so each package is checked by itself."""
    files = (ROOT / package).rglob("*.py")
    source = "\n".join(file.read_text("utf-8") for file in files)
    names = Counter(re.findall(r"^ *class _?(\w+)[(:]", source, re.MULTILINE))
    assert names
    assert [name for name, count in names.items() if count > 1] == []


def test_only_the_service_with_the_cap_writes_attacks():
    writes = re.compile(
        r".*(?:\b(?:insert|update|delete)\(\s*(?:models\.)?Attack\b|\bAttack\("
        r"|\b(?:INTO|UPDATE|DELETE FROM) attacks\b).*"
    )
    package = ROOT / "bot/kaijudex"
    found = {
        file.relative_to(package).as_posix(): lines
        for file in package.rglob("*.py")
        if (lines := writes.findall(file.read_text("utf-8")))
    }
    assert found.keys() == {"services/attacks.py", "storage/monsters.py"}
    (new_monsters_wait,) = found["storage/monsters.py"]
    assert "slot=0, name=rules.WAIT" in new_monsters_wait
