import pytest

from tests.support.programs import python

pytestmark = pytest.mark.usefixtures("migrated")


def test_the_demo_shows_the_four_uses_and_an_invasion_on_a_database_of_its_own(tmp_path):
    demo = python("-m", "kaijudex", "demo", url=f"sqlite:///{tmp_path}/untouched.sqlite3")
    assert (demo.code, demo.err) == (0, "")
    for expected in (
        "Running upgrade",
        "Gezora, Varan",
        "ivysaur",
        "learned Slash",
        "4 of 4 defeated",
    ):
        assert expected in demo.out
    assert not (tmp_path / "untouched.sqlite3").exists()
