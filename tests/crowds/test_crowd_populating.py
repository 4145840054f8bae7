"""Where a crowd's members start, and who they are."""

import bpy
import numpy as np
import pytest
from crowd_staging import crowd, move_to, prism_cast, square, starting
from hypothesis import given, settings
from hypothesis import strategies as st
from support.shapes import block, box, floor, scenery, turned
from support.staging import agent, bake, ground, key, mesh_object, texts, wall

from offbook.core.motion.bodies import Bodies
from offbook.core.nav.router import Router
from offbook.core.sim.populating import populate
from offbook.core.world.crowds import Model
from offbook.core.world.scenery import Scenery
from offbook.core.world.stage import Character, Crowd, Stage
from offbook.core.world.tracks import Locomotion
from offbook.core.world.work import finish

PERSON = Character(7, "Crowd", np.zeros(3))
FISH = Character(7, "Shoal", np.zeros(3), radius=0.05, height=0.1, locomotion=Locomotion.SWIM)
FLOOR = scenery(floor(8))
ROUTER = Router(FLOOR)


def populated(count, area, set_=FLOOR, character=PERSON, seed=0, **options):
    stage = Stage(set_, (), seed=seed, crowds=(Crowd(character, count, area, **options),))
    bodies, router = Bodies.of(stage), ROUTER if set_ is FLOOR else Router(set_)
    return bodies, finish(populate(stage, bodies, router))


def distances(points):
    apart = np.linalg.norm(points[:, None] - points, axis=-1)
    return apart + np.diag(np.full(len(points), np.inf))


@settings(max_examples=10, deadline=None, derandomize=True)
@given(st.integers(1, 150), st.floats(1, 6), st.floats(0, 3), st.integers(0, 99))
def test_members_start_apart_in_the_area_and_a_higher_count_only_adds(count, half, angle, seed):
    area, cast = turned(square(half), angle), (Model(0.2, 1.7, 1.3, 2),) * 3
    few, more = (
        populated(each, area, seed=seed, cast=cast, size_variation=0.1)[0]
        for each in (count, 2 * count + 40)
    )
    there = more.position[more.present]
    assert np.abs(turned(there, -angle)).max() <= half
    radius = more.radius[more.present]
    assert (distances(there) >= radius[:, None] + radius).all()
    for column in ("position", "heading", "identity", "model", "radius", "speed"):
        earlier = getattr(more, column)[:count]
        assert np.array_equal(getattr(few, column)[few.present], earlier[few.present])


def test_three_to_a_square_metre_fit_and_the_message_counts_those_placed():
    bodies, messages = populated(400, square(4))
    placed = bodies.present.sum()
    assert 3 * 64 <= placed < 400
    assert f"{placed} were placed" in messages[0].text


def test_nobody_starts_in_a_building_though_the_whole_room_is_one_mesh():
    room, building = block(-6, -6, 6, 6, -0.01, 3), block(-4, -4, 1, 1, 0, 2.5)
    inside_out = block(2, 2, 4.5, 4.5)[:, ::-1]
    bodies, _ = populated(80, square(5), scenery(np.concatenate([room, building, inside_out])))
    assert bodies.present.all()
    for low, high in ((-4, 1), (2, 4.5)):
        flat = bodies.position[:, :2]
        assert np.linalg.norm(flat - np.clip(flat, low, high), axis=1).min() >= 0.219


def test_a_box_of_walkers_stands_on_its_floor_and_not_the_storey_below():
    storeys = scenery(floor(6), block(-6, -6, 6, 6, 2.8, 3))
    bodies, _ = populated(30, box((0, 0, 3.5), (6, 6, 2)), storeys)
    assert bodies.position[:, 2] == pytest.approx(np.full(30, 3.0), abs=1e-4)


def test_fish_fill_a_volume_clear_of_its_glass_and_a_rock():
    tank, rock = box((0, 0, 1), (3, 2, 2)), box((0.5, 0, 0.5), (1, 1, 1))
    bodies, _ = populated(400, tank, scenery(tank * 1.01, rock), FISH)
    middles = bodies.position + np.array([0, 0, 0.05])
    assert bodies.present.all()
    assert bodies.aloft.all()
    assert (np.abs(middles - (0, 0, 1)) <= np.array([1.5, 1, 1]) - 0.049).all()
    nearest = np.clip(middles, (0, -0.5, 0), (1, 0.5, 1))
    assert np.linalg.norm(middles - nearest, axis=1).min() >= 0.049
    assert distances(middles).min() >= 0.1
    assert np.histogram(middles[:, 2], 4, (0, 2))[0].min() > 60


def test_spare_rows_have_bodies_and_are_absent():
    bodies, messages = populated(30, square(4), spare=20, pace_variation=0.1)
    assert bodies.present.tolist() == [True] * 10 + [False] * 20
    assert len(set(bodies.speed.tolist())) == 30
    assert not messages


def test_models_come_by_weight_and_equals_are_not_side_by_side():
    cast = (*[Model(0.2, 1.7, 1.3, 2)] * 5, Model(0.2, 1.2, 1.0, 2, weight=5 / 3))
    bodies, _ = populated(1000, square(16), Scenery(), cast=cast)
    shares = np.bincount(bodies.model) / 1000
    assert shares == pytest.approx([0.15] * 5 + [0.25], abs=0.035)
    twins = bodies.model[distances(bodies.position).argmin(axis=1)] == bodies.model
    assert twins[bodies.model < 5].mean() < 0.01  # by chance, 0.15


def test_painted_density_is_followed(scene):
    area = crowd(400, square(20), prism_cast(), density_group="Paint")
    group = area.vertex_groups.new(name="Paint")
    for vertex in area.data.vertices:
        group.add([vertex.index], float(vertex.co.x > 0), "REPLACE")
    bodies, _ = starting(scene)
    assert (bodies.position[:, 0] > 0).mean() == pytest.approx(0.75, abs=0.06)


def test_members_keep_off_agents_other_crowds_and_a_car_that_is_moving(scene):
    ground(4)
    cast = prism_cast()
    agent((2, 2), radius=0.8)
    key(wall(-2, -2, 0, -1, 0.2, 1.5), "location", {1: (0, 0, 0), 20: (9, 0, 0)})
    crowd(30, square(3), cast), crowd(25, square(3), cast, name="Other")
    bodies, _ = starting(scene)
    assert bodies.present.sum() == 56
    assert (distances(bodies.position) >= bodies.radius[:, None] + bodies.radius).all()
    flat = bodies.position[1:, :2]
    assert np.linalg.norm(flat - np.clip(flat, (-2, -2), (0, -1)), axis=1).min() > 0.2


@pytest.mark.parametrize("in_scene", [True, False])
def test_the_cast_is_neither_characters_nor_scenery(scene, in_scene):
    cast = prism_cast()
    move_to(cast, [mesh_object("Crate", box((0, 0, 0.5), (0.5, 0.5, 1)))])
    if not in_scene:
        scene.collection.children.unlink(cast)
    crowd(5, square(0.7), cast, radius=0.2)
    bodies, _ = starting(scene)
    assert len(bodies) == bodies.present.sum() == 5
    assert set(bodies.model.tolist()) == {0, 1}


def test_a_crowd_that_fits_nowhere_bakes_and_says_so(scene):
    ground(3), wall(-2, -2, 2, 2, 0, 1.2, role="OBSTACLE")
    crowd(5, square(1), prism_cast())
    assert "only 0 of its 5" in texts(bake(0.2))[0]


def _in_its_own_cast(area):
    move_to(area.offbook.cast, [area])


def _too_many_for_any_computer(area):
    area.offbook.count, bpy.context.scene.frame_end = 900_000, 900_000


def _with_no_weight(area):
    area.offbook.cast.objects[0].offbook.cast_weight = 0


def _too_detailed(area):
    area.offbook.cast.objects[0].modifiers.new("Array", "ARRAY").count = 26_000


@pytest.mark.parametrize(
    ("slip", "words"),
    [
        (_in_its_own_cast, "inside its own Cast"),
        (_too_detailed, "416,000 triangles"),
        (lambda area: setattr(area.offbook, "count", 0), "nobody to bake"),
        (_with_no_weight, "has 0 characters"),
        (lambda area: area.data.clear_geometry(), "no faces to fill"),
        (lambda area: setattr(area.offbook, "density_group", "Gone"), 'group called "Gone"'),
        (_too_many_for_any_computer, "GB of memory"),
    ],
)
def test_a_slip_is_refused_by_name(scene, slip, words):
    slip(crowd(5, cast=prism_cast(), name="Mob"))
    with pytest.raises(RuntimeError, match=words):
        bpy.ops.offbook.bake()
    assert scene.offbook.messages[0].object.name == "Mob"
