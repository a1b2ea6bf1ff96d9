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
