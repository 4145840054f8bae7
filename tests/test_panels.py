"""The operators behind the panels, and what the overlay shows."""

import subprocess
import sys
from pathlib import Path

import bpy
import numpy as np
import pytest
from support.playback import Playback
from support.staging import agent, bake, goal, ground, texts, wall

from offbook.addon.scene.read import read_scene
from offbook.core.minds.goals.kinds import GOAL_KINDS
from offbook.core.nav.router import Router
from offbook.core.sim.survey import survey
from offbook.core.world.work import finish

pytestmark = pytest.mark.every_blender


def select(*objects):
    for obj in objects:
        obj.select_set(True)
    bpy.context.view_layer.objects.active = objects[0]


def test_walk_here_is_all_the_set_up_that_the_default_cube_needs(scene):
    bpy.ops.mesh.primitive_cube_add()
    cube = bpy.context.object
    bpy.ops.offbook.walk_here(location=(6, 0, -1))
    assert texts(bake(8)) == []
    Playback([cube]).assert_ends_at([(6, 0, 0)], within=0.25)


def test_a_role_goes_to_the_whole_selection(scene):
    things = [wall(k, 0, k + 0.5, 1) for k in range(3)]
    select(*things)
    bpy.ops.offbook.set_role(role="OBSTACLE")
    assert {thing.offbook.role for thing in things} == {"OBSTACLE"}


def test_goals_are_added_moved_copied_and_removed(scene):
    mia, tom = agent((0, 0)), agent((2, 0), role="AUTO")
    select(mia, tom)
    for kind in ("WAIT", "WANDER", "FACE"):
        bpy.ops.offbook.add_goal(kind=kind)
    bpy.ops.offbook.move_goal(direction="UP")
    bpy.ops.offbook.copy_goals()
    bpy.ops.offbook.remove_goal()
    assert [each.kind for each in mia.offbook.goals] == ["WAIT", "WANDER"]
    assert [each.kind for each in tom.offbook.goals] == ["WAIT", "FACE", "WANDER"]
    assert tom.offbook.goals[0].duration == 48 and tom.offbook.role == "AGENT"


def test_the_panel_knows_the_settings_of_every_goal_and_each_has_a_tooltip(scene):
    described = goal(agent((0, 0)), "WAIT").bl_rna.properties
    for kind in GOAL_KINDS:
        assert all(described[name].description for name in GOAL_KINDS[kind].item.settings)


def test_the_overlay_shows_reachable_ground_and_routes_before_any_bake(scene):
    ground(5)
    wall(-1, -1, 1, 1, 0, 0.75, name="Table")
    agent((-3, 0), (3, 0))
    agent((-3, 3), (9, 3), name="Tom")
    stage = finish(read_scene(scene, plays=False)).stage
    found = finish(survey(stage, Router(stage.scenery), focus=0))
    centres = found.ground.mean(axis=1)
    assert np.abs(centres[:, 2]).max() < 0.01
    assert 1.1 < np.abs(centres[:, :2]).max(axis=1).min() < 1.3
    assert sorted(reaches for _, reaches in found.routes) == [False, True]
    assert not bpy.data.actions


def test_blender_exits_cleanly_with_the_addon_on():
    script = "import conftest, bpy, offbook; offbook.register()"
    subprocess.run(
        [sys.executable, "-c", script], cwd=Path(__file__).parent, check=True, timeout=120
    )
