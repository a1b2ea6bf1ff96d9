import pytest

from kaijudex.formats.pokedex.fields import write_pokedex
from kaijudex.formats.pokedex.reader import read_pokedex
from kaijudex.storage.pokedex import bundled_species


def read(headings, *rows):
    lines = [f"Name,Type,Place,{headings}", *(f"m{n},a,b,{row}" for n, row in enumerate(rows))]
    return read_pokedex("\n".join(lines).encode())


def traits_of(reading):
    return [(one.body, one.colour, one.invader) for one in reading.species]


@pytest.mark.parametrize("headings", ["Body,Colour,Invader", "Cuerpo,Color,Invasor"])
def test_traits_are_read_and_export_back(headings):
    reading = read(headings, "Beast,#E85030,", "spirit,Dark Green,sí", "-,none,FALSE")
    expected = [("beast", "#e85030", False), ("spirit", "darkgreen", True), (None, None, False)]
    assert traits_of(reading) == expected
    assert len(reading.notes) == 1
    assert read_pokedex(write_pokedex(reading.species)).species == reading.species


def test_a_heading_gives_no_role_to_mostly_other_values():
    reading = read("Body,Color,Invader", "furry,rojo,Mars", "scaly,azul,Venus", "fish,red,yes")
    assert traits_of(reading) == [(None, None, False)] * 3
    assert reading.notes[1:] == ("Skipped these columns: “Body”, “Color”, “Invader”.",)


def test_the_few_other_values_get_one_note():
    reading = read("Body", "fish", "bird", "crab", "dog", "cat")
    assert [one.body for one in reading.species] == ["fish", "bird", "crab", None, None]
    (note,) = reading.notes[1:]
    assert note.endswith("grub, spirit: “dog”, “cat”.")


def test_the_rows_of_one_species_share_their_traits():
    file = b"name,type,place,body,colour,invader\nm,a,b,,red,\nm,a,c,moth,blue,x"
    assert traits_of(read_pokedex(file)) == [("moth", "red", True)]


def test_a_guardian_never_invades():
    file = b"name,type,place,shown as,invader\nGODZILLA,a,b,,x\nm,a,b,Mothra,x\nGigan,a,b,,x"
    reading = read_pokedex(file)
    assert [one.invader for one in reading.species] == [False, False, True]
    assert reading.notes[-1].endswith("never invade: “GODZILLA”, “m”.")


def test_a_type_called_invader_makes_no_header():
    assert len(read_pokedex(b"Gigan,Invader,Region\nOrga,Invader,Sea").species) == 2


def test_every_bundled_species_has_a_body_and_a_colour():
    species = {one.name: one for one in bundled_species()}
    assert all(one.body and one.colour and not one.invader for one in species.values())
    bodies = [species[name].body for name in ("arcanine", "ekans", "krabby", "goldeen")]
    assert bodies == ["beast", "serpent", "crab", "fish"]
