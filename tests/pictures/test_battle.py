import io

import pytest
from PIL import Image

from kaijudex.pictures.battles import battle_chart, line_at
from kaijudex.pictures.canvas import BLUE, GREEN, ORANGE
from kaijudex.rules.battles import MAX_STEPS_OUTLINED, frames, outline_battle


def chart(*names):
    return battle_chart(outline_battle(names)[1])


def area_of(colour, picture):
    image = Image.open(io.BytesIO(picture.content)).convert("RGB")
    return sum(
        count
        for count, found in image.getcolors()
        if all(abs(a - b) < 16 for a, b in zip(found, colour, strict=True))
    )


def test_a_bar_has_its_guardians_colour_and_is_as_long_as_the_wait():
    picture = chart("Gigan", "Godzilla", "Orga", "Varan", "Megalon", "Mothra")
    assert area_of(GREEN, picture) > 1.5 * area_of(BLUE, picture)
    assert area_of(ORANGE, picture) > 0
    assert picture.alt_text == (
        "Timeline of 6 arrivals. Gigan is defeated by Godzilla. Orga is defeated by Mothra. "
        "Varan is still in line. Megalon is still in line."
    )
    assert area_of(ORANGE, chart("Gigan", "Godzilla")) == 0


def test_a_long_battle_shows_the_length_of_the_line():
    assert "Timeline" in chart(*["Gigan"] * MAX_STEPS_OUTLINED).alt_text
    picture = chart(*["Gigan"] * 600_000, *["Mothra"] * 400_000)
    assert "1,000,000 arrivals, and 200,000 still in line" in picture.alt_text
    assert "600,000" in picture.alt_text


@pytest.mark.parametrize("wave", [1, 50])
def test_peaks_between_two_readings_show(wave):
    picture = chart(*(["Gigan"] * wave + ["Godzilla"] * wave) * 200)
    assert f"The longest was {wave}." in picture.alt_text
    assert area_of(ORANGE, picture) > 10 * area_of(ORANGE, chart(*["Godzilla"] * 400))


@pytest.mark.parametrize("count", [1, 2, MAX_STEPS_OUTLINED, MAX_STEPS_OUTLINED + 1])
@pytest.mark.parametrize("name", ["Mothra", "W" * 100, "ゴジラ", "👾"], ids=range(4))
def test_any_names_can_be_drawn(name, count):
    names = [name] * count
    for picture in (chart(*names), line_at(*frames(names, count - 1))):
        assert Image.open(io.BytesIO(picture.content)).height < 1000


def test_names_that_cannot_be_drawn_or_told_apart_are_in_the_key():
    names = ["🦖", "x" * 99 + "1", "x" * 99 + "2", "Gigan"]
    assert list(chart(*names).key.values()) == names[:3]
    assert list(line_at(*frames(names, 3)).key.values()) == names[:3]
