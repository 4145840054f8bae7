"""Turns a Stage into a Take."""

from dataclasses import replace

from ..minds.story.mind import Stories
from ..nav.router import Router
from ..world.clock import STEPS_PER_SECOND
from ..world.memory import check_memory
from ..world.stage import Stage
from ..world.take import Take
from ..world.work import Progress, Work, share
from .keeping import Keeper, Record, spliced
from .lengthening import long_enough_for_its_story
from .overruns import overruns
from .recording import Recorder
from .state import State, begin
from .step import step

BYTES_PER_POSE = 200  # the Take, and the curves that are fitted to it
SURVEY_SHARE = 0.3
AFTER_THE_STORY = 3 * STEPS_PER_SECOND // 2


def check_size(characters: int, steps: int) -> None:
    remedy = "Shorten the frame range or use fewer characters."
    check_memory(characters * steps * BYTES_PER_POSE, "This bake", remedy)


def simulate(
    stage: Stage, router: Router | None = None, record: Record | None = None
) -> Work[Take]:
    """Run the whole shot. A router that serves the same set saves building its surface again.

    With the record of an earlier bake, all is kept that still holds of it.
    """
    expected = stage.clock.steps
    if stage.ends_with_its_story:
        stage = long_enough_for_its_story(stage)
    check_size(len(stage.characters), stage.clock.steps)
    state = yield from share(begin(stage, router or Router(stage.scenery)), 0, SURVEY_SHARE)
    recorder = Recorder(stage)
    state.keeper = Keeper(state.view, record) if record else None
    recorder.record(state)
    return (yield from share(resume(state, recorder, expected), SURVEY_SHARE, 1))


def resume(state: State, recorder: Recorder, expected: int = 0) -> Work[Take]:
    """Run from wherever a State has got to, as far as the end of the shot. That spends it.

    Progress is told against the steps that are `expected`, if the story may end it sooner.
    """
    stage, keeper = state.view.stage, state.keeper
    stories, since_the_story = state.mind(Stories), 0
    for now in range(state.view.step + 1, stage.clock.steps):
        yield Progress("Simulating", min(now / (expected or stage.clock.steps), 1))
        yield from step(state)
        recorder.record(state)
        since_the_story += stage.ends_with_its_story and (since_the_story > 0 or stories.is_over)
        if since_the_story > AFTER_THE_STORY:
            break
    if keeper:
        keeper.finish(state.view)
        state.keeper = None
    take = recorder.take(state)
    take = spliced(take, keeper) if keeper else take
    if since_the_story:
        return take
    return replace(take, messages=(*take.messages, *(yield from overruns(state))))
