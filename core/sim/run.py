"""Turns a Stage into a Take."""

from dataclasses import replace

from ..nav.router import Router
from ..world.messages import OffbookError
from ..world.stage import Stage
from ..world.take import Take
from ..world.work import Progress, Work, share
from .keeping import Keeper, Record, spliced
from .overruns import overruns
from .recording import Recorder
from .state import State, begin
from .step import step

BYTES_PER_POSE = 200  # the Take, and the curves that are fitted to it
MOST_BYTES = 4 << 30
SURVEY_SHARE = 0.3


def check_size(characters: int, steps: int) -> None:
    """Refuse, before any work is done, a bake that would not fit in memory."""
    needed = characters * steps * BYTES_PER_POSE
    if needed > MOST_BYTES:
        raise OffbookError(
            f"This bake would need about {needed / 2**30:.0f} GB of memory, and the limit is "
            f"{MOST_BYTES >> 30} GB. Shorten the frame range or use fewer characters."
        )


def simulate(
    stage: Stage, router: Router | None = None, record: Record | None = None
) -> Work[Take]:
    """Run the whole shot. A router that serves the same set saves building its surface again.

    With the record of an earlier bake, all is kept that still holds of it.
    """
    check_size(len(stage.characters), stage.clock.steps)
    state = yield from share(begin(stage, router or Router(stage.scenery)), 0, SURVEY_SHARE)
    recorder = Recorder(stage)
    state.keeper = Keeper(state.view, record) if record else None
    recorder.record(state)
    return (yield from share(resume(state, recorder), SURVEY_SHARE, 1))


def resume(state: State, recorder: Recorder) -> Work[Take]:
    """Run from wherever a State has got to, as far as the end of the shot. That spends it."""
    steps, keeper = state.view.stage.clock.steps, state.keeper
    for now in range(state.view.step + 1, steps):
        yield Progress("Simulating", now / steps)
        yield from step(state)
        recorder.record(state)
    if keeper:
        keeper.finish(state.view)
        state.keeper = None
    take = recorder.take(state)
    take = spliced(take, keeper) if keeper else take
    return replace(take, messages=(*take.messages, *(yield from overruns(state))))
