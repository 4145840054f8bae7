"""Whatever overrides baked motion is found by playing it back, and named."""

import bpy
import pytest
from support.staging import agent, bake, empty, goal, ground, key, texts, wall

from offbook.addon import actions


@pytest.fixture
def mia(scene):
    ground()
    return agent((-2, 0), (2, 0))


def harmless_constraints(obj):
    obj.constraints.new("CHILD_OF").target = empty((0, 0), "Origin")
    obj.constraints.new("LIMIT_SCALE")
    floor = obj.constraints.new("LIMIT_LOCATION")
    floor.use_min_z, floor.name = True, "Above Ground"


@pytest.mark.every_blender
def test_of_several_constraints_the_harmful_one_is_named(mia):
    fence = mia.constraints.new("LIMIT_LOCATION")
    fence.use_max_x, fence.name = True, "Fence"
    harmless_constraints(mia)
    assert texts(bake(5)) == ['The constraint "Fence" overrides how Mia moves. Switch it off.']
    assert all(each.enabled for each in mia.constraints)
    fence.max_x = 3
    assert texts(bake()) == []


def test_a_limit_that_bites_only_at_the_far_end_is_found(mia):
    goal(mia, "GO_TO", empty((-2, 0)))
    fence = mia.constraints.new("LIMIT_LOCATION")
    fence.use_max_x, fence.max_x = True, 1.6
    [text] = texts(bake(10))
    assert "Limit Location" in text


@pytest.mark.every_blender
@pytest.mark.parametrize(
    ("path", "index", "expression", "label"),
    [("delta_location", 0, "0", "Delta Location"), ("rotation_euler", 2, "frame/30", "Euler")],
)
def test_a_driver_is_named(mia, path, index, expression, label):
    mia.driver_add("location", 2).driver.expression = "0"
    mia.driver_add(path, index).driver.expression = expression
    [text] = texts(bake(5))
    assert text.startswith(f"The driver on its {label}")


def test_bouncing_and_a_moving_parent_raise_no_alarm(mia):
    key(mia, "location", {1: (-2, 0, 0), 30: (-2, 0, 0.6), 60: (-2, 0, 0)})
    mia.parent = empty((0, 0), "Holder")
    mia.parent.driver_add("location", 1).driver.expression = "frame/50"
    assert texts(bake(5)) == []


def test_a_weakened_action_is_noticed(mia):
    key(mia, "scale", {1: (1, 1, 1), 9: (1, 1, 1)})
    animation = mia.animation_data
    strip = animation.nla_tracks.new().strips.new("Size", 1, animation.action)
    actions.assign(strip, animation.action)
    animation.action = None
    bake(5)
    animation.action_influence = 0.5
    [text] = texts(bake())
    assert "Influence" in text


def test_a_driver_on_a_prop_is_named(scene):
    ground()
    mia, box = agent((-2, 0)), wall(-0.05, -0.05, 0.05, 0.05, 0, 0.1, name="Box")
    box.driver_add("delta_location", 0).driver.expression = "0"
    goal(mia, "PICK_UP", box), goal(mia, "PUT_DOWN", empty((2, 0)))
    assert texts(bake(10)) == [
        "The driver on its Delta Location overrides how Box moves. Delete the driver."
    ]
    assert bpy.context.scene.frame_current == 1
