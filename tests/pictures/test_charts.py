import io

import pytest
from PIL import Image

from kaijudex.pictures.heat_map import heat_map
from kaijudex.pictures.outcomes import outcomes
from kaijudex.rules.pokedex import Pokedex


def pokedex(continents, types):
    """Later continents are larger."""
    return Pokedex(
        {
            f"p{n}": {"name": f"p{n}", "type": types[n % len(types)], "locations": continents[n:]}
            for n in range(len(continents))
        }
    )


def picture(chart):
    return Image.open(io.BytesIO(chart.png))


def test_a_small_world_is_shown_whole_on_an_opaque_ground():
    chart = heat_map(pokedex(["Asia", "Océanie", "Европа"], ["fire", "ice"]))
    assert (picture(chart).mode, chart.key) == ("RGB", {})
    assert "All continents, all types. Европа: fire 2, ice 1; Océanie" in chart.alt_text


def test_a_large_world_shows_its_largest_dozen_and_says_so():
    chart = heat_map(pokedex([f"Route {n}" for n in range(500)], [f"t{n}" for n in range(200)]))
    assert "Largest 12 of 500 continents, largest 12 of 200 types. Route 499" in chart.alt_text
    assert len(chart.alt_text) <= 1024
    assert picture(chart).height <= 1.1 * picture(chart).width


@pytest.mark.parametrize(
    "names", [["カントー", "🌋"], ["The long way round, north", "The long way round, south"]]
)
def test_labels_that_cannot_be_drawn_or_told_apart_are_numbered(names):
    assert set(heat_map(pokedex([*names, "Asia"], ["fire"])).key.values()) == set(names)
    assert outcomes(1, 1, dict.fromkeys([*names, "Gigan"], 1)).key == {
        "(1)": names[0],
        "(2)": names[1],
    }


def test_bars_are_in_proportion():
    image = picture(outcomes(30, 10, {}))
    pixels = {colour: count for count, colour in image.getcolors(2**16)}
    assert pixels[22, 84, 160] / pixels[196, 84, 16] == pytest.approx(3, rel=0.05)


def test_an_empty_history_has_a_chart_too():
    assert "0 battles" in outcomes(0, 0, {}).alt_text
