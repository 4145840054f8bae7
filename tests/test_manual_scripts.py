"""The manual's Python examples run as written. Styles and modules have theirs with their tests."""

import re

import bpy
import numpy as np
import pytest
from conftest import ROOT
from support.everything import text
from support.staging import agent, bake, empty, ground, wall

from offbook.core.vocabulary.percepts import PERCEPTS


def run_example(page):
    manual = (ROOT / "docs" / page).read_text("utf-8")
    example = re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1]
    exec(example, {"bpy": bpy})  # noqa: S102


def end_of(obj):
    bpy.context.scene.frame_set(bpy.context.scene.frame_end)
    return np.array(obj.matrix_world.translation)


@pytest.mark.filterwarnings("error:.*blend relative")
def test_mia_is_sent_to_the_desk_and_exported(scene, tmp_path):
    ground(3)
    mia, scene.frame_end = agent((0, 0), role="AUTO"), 48
    empty((0, -1), "Desk")
    run_example("reference.md")
    assert end_of(mia) == pytest.approx((0, -1, 0), abs=0.1)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "street.blend"))
    run_example("delivery.md")
    assert b'"Floor"' in (tmp_path / "street.glb").read_bytes()


def test_a_walker_waits_for_the_crossing(scene):
    ground(4)
    road = wall(-4, -0.5, 4, 0.5, 0, 0.01, name="Road")
    road.data.materials.append(bpy.data.materials.new("Asphalt"))
    wall(-1, -0.6, 1, 0.6, 0.02, 0.02, name="Crossing", role="PLACE")
    mia = agent((0, 1.5), (0, -1.5))
    run_example("ground.md")
    bake(8)
    assert end_of(mia)[1] < -1.3
    scene.frame_set(115)
    assert mia.matrix_world.translation.y > 0.5


def test_a_table_uses_the_new_percept(scene):
    ground(3)
    wall(-3, -3, 3, 3, 3.8, 4, name="Roof")
    table = text(",Roam,Rest\nhigh up,1,\nalways,,0.5\nStyle,wander,still\nMode,highest,highest")
    low, high = agent((0, 0), name="Low"), agent((0, 0, 4), name="High")
    low.offbook.table = high.offbook.table = table
    try:
        run_example("percepts.md")
        assert bake(2) == []
    finally:
        del PERCEPTS["high up"]
    assert np.hypot(*end_of(low)[:2]) < 0.01 < np.hypot(*end_of(high)[:2])
