"""An invasion that is over, and the question before a retreat."""

from discord import ButtonStyle, Embed

from kaijudex.discord_ui.features.invasion.ids import InvasionAction
from kaijudex.discord_ui.features.invasion.line import hit_news, progress
from kaijudex.discord_ui.framework import Reply
from kaijudex.discord_ui.framework.controls import Button, button
from kaijudex.discord_ui.framework.text import command, mention, plain
from kaijudex.discord_ui.shared.buttons import confirmation
from kaijudex.discord_ui.shared.cards import AMBER, GREEN, RED, SHORT_NAME, add_list, card, notice
from kaijudex.discord_ui.shared.monsters import card_button
from kaijudex.discord_ui.shared.rewards import evolve_buttons
from kaijudex.rules.invasion.panel import Aftermath
from kaijudex.rules.invasion.pay import TEAM_SIZE, exp_for
from kaijudex.rules.invasion.state import Contribution, Invasion
from kaijudex.rules.owned_monster import MAX_MONSTERS, OwnedMonster
from kaijudex.rules.quantities import first_lines
from kaijudex.wording.battles import headline
from kaijudex.wording.counts import counted

# Each name may cost a request to Discord. Any member can see their own part privately.
MAX_MEMBERS_NAMED = 10


def for_everyone(invasion: Invasion | None) -> Reply:
    if invasion is None:
        return notice(
            "This invasion was called off, or deleted from history. "
            f"See the latest with {command('invasion show')}."
        )
    embed = _card(invasion)
    parts = invasion.contributions
    lines = [_contribution(part) for part in parts[:MAX_MEMBERS_NAMED]]
    add_list(embed, "Defenders", first_lines(lines, MAX_MEMBERS_NAMED, len(parts)))
    mine = [button("My reward", InvasionAction.RESULT, invasion.id)] if parts else []
    return Reply(
        embed, [mine + _again(invasion, may_start=invasion.may_start_another(is_manager=False))]
    )


def for_one_member(result: Aftermath) -> Reply:
    if (invasion := result.invasion) is None:
        return for_everyone(None)
    embed = _card(invasion, *([hit_news(result.hit, name_member=False)] if result.hit else []))
    if (part := result.part) is None:
        add_list(embed, "Your part", ["You did not strike in this one."])
        return Reply(embed, [_again(invasion, may_start=result.may_start)])
    add_list(embed, f"Your part: {part.damage} damage", _rewards(result, part, invasion.is_won))
    sent = {defender.monster_id for defender in part.defenders}
    evolve = evolve_buttons(monster for monster in result.roster if monster.id in sent)
    see_prize = [card_button(prize)] if (prize := _prize_monster(result, part)) else []
    return Reply(embed, [evolve, _again(invasion, may_start=result.may_start) + see_prize])


def retreated(invasion: Invasion, user_id: int) -> Reply:
    """A board turns into the result, so where there is one, this only leads to that."""
    if invasion.board is None:
        return for_everyone(invasion)
    continent, member = plain(invasion.continent), mention(user_id)
    news = f"The invasion of {continent} ended in a retreat, called by {member}."
    see = button("See the result", InvasionAction.RESULT, invasion.id)
    return Reply(notice(news).embed, [[see]])


def ask_before_retreat(invasion: Invasion) -> Reply:
    cost = ""
    if (threat := invasion.threat) and threat.level:
        cost = f", and the threat falls to {threat.after(is_won=False).level}"
    embed = card(
        "Retreat from this invasion?",
        f"{counted(len(invasion.strikers), 'member has', 'members have')} struck, "
        f"with {_progress(invasion)}. It ends as a loss for them, with no prize{cost}.",
        colour=AMBER,
    )
    row = confirmation("Retreat", InvasionAction.RETREAT, invasion.id, 1)
    return Reply(embed, [row], force_private=True)


def _card(invasion: Invasion, *news: str) -> Embed:
    first = invasion.first_in_line
    kind = "daily invasion" if invasion.is_daily else "invasion"
    how = "ended in a retreat" if invasion.is_retreat else "ran out of time" if first else "is over"
    lines = [*news, f"The {kind} of {plain(invasion.continent)} {how}: {_progress(invasion)}."]
    if (before := invasion.threat) is not None:
        after = before.after(is_won=invasion.is_won)
        change = f"{before.level} → **{after.level}**" if after != before else after.level
        best = "a new best!" if after.best > before.best else f"best {after.best}"
        lines.append(f"🔥 Threat {change} · {best}")
    if any(d.exp_gained == exp_for(TEAM_SIZE, is_won=invasion.is_won) for d in invasion.defenders):
        lines.append("👥 Exp was doubled for teamwork.")
    return card(
        "The defenders retreated"
        if invasion.is_retreat
        else headline(first.name if first else None),
        *lines,
        colour=RED if first else GREEN,
        footer=[f"Invasion #{invasion.battle_number}"],
    )


def _progress(invasion: Invasion) -> str:
    return progress(len(invasion.invaders) - len(invasion.standing), len(invasion.invaders))


def _again(invasion: Invasion, *, may_start: bool) -> list[Button]:
    if not may_start:
        return []
    size = 1 if invasion.is_daily else invasion.size
    return [button("Start another", InvasionAction.START, size, style=ButtonStyle.primary)]


def _contribution(part: Contribution) -> str:
    line = f"{mention(part.user_id)} · {part.damage}\u00a0damage"
    if not part.is_paid:
        return f"{line} · practice"
    gains = [f"+{part.exp}\u00a0exp"] if part.exp else []
    if part.prize:
        gains.append(f"🎁\u00a0{plain(part.prize, SHORT_NAME // 2)}")
    return f"{line}\n↳ {' · '.join(gains)}" if gains else line


def _prize_monster(result: Aftermath, part: Contribution) -> OwnedMonster | None:
    """The member's newest monster of the species that they won, if they have one."""
    won = (m for m in reversed(result.roster) if part.prize and m.shown_species == part.prize)
    return next(won, None)


def _rewards(result: Aftermath, part: Contribution, is_won: bool) -> list[str]:
    if not part.is_paid:
        return ["This one was practice for you, so it pays nothing."]
    levels: dict[int | None, str] = {m.id: f" · level\u00a0{m.level:,}" for m in result.roster}
    lines = [
        f"{plain(d.name)}: +{d.exp_gained}\u00a0exp{levels.get(d.monster_id, '')}"
        for d in part.defenders
        if d.exp_gained
    ] or ["No exp, since only your own monsters earn it."]
    if part.prize:
        lines.append(f"🎁 You won **{plain(part.prize)}**!")
        if len(result.roster) >= MAX_MONSTERS and not _prize_monster(result, part):
            lines.append("It counts as caught, but your roster had no room for it.")
    elif is_won:
        lines.append("No prize: you had already won that day's, or had every species.")
    return lines
