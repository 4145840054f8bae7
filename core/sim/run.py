"""Turns a Stage into a Take."""

from ..nav.router import Router
from ..world.messages import OffbookError
from ..world.stage import Stage
from ..world.take import Take
from ..world.work import Progress, Work, share
from .joining import Opening
from .recording import Recorder
from .state import begin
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
    stage: Stage, router: Router | None = None, opening: Opening | None = None
) -> Work[Take]:
    """Run the whole shot. A router that serves the same set saves building its surface again."""
    steps = stage.clock.steps
    check_size(len(stage.characters), steps)
    state = yield from share(begin(stage, router or Router(stage.scenery)), 0, SURVEY_SHARE)
    recorder = Recorder(stage)
    for now in range(steps):
        if now:
            yield Progress("Simulating", SURVEY_SHARE + (1 - SURVEY_SHARE) * now / steps)
            yield from step(stage, state)
        if opening:
            opening.impose(state)
        recorder.record(state)
    take = recorder.take(state)
    return opening.joined(take) if opening else take
