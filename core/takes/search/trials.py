"""Simulates one seed and judges it. This is all that a worker does, and it needs no Blender."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ...nav.router import Router
from ...sim.run import simulate
from ...vocabulary.percepts import evaluate
from ...vocabulary.percepts.replay import Replay
from ...world.messages import Level
from ...world.stage import Stage
from ...world.work import Work
from ..fitting import fitted
from .demands import Demand

JUDGE_EVERY = 3  # steps


class Judge(NamedTuple):
    stage: Stage
    """With every object as a target, so that the demands may name any."""
    demands: tuple[Demand, ...]


class Verdict(NamedTuple):
    seed: int
    missed: tuple[str, ...]
    """The demands that it does not meet, as they were typed."""
    merit: float
    warnings: int


def try_seed(stage: Stage, judge: Judge, router: Router) -> Work[Verdict]:
    """The Stage is the one that a bake with its seed would read."""
    take = yield from simulate(stage, router)
    replay = Replay(judge.stage, fitted(take, judge.stage)[0], router.surface.solids)
    clock = take.clock
    steps = np.append(np.arange(0, clock.steps - 1, JUDGE_EVERY), clock.steps - 1)
    holds = np.zeros((len(judge.demands), len(steps)), dtype=bool)
    for column, step in enumerate(steps.tolist()):
        moment = replay.moment(step)
        holds[:, column] = [
            evaluate(d.condition, moment, np.array([0]))[0][0] for d in judge.demands
        ]
        yield None
    frames = clock.step_frames[steps]
    marks = [demand.merit(row, frames) for demand, row in zip(judge.demands, holds, strict=True)]
    missed = tuple(
        d.words for d, (is_met, _) in zip(judge.demands, marks, strict=True) if not is_met
    )
    warnings = sum(message.level != Level.INFO for message in take.messages)
    return Verdict(stage.seed, missed, sum(merit for _, merit in marks), warnings)


def ranked(verdicts: Iterable[Verdict]) -> list[Verdict]:
    """The best first, whatever order they came in."""
    return sorted(verdicts, key=lambda v: (len(v.missed), -v.merit, v.warnings, v.seed))
