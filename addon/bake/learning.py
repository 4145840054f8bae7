"""Learns a behavior table from an agent's program, and puts it in a new text."""

from collections.abc import Iterable
from typing import Any

import bpy

from ...core.takes.learning import (
    Lesson,
    Observations,
    Syllabus,
    lesson_from,
    observe,
    syllabus_for,
)
from ...core.world.work import Progress, Work, share
from .job import router_for
from .searching import read_with_seed, seeded_stages

WATCHING_SHARE = 0.97


def syllabus_of(scene: Any, agent: Any) -> Work[Syllabus]:
    stage = read_with_seed(scene, scene.offbook.seed)
    seconds = agent.offbook.learn_seconds
    return syllabus_for(stage, agent.name, seconds, router_for(stage.scenery))


def learn_table(scene: Any, agent: Any) -> Work[Lesson]:
    """Run the trials in this process. Nothing is changed until they are over."""
    count, trials = agent.offbook.learn_trials, []
    syllabus = yield from share(syllabus_of(scene, agent), 0, 0)
    for done, stage in enumerate(seeded_stages(scene, count)):
        start, end = (WATCHING_SHARE * each / count for each in (done, done + 1))
        trial = observe(stage, syllabus, router_for(stage.scenery))
        trials.append((yield from share(trial, start, end)))
    yield Progress("Fitting the table", WATCHING_SHARE)
    return (yield from write_table(agent, trials))


def write_table(agent: Any, trials: Iterable[Observations]) -> Work[Lesson]:
    lesson = yield from lesson_from(trials, agent.name)
    text: Any = bpy.data.texts.new(f"Learned from {agent.name}")
    text.from_string(lesson.text)
    text.cursor_set(0)
    agent.offbook.learned_table = text
    return lesson
