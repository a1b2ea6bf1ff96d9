"""One step of a battle: what happened, and the line from front to back."""

from discord import ButtonStyle

from kaijudex.discord_ui.actions.battle import BattleAction
from kaijudex.discord_ui.framework.controls import button
from kaijudex.discord_ui.framework.drawing import Drawing
from kaijudex.discord_ui.framework.reply import Reply, Row
from kaijudex.discord_ui.framework.text import plain
from kaijudex.discord_ui.shared.cards import BLUE, GREEN, RED, SHORT_NAME, add_list, card
from kaijudex.pictures.battle_line import line_at
from kaijudex.rules.battle_timeline import Frame
from kaijudex.rules.history import BattleSummary
from kaijudex.wording.battles import headline, what_happened
from kaijudex.wording.history import outcome


def frame(battle: BattleSummary, frame: Frame) -> Reply:
    is_last = frame.position == battle.arrivals
    embed = card(
        f"{'Step' if battle.invasion else 'Arrival'} {frame.position:,} of {battle.arrivals:,}",
        what_happened(frame.step, lambda name: f"**{plain(name)}**"),
        colour=(RED if battle.first_in_line else GREEN) if is_last else BLUE,
        footer=[f"Replay of #{battle.number}", "First in, first out"],
    )
    add_list(embed, f"In line: {frame.step.waiting:,}", _line(frame), " ← ")
    if is_last:
        ending = outcome(battle) if battle.invasion else headline(battle.first_in_line)
        add_list(embed, "The end", [plain(ending, 300)])
    return Reply(embed, [_buttons(battle, frame.position)], image=Drawing(line_at, frame))


def _line(frame: Frame) -> list[str]:
    """Side by side, so that the buttons below stay where they are as the line grows."""
    if frame.back is None:
        return ["The line is empty."]
    names = [plain(name, SHORT_NAME) for name in frame.front]
    unseen = frame.step.waiting - len(names)
    if unseen > 1:
        names.append(f"*{unseen - 1:,} more*")
    if unseen:
        names.append(plain(frame.back, SHORT_NAME))
    return ["`front`", *names, "`back`"]


def _buttons(battle: BattleSummary, position: int) -> Row:
    last = battle.arrivals
    targets = {"First": 1, "Back": position - 1, "Next": position + 1, "Last": last}
    return [
        button(
            label,
            BattleAction.REPLAY_STEP,
            battle.number,
            target,
            which_button,
            style=ButtonStyle.primary if label == "Next" else ButtonStyle.secondary,
            disabled=target == position or not 1 <= target <= last,
        )
        for which_button, (label, target) in enumerate(targets.items())
    ]
