"""Stepping through a stored battle."""

from collections import OrderedDict
from functools import partial
from zlib import crc32

from kaijudex.discord_ui.actions.battle import BattleAction
from kaijudex.discord_ui.framework.delivery import ReplyMode
from kaijudex.discord_ui.framework.reply import Reply
from kaijudex.discord_ui.framework.request import Request
from kaijudex.discord_ui.framework.routing import Control
from kaijudex.discord_ui.screens import replay as screens
from kaijudex.formats.battle_record import usual_size
from kaijudex.rules.battle_timeline import Frame
from kaijudex.services import history
from kaijudex.wording.battle_excerpt import stored_frames

FRAMES_AT_ONCE = 100
_MAX_STRETCHES_KEPT = 32

# Reaching a frame of a large battle is costly, and the frames around it then come almost free.
# The key holds a checksum of the arrivals, so these cannot go stale.
_stretches: OrderedDict[tuple[int, ...], list[Frame]] = OrderedDict()


async def start(request: Request, number: int) -> Reply:
    return await step_to(request, number, 1)


async def step_to(request: Request, number: int, position: int, which_button: int = 0) -> Reply:
    """`which_button` only keeps apart the ids of two buttons that lead to the same step."""
    battle, packed = await request.read(history.battle, number)
    stretch, index = divmod(min(max(position, 1), battle.arrivals) - 1, FRAMES_AT_ONCE)
    key = (request.actor.server_id, number, crc32(packed), stretch)
    if (frames := _stretches.pop(key, None)) is None:
        read = partial(stored_frames, skipped=stretch * FRAMES_AT_ONCE, most=FRAMES_AT_ONCE)
        frames = await request.parse(read, packed, size=usual_size(battle.arrivals))
    _stretches[key] = frames
    if len(_stretches) > _MAX_STRETCHES_KEPT:
        _stretches.popitem(last=False)
    return screens.frame(battle, frames[index])


CONTROLS = [
    Control(BattleAction.REPLAY, start, ReplyMode.PRIVATE),
    Control(BattleAction.REPLAY_STEP, step_to),
]
