"""Sets as other people model them."""

import math

import bpy
import numpy as np
import pytest
from support.playback import Playback, set_tree
from support.shapes import block, box, floor, turned
from support.staging import agent, bake, empty, goal, ground, mesh_object, texts, wall


def on_level(x, y, below):
    point = set_tree(1).ray_cast((x, y, below), (0, 0, -1))[0]
    return tuple(point)


@pytest.mark.parametrize(
    ("level", "trips", "seconds", "rise"),
    [
        (
            "nav_test",
            [
                ((-26, 18, 0), (24, -22, 0)),
                ((-2, 9, 9), (0.9, -7, 20)),
                ((57, -18, 5), (42, -20, 12)),
            ],
            62,
            5,
        ),
        ("undulating", [((5002, -5002, 9), (5096, -5096, 9))], 112, 5),
    ],
)
def test_outside_levels_are_crossed_from_end_to_end(
    scene, outside_data, level, trips, seconds, rise
):
    bpy.ops.wm.obj_import(filepath=str(outside_data / "levels" / f"{level}.obj"))
    trips = [(on_level(*start), on_level(*end)) for start, end in trips]
    walkers = [agent(start, end) for start, end in trips]
    assert texts(bake(seconds)) == []
    played = Playback(walkers)
    played.assert_ends_at([end for _, end in trips])
    played.assert_clean()
    assert np.ptp(played.position[..., 2], axis=0).max() > rise


def mezzanine(angle=0.0):
    """Twenty open treads up to a deck at 3.4 m, which covers x from 0 to 8."""
    treads = [
        block(-5.6 + 0.28 * k, 4, -5.3 + 0.28 * k, 5.2, 0.17 * k + 0.12, 0.17 * k + 0.17)
        for k in range(20)
    ]
    for name, pieces in {
        "Floor": [floor()],
        "Stairs": treads,
        "Deck": [block(0, -6, 8, 6, 3.2, 3.4)],
    }.items():
        mesh_object(name, turned(np.concatenate(pieces), angle))


@pytest.mark.parametrize("angle", [0, 0.6])
def test_stairs_lead_up_to_a_mezzanine_and_down_again(scene, angle):
    mezzanine(angle)
    ends = turned([(4, 0, 3.4), (5, -2, 0)], angle)
    climbers = [
        agent(turned((4, 0, 0), angle), ends[0]),
        agent(turned((5, -2, 3.4), angle), ends[1]),
    ]
    assert texts(bake(27)) == []
    played = Playback(climbers)
    played.assert_ends_at(ends)
    played.assert_clean()
    climb = np.abs(np.diff(played.position[..., 2], axis=0)) * played.rate
    assert climb.max() < 1.3  # the flight's slope is 0.61, and a jump of a riser would be 8


def test_those_above_and_below_ignore_each_other(scene):
    mezzanine()
    pair = [agent((1, 0, 0), (7, 0, 0)), agent((7, 0, 3.4), (1, 0, 3.4))]
    assert texts(bake(7)) == []
    played = Playback(pair)
    played.assert_ends_at([(7, 0, 0), (1, 0, 3.4)])
    assert np.abs(played.position[..., 1]).max() < 0.005


def sheet(a, b, height=2.6):
    return np.array(
        [[(*a, 0), (*b, 0), (*b, height)], [(*a, 0), (*b, height), (*a, height)]], float
    )


@pytest.mark.parametrize(("unit", "first_frame"), [(1, 1), (0.01, 1), (1, 1001)])
def test_a_messy_building_under_a_sky_dome(scene, unit, first_frame):
    scene.unit_settings.scale_length, scene.frame_start = unit, first_frame
    # Half of it, mirrored by a modifier: a wall across the middle, with a way round each end.
    half = [
        sheet((0, 0), (4.5, 0)),
        sheet((6, -5), (6, 5)),
        sheet((0, 5), (6, 5)),
        sheet((0, -5), (6, -5)),
    ]
    half += [block(0, -5, 6, 5, -0.1, 0), block(0, -5, 6, 5, 2.6, 2.7)]
    building = mesh_object("Building", np.concatenate(half)[:, ::-1] / unit)
    building.modifiers.new("Mirror", "MIRROR")
    furniture = bpy.data.collections.new("Table")
    legs = [box((x, y, 0.35), (0.04, 0.04, 0.7)) for x in (-0.7, 0.7) for y in (-0.4, 0.4)]
    mesh_object(
        "Table",
        np.concatenate([box((0, 0, 0.73), (1.6, 0.9, 0.04)), *legs]) / unit,
        collection=furniture,
    )
    for x, y in [(3, -1.6), (-3, -1.6), (3, 1.6), (-3, 1.6)]:
        table = empty((x / unit, y / unit), "Table")
        table.instance_type, table.instance_collection = "COLLECTION", furniture
    bpy.ops.mesh.primitive_uv_sphere_add(radius=1000 / unit)
    mia = agent((0.5 / unit, -3 / unit), (0, 3 / unit), radius=0.22 / unit, height=1.75 / unit)
    assert texts(bake(13)) == []
    played = Playback([mia])
    played.assert_ends_at([(0, 3)])
    played.assert_clean()
    assert played.position[:, 0, 0].max() > 4.7
    assert played.speed.max() == pytest.approx(1.34, abs=0.08)


def test_with_no_floor_agents_walk_on_the_plane_they_stand_on(scene):
    wall(-0.1, -2, 0.1, 2, 4, 8)
    mia = agent((-3, 0, 5), (3, 0, 0))
    assert texts(bake(9)) == []
    played = Playback([mia])
    played.assert_ends_at([(3, 0, 5)])
    played.assert_clean(off_ground=None)


def test_an_obstacle_is_never_walked_on_and_an_ignored_object_is_walked_through(scene):
    ground()
    wall(-1, -1, 1, 1, 0, 0.01, name="Flowers", role="OBSTACLE")
    wall(2, -9, 2.1, 9, name="Fog", role="IGNORE")
    mia = agent((-4, 0), (4, 0))
    assert texts(bake(9)) == []
    played = Playback([mia])
    played.assert_ends_at([(4, 0)])
    assert np.abs(played.position[:, 0, :2]).max(axis=1).min() > 1.15


def test_a_child_goes_under_a_beam_that_an_adult_goes_round(scene):
    ground()
    wall(-0.2, -3, 0.2, 3, 1.3, 1.6, name="Beam")
    pair = [agent((-3, -1), (3, -1), height=1.2), agent((-3, 1), (3, 1))]
    assert texts(bake(9)) == []
    sideways = np.ptp(Playback(pair).position[..., 1], axis=0)
    assert sideways[0] < 0.05 and sideways[1] > 2


@pytest.mark.parametrize("degrees", [0, 20, 45, 77])
def test_a_body_walks_through_a_gap_10_cm_wider_than_itself(scene, degrees):
    angle = math.radians(degrees)
    for piece in (floor(5), block(-0.1, 0.27, 0.1, 6), block(-0.1, -0.27, 0.1, -6)):
        mesh_object("Set", turned(piece, angle))
    end = turned((2, 2, 0), angle)
    mia = agent(turned((-2, 2, 0), angle), end)
    assert texts(bake(8)) == []
    played = Playback([mia])
    played.assert_ends_at([end])
    played.assert_clean()


def test_a_collection_gives_its_role_to_its_objects_but_not_to_their_goals(scene):
    ground()
    cast = bpy.data.collections.new("Cast")
    scene.collection.children.link(cast)
    cast.offbook.role = "AGENT"
    mia, mark = agent((0, 0), role="AUTO"), empty((3, 0))
    goal(mia, "GO_TO", mark)
    for obj in (mia, mark):
        cast.objects.link(obj)
    assert texts(bake(5)) == []
    Playback([mia]).assert_ends_at([(3, 0)])
    assert mark.animation_data is None
