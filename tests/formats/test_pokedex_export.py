import csv
import io
import json

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from kaijudex import FileRefused
from kaijudex.formats.limits import MIB, POKEDEX_FILE
from kaijudex.formats.pokedex.choices import Choices
from kaijudex.formats.pokedex.fields import parse_species, texts_of, write_pokedex
from kaijudex.formats.pokedex.reader import read_pokedex
from kaijudex.formats.pokedex.roles import Role
from kaijudex.rules.species import Rarity, Species

PIECES = [*"ab=+-@'\";, é\\|ガ1[]/“”\n", "name", "type", "continents", "sep=", "{", "<p>", "none"]
PIECES += [*"}()0", ", and "]
texts = st.lists(st.sampled_from(PIECES), min_size=1, max_size=4).map("".join)


@st.composite
def whole_tables(draw):
    names = draw(st.lists(texts, min_size=1, max_size=4))
    cells = {
        Role.RARITY: st.sampled_from([*Rarity, "Epic", ""]),
        Role.DESCRIPTION: texts | texts.map(lambda text: text * 300),
        Role.PICTURE: texts.map(lambda text: f"https://example.org/{text}") | st.just(""),
        Role.EVOLVES_INTO: st.lists(st.sampled_from(names), max_size=2).map(json.dumps),
    }
    others = list(Role)[1:]
    rows = [[name, *(draw(cells.get(role, texts)) for role in others)] for name in names]
    return [list(Role), *rows]


def species_of(table):
    file = io.StringIO()
    csv.writer(file).writerows(table)
    try:
        return read_pokedex(file.getvalue().encode(), Choices(skip_incomplete=True)).species
    except FileRefused:
        assume(False)


@given(whole_tables() | st.lists(st.lists(texts, min_size=3, max_size=5), min_size=1, max_size=4))
def test_export_then_import_changes_nothing(table):
    species = species_of(table)
    assert read_pokedex(write_pokedex(species)).species == species


@settings(max_examples=30)
@given(whole_tables())
def test_a_form_that_is_sent_back_untouched_changes_nothing(table):
    for species in species_of(table):
        assert parse_species(texts_of(species)) == (species, [])


def test_names_that_are_numbers_keep_their_evolutions():
    species = (Species("1", "a", ("b",), evolves_into=("2",)), Species("2", "a", ("b",)))
    assert read_pokedex(write_pokedex(species)).species == species


def test_the_three_old_roles_export_as_released():
    species = [Species("pidgey", "flying", ("Asia", "North America")), Species("=x", "a", ("b",))]
    assert write_pokedex(species) == (
        b"\xef\xbb\xbfname,type,continents\r\npidgey,flying,Asia,North America\r\n'=x,a,b\r\n"
    )


def test_an_export_holds_every_role():
    first = Species(
        *("mr.mime", "psychic", ("Asia", "Europe"), "fairy", "Mr. Mime", Rarity.RARE),
        *("Mimes, mostly.", "https://example.org/m.png", ("Rime, Mr.",)),
    )
    species = (first, Species("Rime, Mr.", "ice", ("Asia",)))
    exported = write_pokedex(species)
    assert exported.decode("utf-8-sig").splitlines()[:2] == [
        "name,type,second_type,continents,shown_as,rarity,description,picture,evolves_into,"
        "body,colour,invader",
        'mr.mime,psychic,fairy,"Asia, Europe",Mr. Mime,rare,"Mimes, mostly.",'
        'https://example.org/m.png,"[""Rime, Mr.""]",,,',
    ]
    assert read_pokedex(exported).species == species


@pytest.mark.parametrize("delimiter", ",;")
def test_an_export_opens_in_excel_without_formulas(delimiter):
    species = [Species("=1+1", "+bug", ("@Asia",), "-x", "a;=2", description="=SUM(A1)")]
    table = csv.reader(io.StringIO(write_pokedex(species).decode("utf-8-sig")), delimiter=delimiter)
    assert not [cell for row in table for cell in row if cell.startswith(tuple("=+-@"))]


def test_the_export_of_the_largest_file_imports_back():
    row = "{:05}x,bug,Asia," + "d" * 488 + "\n"
    rows = (row.format(n) for n in range((4 * MIB - 40) // len(row.format(0))))
    species = read_pokedex(("name,type,continent,description\n" + "".join(rows)).encode()).species
    exported = write_pokedex(species)
    assert len(exported) > POKEDEX_FILE.max_bytes
    assert read_pokedex(POKEDEX_FILE.read(io.BytesIO(exported))).species == species


def evolving(count, into, length):
    """Each of `count` species evolves into long names, given by their short shown names."""
    targets = [f"{n:_>{length}},t,c,s{n},\n" for n in range(into)]
    shown = ";".join(f"s{n}" for n in range(into))
    rows = [f"p{n},t,c,,{shown}\n" for n in range(count)]
    return "".join(["name,type,continent,shown as,evolves into\n", *targets, *rows]).encode()


@pytest.mark.parametrize(
    ("file", "message"),
    [
        (evolving(170, 500, 100), "An export of that Pokédex would be over the limit of 8 MiB"),
        (evolving(60, 500, 100).replace(b"_", "ガ".encode()), "over the limit of 8 MiB"),
        (evolving(1, 501, 100), "limit of 500 evolutions of one species"),
    ],
    ids=["characters", "bytes", "one cell"],
)
def test_what_would_not_import_back_is_refused(file, message):
    with pytest.raises(FileRefused, match=message):
        read_pokedex(file)


def test_the_longest_list_of_evolutions_imports_back():
    species = read_pokedex(evolving(1, 500, 100).replace(b"_", b"\\")).species
    assert len(species[-1].evolves_into) == 500
    assert read_pokedex(write_pokedex(species)).species == species


def test_an_export_that_is_too_large_is_told_its_own_limit():
    with pytest.raises(FileRefused, match="limit of 8 MiB for an export"):
        read_pokedex(write_pokedex([]).ljust(8 * MIB + 1))


def test_curly_quotes_in_two_cells_do_not_join_them():
    species = (Species("a", "b", ("“Old", "Town”")), Species("c;“d", "e", ("f”",)))
    assert read_pokedex(write_pokedex(species)).species == species
