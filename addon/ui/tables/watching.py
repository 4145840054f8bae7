"""What an agent is thinking, at the current frame of a bake or in the live preview."""

from bisect import bisect_right
from typing import Any

from ....core.orders.view import View
from ....core.vocabulary.percepts.replay import TABLE
from ....core.world.clock import STEP, Clock
from ....core.world.take import Decision, Take
from ...baked.store import stored_take, take_fingerprint
from ...scene.timeline import current_frame
from ..preview import PLAYER

_logs: dict[int, tuple[Clock, dict[tuple[int, str], list[Decision]]]] = {}


def decision_at(scene: Any, agent: Any, mind: str = TABLE) -> Decision | None:
    """The one that led to what the agent is doing on this frame."""
    if PLAYER.session:
        return _latest(PLAYER.session.run_through.state.view, agent.name, mind)
    key = take_fingerprint(scene)
    if key not in _logs:
        take = stored_take(scene)
        if take is None:
            return None
        _logs.clear()
        _logs[key] = take.clock, _by_identity(take)
    clock, logs = _logs[key]
    log = logs.get((agent.offbook.identity, mind), [])
    step = round(clock.seconds(current_frame(scene)) / STEP, 6)
    made = bisect_right(log, step, key=lambda decision: decision.step)
    return log[made - 1] if made else None


def _latest(view: View, name: str, mind: str) -> Decision | None:
    its_own = (each for each in reversed(view.log.decisions) if each.mind == mind)
    return next((each for each in its_own if view.name(each.character) == name), None)


def _by_identity(take: Take) -> dict[tuple[int, str], list[Decision]]:
    logs: dict[tuple[int, str], list[Decision]] = {}
    for decision in take.decisions:
        logs.setdefault((take.identities[decision.character], decision.mind), []).append(decision)
    return logs
