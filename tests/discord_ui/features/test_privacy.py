import json


async def test_privacy(member):
    await member.runs("monster create", name="Rex")
    export = await member.runs("privacy export")
    assert json.loads(export.files["kaijudex-data.json"])["monsters"][0]["name"] == "Rex"
    question = await member.runs("privacy delete")
    assert export.is_private
    assert question.is_private
    assert "Rex" in await member.runs("monster show")
    await member.presses(question, "Delete my data")
    assert "no monster yet" in await member.runs("monster show")


async def test_an_export_stops_at_its_limit_and_names_the_way_round(member, monkeypatch):
    monkeypatch.setattr("kaijudex.discord_ui.features.privacy._MAX_EXPORT_BYTES", 1000)
    monkeypatch.setattr("kaijudex.services.privacy._MAX_ARRIVALS_EXPORTED", 1)
    for _ in range(2):
        await member.runs("battle", file=b"Rodan")
    assert "The host can export it" in await member.runs("privacy export")

    monkeypatch.setattr("kaijudex.discord_ui.features.privacy._MAX_EXPORT_BYTES", 10_000)
    (export,) = (await member.runs("privacy export")).files.values()
    first, second = json.loads(export)["battle_files"]
    assert first["arrivals"] == "Rodan\n"
    assert second["note"] == "Too much to include. Download it with /history show 2."
