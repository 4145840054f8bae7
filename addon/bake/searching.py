"""Searches a scene's seeds for a take in which what is asked for happens."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ...core.takes.search import Judge, Verdict, ranked, read_demands, try_seed
from ...core.world.files import tidied
from ...core.world.messages import Message, OffbookError
from ...core.world.stage import Stage
from ...core.world.work import Progress, Work, finish, share
from ..scene.read import read_scene
from .job import APPROVED, bake_scene, new_seed, router_for
from .stories import staged

SEARCHING_SHARE = 0.9


def read_with_seed(scene: Any, seed: int, everything: bool = False) -> Stage:
    own, scene.offbook.seed = scene.offbook.seed, seed
    try:
        with staged(scene, keeps=False):
            return finish(read_scene(scene, everything=everything)).stage
    finally:
        scene.offbook.seed = own


def seeded_stages(scene: Any, count: int) -> Iterator[Stage]:
    """From the scene's own seed upwards. Each is read, since paces and props depend on it."""
    first = scene.offbook.seed
    for seed in range(first, first + count):
        yield replace(read_with_seed(scene, seed), notes=())


def judge_of(scene: Any, demands: str) -> Judge:
    stage = read_with_seed(scene, scene.offbook.seed, everything=True)
    return Judge(stage, read_demands(tidied(demands), stage))


def search_scene(scene: Any) -> Work[list[Message]]:
    """Try the seeds in this process, list them, and bake the best."""
    _refuse_if_approved(scene)
    count, verdicts = scene.offbook.search_count, []
    judge = judge_of(scene, scene.offbook.search_for)
    for done, stage in enumerate(seeded_stages(scene, count)):
        yield Progress(f"Trying seed {stage.seed}", SEARCHING_SHARE * done / count)
        trial = try_seed(stage, judge, router_for(stage.scenery))
        start, end = (SEARCHING_SHARE * each / count for each in (done, done + 1))
        verdicts.append((yield from share(trial, start, end)))
    return (yield from share(bake_best(scene, ranked(verdicts)), SEARCHING_SHARE, 1))


def bake_best(scene: Any, verdicts: list[Verdict]) -> Work[list[Message]]:
    messages = yield from bake_seed(scene, verdicts[0].seed)
    found = scene.offbook.found
    found.clear()
    for verdict in verdicts:
        item = found.add()
        item.seed, item.name = verdict.seed, describe(verdict)
    scene.offbook.active_found = 0
    return messages


def bake_seed(scene: Any, seed: int) -> Work[list[Message]]:
    _refuse_if_approved(scene)
    with new_seed(scene, seed):
        return (yield from bake_scene(scene, afresh=True))


def _refuse_if_approved(scene: Any) -> None:
    if scene.offbook.approved:
        raise OffbookError(APPROVED)


def describe(verdict: Verdict) -> str:
    outcome = f"misses: {'; '.join(verdict.missed)}" if verdict.missed else "all happens"
    warnings = f" ({verdict.warnings} warning{'s' * (verdict.warnings > 1)})"
    return f"Seed {verdict.seed}: {outcome}{warnings * bool(verdict.warnings)}"
