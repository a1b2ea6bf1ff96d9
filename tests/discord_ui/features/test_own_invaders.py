import re

from kaijudex.discord_ui.features.invasion.posts import SECONDS_BETWEEN_EDITS

MARKUP = "@everyone [a](https://b.c) ||d|| <@1> "


async def test_an_invaders_name_stays_text_on_every_screen(club, manager, member):
    name, type = MARKUP.ljust(100, "*"), "||Murk||".ljust(100, "_")
    file = f"name,type,place,invader\n{name},{type},Fog,yes\nWicklet,fire,Rock,\n"
    preview = await manager.runs("pokedex import", file=file.encode())
    assert "Invaders: @\u200beveryone" in preview
    await manager.presses(preview, "Replace")
    assert "It invades this server" in await member.runs("pokedex pokemon", name=name)

    board = await member.runs("invasion start")
    texts = [board.text]
    panel = await member.presses(board, "Defend")
    for _ in range(3):
        texts.append(panel.text)
        await member.presses(panel, panel.buttons[0])
    await club.env.advance_time(SECONDS_BETWEEN_EDITS)
    texts.append(board.text)
    await member.runs("invasion retreat")
    await club.env.advance_time(SECONDS_BETWEEN_EDITS)
    entry = await member.runs("history show", id=1)
    texts += [entry.text, (await member.presses(entry, "Replay")).text]

    for text in texts:
        assert "everyone" in text
        assert not re.search(r"@everyone|(?<!\\)\[a|\|\||<@1>", text)
