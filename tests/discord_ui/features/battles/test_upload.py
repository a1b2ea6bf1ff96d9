import io
import zipfile

import pytest

from kaijudex.discord_ui.framework import delivery
from tests.support.club import Person
from tests.support.data import BEATEN, LOST, all_rows


async def test_the_sample_battles(member):
    beaten = await member.runs("battle", file=BEATEN)
    assert beaten.text.splitlines()[:3] == [
        "The space monsters were beaten!",
        "Godzilla defeated: Moguera",
        "Mothra defeated: Gezora, Varan",
    ]
    assert not beaten.is_private
    lost = await member.runs("battle", file=LOST)
    assert lost.text.splitlines()[0] == "Oh no! The space monsters won thanks to Mechagodzilla"
    assert "Godzilla defeated: Hedorah" in lost
    assert "1 still in line" in lost
    assert lost.files["battle.png"][:4] == b"\x89PNG"
    assert "Baragon is defeated by Mothra" in lost.message.attachments[0].description
    assert "thanks to Gigan" in await member.runs("battle", file=b"Godzilla\nGigan")
    assert "Mothra defeated: nobody" in await member.runs("battle", file=b"Mothra")


async def test_names_can_be_typed_even_across_a_restart(club, member):
    form = await member.actor.slash(club.channel, "battle")
    assert "Gezora" in str(form.modal)
    await club.restart()
    typed = member.sees(await member.actor.submit_modal(form, {"names": "Godzila"}))
    assert "thanks to Godzila" in typed
    assert "Did you mean Godzilla?" in typed


async def test_a_long_result_is_summarised_with_the_whole_report_attached(member):
    names = [f"Monster {number}" for number in range(30_000)]
    reply = await member.runs("battle", file="\n".join(names + ["Mothra"] * 30_000).encode())
    assert "Monster 11 and 29,988 more" in reply
    # It is deferred, because uploading the report could take over three seconds.
    assert member.env.http_requests[-1].path.endswith("/messages/@original")
    assert ", ".join(names).encode() in reply.files["report.txt"]
    assert (await member.runs("history show", id=1)).files.keys() >= {"report.txt", "arrivals.txt"}


@pytest.mark.parametrize(
    ("file", "message"),
    [(b"", "empty"), (bytes(range(256)) * 300, "binary"), (b"a" * (16 * 2**20 + 1), "16 MiB")],
    ids=["empty", "binary", "oversized"],
)
async def test_a_bad_file_is_refused_and_nothing_is_stored(member, sqlite_url, file, message):
    reply = await member.runs("battle", file=file)
    assert message in reply
    assert reply.is_private
    assert all_rows(sqlite_url)["battles"] == []


async def test_a_failed_download_is_explained_and_an_oversized_file_is_never_fetched(
    club, member, monkeypatch
):
    monkeypatch.setattr(club.env.backend.cdn, "get", lambda url: None)
    failed = await member.runs("battle", file=BEATEN)
    assert "could not download" in failed
    assert failed.is_private
    assert "4 MiB" in await club.manager.runs("pokedex import", file=bytes(4 * 2**20 + 1))


async def test_a_file_too_large_for_discord_is_zipped_or_else_named(member, monkeypatch):
    arrivals = b"Gigan\n" * 1000
    await member.runs("battle", file=arrivals)
    monkeypatch.setattr(delivery, "ROOM_IN_A_MESSAGE", 1000)
    zipped = (await member.runs("history show", id=1)).files["arrivals.txt.zip"]
    assert zipfile.ZipFile(io.BytesIO(zipped)).read("arrivals.txt") == arrivals

    monkeypatch.setattr(delivery, "ROOM_IN_A_MESSAGE", 10)
    reply = await member.runs("history show", id=1)
    assert list(reply.files) == ["battle.png"]
    assert "command line" in reply


async def test_other_servers_and_direct_messages_have_data_of_their_own(club, member):
    user = club.env.create_user("traveller")
    other = club.env.create_guild()
    here = Person(club.env, club.guild.add_member(user), club.channel)
    there = Person(club.env, other.add_member(user), other.create_text_channel("general"))
    await here.runs("battle", file=BEATEN)
    await here.runs("monster create", name="Rex")

    assert "has no #1" in await there.runs("history show", id=1)
    assert "no monster yet" in await there.runs("monster list")
    assert "Nothing yet" in member.sees(await user.slash("history list"))
    own_world = await user.slash("pokedex import", file=("mine.txt", b"zed,bug,Attic"))
    assert "Replace" in member.sees(own_world).buttons


async def test_an_empty_form_runs_the_example_that_it_shows(member):
    first = await member.runs("battle", file=LOST)
    new = next(item for item in first.controls if item["label"] == "New battle")
    form = await member.actor.click(first.message, custom_id=new["custom_id"])
    box = form.modal["components"][0]["component"]
    assert box["placeholder"].split() == BEATEN.decode().split()
    assert not box.get("value")
    fought = member.sees(await member.actor.submit_modal(form, {"names": ""}))
    assert "Mothra defeated: Gezora, Varan" in fought
    assert not fought.is_private


async def test_history_keeps_the_notes_and_a_file_that_fights_the_same(member):
    first = await member.runs("battle", file=b"1. Monster\n2. Gigan\n3. Godzilla")
    shown = await member.runs("history show", id=1)
    assert "Read as a list" in shown
    again = await member.runs("battle", file=shown.files["arrivals.txt"])
    assert again.text.splitlines()[:3] == first.text.splitlines()[:3]


async def test_a_report_and_an_old_button_are_answered_in_the_members_language(club):
    ana = club.join("ana", locale="es-419")
    reply = await ana.runs("battle", file=b"Rodan\nMothra\n" * 13)
    assert (
        "Godzilla derrotó a: nadie\nMothra derrotó a: Rodan," in reply.files["report.txt"].decode()
    )
    assert "out of date" not in (answer := await ana.forges(reply, "retired:1"))
    assert "comando" in answer
