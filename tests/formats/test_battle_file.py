import pytest

from kaijudex import FileRefused
from kaijudex.errors import Refusal
from kaijudex.formats.battle_file import read_battle
from kaijudex.formats.battle_record import replay, run_and_record, unpack
from tests.support.data import OWNERS_POKEDEX

NAMES = ["Gigan", "King Ghidorah", "Godzilla"]


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("name\nGigan\nKing Ghidorah\nGodzilla", "heading “name”"),
        ("May battle\nRound 2\n\nName\nGigan\nKing Ghidorah\nGodzilla", "“Name” and the title"),
        ("Monsters:\nGigan\nKing Ghidorah\nGodzilla", "heading"),
        ('"Monster",,\nGigan,,\nKing Ghidorah,,\nGodzilla,,', "heading"),
        ("1. Gigan\n2. King Ghidorah\n3. Godzilla", "numbers or bullets"),
        ("1) Gigan\n2) King Ghidorah\n3) Godzilla", "numbers or bullets"),
        ("1.\tGigan\n2.\tKing Ghidorah\n3.\tGodzilla", "numbers or bullets"),
        ("1 Gigan\n2 King Ghidorah\n3 Godzilla", "numbers or bullets"),
        ("- Gigan\n- King Ghidorah\n- Godzilla", "numbers or bullets"),
        ("My battle\n• Gigan\n• King Ghidorah\n• Godzilla", "title “My battle”"),
        ("Gigan, King Ghidorah, Godzilla", "list of names"),
        ("Gigan;King Ghidorah;Godzilla\n", "list of names"),
    ],
)
def test_other_ways_to_type_a_battle_are_read_with_a_note(text, note):
    arrivals = read_battle(text.encode())
    assert arrivals.names == NAMES
    assert note in " ".join(arrivals.notes)


@pytest.mark.parametrize(
    "names",
    [
        ["20000 Fathoms", "3 Heads", "Godzilla"],
        ["Monster Zero", "Monster", "Mothra"],
        ["Ghidorah, the Three-Headed Monster", "Gigan", "Godzilla"],
        ['Gigan "the Hook"', "[x](https://example.com)", "@everyone"],
        ["Mechagodzilla", "Godzilla Junior", "Godzilla"],
        ["x" * 100],
    ],
)
def test_unusual_names_are_kept_as_written(names):
    arrivals = read_battle("\n".join(names).encode())
    assert (arrivals.names, arrivals.notes) == (names, ())


@pytest.mark.parametrize(
    ("line", "note"),
    [
        ("Gezora Moguera Godzilla Mothra", "one name a line"),
        ("Godzila", "“Godzila” fought as a space monster. Did you mean Godzilla?"),
        ("Mothar", "Did you mean Mothra?"),
    ],
)
def test_a_likely_slip_is_read_as_written_with_a_note(line, note):
    arrivals = read_battle(line.encode())
    assert arrivals.names == [line]
    assert note in arrivals.notes[0]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (OWNERS_POKEDEX, "looks like a Pokédex.*one name a line.*/pokedex import"),
        (b"pidgey,flying,Asia", "looks like a Pokédex"),
        (b"name,hp,attack\nGigan,40,12\nOrga,50,9", "table with several columns"),
        (b"monsters\n", "empty"),
        (b"Gigan\n" + b"x" * 101, "Line 2 has a name over the limit of 100"),
        (b"a\n" * 1_000_001, "limit of 1,000,000 names"),
        (b"a\n" * 3_000_000, "limit of 1,000,000 names"),
        (b"a," * 3_000_000, "limit of 1,000,000 names"),
    ],
    ids=lambda value: value if isinstance(value, str) else len(value),
)
def test_refusals(data, message):
    with pytest.raises(FileRefused, match=message):
        read_battle(data)


def test_a_million_names_are_within_the_limit_whatever_the_blank_lines():
    assert len(read_battle(b"name\n" + b"a\n\n" * 1_000_000).names) == 1_000_000


def test_a_stored_battle_replays_and_tallies_spellings_together():
    result, record = run_and_record(["Gigan", "GIGAN", "Gigan", "Orga", *["Mothra"] * 4, "ゴジラ"])
    assert replay(unpack(record.packed)) == result
    assert (record.arrivals, record.defeated, record.tallies) == (9, 4, [("Gigan", 3), ("Orga", 1)])


def test_arrivals_in_a_later_format_are_refused():
    with pytest.raises(Refusal, match="newer Kaijudex"):
        unpack(b"\x02anything")
