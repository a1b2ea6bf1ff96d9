import re

import pytest

from kaijudex.discord_ui.framework import controls
from kaijudex.discord_ui.framework.text import clip, command, fit, length, link_commands, plain


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("mr.mime Ho-Oh #1, 1.5: ok", "mr.mime Ho-Oh #1, 1.5: ok"),
        ("[a](http://b) [c](http://d)", r"\[a\](http\://b) \[c\](http\://d)"),
        ("# a\n> b\n- c\n1. d", "\\# a\n\\> b\n\\- c\n1\\. d"),
        ("||_`~\\", r"\|\|\_\`\~\\"),
        ("discord.gg/x :smile: <t:1>", r"discord\.gg/x \:smile: \<t\:1>"),
        ("@here\u202e", "@\u200bhere"),
    ],
)
def test_plain_text(text, shown):
    assert plain(text) == shown


@pytest.mark.parametrize("room", range(12, 45))
def test_a_list_is_cut_between_items_and_counts_the_rest(room):
    text = fit(["abcd"] * 7, room, ", ")
    rest = re.search(r"…and (\d) more", text)
    assert len(text) <= room
    assert text.count("abcd") + int(rest[1] if rest else 0) == 7


@pytest.mark.parametrize("room", [2, 3, 4, 5])
def test_text_is_measured_and_cut_in_utf16_units_between_characters(room):
    assert length("🦖a") == 3
    assert clip("🦖🦖🦖", room) == "🦖" * ((room - 1) // 2) + "…"


def test_lists_and_labels_of_emoji_stay_within_their_limits():
    assert length(fit(["🦖" * 10] * 100, 1024)) <= 1024
    assert length(controls.button("🦖" * 80, "cancel").label) <= 80
    assert length(plain("🦖" * 100, 36)) <= 36


def test_a_flag_in_a_control_is_a_number_that_the_router_can_read():
    assert controls.button("On", "flag", 7, True, False).custom_id == "flag:7:1:0"
    assert controls.option("On", True).value == "1"


def test_a_command_is_clickable_once_its_id_is_known_and_no_member_can_pose_as_one():
    text = command("monster learn")
    assert link_commands(text, {"monster": 42}) == "</monster learn:42>"
    assert link_commands(text, {}) == "`/monster learn`"
    assert link_commands(plain(text), {"monster": 42}) == plain(text)
