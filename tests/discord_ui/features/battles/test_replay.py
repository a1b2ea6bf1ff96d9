from kaijudex.discord_ui.features.battles import FRAMES_AT_ONCE
from kaijudex.services.admission import COSTLY_PER_MINUTE
from tests.support.data import BEATEN


async def test_anyone_steps_privately_through_a_battle_even_across_a_restart(club, member, friend):
    battle = await member.runs("battle", file=BEATEN)
    replay = await friend.presses(battle, "Replay")
    assert replay.is_private
    assert "Arrival 1 of 6" in replay
    assert replay.buttons == ["Next", "Last"]

    await friend.presses(replay, "Next")
    assert "**Moguera** joins the back" in replay
    assert "`front` ← Gezora ← Moguera ← `back`" in replay
    await club.restart()
    await friend.presses(replay, "Next")
    assert "**Mothra** defeats **Gezora**" in replay
    assert "Mothra defeats Gezora" in replay.message.attachments[0].description
    await friend.presses(replay, "Last")
    assert "The line is empty" in replay
    assert "The space monsters were beaten!" in replay
    assert replay.buttons == ["First", "Back"]
    await friend.presses(replay, "Back")
    assert "`front` ← Varan ← `back`" in replay
    await friend.presses(replay, "First")
    assert "Arrival 1 of 6" in replay
    assert "were beaten" in battle


async def test_stepping_through_a_large_battle_does_not_reach_the_rate_limit(member):
    size = 70 * FRAMES_AT_ONCE + 5
    await member.runs("battle", file="\n".join(f"K{n + 1}" for n in range(size)).encode())
    replay = await member.presses(await member.runs("history show", id=1), "Replay")
    await member.presses(replay, "Last")
    for _ in range(COSTLY_PER_MINUTE):
        await member.presses(replay, "Back")
    position = size - COSTLY_PER_MINUTE
    assert f"Arrival {position:,} of" in replay
    assert f"K8 ← *{position - 9:,} more* ← K{position} ← `back`" in replay


async def test_a_deleted_battle_cannot_be_replayed(member):
    replay = await member.presses(await member.runs("battle", file=BEATEN), "Replay")
    await member.presses(await member.runs("history delete", id=1), "Delete")
    assert "has no #1" in await member.presses(replay, "Next")


async def test_names_stay_text(member):
    replay = await member.presses(await member.runs("battle", file=b"a_b *c* <@1>"), "Replay")
    assert "*c*" not in replay
    assert "<@1>" not in replay
