import re
from collections import Counter
from pathlib import Path

import pytest


@pytest.mark.parametrize("package", ["bot", "db"])
def test_no_two_classes_share_a_name(package):
    """A model may have the name of what it stores, so each package is checked by itself."""
    files = (Path(__file__).parents[1] / package).rglob("*.py")
    source = "\n".join(file.read_text("utf-8") for file in files)
    names = Counter(re.findall(r"^ *class _?(\w+)[(:]", source, re.MULTILINE))
    assert names
    assert [name for name, count in names.items() if count > 1] == []
