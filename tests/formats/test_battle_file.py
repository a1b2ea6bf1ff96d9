import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

from kaijudex import FileRefused, simulate_battle
from kaijudex.errors import Refusal
from kaijudex.formats.battle_file import read_battle, read_typed_battle, write_battle
from kaijudex.formats.battle_record import run_and_record, stored_names, unpack
from tests.support.data import FIXTURES, OWNERS_POKEDEX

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
        ("ID,Monster\n0,Gigan\n1,King Ghidorah\n2,Godzilla", "column “Monster”"),
        ("1;Gigan\n2;King Ghidorah\n3;Godzilla", "column 2"),
        (",name\n0,Gigan\n1,King Ghidorah\n2,Godzilla", "column “name”"),
        ("Kaiju\tOrder\nGigan\t1\nKing Ghidorah\t2\nGodzilla\t5", "column “Kaiju”"),
        ("May,,\n#,Name,Notes\n1,Gigan,\n,,\n2,King Ghidorah,late\n3,Godzilla,", "“Name”"),
        ("Monster,Notes\nGigan,\nKing Ghidorah,\nGodzilla,", "column “Monster”"),
        ("ID,Monster\n1.0,Gigan\n2.0,King Ghidorah\n3.0,Godzilla", "column “Monster”"),
        ("Time,Who\n9:00,Gigan\n9:05,King Ghidorah\n9:30,Godzilla", "column “Who”"),
        ("| Monster |\n|---|\n| Gigan |\n| King Ghidorah |\n| Godzilla |", "Markdown table"),
        ("|#|Name|\n|:-|--|\n|1|Gigan|\n|2|King Ghidorah|\n|3|Godzilla|", "Markdown table"),
        ("Gigan\n---\nKing Ghidorah\n* * *\nGodzilla", "dividing line “---”"),
        ("# May\n## Gigan\n## King Ghidorah\n## Godzilla", "title “# May”"),
        ("## Wave 1\n- Gigan\n- King Ghidorah\n## Wave 2\n- Godzilla", "title “## Wave 1”"),
        ("- [x] Gigan\n- [ ] King Ghidorah\n- [ ] Godzilla", "numbers or bullets"),
        ("Gigan, King Ghidorah, and Godzilla", "list of names"),
        ("Order of arrival:\nGigan\nKing Ghidorah\nGodzilla", "title “Order of arrival:”"),
        ("Wave 1:\n- Gigan\n- King Ghidorah\nWave 2:\n- Godzilla", "title “Wave 1:” and those"),
        ("- Gigan\n- King Ghidorah\n- **Godzilla**", "bold"),
        ("Nombre\nGigan\nKing Ghidorah\nGodzilla", "heading “Nombre”"),
        ("・Gigan\n・King Ghidorah\n・Godzilla", "numbers or bullets"),
        ("１．Gigan\n２．King Ghidorah\n３．Godzilla", "numbers or bullets"),
        ("（１）Gigan\n（２）King Ghidorah\n（３）Godzilla", "numbers or bullets"),
        ("①Gigan\n②King Ghidorah\n③Godzilla", "numbers or bullets"),
        ("１　Gigan\n２　King Ghidorah\n３　Godzilla", "numbers or bullets"),
        ("1、Gigan\n2、King Ghidorah\n3、Godzilla", "column 2"),
        ("Gigan、King Ghidorah、ゴジラ", "list of names"),
        ("怪獣\nGigan，King Ghidorah，Godzilla", "list of names"),
        ("第１波：\nGigan\nKing Ghidorah\nGodzilla", "title “第１波：”"),
        ("N°;Monstre\n1;Gigan\n2;King Ghidorah\n3;Godzilla", "column “Monstre”"),
        ("Batalla de mayo\nMonstruos\nGigan\nKing Ghidorah\nGodzilla", "and the title"),
        ("> Gigan\n> King Ghidorah\n> Godzilla", "numbers or bullets"),
        ("1. **Gigan**\n2. *King Ghidorah*\n3. `Godzilla`", "bold"),
    ],
)
def test_other_ways_to_type_a_battle_are_read_with_a_note(text, note):
    arrivals = read_battle(text.encode())
    assert arrivals.names == NAMES
    assert note in " ".join(arrivals.notes)


HEADINGS = """Monstres|Monstres :|Liste des monstres|Les monstres de l'espace|Monstruos
Nom du monstre
Monstruos espaciales|Monstros|Lista de monstros|怪獣|怪獣名|【怪獣リスト】|宇宙怪獣：|モンスター
Monsternamen|Wezens|Mostri|Potwory|Монстры|Список монстров|Монстри|Ім'я|怪兽|怪獸名單|괴수 목록
Monstren|Uhyrer|Hirviöt|Canavarlar|Nama monster|**Creatures**|Space monster|monster_name"""


@pytest.mark.parametrize("heading", HEADINGS.replace("\n", "|").split("|"))
def test_a_heading_in_any_known_language_does_not_fight(heading):
    arrivals = read_battle(f"{heading}\nGigan\nGodzilla".encode())
    assert arrivals.names == ["Gigan", "Godzilla"]
    assert arrivals.notes == (f"Skipped the heading “{heading}”.",)


@pytest.mark.parametrize(
    ("name", "guardian"),
    [
        ("ゴジラ", "Godzilla"),
        ("ﾓｽﾗ", "Mothra"),
        ("モスラ", "Mothra"),
        ("ＧＯＤｚｉｌｌａ", "Godzilla"),
    ],
)
def test_a_guardian_may_be_in_katakana_or_full_width(name, guardian):
    arrivals = read_battle(f"{name}\n・ガイガン\n・{name}".encode())
    assert arrivals.names == [guardian, "ガイガン", guardian]
    assert arrivals.notes[1:] == (f"Read “{name}” as {guardian}.",)


@pytest.mark.parametrize(
    "names",
    [["Gigan", "ゴジラ"], ["Monstres", "Mothra"], ["・a", "・b"], ["a、b"]],
)
def test_space_monsters_that_an_earlier_release_stored_are_downloaded_as_such(names):
    assert read_battle(write_battle(names)).names == names


@pytest.mark.parametrize(
    "names",
    [
        ["20000 Fathoms", "3 Heads", "Godzilla"],
        ["Monster Zero", "Monster", "Mothra"],
        ["Ghidorah, the Three-Headed Monster", "Gigan", "Godzilla"],
        ['Gigan "the Hook"', "[x](https://example.com)", "@everyone"],
        ["Mechagodzilla", "Godzilla Junior", "Godzilla"],
        ["Kong, King of Apes", "Sandy", "Godzilla"],
        ["x" * 100],
        ["The Creature", "Gigan", "Godzilla"],
        ["Nomad", "Gigan", "Godzilla"],
        ["キング・ギドラ", "メカゴジラ", "ゴジラ・ジュニア", "Mothra"],
        ["Gorilla", "Moguera", "Morgan", "Mothra Leo", "Mothra"],
        ["Gigan | Orga", "#1 Fan", "Mothra"],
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
        ("Gotzila", "Did you mean Godzilla?"),
        ("ごじら", "Did you mean Godzilla?"),
        ("Годзилла", "Did you mean Godzilla?"),
        ("모스라", "Did you mean Mothra?"),
        ("Ｇｏｄｚｉｌａ", "Did you mean Godzilla?"),
        ("ガイガン・ゴジラ・モスラ", "one name a line"),
        ("もすら（幼虫）", "Did you mean Mothra?"),
        ("Mothar", "Did you mean Mothra?"),
        ("God zilla", "Did you mean Godzilla?"),
        ("Godzilla x2", "Did you mean Godzilla?"),
        ("Godzilla 1954", "Did you mean Godzilla?"),
        ("Mothra - larva", "Did you mean Mothra?"),
        ("Mothra:", "Did you mean Mothra?"),
        ("[Mothra]", "Did you mean Mothra?"),
        ("Mothra 🦋", "Did you mean Mothra?"),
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
        (OWNERS_POKEDEX.replace(b",", b"|"), "looks like a Pokédex"),
        (b"pidgey | flying | Asia, Europe", "looks like a Pokédex"),
        (b"| pidgey | flying | Asia |\n| onix | rock | Asia |", "looks like a Pokédex"),
        (b"My world\npidgey,flying,Asia\nonix,rock,Asia", "looks like a Pokédex"),
        (b"May\nname,hp\nGigan,40\nGodzilla,50", "table with several columns"),
        (b"Gigan\t40\nOrga\t50\nGodzilla", "table with several columns"),
        (b"name,hp,attack\nGigan,40,12\nOrga,50,9", "table with several columns"),
        (b"name,hp\nGigan,40\nGodzilla,50", "table with several columns"),
        (b"order,name\n2,Gigan\n1,Godzilla", "table with several columns"),
        (b"Gigan,Orga\nGodzilla,Mothra", "table with several columns"),
        (b"ID,Monster\n1,\n2,", "table with several columns"),
        (b"ID,Monster", "table with several columns"),
        (b"|" + b"-" * 200_000 + b"x", "over the limit of 100"),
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


@pytest.mark.parametrize("line", ["Gigan, Dragon, Godzilla, Mothra", "Gigan, Dragon"])
def test_one_line_of_names_may_have_a_type_among_them(line):
    assert read_battle(line.encode()).names == line.split(", ")


@pytest.mark.parametrize(
    "line", ["Gigan, King Ghidorah", "Godzilla and Mothra", "Godzilla Mothra", "Gigan & Orga"]
)
def test_several_names_on_one_line_fight_as_one_with_a_note(line):
    arrivals = read_battle(f"Orga\n{line}\nGodzilla".encode())
    assert arrivals.names == ["Orga", line, "Godzilla"]
    assert arrivals.notes == (f"Read line 2, “{line}”, as one space monster. Put one name a line.",)


def test_most_names_may_have_a_comma():
    names = read_battle((FIXTURES / "battle-names-with-commas.txt").read_bytes()).names
    result = simulate_battle(names)
    assert (len(names), result.first_in_line) == (11, "Drake, Elder")
    assert (result.godzilla, result.mothra) == (["Brumlok"], ["Drake, Ashen"])


def test_notes_on_near_misses_are_bounded():
    notes = read_battle("\n".join(f"Godzilla {n}" for n in range(1000)).encode()).notes
    assert notes[10:] == ("So did 990 more that look like a guardian.",)


@pytest.mark.parametrize(
    "typed",
    [
        "name",
        "x" * 101,
        "a," + "x" * 101,
        "a,1,2\nb,3,4",
        "onix,rock,Asia",
        '["a"]',
        "%PDF-",
        "a\a",
    ],
)
def test_a_refusal_of_typed_names_speaks_of_no_file(typed):
    with pytest.raises(FileRefused, match="Type one name a line") as refusal:
        read_typed_battle(typed.encode())
    assert "file" not in str(refusal.value)


PIECES = [
    *["\n", "\n", "\n", " ", ",", ";", "\t", '"', "|", "1", "2", "1. ", "- ", "# ", "**", "---"],
    *[
        "Monster",
        "name",
        "ID",
        "Notes",
        "Gigan",
        "fire",
        "Godzilla",
        "mothra",
        "é",
        "\u0301",
        "\u200d",
    ],
    *["ゴジラ", "、", "・", "怪獣", "sep=", "```", "[", "%PDF-", "# Names, exactly as written"],
]


@settings(max_examples=600)
@given(st.lists(st.sampled_from(PIECES), max_size=16).map("".join))
@example("1. Monster\n2. Gigan\n3. Godzilla")
@example("- 1. Gigan\n- 2. Godzilla")
@example('"Gigan, Orga"')
def test_stored_arrivals_replay_the_same_also_when_uploaded_again(text):
    try:
        names = read_battle(text.encode()).names
    except FileRefused:
        assume(False)
    result, record = run_and_record(names)
    stored = stored_names(record.packed)
    assert simulate_battle(stored) == result
    assert read_battle(write_battle(stored)).names == names


def test_ordinary_names_are_written_with_nothing_added():
    assert write_battle(NAMES) == b"Gigan\nKing Ghidorah\nGodzilla\n"


def test_a_million_names_are_within_the_limit_whatever_the_blank_lines():
    assert len(read_battle(b"name\n" + b"a\n\n" * 1_000_000).names) == 1_000_000


def test_a_stored_battle_replays_and_tallies_spellings_together():
    result, record = run_and_record(["Gigan", "GIGAN", "Gigan", "Orga", *["Mothra"] * 4, "ゴジラ"])
    assert simulate_battle(stored_names(record.packed)) == result
    assert (record.arrivals, record.defeated, record.tallies) == (9, 4, [("Gigan", 3), ("Orga", 1)])


def test_arrivals_in_a_later_format_are_refused():
    with pytest.raises(Refusal, match="newer Kaijudex"):
        unpack(b"\x02anything")
