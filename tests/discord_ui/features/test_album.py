import io
from dataclasses import replace

from PIL import Image
from sqlalchemy import update

from kaijudex.pictures import album
from kaijudex.pictures.portraits import art_from
from kaijudex.rules.species import Look, Species
from kaijudex.rules.world import Progress
from kaijudex.services import pokedex
from kaijudex_db.models import Monster
from tests.support.data import ELSEWHERE, MEMBER
from tests.support.pixels import area_of
from tests.support.scenes.monsters import give, import_pokedex
from tests.support.zips import BLUE, RED, picture, shows

GOLD = (255, 208, 72)


def alt_text(seen):
    return seen.message.attachments[0].description


def draw(look, is_caught, art=None):
    with art_from(lambda _: art):
        return album.album_page("Isle", ((look, is_caught),), Progress(0, 1))


async def test_the_album_has_pages_and_continents_and_marks_shinies(club, member, gift):
    for person, species in ((member, "mew"), (member, "ivysaur"), (club.friend, "venusaur")):
        gift(person, species)
    shiny = [gift(member, "bulbasaur").id, gift(club.friend, "ivysaur").id]
    with club.env.bot.dispatcher.store.writing_unlocked() as db:
        db.execute(update(Monster).where(Monster.id.in_(shiny)).values(is_shiny=True))
    seen = await member.runs("pokedex album")
    assert "member has caught 3 of 151.\nPage 1 of 3" in seen
    assert alt_text(seen).endswith("Shiny: Bulbasaur. In colour: Bulbasaur, Ivysaur.")
    await club.friend.presses(seen, "Previous")
    assert "member has caught 3 of 151.\nPage 3 of 3" in seen
    assert alt_text(seen).endswith("silhouettes. In colour: Mew.")
    await member.picks(seen, "Another continent", "Antarctica")
    assert seen.text.startswith("Album: Antarctica\n")
    assert seen.buttons == ["Catch here"]
    await member.picks(seen, "Another continent", "The world")
    assert "Page 1 of 3" in seen
    assert "Did you mean “Asia”" in await member.runs("pokedex album", continent="Aisa")


async def test_another_members_album_is_hidden_while_they_are_blocked(club, member, friend, gift):
    gift(friend, "mew")
    seen = await member.runs("pokedex album", member=friend.actor)
    assert "friend has caught 1 of 151" in seen
    await club.manager.runs("manage block", member=friend.actor)
    assert "blocked" in await member.runs("pokedex album", member=friend.actor)
    assert "blocked" in await member.presses(seen, "Next")


async def test_a_catch_and_a_continent_lead_to_the_pressers_own_album(club, member, friend):
    store = club.env.bot.dispatcher.store
    crowd = [Species(f"Bug {n}", "bug", ("Isle", f"Rock {n % 30}")) for n in range(600)]
    import_pokedex(store, crowd, club.guild.id)
    catch = await member.runs("catch", continent="Isle")
    name = catch.text.partition("!")[0].rpartition("Bug ")[2]
    seen = await member.presses(catch, "Album")
    assert f"1 of 600.\nPage {int(name) // 60 + 1} of 10" in seen
    assert f"In colour: Bug {name}." in alt_text(seen)
    page = await member.runs("pokedex continent", name="Rock 29")
    assert "Album: Rock 29\nfriend has caught 0 of 20" in await friend.presses(page, "Album")
    import_pokedex(store, [Species("Imp", "dark", ("Cave",))], club.guild.id)
    assert "no longer in this server's Pokédex" in await member.presses(seen, "Next")


def test_a_shiny_shows_only_in_its_own_server(store):
    elsewhere = replace(MEMBER, server_id=ELSEWHERE.server_id)
    for actor in (MEMBER, elsewhere):
        give(store, actor, "bulbasaur")
    with store.writing_unlocked() as db:
        db.execute(update(Monster).filter_by(**elsewhere.ids).values(is_shiny=True))
    pages = [pokedex.album(store, actor, actor.user_id, None) for actor in (MEMBER, elsewhere)]
    assert [page.slots[0][0].is_shiny for page in pages] == [False, True]


def test_art_shows_only_once_caught_and_a_photograph_hides_as_a_drawn_shape():
    plain = Look("Wick", ("fire",), "Wick")
    photograph, cut_out = plain._replace(art="photograph"), plain._replace(art="cut-out")
    assert shows(draw(photograph, True, picture(RED, format="JPEG")).content, RED)
    assert draw(photograph, False, picture(RED, format="JPEG")) == draw(plain, False)
    art = Image.new("RGBA", (99, 99))
    art.paste(BLUE, (0, 0, 99, 60))
    art.save(file := io.BytesIO(), "PNG")
    assert shows(draw(cut_out, True, file.getvalue()).content, BLUE)
    hidden = draw(cut_out, False, file.getvalue())
    assert not shows(hidden.content, BLUE)
    assert hidden != draw(plain, False)


def test_a_name_is_written_without_the_signs_that_no_font_has():
    look = Look("Drip", ("water",), "Drip", art="same")
    named, signed, unwritable = (
        draw(look._replace(name=name), True, picture()).content
        for name in ("Drip", "Drip\U0010fffd", "ماء")
    )
    assert named == signed != unwritable


def test_only_a_shiny_has_a_golden_frame():
    look = Look("Drip", ("water",), "Drip")
    assert area_of(GOLD, draw(look._replace(is_shiny=True), True)) > 5000
    assert area_of(GOLD, draw(look, True)) < 100


async def test_catch_here_with_no_catches_left_leads_to_what_is_left(member):
    seen = await member.runs("pokedex album", continent="Asia")
    for _ in range(3):
        await member.presses(seen, "Catch here")
    assert "See what else is left with </today:" in await member.presses(seen, "Catch here")
