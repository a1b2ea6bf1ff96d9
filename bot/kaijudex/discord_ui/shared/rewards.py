"""Exp that a monster has won, as any screen shows it."""

from collections.abc import Iterable

from discord import ButtonStyle

from kaijudex.discord_ui.framework.controls import Button, button
from kaijudex.discord_ui.framework.text import mention, plain
from kaijudex.discord_ui.shared.buttons import SharedAction
from kaijudex.rules.fingerprints import fingerprint
from kaijudex.rules.owned_monster import OwnedMonster, Reward

_BUTTONS_IN_A_ROW = 5


def reward_line(reward: Reward, *, name_owner: bool = True) -> str:
    """Markdown, such as `Ann's Weedle: +5 exp · level 5! · ready to evolve`."""
    monster = reward.monster
    owner = f"{mention(reward.user_id)}'s " if name_owner else ""
    news = [f"{owner}{plain(monster.shown_name)}: +{reward.exp}\u00a0exp"]
    if reward.levelled_up:
        news.append(f"**level\u00a0{monster.level:,}!**")
    if reward.grew:
        news.append("grew stronger")
    if monster.can_evolve:
        news.append("ready to evolve")
    return " · ".join(news)


def evolve_buttons(monsters: Iterable[OwnedMonster]) -> list[Button]:
    """A button for each that can evolve, up to a row of them. Only its owner can use it."""
    return [
        button(
            f"Evolve {monster.shown_name}",
            SharedAction.EVOLVE,
            monster.id,
            fingerprint(monster.species or ""),
            style=ButtonStyle.success,
            emoji="✨",
        )
        for monster in monsters
        if monster.can_evolve
    ][:_BUTTONS_IN_A_ROW]
