import pytest

from kaijudex.pictures.canvas import BLUE, ORANGE, Canvas, Picture
from kaijudex.pictures.history import outcomes
from kaijudex.pictures.world_map import census, world_map
from kaijudex.rules.elements import STANDARD_TYPES
from kaijudex.rules.history import Stats, Wins
from tests.support.pixels import area_of, opened


def chart_of(continents, types):
    """Later continents are larger."""
    counts = {name: dict.fromkeys(types, size) for size, name in enumerate(continents, 1)}
    return world_map(census(counts))


def record_of(won, lost, defeated=()):
    return outcomes(Stats(Wins(won, lost), Wins(), 0, 0, 0, tuple((name, 1) for name in defeated)))


def test_a_small_world_is_shown_whole_on_an_opaque_ground():
    chart = chart_of(["Asia", "Océanie", "Европа"], ["fire", "ice"])
    assert not opened(chart).has_transparency_data
    assert chart.key == {}
    assert "All continents · All types. Европа: Fire 3, Ice 3; Océanie" in chart.alt_text


def test_all_eighteen_types_are_shown():
    assert len(census({"Asia": dict.fromkeys(STANDARD_TYPES, 1)}).types) == 18
    assert chart_of(["Asia"], STANDARD_TYPES).key == {}


@pytest.mark.parametrize("types", [12, 13, 18])
@pytest.mark.parametrize("count", [88, 888, 48_000])
def test_counts_have_room_beside_each_other(monkeypatch, types, count):
    cells = []

    def record(canvas, x, y, text, *_, size=30, **__):
        if text[:1].isdigit():
            cells.append((y, x, canvas.width_of(text, size=size), size))

    monkeypatch.setattr(Canvas, "text", record)
    world = {f"Land {n}": dict.fromkeys(list(STANDARD_TYPES)[:types], count) for n in range(12)}
    chart = opened(world_map(census(world)))
    (_, x, width, size), (_, next_x, _, _), *_ = sorted(cells)
    assert (len(cells), chart.height <= chart.width) == (12 * types, True)
    assert next_x - x - width >= 9
    assert size >= 22


def test_a_large_world_shows_its_largest_part_and_says_so():
    chart = chart_of([f"Route {n}" for n in range(500)], [f"t{n}" for n in range(200)])
    assert "Largest 12 of 500 continents · Largest 18 of 200 types. Route 499" in chart.alt_text
    assert len(chart.alt_text) <= 1024
    assert opened(chart).height <= opened(chart).width


@pytest.mark.parametrize(
    "names",
    [["🗾", "🌋"], ["W" * 30 + end for end in ("north", "south")]],
)
def test_labels_that_cannot_be_drawn_or_told_apart_are_numbered(names):
    assert set(chart_of([*names, "Asia"], ["fire"]).key.values()) == set(names)
    assert record_of(1, 1, [*names, "Gigan"]).key == {
        "(1)": names[0],
        "(2)": names[1],
    }


def test_a_repeated_name_keeps_one_label():
    labels = Canvas(10).labels(["Gigan", "🦖", "Gigan", "🦖"], 200)
    assert labels == ["Gigan", "(1)", "Gigan", "(1)"]


def test_a_label_is_cut_to_its_room():
    canvas = Canvas(10)
    (label,) = canvas.labels(["W" * 100], 200)
    assert label.endswith("…")
    assert 170 < canvas.width_of(label) <= 200


@pytest.mark.parametrize("tail", ["", " of the great river, past the mill"])
def test_a_shortened_key_still_tells_long_names_apart(tail):
    start = "The long and winding way round by the "
    names = [f"{start}north{tail}", f"{start}south{tail}", "Z" * 100, "Asia"]
    north, south, other, short = Picture(b"", "", dict(enumerate(names))).short_key(30).values()
    assert "north" in north
    assert "south" in south
    assert max(map(len, (north, south, other))) == 30
    assert short == "Asia"


def test_bars_are_in_proportion():
    chart = record_of(30, 10)
    assert area_of(BLUE, chart) / area_of(ORANGE, chart) == pytest.approx(3, rel=0.05)


def test_an_empty_history_has_a_chart_too():
    assert "0 battles" in record_of(0, 0).alt_text
