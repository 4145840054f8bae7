"""Settings that change while a preview runs."""

from dataclasses import replace

import numpy as np

from ...minds.goals.mind import GoalLists
from ...motion.bodies import Bodies
from ...world.stage import Character, Stage, Text
from ..state import State


def can_carry_on(old: Stage, new: Stage) -> bool:
    """Whether the same bodies, with the same kinds of mind, are among the same things."""
    return _outline(old) == _outline(new)


def carry_on(state: State, old: Stage) -> None:
    """Call once the State has its new Stage. Minds that have texts follow it by themselves."""
    view = state.view
    before, now = Bodies.of(old), Bodies.of(view.stage)
    # By ratio, so that each member of a crowd keeps its own pace.
    for name in ("speed", "top_speed", "acceleration"):
        was = getattr(before, name)
        ratio = np.divide(getattr(now, name), was, out=np.ones(len(was)), where=was > 0)
        view.bodies.impose(np.arange(len(was)), **{name: getattr(view.bodies, name) * ratio})
    pairs = zip(old.directed, view.stage.directed, strict=True)
    same = np.array([one.goals == other.goals for one, other in pairs])
    if not same.all():
        goals = state.mind(GoalLists)
        state.minds[state.minds.index(goals)] = goals.renewed(view, same[old.casting])


def with_texts(stage: Stage, bodies: dict[str, str]) -> Stage:
    """The Stage with its texts, by name, as they now read."""

    def fresh(text: Text | None) -> Text | None:
        return text and Text(text.name, bodies.get(text.name, text.body))

    def rewritten(each: Character) -> Character:
        return replace(
            each, table=fresh(each.table), story=fresh(each.story), program=fresh(each.program)
        )

    return replace(
        stage,
        story=fresh(stage.story),
        characters=tuple(map(rewritten, stage.characters)),
        crowds=tuple(replace(each, character=rewritten(each.character)) for each in stage.crowds),
    )


def _outline(stage: Stage) -> object:
    characters = [
        (
            (each.identity, each.name, each.track is None, each.part is None, each.locomotion),
            np.round([each.radius, each.height, each.step_height, each.max_slope], 4).tolist(),
            (each.table is None, each.story is None, each.program),
        )
        for each in stage.directed
    ]
    crowds = [(each.rows, each.size_variation, each.pace_variation) for each in stage.crowds]
    plans = [each.plan.outline for each in stage.crowds], stage.modules
    targets = [target.name for target in stage.targets]
    return characters, crowds, plans, targets, stage.seed, stage.story is None
