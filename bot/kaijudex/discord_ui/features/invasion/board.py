"""An invasion's board, which the whole server shares, its result, and the parts of both."""

from collections.abc import Sequence
from enum import StrEnum
from math import ceil

from discord import ButtonStyle, Embed
from discord.utils import format_dt

from kaijudex.discord_ui.framework import Reply
from kaijudex.discord_ui.framework.controls import Button, button
from kaijudex.discord_ui.framework.reply import Drawing
from kaijudex.discord_ui.framework.text import command, mention, plain, unbroken
from kaijudex.discord_ui.shared import cards
from kaijudex.discord_ui.shared import monsters as monster_parts
from kaijudex.discord_ui.shared.boards import progress_of
from kaijudex.discord_ui.shared.buttons import invasion_button, start_button
from kaijudex.language import _, format_list, lazy, ngettext, pgettext, speaking
from kaijudex.pictures.scenes import MAX_IN_LINE, line_scene
from kaijudex.rules.elements import attacks_that_hurt
from kaijudex.rules.invasion.line import Defender, Hit, Invader, guardian_for
from kaijudex.rules.invasion.state import Aftermath, Contribution, Front, Invasion
from kaijudex.rules.monster import attack_title
from kaijudex.rules.owned_monster import MAX_MONSTERS, OwnedMonster
from kaijudex.rules.showing import and_more, first_lines
from kaijudex.rules.species import Look
from kaijudex.wording.battles import invasion_headline
from kaijudex.wording.fights import damage_count
from kaijudex.wording.pokedex import continent_name

_INVADERS_LISTED = 6
_HITS_SHOWN = 3
_FIERCE_STAGE = 2
_BAR_LENGTH = 8
# Each name may cost a request to Discord. Any member can see their own part privately.
MAX_MEMBERS_NAMED = 10

# Translators: {progress} is such as "3 of 4 defeated" or "2 waves beaten (goal 3)".
_WON = lazy("The invasion of {continent} is over: {progress}.")
_TIMED_OUT = lazy("The invasion of {continent} ran out of time: {progress}.")
_RETREATED = lazy("The invasion of {continent} ended in a retreat: {progress}.")


class InvasionAction(StrEnum):
    DEFEND = "invasion.defend"
    REFRESH_BOARD = "invasion.board"
    REFRESH_PANEL = "invasion.panel"
    DRAFT = "invasion.draft"
    PICK_DEFENDER = "invasion.monster"
    PICK_ATTACKS = "invasion.attacks"
    SEND = "invasion.send"
    STRIKE = "invasion.strike"
    SHOW = "invasion.show"


def board(invasion: Invasion | None) -> Reply:
    """Shows an invasion as the whole server sees it: under way, over or gone."""
    if invasion is None:
        gone = lazy(
            "This invasion was called off, or deleted from history. See the latest with {command}."
        )
        return cards.notice(gone(command=command("invasion show")))
    with speaking(invasion.language):
        return _open_board(invasion) if invasion.is_open else _result(invasion)


def _open_board(invasion: Invasion) -> Reply:
    standing, continent = invasion.line, place_of(invasion)
    ends = pgettext("invasion", "ends {when}", when=format_dt(invasion.deadline, "R"))
    embed = cards.card(
        _("👾 Daily invasion of {continent}", continent=continent)
        if invasion.is_daily
        else _("👾 Invasion of {continent}", continent=continent),
        f"**{progress_of(invasion)}** · {ends}",
        *_stakes(invasion),
        colour=cards.GREEN if invasion.is_won else cards.AMBER,
        footer=[_("Press Defend to join, even with no monster")],
    )
    add_line(embed, standing[:_INVADERS_LISTED], len(invasion.invaders))
    latest = [hit_news(hit, name_member=True) for hit in reversed(invasion.hits[-_HITS_SHOWN:])]
    cards.add_list(embed, pgettext("strikes", "Latest"), latest)
    defend, id = pgettext("button", "Defend"), invasion.id
    buttons = [
        button(defend, InvasionAction.DEFEND, id, style=ButtonStyle.primary, emoji="🛡️"),
        button(pgettext("button", "Refresh"), InvasionAction.REFRESH_BOARD, id),
        *to_the_other(invasion),
    ]
    drawn = standing[:MAX_IN_LINE]
    if invasion.has_boss:  # It is in sight from the start.
        drawn[-1] = standing[-1]
    looks = tuple(
        invasion.looks.get(one.name) or Look(one.name, one.types, one.name, _FIERCE_STAGE)
        for one in drawn
    )
    scene = Drawing(line_scene, looks, len(standing) - len(looks), invasion.has_boss)
    return Reply(embed, [buttons], image=scene)


def moved(invasion: Invasion) -> Reply:
    """Shows what is left of a board once a newer one has taken its place."""
    with speaking(invasion.language):
        news = lazy("The board for the invasion of {continent} has moved.")
        show = button(pgettext("button", "Show it here"), InvasionAction.REFRESH_BOARD, invasion.id)
        return cards.notice(news(continent=place_of(invasion)), [show])


def lost_board(missing_permissions: list[str]) -> Reply:
    """Tells a member that their change is saved, but that the board cannot be edited."""
    if not missing_permissions:
        lost = lazy(
            "That is saved, but I can no longer update the board. Post another with {command}."
        )
        return cards.notice(lost(command=command("invasion show")))
    forbidden = lazy(
        "That is saved, but I need {permissions} in the board's channel to update it. "
        "Press Refresh on it, or ask a manager to allow that."
    )
    return cards.notice(forbidden(permissions=format_list(missing_permissions)))


def _stakes(invasion: Invasion) -> list[str]:
    """Says what is at stake for the whole server. A member's rewards are on their panel."""
    if invasion.has_boss:
        boss = invasion.invaders[-1]
        news = lazy("👑 The boss, **{boss}**, comes last with {hp} HP.")
        prize = [_("🎁 If it falls, everyone who struck wins one.")] if invasion.boss else []
        return [news(boss=plain(boss.name), hp=boss.max_hp), *prize]
    if (threat := invasion.threat) is None:
        size = ngettext(
            "👥 A member's invasion of {count} wave, started by {member}.",
            "👥 A member's invasion of {count} waves, started by {member}.",
            invasion.goal,
            member=mention(invasion.starter_id),
        )
        practice = _("🎯 Practice: in this server, the daily invasion gives the rewards.")
        return [size, practice] if invasion.yields_to_daily else [size]
    lines = [
        _("🏆 **The day is won!** You can still join: tougher waves keep coming.")
        if invasion.is_won
        else _("🎁 Reach the goal to win the day. Its prize is a species that you lack.")
    ]
    if invasion.record or invasion.waves_beaten:
        lines.append(_record_line(invasion))
    if threat.level:
        lines.append(_("🔥 Threat {level} (best {best}) · +{level} HP each", **threat._asdict()))
    return lines


def _result(invasion: Invasion) -> Reply:
    embed = _card(invasion)
    parts = invasion.contributions
    lines = [_contribution(part) for part in parts[:MAX_MEMBERS_NAMED]]
    cards.add_list(embed, _("Defenders"), first_lines(lines, MAX_MEMBERS_NAMED, len(parts)))
    mine = [invasion_button(pgettext("button", "My reward"), invasion.id)] if parts else []
    may_start = invasion.may_start_another(is_manager=False)
    return Reply(embed, [mine + _again(invasion, may_start=may_start)])


def for_one_member(result: Aftermath) -> Reply:
    if (invasion := result.invasion) is None:
        return board(None)
    embed = _card(invasion, hit_news(result.hit, name_member=False) if result.hit else "")
    again, roster = _again(invasion, may_start=result.may_start), result.roster
    if (part := result.part) is None:
        cards.add_list(embed, _("Your part"), [_("You did not strike in this one.")])
        return Reply(embed, [again])
    lines = [*exp_lines(part.defenders, roster), *prize_lines(part.prize, roster)]
    if not part.is_rewarded:
        lines = [_("This one was practice for you, so it gives no rewards.")]
    elif invasion.is_won and not part.prize:
        lines.append(_("No prize this time."))
    heading = ngettext("Your part: {count} damage", "Your part: {count} damage", part.damage)
    cards.add_list(embed, heading, lines)
    evolve = evolve_row(part.defenders, roster)
    return Reply(embed, [evolve, again + prize_button(part.prize, roster)])


def _card(invasion: Invasion, news: str = "") -> Embed:
    first = None if invasion.is_won else invasion.first_in_line
    how = _RETREATED if invasion.is_retreat else _TIMED_OUT if first else _WON
    lines = [news, how(continent=place_of(invasion), progress=progress_of(invasion))]
    if (before := invasion.threat) is not None:
        if invasion.waves_beaten:
            lines.append(_record_line(invasion))
        after = before.after(is_won=invasion.is_won)
        level = f"{before.level} → **{after.level}**"
        if after.best > before.best:
            lines.append(_("🔥 Threat {level} · a new best!", level=level))
        elif after != before:
            lines.append(_("🔥 Threat {level} · best {best}", level=level, best=after.best))
    return cards.card(
        _("The defenders retreated")
        if invasion.is_retreat
        else invasion_headline(invasion.invaders[-1].name, plain(first.name) if first else None),
        *lines,
        colour=cards.RED if first else cards.GREEN,
        footer=[_("Invasion #{number}", number=str(invasion.battle_number))],
    )


def _again(invasion: Invasion, *, may_start: bool) -> list[Button]:
    """Makes buttons to play on: in a newer daily invasion if one is open, as only that rewards."""
    if invasion.is_daily and invasion.open_daily_id:
        label = pgettext("button", "Today's invasion")
        return [button(label, InvasionAction.SHOW, invasion.open_daily_id)]
    size = 1 if invasion.is_daily or invasion.has_boss else invasion.goal
    start = [start_button(pgettext("button", "Start another"), size)] if may_start else []
    return start + to_the_other(invasion)


def _contribution(part: Contribution) -> str:
    line = f"{mention(part.user_id)} · {unbroken(damage_count(part.damage))}"
    if not part.is_rewarded:
        return " · ".join([line, pgettext("an invasion with no rewards", "practice")])
    gains = [monster_parts.exp_gain(part.exp)] if part.exp else []
    if part.prize:
        gains.append(f"🎁\u00a0{plain(part.prize, cards.SHORT_NAME // 2)}")
    return f"{line}\n↳ {' · '.join(gains)}" if gains else line


def add_line(embed: Embed, shown: Sequence[Invader], total: int) -> None:
    """Adds the first in line with its weaknesses, then the rest. `total` includes the fallen."""
    first, *rest = shown
    filled = ceil(_BAR_LENGTH * first.hp / first.max_hp)
    bar = "🟥" * filled + "⬜" * (_BAR_LENGTH - filled)
    weak_to = ", ".join(map(attack_title, attacks_that_hurt(*first.types)))
    hp = f"**{first.hp}**/{first.max_hp}"
    front = [
        f"{bar} " + _("{hp} HP", hp=hp),
        _("Weak to {attacks}", attacks=weak_to) if weak_to else _("No weakness"),
    ]
    cards.add_list(embed, _("First in line: {invader}", invader=_with_types(first)), front)
    others = [f"{_with_types(one)} · " + _("{hp} HP", hp=one.hp) for one in rest]
    if unseen := total - shown[-1].position:
        others.append(and_more(unseen))
    cards.add_list(embed, pgettext("the rest of the line", "Then"), others)


def place_of(front: Front) -> str:
    return plain(continent_name(front.continent))


def _record_line(invasion: Invasion) -> str:
    if invasion.waves_beaten > invasion.record:
        return _("🌊 A new record for this server!")
    return ngettext(
        "🌊 The server's record is {count} wave.",
        "🌊 The server's record is {count} waves.",
        invasion.record,
    )


def to_the_other(invasion: Invasion) -> list[Button]:
    """Makes a button that posts the board of the other invasion, if one is open."""
    other, daily = pgettext("button", "Other invasion"), pgettext("button", "Daily invasion")
    label, id = other if invasion.is_daily else daily, invasion.other_id
    return [button(label, InvasionAction.SHOW, id, emoji="👾")] if id else []


def hit_news(hit: Hit, *, name_member: bool) -> str:
    monster = plain(hit.defender.name)
    if name_member:
        monster = monster_parts.with_owner(hit.defender.user_id, monster)
    facts = {
        "monster": monster,
        "attack": attack_title(hit.attack),
        "invader": cards.brief(hit.target.name),
        "hp": hit.damage,
        "guardian": guardian_for(hit.target),
    }
    if hit.excess:
        return _(
            "💥 {monster} used {attack} for **{damage}** damage, but {invader} had only "
            "**{hp}** HP left. **{guardian} defeats it!**",
            damage=hit.damage + hit.excess,
            **facts,
        )
    news = ngettext(
        "💥 {monster} used {attack}: **{count}** damage to {invader}.",
        "💥 {monster} used {attack}: **{count}** damage to {invader}.",
        hit.damage,
        **facts,
    )
    return news if hit.target.hp else f"{news} " + _("**{guardian} defeats it!**", **facts)


def _with_types(invader: Invader) -> str:
    return f"{cards.brief(invader.name)} · {cards.type_label(*invader.types)}"


def exp_lines(defenders: Sequence[Defender], roster: Sequence[OwnedMonster]) -> list[str]:
    levels = {m.id: monster_parts.level_detail(m.level) for m in roster}
    lines = []
    for defender in defenders:
        if exp := defender.exp_gained:
            gain = monster_parts.exp_line(plain(defender.name), exp)
            lines.append(" · ".join(filter(None, [gain, levels.get(defender.monster_id or 0)])))
    return lines or [_("No exp, since only your own monsters earn it.")]


def prize_lines(prize: str | None, roster: Sequence[OwnedMonster]) -> list[str]:
    lines = [_("🎁 You won **{species}**!", species=plain(prize))] if prize else []
    if prize and len(roster) >= MAX_MONSTERS and not prize_button(prize, roster):
        lines.append(_("It counts as caught, but your roster had no room for it."))
    return lines


def prize_button(prize: str | None, roster: Sequence[OwnedMonster]) -> list[Button]:
    """Makes a button for the member's newest monster of the species that they won, if any."""
    return [monster_parts.see_button(m) for m in roster if prize and m.shown_species == prize][-1:]


def evolve_row(defenders: Sequence[Defender], roster: Sequence[OwnedMonster]) -> list[Button]:
    sent = {defender.monster_id for defender in defenders}
    return monster_parts.evolve_buttons(monster for monster in roster if monster.id in sent)
