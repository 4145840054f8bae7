"""Ground that is preferred, avoided or forbidden, as it is set and baked in Blender."""

import bpy
import numpy as np
import pytest
from solver_staging import patch
from support.shapes import block
from support.staging import agent, bake, empty, goal, key, mesh_object, texts

from offbook.addon.baked.crowds import whole_take


def material(name, ground):
    made = bpy.data.materials.new(name)
    made.offbook.ground = ground
    return made


def zone(bounds, ground, name="Zone"):
    made = mesh_object(name, patch(*bounds), "PLACE")
    made.offbook.ground = ground
    return made


def street(asphalt):
    """One mesh: a road along x, from y = -2 to 2, which runs on beneath its two pavements."""
    pavements = [block(-7, y, 7, y + 4, 0, 0.12) for y in (-6, 2)]
    made = mesh_object("Street", np.concatenate([patch(-7, -6, 7, 6), *pavements]))
    made.data.materials.append(bpy.data.materials.new("Paving"))
    made.data.materials.append(material("Asphalt", asphalt))
    for face in made.data.polygons:
        face.material_index = face.area > 80
    return made


def walkers(start, area, end, kind="GO_TO"):
    """A single agent, and then a crowd of twelve, with one goal."""
    target, cast = empty(end), bpy.data.collections.new("Cast")
    goal(agent(start), kind, target)
    model = agent((0, 0), name="Extra")
    bpy.context.scene.collection.objects.unlink(model)
    bpy.context.scene.collection.children.link(cast)
    cast.objects.link(model)
    crowd = mesh_object("Crowd", patch(*area), "CROWD")
    crowd.offbook.count, crowd.offbook.cast = 12, cast
    goal(crowd, kind, target)


def baked(scene, seconds):
    assert not texts(bake(seconds))
    return np.moveaxis(whole_take(scene).position, 2, 0)


@pytest.mark.every_blender
def test_people_keep_to_the_pavement_and_wait_at_a_crossing(scene):
    scene.render.fps = fps = 12
    street("FORBIDDEN")
    crossing = zone((2, -2.2, 5, 2.2), "ORDINARY", "Crossing")
    key(crossing.offbook, "ground", {1: "FORBIDDEN", 1 + 10 * fps: "ORDINARY"})
    crossing.hide_viewport = True
    walkers((-1, -3, 0.12), (-6, -5.5, -2, 0, 0.12), (-1, 4, 0.12))
    x, y, _ = baked(scene, 26)
    on_road = np.abs(y) < 1.9
    assert not on_road[: 10 * 24].any()
    assert (x[10 * 24] > -0.5).all() and y[10 * 24].max() > -3.2
    assert x[on_road].min() > 1.9 and x[on_road].max() < 5.1
    assert np.hypot(x[-1] + 1, y[-1] - 4).max() < 2.5


def test_those_who_only_pass_a_crossing_keep_off_it(scene):
    street("FORBIDDEN")
    zone((-1, -2.2, 2, 2.2), "AVOIDED", "Crossing")
    walkers((-1.5, -3, 0.12), (-6, -5.5, -2, -2.5, 0.12), (5, -4, 0.12))
    x, y, _ = baked(scene, 10)
    assert y.max() < -2 and x[-1].min() > 2


def test_with_no_way_over_forbidden_ground_they_stop_and_say_so(scene):
    street("FORBIDDEN")
    walkers((0, -4, 0.12), (-6, -5.5, -1, -3, 0.12), (0, 4, 0.12))
    messages = texts(bake(15))
    assert len(messages) == 2 and all('"Asphalt" is forbidden ground' in m for m in messages)
    position = whole_take(scene).position
    assert position[..., 1].max() < -1.9 and np.abs(position[-1] - position[-24]).max() < 0.01


def test_avoided_ground_is_crossed_the_short_way_when_it_must_be(scene):
    street("AVOIDED")
    walkers((-3, -3, 0.12), (-6.5, -5.5, -3.5, -3, 0.12), (5, 4, 0.12))
    x, y, _ = baked(scene, 17)
    along_road = np.abs(np.diff(x, axis=0) * (np.abs(y[1:]) < 1.8)).sum(axis=0)
    assert along_road.max() < 1.8 and (y[-1] > 2).all()


def test_preferred_ground_is_worth_a_detour(scene):
    mesh_object("Lawn", patch(-8, -3, 8, 7))
    legs = (-7, -1, -5, 5), (-5, 3, 5, 5), (5, -1, 7, 5)
    path = mesh_object("Path", np.concatenate([patch(*leg, 0.01) for leg in legs]))
    path.offbook.ground = "PREFERRED"
    walkers((-6, 2.5), (-7, -1, -5, 2), (6, 0))
    x, y, _ = baked(scene, 20)
    assert y[np.abs(x) < 4].min() > 2.6 and (x[-1] > 4).all()


def test_those_who_wander_keep_off_forbidden_ground(scene):
    mesh_object("Floor", patch(-7, -7, 7, 7))
    zone((-1.5, -1.5, 1.5, 1.5), "FORBIDDEN", "Pond")
    walkers((-3, 0), (-4, -4, 4, 4), (0, 0), "WANDER")
    x, y, _ = baked(scene, 12)
    assert np.maximum(np.abs(x), np.abs(y)).min() > 1.4
    assert np.hypot(np.diff(x, axis=0), np.diff(y, axis=0)).sum(axis=0).min() > 6


@pytest.mark.parametrize("ground", ["AVOIDED", "FORBIDDEN"])
@pytest.mark.parametrize("kind", ["FLEE", "STYLE"])
def test_one_who_flees_bears_away_from_bad_ground(scene, ground, kind):
    mesh_object("Floor", patch(-25, -25, 25, 25))
    zone((5, -1.5, 25, 1.5), ground, "Bog")
    fleeing = goal(agent((0, 0)), kind, empty((-2, 0)))
    fleeing.style, fleeing.distance = "flee", 15
    x, y, _ = baked(scene, 5)
    assert x[-1, 0] > 6
    assert np.abs(y[x > 5]).min() > 1.5


def test_ground_can_be_set_by_a_driver_on_a_material(scene):
    asphalt = street("ORDINARY").data.materials[1]
    asphalt.driver_add("offbook.ground").driver.expression = "3 if frame < 100 else 0"
    walkers((0, -3, 0.12), (-6, -5, -2, -3, 0.12), (0, 4, 0.12))
    _, y, _ = baked(scene, 12)
    assert y[:98].max() < -1.9 and y[-1, 0] > 2


def test_a_place_that_covers_no_ground_says_so(scene):
    mesh_object("Floor", patch(-4, -4, 4, 4))
    sign = mesh_object("Sign", [((0, 0, 0), (1, 0, 0), (0, 0, 1))], "PLACE")
    sign.offbook.ground = "AVOIDED"
    agent((0, -2), to=(0, -1))
    [message] = texts(bake(3))
    assert '"Sign" covers no ground' in message
