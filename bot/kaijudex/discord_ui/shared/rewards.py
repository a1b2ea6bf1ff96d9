"""Exp that a monster has won, as any screen shows it."""

from collections.abc import Iterable

from discord import ButtonStyle

from kaijudex.discord_ui.framework.controls import MAX_BUTTONS_IN_A_ROW, Button, button
from kaijudex.discord_ui.framework.text import mention, plain, unbroken
from kaijudex.discord_ui.shared.buttons import SharedAction
from kaijudex.language import _, pgettext
from kaijudex.rules.fingerprints import fingerprint
from kaijudex.rules.owned_monster import OwnedMonster, Reward
from kaijudex.wording.fights import owned_by


def reward_line(reward: Reward, *, name_owner: bool = True) -> str:
    """Markdown, such as `Ann's Weedle: +5 exp · level 5! · ready to evolve`."""
    monster = reward.monster
    name = owned_name(reward) if name_owner else plain(monster.shown_name)
    news = [exp_line(name, reward.exp)]
    if reward.levelled_up:
        news.append(unbroken(pgettext("level gained", "**level {level}!**", level=monster.level)))
    if monster.can_evolve:
        news.append(pgettext("monster", "ready to evolve"))
    return " · ".join(news)


def exp_gain(exp: int) -> str:
    return unbroken(_("+{exp} exp", exp=exp))


def exp_line(name: str, exp: int) -> str:
    return _("{label}: {value}", label=name, value=exp_gain(exp))


def owned_name(reward: Reward) -> str:
    return owned_by(mention(reward.user_id), plain(reward.monster.shown_name))


def evolve_buttons(monsters: Iterable[OwnedMonster]) -> list[Button]:
    """A button for each that can evolve, up to a row of them. Only its owner can use it."""
    return [
        button(
            pgettext("button", "Evolve {name}", name=monster.shown_name),
            SharedAction.EVOLVE,
            monster.id,
            fingerprint(monster.species or ""),
            style=ButtonStyle.success,
            emoji="✨",
        )
        for monster in monsters
        if monster.can_evolve
    ][:MAX_BUTTONS_IN_A_ROW]
