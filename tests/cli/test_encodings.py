import pytest

from tests.support.programs import kaijudex

pytestmark = pytest.mark.usefixtures("migrated")


def test_a_battle_is_read_in_the_encoding_that_is_named():
    fought = kaijudex("battle", "-", "--encoding", "windows-1250", stdin="Żółw".encode("cp1250"))
    assert "thanks to Żółw" in fought.out
    assert "Read as Windows-1250" in fought.err


def test_an_import_is_read_in_the_encoding_that_is_named():
    file = "Yılan;poison;Muş\r\n".encode("cp1254")
    kaijudex("pokedex", "import", "-", "--yes", "--encoding", "cp1254", stdin=file)
    assert "Yılan" in kaijudex("pokedex", "continent", "Muş").out
