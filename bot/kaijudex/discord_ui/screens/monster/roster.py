"""A member's monsters, and letting one go."""

from kaijudex.discord_ui.actions.general import confirmation
from kaijudex.discord_ui.framework.controls import menu, pager
from kaijudex.discord_ui.framework.reply import Reply
from kaijudex.discord_ui.framework.text import mention
from kaijudex.discord_ui.shared.buttons import MonsterAction, catch_button
from kaijudex.discord_ui.shared.cards import AMBER, GREEN, card, notice, page_of, type_icon
from kaijudex.discord_ui.shared.monsters import monster_card, monster_option, name_of
from kaijudex.discord_ui.shared.portraits import thumbnail
from kaijudex.rules.owned_monster import OwnedMonster
from kaijudex.wording.counts import counted
from kaijudex.wording.monsters import FORFEIT

_MONSTERS_A_PAGE = 15


def created(monster: OwnedMonster) -> Reply:
    return monster_card(monster, f"{name_of(monster)} joins you", colour=GREEN)


def selected(monster: OwnedMonster) -> Reply:
    return monster_card(monster, f"{name_of(monster)} is now active", colour=GREEN)


def renamed(monster: OwnedMonster) -> Reply:
    return monster_card(monster, f"Renamed to {name_of(monster)}", colour=GREEN)


def roster(monsters: list[OwnedMonster], owner_id: int, number: int) -> Reply:
    if not monsters:
        embed = notice(f"{mention(owner_id)} has no monster yet.").embed
        return Reply(embed, [[catch_button("Catch one")]])
    ranked = sorted(monsters, key=lambda monster: (not monster.is_active, -monster.exp))
    page = page_of(ranked, number, _MONSTERS_A_PAGE)
    embed = card(
        counted(len(monsters), "monster"),
        f"Trained by {mention(owner_id)}",
        *map(_roster_line, page.items),
        footer=[str(page)],
    )
    rows = [
        [menu("Open a monster's card", list(map(monster_option, page.items)), MonsterAction.SHOW)],
        pager(page.number, page.count, MonsterAction.ROSTER_PAGE, owner_id),
    ]
    return Reply(embed, rows, thumbnail=thumbnail(ranked[0].look))


def confirm_release(monster: OwnedMonster, forfeits_exp: bool) -> Reply:
    embed = card(
        f"Release {name_of(monster)}?",
        f"It is level {monster.level:,}, and leaves for good with its attacks and exp.",
        f"⚠️ **{FORFEIT}**" if forfeits_exp else "",
        colour=AMBER,
    )
    buttons = confirmation("Release", MonsterAction.RELEASE, monster.id, int(forfeits_exp))
    return Reply(embed, [buttons], thumbnail=thumbnail(monster.look))


def released(monster: OwnedMonster, successor: OwnedMonster | None) -> Reply:
    news = f"**{name_of(monster)}** was released."
    if successor:
        return notice(f"{news} **{name_of(successor)}** is now active.")
    return Reply(notice(news).embed, [[catch_button("Catch another")]])


def _roster_line(monster: OwnedMonster) -> str:
    icons = "".join(map(type_icon, monster.types))
    parts = [f"{icons} **{name_of(monster)}**", f"level\u00a0{monster.level:,}"]
    if monster.is_active:
        parts.append("⭐\u00a0active")
    if monster.can_evolve:
        parts.append("can\u00a0evolve")
    return " · ".join(parts)
