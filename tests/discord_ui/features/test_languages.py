"""Who reads which language."""

import pytest
from simcord.results import ResponseMessage

from kaijudex.language import speaking, translated
from tests.support.club import Seen
from tests.support.programs import kaijudex


def in_language(language, context, english):
    with speaking(language):
        found = translated(context, english)
    assert found != english
    return found


def said(language, english, context=""):
    return in_language(language, context, english).replace("\u00a0", " ")


def label(language, english):
    return in_language(language, "button", english)


@pytest.fixture
def ana(club):
    return club.join("ana", club.role, locale="es-419")


@pytest.fixture
def yuki(club):
    return club.join("yuki", locale="ja")


async def test_a_board_stays_in_its_starters_language_and_a_panel_is_in_ones_own(club, ana, yuki):
    board = await ana.runs("invasion start")
    await club.restart()
    panel = await yuki.presses(board, label("es", "Defend"))
    assert label("es", "Refresh") not in panel.buttons
    for _ in range(2):  # Send, then strike.
        panel = await yuki.presses(panel, panel.buttons[0])
    await club.env.advance_time(3)
    assert "yuki" in board
    for shown in (board, await yuki.presses(board, label("es", "Refresh"))):
        assert said("es", "Latest", "strikes") in shown
    assert label("es", "Defend") in (await yuki.runs("invasion show")).buttons


async def test_a_challenge_stays_in_its_language_and_a_refusal_does_not(ana, yuki, gift):
    for person in (ana, yuki):
        gift(person, "mew", attacks=["slash"])
    challenge = await ana.runs("monster fight", opponent=yuki.actor)
    refusal = "Only the challenger can withdraw. The challenged member can press Decline."
    assert said("ja", refusal) in await yuki.presses(challenge, label("es", "Withdraw"))
    declined = await yuki.presses(challenge, label("es", "Decline"))
    assert said("es", "Challenge declined") in declined
    again = await ana.runs("monster fight", opponent=yuki.actor)
    assert label("es", "Rematch") in (await yuki.presses(again, label("es", "Accept"))).buttons


async def test_an_offer_stays_in_its_language(ana, yuki, gift):
    gift(ana, "weedle")
    gift(yuki, "mew")
    picker = await ana.runs("monster trade", member=yuki.actor)
    picker = await ana.picks(picker, said("es", "Your monster"), "Weedle")
    preview = await ana.picks(picker, said("es", "Their monster"), "Mew")
    offer = (await ana.presses(preview, label("es", "Send offer"))).followup
    assert said("es", "Traded!") in await yuki.presses(offer, label("es", "Accept"))


async def test_the_schedule_posts_in_the_language_of_the_manager_who_last_saved(club, manager, ana):
    await manager.runs("manage settings", daily=True, hour=club.env.now().hour, sightings=1)
    await ana.runs("manage settings", catches=4)
    await club.env.advance_time(60)
    stored = club.env.backend.messages[club.channel.id].values()
    posts = [Seen(club.env, ResponseMessage(club.env, each)) for each in stored]
    first_buttons = {post.buttons[0] for post in posts if post.buttons}
    assert first_buttons == {label("es", "Defend"), label("es", "Name it")}


async def test_a_manager_chooses_one_language_for_everything(club, ana, yuki):
    board = await yuki.runs("invasion start")
    saved = await ana.runs("manage settings", language="fr")
    assert said("fr", "Settings saved") in saved
    await club.restart()
    refusal = "You cannot challenge yourself. Leave out the opponent to spar."
    assert said("fr", refusal) in await yuki.runs("monster fight", opponent=yuki.actor)
    assert label("fr", "Defend") in (await yuki.presses(board, label("ja", "Refresh"))).buttons

    change = ("server", "settings", str(club.guild.id), "--set", "language=PT_br")
    assert "language: pt-BR" in kaijudex(*change, url=club.settings.database_url).out
    assert said("pt-BR", "Settings") in await ana.runs("manage settings")
    assert said("es", "Settings saved") in await ana.runs("manage settings", language="auto")


async def test_a_language_with_no_translation_gets_english(club):
    assert "Settings" in await club.join("jin", club.role, locale="ko").runs("manage settings")
