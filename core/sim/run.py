"""Turns a Stage into a Take."""

import numpy as np

from ..acting.attention import attend
from ..nav.router import Router
from ..perform.business import perch
from ..world.messages import OffbookError
from ..world.stage import Stage
from ..world.take import Take
from ..world.work import Progress, Work, share
from .state import begin
from .step import step
from .wrap_up import wrap_up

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


def simulate(stage: Stage, router: Router | None = None) -> Work[Take]:
    """Run the whole shot. A router that serves the same set saves building its surface again."""
    steps, count = stage.clock.steps, len(stage.characters)
    check_size(count, steps)
    state = yield from share(begin(stage, router or Router(stage.scenery)), 0, SURVEY_SHARE)
    bodies = state.situation.bodies
    position, heading = np.empty((steps, count, 3)), np.empty((steps, count))
    position[0], heading[0] = bodies.position, bodies.heading
    attention = np.full((steps, count, 3), np.nan)
    for now in range(1, steps):
        yield Progress("Simulating", SURVEY_SHARE + (1 - SURVEY_SHARE) * now / steps)
        yield from step(stage, state)
        position[now], heading[now] = bodies.position, bodies.heading
        attention[now] = attend(state.situation)
    identities = tuple(character.identity for character in stage.characters)
    events, messages = tuple(state.situation.events), tuple(wrap_up(state))
    handovers, sittings = tuple(state.business.handovers), tuple(state.business.sittings)
    perch(stage, position, sittings)
    return Take(
        stage.clock, identities, position, heading, events, messages, attention, handovers, sittings
    )
