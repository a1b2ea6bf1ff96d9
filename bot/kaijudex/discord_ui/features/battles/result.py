"""A battle's result."""

from enum import StrEnum

import discord

from kaijudex.discord_ui.features.battles.replay import replay_button
from kaijudex.discord_ui.framework import Reply
from kaijudex.discord_ui.framework.controls import button
from kaijudex.discord_ui.framework.drawing import Drawing
from kaijudex.discord_ui.framework.reply import File
from kaijudex.discord_ui.framework.text import plain
from kaijudex.discord_ui.shared.cards import GREEN, RED, add_notes, card
from kaijudex.pictures.battle import battle_chart
from kaijudex.rules.history import BattleSummary
from kaijudex.rules.quantities import some_of
from kaijudex.services.battle_excerpts import NAMES_SHOWN, WIDTH_SHOWN, Excerpt
from kaijudex.wording.battles import headline
from kaijudex.wording.counts import counted


class BattleAction(StrEnum):
    TYPED_BATTLE = "battle.typed"
    NEW_BATTLE = "battle.new"


def battle_result(battle: BattleSummary, excerpt: Excerpt, *lines: str) -> Reply:
    first = battle.first_in_line
    embed = card(
        headline(first and plain(first)),
        *lines,
        colour=RED if first else GREEN,
        footer=[
            f"Battle #{battle.number}",
            counted(battle.arrivals, "arrival"),
            f"{battle.defeated:,} defeated",
            f"{excerpt.waiting:,} still in line" if excerpt.waiting else "",
        ],
    )
    if battle.defeated or not first:
        add_defeats(embed, excerpt)
    return Reply(
        embed,
        [[replay_button(battle.number), button("New battle", BattleAction.NEW_BATTLE)]],
        files=files_of(excerpt) + add_notes(embed, battle.notes),
        image=Drawing(battle_chart, excerpt.outline),
        image_name="battle.png",
    )


def add_defeats(embed: discord.Embed, excerpt: Excerpt) -> None:
    for guardian, (names, total) in excerpt.defeats.items():
        defeated = some_of([plain(name, WIDTH_SHOWN) for name in names], NAMES_SHOWN, total)
        embed.add_field(name=f"{guardian} defeated", value=defeated or "nobody", inline=False)


def files_of(excerpt: Excerpt) -> list[File]:
    return [File(name, data) for name, data in excerpt.files.items()]
