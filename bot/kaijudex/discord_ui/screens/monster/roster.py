"""A member's monsters."""

from collections.abc import Mapping

from kaijudex.discord_ui.actions.general import confirmation
from kaijudex.discord_ui.actions.monster import MonsterAction
from kaijudex.discord_ui.framework.controls import pager
from kaijudex.discord_ui.framework.reply import Reply
from kaijudex.discord_ui.framework.text import mention, plain
from kaijudex.discord_ui.screens.common import (
    AMBER,
    BLUE,
    GREEN,
    add_list,
    card,
    notice,
    page_of,
    type_label,
)
from kaijudex.rules.elements import ELEMENT_OF, types_by_factor
from kaijudex.rules.monster import BASE_DAMAGE, MAX_ATTACKS, attack_title, strongest_first
from kaijudex.services.catching import Caught
from kaijudex.services.monsters import Lesson
from kaijudex.storage.monsters import OwnedMonster
from kaijudex.wording.reports import counted

_MONSTERS_A_PAGE = 15
_FACTOR_SIGNS = {2: "×2", 0.5: "×½", 0: "×0"}


def sheet(monster: OwnedMonster, title: str = "", *news: str, next_step: str = "") -> Reply:
    """One monster. The title and the news are Markdown."""
    has_room = len(monster.attacks) < MAX_ATTACKS
    usual_step = "Teach it more with /monster learn" if has_room else "Try it with /monster fight"
    embed = card(
        title or plain(monster.name),
        *news,
        _vitals(monster),
        colour=GREEN if title else BLUE,
        footer=[next_step or usual_step],
    )
    embed.add_field(
        name=f"Attacks ({len(monster.attacks)} of {MAX_ATTACKS})", value=_attacks(monster.attacks)
    )
    return Reply(embed)


def lesson(taught: Lesson) -> Reply:
    title, *news = (plain(line, 120) for line in taught.news)
    return sheet(taught.monster, title, *news)


def catch(caught: Caught) -> Reply:
    monster, place = caught.monster, caught.continent
    left = counted(caught.catches_left, "catch", "catches")
    return sheet(
        monster,
        f"You caught {plain(monster.name)}!",
        f"{'✨ New to you! ' if caught.is_new_species else ''}{plain(place.name)}: "
        f"{caught.collection.count(place.pokemon):,} of {place.total:,} caught. {left} left today.",
        next_step="Teach it with /monster learn"
        if monster.is_active
        else "Make it your active monster with /monster select",
    )


def roster(monsters: list[OwnedMonster], owner_id: int, number: int) -> Reply:
    if not monsters:
        return notice(f"{mention(owner_id)} has no monster yet. Get one with `/catch`.")
    page = page_of(monsters, number, _MONSTERS_A_PAGE)
    embed = card(
        counted(len(monsters), "monster"),
        f"Trained by {mention(owner_id)}",
        *(f"**{plain(monster.name)}** · {_vitals(monster)}" for monster in page.items),
        footer=[str(page), "Change the active one with /monster select"],
    )
    return Reply(embed, [pager(page.number, page.count, MonsterAction.ROSTER_PAGE, owner_id)])


def confirm_release(monster: OwnedMonster) -> Reply:
    embed = card(
        f"Release {plain(monster.name)}?",
        "It leaves for good, with its attacks and exp.",
        colour=AMBER,
    )
    return Reply(embed, [confirmation("Release", MonsterAction.RELEASE, monster.id)])


def released(monster: OwnedMonster, successor: OwnedMonster | None) -> Reply:
    after = (
        f"**{plain(successor.name)}** is now active." if successor else "Find more with `/catch`."
    )
    return notice(f"**{plain(monster.name)}** was released. {after}")


def attack_table() -> Reply:
    embed = card(
        "Attacks",
        "A monster knows four at most. A fifth replaces the weakest.",
        footer=["Teach one with /monster learn"],
    )
    for attack in strongest_first(BASE_DAMAGE):
        element = f" · {type_label(ELEMENT_OF[attack])}" if attack in ELEMENT_OF else ""
        effects = types_by_factor(attack).items()
        add_list(
            embed,
            f"{attack_title(attack)} · {BASE_DAMAGE[attack]} damage{element}",
            [f"{_FACTOR_SIGNS[f]} {', '.join(types)}" for f, types in effects] or ["Does nothing"],
        )
    return Reply(embed)


def _vitals(monster: OwnedMonster) -> str:
    active = " · ⭐\u00a0active" if monster.is_active else ""
    return f"{type_label(monster.type)} · {monster.max_hp:,} HP · {monster.exp:,} exp{active}"


def _attacks(attacks: Mapping[str, int]) -> str:
    return "\n".join(f"{attack_title(a)} · {attacks[a]} damage" for a in strongest_first(attacks))
