"""Challenges, and fights round by round."""

from discord import ButtonStyle
from discord.utils import format_dt

from kaijudex.discord_ui.actions.fight import FightAction
from kaijudex.discord_ui.framework.controls import MAX_OPTIONS, button, menu, option, pager
from kaijudex.discord_ui.framework.reply import Reply
from kaijudex.discord_ui.framework.text import GAP, mention, plain
from kaijudex.discord_ui.screens.common import AMBER, GREEN, add_list, card, page_of, type_label
from kaijudex.rules import fight_result
from kaijudex.rules.fight import RESULTS_A_DAY, Bout
from kaijudex.rules.monster import attack_title
from kaijudex.services.fights import FightResult, OpenChallenge
from kaijudex.storage.monsters import OwnedMonster
from kaijudex.wording.reports import counted

NO_EXP = f"no exp: only the first {RESULTS_A_DAY} results of a day give any"
_CORNERS = ("🔴", "🔵")


def challenge(offer: OpenChallenge) -> Reply:
    embed = card(
        "A challenge!" if offer.is_new else "A challenge still stands",
        f"{mention(offer.challenger_id)} challenges {mention(offer.opponent_id)} "
        "with a hidden monster.",
        f"The offer ends {format_dt(offer.expires_at, 'R')}.",
        colour=AMBER,
    )
    buttons = [
        button("Accept", FightAction.ACCEPT, offer.id, style=ButtonStyle.success),
        button("Decline", FightAction.DECLINE, offer.id),
    ]
    return Reply(embed, [buttons], ping=offer.opponent_id if offer.is_new else None)


def picker(monsters: list[OwnedMonster], challenge_id: int, message_id: int, number: int) -> Reply:
    page = page_of(monsters, number, MAX_OPTIONS)
    options = [
        option(m.name, m.id, f"{m.type} · {', '.join(map(attack_title, m.attacks))}")
        for m in page.items
    ]
    state = (challenge_id, message_id)
    return Reply(
        card("Who fights for you?", "The fight starts as soon as you choose.", footer=[str(page)]),
        [
            [menu("Choose a monster", options, FightAction.PICK_FIGHTER, *state)],
            pager(page.number, page.count, FightAction.FIGHTER_PAGE, *state),
        ],
    )


def declined(offer: OpenChallenge) -> Reply:
    news = f"{mention(offer.opponent_id)} will not fight {mention(offer.challenger_id)} this time."
    return Reply(card("Challenge declined", news, footer=["Spar instead with /monster fight"]))


def answered(fight: FightResult) -> Reply:
    members = " and ".join(mention(side.user_id) for side in fight.sides)
    footer = [f"See it again with /history show {fight.number}"]
    return Reply(card("Challenge accepted", f"{members} fought it out.", footer=footer))


def result(fight: FightResult | fight_result.FightResult) -> Reply:
    bout = fight.bout
    corners = [
        f"{_CORNERS[i]} **{plain(fight.sides[i].monster, 40)}** · "
        f"{type_label(fight.sides[i].type)} · {bout.hp[i]} HP · "
        + ("wild" if fight.is_spar and i else mention(fight.sides[i].user_id))
        for i in (0, 1)
    ]
    if bout.winner is None:
        title, rounds = "A draw", ["Neither can hurt the other."]
    else:
        winner = f"{_CORNERS[bout.winner]} {plain(fight.sides[bout.winner].monster)}"
        title, rounds = f"{winner} wins in {counted(bout.rounds, 'round')}", _rounds(bout)
    footer = [f"Fight #{fight.number}", "Change attacks with /monster learn"]
    embed = card(title, *corners, GAP, *rounds, colour=GREEN, footer=footer)
    gains = [
        f"{mention(reward.user_id)}'s {plain(reward.monster.name)}: "
        f"{f'+{reward.exp} exp' if reward.exp else NO_EXP}"
        + (", and it grew stronger!" if reward.grew else "")
        for reward in getattr(fight, "rewards", ())
    ]
    add_list(embed, "Exp", gains)
    return Reply(embed)


def _rounds(bout: Bout) -> list[str]:
    """Rounds in which nothing happens are left out."""
    lines = [f"**HP after each round** ({'–'.join(_CORNERS)})"]
    for round in range(1, bout.rounds + 1):
        blows = sorted(bout.blows_of(round))
        if any(blow.damage for blow in blows):
            red, blue = bout.hp_after(round)
            moves = " ".join(f"{_CORNERS[b.side]} {attack_title(b.attack)}" for b in blows)
            lines.append(f"`{round:>2}. {red:>2}–{blue:>2}` {moves}")
    return lines
