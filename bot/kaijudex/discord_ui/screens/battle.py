"""A battle's result, and the form for typing one."""

import discord

from kaijudex.discord_ui.actions.battle import BattleAction
from kaijudex.discord_ui.framework.reply import File, Reply
from kaijudex.discord_ui.framework.text import plain
from kaijudex.discord_ui.screens.common import GREEN, RED, add_notes, card
from kaijudex.storage.battles import INVASION, BattleSummary
from kaijudex.wording.battle_excerpt import NAMES_SHOWN, WIDTH_SHOWN, Excerpt
from kaijudex.wording.reports import counted, headline, some_of

_SAMPLE = "Gezora\nMoguera\nMothra\nGodzilla\nVaran\nMothra"


def form() -> discord.ui.Modal:
    modal = discord.ui.Modal(title="Who arrives, in order?", custom_id=BattleAction.TYPED_BATTLE)
    names: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
        label="One name a line",
        custom_id="names",
        style=discord.TextStyle.paragraph,
        default=_SAMPLE,
        max_length=4000,
    )
    modal.add_item(names)
    modal.stop()  # Its submission is routed by id, so it survives a restart.
    return modal


def result(battle: BattleSummary, excerpt: Excerpt, *lines: str) -> Reply:
    first = battle.first_in_line
    embed = card(
        headline(first and plain(first)),
        *lines,
        colour=RED if first else GREEN,
        footer=[
            f"{'Invasion' if battle.kind == INVASION else 'Battle'} #{battle.number}",
            counted(battle.arrivals, "arrival"),
            f"{battle.defeated:,} defeated",
            "More in /history list",
        ],
    )
    for guardian, (names, total) in excerpt.defeats.items():
        defeated = some_of([plain(name, WIDTH_SHOWN) for name in names], NAMES_SHOWN, total)
        embed.add_field(name=f"{guardian} defeated", value=defeated or "nobody", inline=False)
    files = [File(name, data) for name, data in excerpt.files.items()]
    return Reply(embed, files=files + add_notes(embed, excerpt.notes))
