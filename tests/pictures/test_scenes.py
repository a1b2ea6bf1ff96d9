import pytest

from kaijudex.pictures.scenes import (
    HEALTHY,
    MAX_IN_LINE,
    Figure,
    fight_scene,
    line_scene,
    trade_scene,
)
from kaijudex.rules.species import Look
from tests.support.pixels import area_of, opened


def figure(name, hp=12, max_hp=12, type="rock"):
    return Figure(Look(name, (type,), name, 2), hp, max_hp, name)


def test_the_alt_text_carries_all_that_the_line_shows():
    picture = line_scene((figure("Gigan").look, figure("Orga").look), 7)
    assert picture.alt_text == (
        "The line of invaders, from the front: Gigan, Orga. 7 more behind them."
    )


@pytest.mark.parametrize("count", [1, MAX_IN_LINE])
def test_a_line_is_small_and_opaque(count):
    picture = line_scene((figure("Gigan").look,) * count, 0)
    assert len(picture.content) < 48 * 1024
    assert not opened(picture).has_transparency_data
    assert picture.key == {}


def test_a_bar_is_as_long_as_the_hp_left():
    def green(hp):
        return area_of(HEALTHY, fight_scene(figure("Gigan", hp, 100), figure("Orga", 0)))

    assert green(75) / green(100) == pytest.approx(0.75, abs=0.05)
    assert green(0) == 0


def test_a_fight_copes_with_long_names_other_scripts_and_overkill():
    picture = fight_scene(figure("W" * 100, type="T" * 100), figure("🦖", -3, type="怪獣"))
    assert picture.key == {}
    assert picture.alt_text.endswith("🦖 has 0 of 12 HP.")


def test_a_nickname_replaces_the_species_name():
    named = figure("Gigan")._replace(name="Fluffy")
    assert fight_scene(named, figure("Orga")).alt_text.startswith("Fluffy faces Orga.")


def test_a_trade_shows_both_sides():
    gigan, orga = figure("Gigan").look, figure("Orga").look
    assert trade_scene(gigan, orga).alt_text == "Gigan in exchange for Orga."
    assert trade_scene(gigan, orga).content != trade_scene(gigan, gigan).content
