"""The State can be copied, and each of its fields is written by one package."""

import sys
from collections import defaultdict
from copy import deepcopy
from functools import cache
from pathlib import Path

import bpy
import numpy as np
import pytest
from conftest import ROOT

from offbook.addon.scene.read import read_scene
from offbook.core.nav.router import Router
from offbook.core.sim.recording import Recorder
from offbook.core.sim.run import resume
from offbook.core.sim.state import begin
from offbook.core.sim.step import step
from offbook.core.world.work import finish
from offbook.sample_scenes import SAMPLES

pytestmark = pytest.mark.sweep

WRITERS = {
    "bodies": "motion",
    "fliers": "motion",
    "things": "vocabulary",
    "aims": "navigation",
    "paths": "navigation",
    "orders": "orders",
    "arbiter": "orders",
    "interactions": "orders",
    "drives": "minds",
    "log": "world",
}
"""By part of the State. A mind's memory is private to it."""


def stage_of(identifier, seconds):
    scene = bpy.context.scene
    next(each for each in SAMPLES if each.identifier == identifier).build(scene)
    scene.frame_end = scene.frame_start + round(seconds * scene.render.fps)
    return finish(read_scene(scene)).stage


def advance(state, recorder, seconds):
    while state.view.now < seconds:
        finish(step(state))
        recorder.record(state)


@pytest.mark.parametrize("sample", ["OFFICE", "STATION", "DOVE", "UNDERSEA"])
def test_a_bake_resumed_from_a_copy_is_identical(scene, sample):
    stage = stage_of(sample, 8)
    state, recorder = finish(begin(stage, Router(stage.scenery))), Recorder(stage)
    recorder.record(state)
    advance(state, recorder, 3.3)
    twin, twins_recorder = state.copy(), deepcopy(recorder)

    # One after the other, so that anything that they shared would have moved on.
    first = finish(resume(state, recorder))
    second = finish(resume(twin, twins_recorder))
    for name in ("position", "heading", "present", "clip", "attention", "orders"):
        np.testing.assert_array_equal(getattr(first, name), getattr(second, name))
    for name in ("events", "messages", "handovers", "sittings", "uses", "spans", "decisions"):
        assert getattr(first, name) == getattr(second, name)
    assert not np.array_equal(first.position[-1], first.position[len(first.position) // 2])


@cache
def package_of(filename):
    path = Path(filename)
    return path.relative_to(ROOT / "core").parts[0] if ROOT / "core" in path.parents else None


class Watch:
    """Whenever control passes between packages, notes what the one that had it has changed."""

    def __init__(self, state):
        view = state.view
        parts = {name: getattr(view, name, None) for name in WRITERS}
        parts |= {"aims": view.navigation.aims, "fliers": state.air and state.air.fliers}
        self._fields = [(name, vars(part)) for name, part in parts.items() if part is not None]
        self._stack, self._last = ["sim"], self._read()
        self.writers = defaultdict(set)

    def _read(self):
        return {
            (part, name): value.tobytes() if isinstance(value, np.ndarray) else len(value)
            for part, fields in self._fields
            for name, value in fields.items()
            if isinstance(value, np.ndarray | list | dict) and not name.startswith("_")
        }

    def __call__(self, frame, event, _):
        code = frame.f_code
        package = package_of(code.co_filename)
        # Most of `world` and `nav` is arithmetic on what it is handed, for whoever calls it.
        if package is None or (package in {"world", "nav"} and "log.py" not in code.co_filename):
            return
        had = self._stack[-1]
        if event == "call":
            self._stack.append(package)
        elif event == "return":
            self._stack.pop()
        if had != self._stack[-1]:
            now = self._read()
            for field in now.keys() & self._last.keys() if now != self._last else ():
                if now[field] != self._last[field]:
                    self.writers[field].add(had)
            self._last = now


@pytest.mark.parametrize(("sample", "seconds"), [("OFFICE", 12), ("STREET", 3), ("DOVE", 5)])
def test_each_field_is_written_by_one_package(scene, sample, seconds):
    stage = stage_of(sample, seconds)
    state = finish(begin(stage, Router(stage.scenery)))
    watch = Watch(state)
    sys.setprofile(watch)
    try:
        while state.view.step < stage.clock.steps - 1:
            finish(step(state))
    finally:
        sys.setprofile(None)
    assert len(watch.writers) > 30
    assert {field: who for field, who in watch.writers.items() if who != {WRITERS[field[0]]}} == {}
