import hashlib
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from kaijudex.discord_ui.shared.cards import thumbnail
from kaijudex.pictures.canvas import as_jpeg
from kaijudex.pictures.portraits import SIZE, art_from, portrait, sprite
from kaijudex.pictures.portraits.bodies import BODIES
from kaijudex.pictures.portraits.genes import Genes
from kaijudex.rules.elements import STANDARD_TYPES
from kaijudex.rules.species import BODY_NAMES, Look
from tests.support.pixels import opened
from tests.support.programs import python

LOOKS = [Look(f"Mon {n}", (type,), f"Mon {n}") for type in STANDARD_TYPES for n in range(12)]
ONE_OF_EACH_PLAN = {Genes(look).plan: look for look in LOOKS}


def test_every_body_plan_is_in_use():
    assert ONE_OF_EACH_PLAN.keys() == BODIES.keys() == set(BODY_NAMES)


@pytest.mark.parametrize("body", BODY_NAMES)
def test_a_species_body_and_colour_decide_its_portrait(body):
    look = Look("Brumlok", ("fire",), "Brumlok", body=body, colour="lightseagreen")
    assert portrait(look).alt_text.endswith(f"{body}.")
    assert (32, 178, 170, 255) in {colour for _, colour in sprite(look, 100).getcolors(10_000)}


def test_a_black_coat_leaves_the_face_visible():
    assert min(Genes(Look("Soot", ("dark",), "Soot", colour="#000000")).coat) > 80


@pytest.mark.parametrize(
    ("name", "body"), [("Arcanine", "beast"), ("Nidoran♀", "beast"), ("GEZORA", "jelly")]
)
def test_a_familiar_name_needs_no_body_but_takes_one(name, body):
    look = Look(name, ("flying",), name)
    assert Genes(look).plan == body
    assert Genes(look._replace(body="crab")).plan == "crab"


def test_different_names_get_different_small_portraits():
    files = [portrait(look).content for look in LOOKS]
    assert len(set(files)) == len(LOOKS)
    assert max(map(len, files)) < 8 * 1024


def test_a_name_keeps_its_portrait_in_another_process():
    look = Look("ゴジラ", ("怪獣", "fire"), "ミニラ", 1)
    script = (
        "import hashlib; from kaijudex.pictures.portraits import portrait;"
        "from kaijudex.rules.species import Look;"
        f"print(hashlib.sha256(portrait({look!a}).content).hexdigest())"
    )
    printed = python("-c", script, PYTHONHASHSEED="1").out.strip()
    assert printed == hashlib.sha256(portrait(look).content).hexdigest()


def test_letter_case_makes_no_difference():
    lower, upper = Look("minilla", ("normal",), "minilla"), Look("Minilla", ("Normal",), "MINILLA")
    assert portrait(lower).content == portrait(upper).content


@pytest.mark.parametrize("plan", BODIES)
def test_each_stage_is_larger_and_none_is_cut_off(plan):
    spans = []
    for stage in range(4):
        image = sprite(ONE_OF_EACH_PLAN[plan]._replace(stage=stage), 200)
        left, top, right, bottom = image.getchannel(3).point(lambda alpha: alpha > 200).getbbox()
        assert min(left, top, 200 - right, 200 - bottom) > 0
        spans.append(max(right - left, bottom - top))
    assert spans[0] < spans[1] < spans[2] <= spans[3]


def test_branches_of_a_family_share_a_body_and_are_told_apart():
    branches = [Look(name, ("fire",), "Brumlok", 1) for name in ("Brumlord", "Brumling", "Brumax")]
    assert len({Genes(look).plan for look in branches}) == 1
    assert len({portrait(look).content for look in branches}) == 3


def test_a_second_type_shows():
    look = Look("Brumlok", ("fire",), "Brumlok")
    assert portrait(look).content != portrait(look._replace(types=("fire", "ice"))).content


_NAMES = st.text(st.characters(), min_size=1, max_size=100)


@settings(max_examples=150)
@given(
    _NAMES,
    st.lists(st.sampled_from(STANDARD_TYPES) | _NAMES, min_size=1, max_size=2),
    st.integers(0, 9),
)
def test_any_name_type_and_stage_can_be_drawn(name, types, stage):
    picture = portrait(Look(name, tuple(types), name, stage))
    assert opened(picture).size == (SIZE, SIZE)
    assert picture.alt_text.startswith(name)


def test_a_sheets_own_picture_wins():
    look = Look("Brumlok", ("fire",), "Brumlok")
    assert thumbnail(look._replace(picture="https://example.com/b.png")).endswith("b.png")
    assert thumbnail(look).draw() == portrait(look)


@pytest.mark.parametrize("colour", [None, "white", "black", "gray", "gold", "blue"])
def test_a_shiny_has_another_coat(colour):
    for look in (look._replace(colour=colour) for look in LOOKS[::12]):
        assert math.dist(Genes(look).coat, Genes(look._replace(is_shiny=True)).coat) > 60


@pytest.mark.parametrize("art", [None, "key"])
def test_a_shiny_sparkles_whether_it_is_drawn_or_stored(art):
    look = Look("Brumlok", ("water",), "Brumlok", art=art)
    with art_from({"key": as_jpeg(Image.new("RGB", (64, 64), "navy"))}.get):
        usual, shiny = (sprite(look._replace(is_shiny=shines), 100) for shines in (False, True))
    assert shiny.getpixel((85, 15)) == (255, 226, 92, 255) != usual.getpixel((85, 15))
