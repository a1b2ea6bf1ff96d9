"""Which font draws a letter, and that every word stays inside its picture."""

from contextlib import contextmanager
from unittest import mock

import pytest

from kaijudex import language
from kaijudex.discord_ui import create_bot
from kaijudex.pictures import canvas
from kaijudex.pictures.battles import battle_chart, line_at
from kaijudex.pictures.canvas import WIDTH, Font, can_draw
from kaijudex.pictures.history import outcomes
from kaijudex.pictures.scenes import Figure, fight_scene, line_scene
from kaijudex.pictures.world_map import census, world_map
from kaijudex.rules.battles import frames, outline_battle
from kaijudex.rules.elements import STANDARD_TYPES
from kaijudex.rules.history import Stats, Wins
from kaijudex.rules.species import Look
from kaijudex.settings import Settings
from tests.support.programs import kaijudex

NOTO = canvas.system_font()
needs_noto = pytest.mark.skipif(not NOTO, reason="Noto Sans CJK is not installed")
BATTLE = ["Gigan", "Orga", "Godzilla", "Varan", "Mothra", "Mothra", "Godzilla", "Gigan"]


@contextmanager
def host_without_noto(font=""):
    try:
        with mock.patch.object(canvas, "NOTO_SANS_CJK", "none"):
            canvas.use_font(font)
            yield
    finally:
        canvas.use_font("")


def chart(*names):
    return battle_chart(outline_battle(names)[1])


def scene(name):
    fighter = Figure(Look("Gigan", ("rock",), "gigan"), 1, 2, name)
    return fight_scene(fighter, fighter)


def test_without_a_font_a_chart_numbers_japanese_and_a_scene_leaves_it_out():
    with host_without_noto():
        assert can_draw("Flabébé Łódź Việt Ωμέγα Ёжик 12\u202f000\u00a0…")
        assert chart("ゴロザウルス").key == {"(1)": "ゴロザウルス"}
        assert scene("ラドン").content == scene("バラゴン").content != scene("Rodan").content
        assert "apt install fonts-noto-cjk" in kaijudex("doctor").out


@needs_noto
def test_the_systems_font_draws_japanese():
    assert chart("ゴロザウルス").key == {}
    assert scene("ラドン").content != scene("バラン").content
    assert f"drawn with {NOTO}" in kaijudex("doctor").out
    assert not can_draw("🦖")


@needs_noto
def test_a_named_font_draws_too_and_a_missing_one_is_passed_over():
    with host_without_noto(NOTO):
        assert can_draw("怪獣")
    with host_without_noto("missing.ttf"):
        assert not can_draw("怪獣")


@needs_noto
def test_the_bot_and_the_command_line_use_the_font_in_their_settings(sqlite_url, monkeypatch):
    with host_without_noto():
        assert not can_draw("怪獣")
        create_bot(Settings(database_url=sqlite_url, font=NOTO)).dispatcher.close()
        assert can_draw("怪獣")
    for font, is_numbered in (("", True), (NOTO, False)):
        monkeypatch.setenv("KAIJUDEX_FONT", font)
        with host_without_noto():
            saved = kaijudex(
                "battle", "-", "--chart", "a.png", stdin="怪獣王".encode(), url=sqlite_url
            )
        assert ("(1) is 怪獣王" in saved.err) == is_numbered


@pytest.mark.parametrize(
    "draw",
    [
        lambda: chart(*BATTLE),
        lambda: chart(*["Gigan"] * 2000),
        lambda: line_at(next(frames(BATTLE, 2))),
        lambda: line_at(next(frames(BATTLE, 6))),
        lambda: outcomes(Stats(Wins(3, 1), Wins(1, 2), 0, 0, 0, (("Gigan", 1),))),
        lambda: world_map(census({str(n): dict.fromkeys(STANDARD_TYPES, 1) for n in range(13)})),
        lambda: fight_scene(*[Figure(Look("Gigan", ("electric", "fighting"), ""), 1, 2, "Al")] * 2),
        lambda: line_scene((Look("Gigan", ("electric", "fighting"), ""),) * 4, 9),
    ],
)
def test_words_half_as_long_again_are_whole_and_apart(monkeypatch, draw):
    filled, write, spans = language._filled, Font.write, []

    def lengthened(message, fields):
        text = filled(message, fields)
        return text + "e" * (len(text) // 2)

    def record(font, image, x, y, text, align, colour):
        width = font.width_of(text)
        left = x - width * {"left": 0, "centre": 0.5, "right": 1}[align]
        assert "…" not in text
        if text and image.im.size[0] == WIDTH:
            spans.append((left, left + width, y, text))
        write(font, image, x, y, text, align, colour)

    monkeypatch.setattr(language, "_filled", lengthened)
    monkeypatch.setattr(Font, "write", record)
    assert draw().key == {}
    assert spans
    for index, (left, right, y, text) in enumerate(spans):
        assert 0 <= left < right <= WIDTH, text
        for start, end, other_y, other in spans[:index]:
            assert abs(y - other_y) > 20 or end <= left or right <= start, (text, other)
