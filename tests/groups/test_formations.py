"""Formations: their shapes, and how they march, wheel, pass a gate and change."""

import bpy
import numpy as np
import pytest
from crowds.crowd_staging import starting
from group_staging import Watched, apart, event, mark, people
from support.staging import bake, curve, goal, ground, wall

from offbook.addon.baked.crowds import whole_take
from offbook.core.navigation.ranks.matching import match

RANKS_HOLD = 0.2  # metres


def company(count, formation, at=(0, 0), **settings):
    area = at[0] - 1, at[1] - 1, at[0] + 1, at[1] + 1
    return people(count, area, formation=formation, **{"formation_spacing": 1, **settings})


def out_of_shape(points, shape):
    """By step: how far the worst is from a shape that has only been moved and turned."""
    points, shape = (
        (each - each.mean(axis=-2, keepdims=True)) @ (1, 1j) for each in (points, shape)
    )
    turn = (points * shape.conj()).sum(axis=-1, keepdims=True)
    return np.abs(points - shape * turn / np.abs(turn)).max(axis=-1)


def ranks_of(points, way=(1, 0)):
    """How many are in each, from the front."""
    ahead = np.sort(points @ way)[::-1]
    return np.diff(
        [0, *(np.flatnonzero(np.diff(ahead) < -2 * RANKS_HOLD) + 1), len(ahead)]
    ).tolist()


@pytest.mark.parametrize(
    ("formation", "settings", "ranks"),
    [
        ("GRID", {}, [5, 5, 5, 5, 1]),
        ("GRID", {"files": 7}, [7, 7, 7]),
        ("LINE", {}, [21]),
        ("LINE", {"ranks": 2}, [11, 10]),
        ("COLUMN", {"files": 3}, [3] * 7),
        ("WEDGE", {}, [1, 2, 3, 4, 5, 6]),
    ],
)
def test_it_starts_in_its_ranks_facing_its_goal(scene, formation, settings, ranks):
    ground(20)
    goal(company(21, formation, **settings), "GO_TO", mark("Camp", 15, 0))
    bodies, messages = starting(scene)
    assert messages == [] and ranks_of(bodies.position[:, :2]) == ranks
    assert np.allclose(bodies.heading, 0) and np.allclose(bodies.position.mean(axis=0), 0)


def test_a_mesh_has_a_member_on_each_vertex_and_keeps_its_shape_on_the_march(scene):
    ground(20)
    letter = np.array([(0, y, 0) for y in range(5)] + [(1, 0, 0), (2, 0, 0)], dtype=float)
    mesh = bpy.data.meshes.new("Letter")
    mesh.from_pydata([*letter.tolist(), (0, 0, 1)], [], [])
    band = company(100, "MESH")
    band.data = mesh
    goal(band, "GO_TO", mark("End", 8, 5))
    seen = Watched(scene, 12)

    assert seen.said == "" and np.allclose(seen.at[0], letter[:, :2], atol=1e-3)
    assert out_of_shape(seen.at, letter[:, :2]).max() < RANKS_HOLD
    assert apart(seen.at[-1].mean(axis=0), (8, 5)) < RANKS_HOLD


def test_ranks_hold_on_the_straight_and_wheel_at_a_corner_of_a_curve(scene):
    ground(25)
    goal(company(20, "GRID", (-10, 0), files=5), "FOLLOW_PATH", curve([(-10, 0), (3, 0), (3, 14)]))
    seen = Watched(scene, 26)

    assert seen.said == "" and seen.speed[72].min() > 1.2
    assert out_of_shape(seen.at[np.r_[:96, -24:0]], seen.at[0]).max() < RANKS_HOLD
    ranks = seen.at.reshape(-1, 4, 5, 2)
    assert out_of_shape(ranks, ranks[0]).max() < RANKS_HOLD
    assert ranks_of(seen.at[-1], (0, 1)) == [5] * 4 and abs(seen.at[-1, :, 1].max() - 14) < 0.3
    seen.motion().assert_clean()


def test_it_narrows_for_a_gate_and_forms_again(scene):
    ground(25)
    wall(0, -25, 0.6, 0), wall(0, 2, 0.6, 25)
    goal(company(24, "GRID", (-9, 0), files=6), "GO_TO", mark("Yard", 12, 1))
    seen = Watched(scene, 29)

    assert seen.said == "" and apart(seen.at[-1].mean(axis=0), (12, 1)) < 0.5
    way = np.array([np.cos(seen.take.heading[-1, 0]), np.sin(seen.take.heading[-1, 0])])
    assert ranks_of(seen.at[-1], way) == [6] * 4
    assert seen.speed[np.abs(seen.at[1:, :, 0] - 0.3) < 0.3].min() > 0.5, "it queues in the gate"
    seen.motion().assert_clean()


def test_events_change_its_shape_on_the_march_and_at_a_halt(scene):
    ground(25)
    goal(company(15, "WEDGE", (-8, 0)), "GO_TO", mark("Camp", 5, 0))
    event(scene, ("FORM", {"formation": "LINE", "formation_spacing": 1}), frame=24, name="Line")
    event(scene, ("FORM", {"formation": "CIRCLE"}), frame=24 * 16, name="Ring")
    seen = Watched(scene, 25)

    assert ranks_of(seen.at[24 * 15]) == [15]
    outward = seen.at[-1] - seen.at[-1].mean(axis=0)
    assert np.ptp(apart(outward, (0, 0))) < 2 * RANKS_HOLD
    assert np.cos(np.arctan2(outward[:, 1], outward[:, 0]) - seen.take.heading[-1]).min() > 0.95
    seen.motion().assert_clean()


def test_it_turns_about_keeps_an_arrive_frame_and_follows_a_leader(scene):
    ground(25)
    troop = company(9, "GRID")
    goal(troop, "GO_TO", mark("Out", 6, 0), arrive_frame=24 * 7)
    goal(troop, "FOLLOW", mark("Officer", -2, 0, at_170=(-2, 0), at_400=(-10, 0)))
    seen = Watched(scene, 20)

    assert seen.said == ""
    assert [round(each.seconds) for each in seen.take.events] == [7] * 9
    assert out_of_shape(seen.at, seen.at[0]).max() < 1.5 * RANKS_HOLD
    assert 1.5 < seen.at[-1, :, 0].min() + 10 < 3.7
    seen.motion().assert_clean()


def test_matching_gives_each_a_place_and_leaves_no_two_neighbours_crossing():
    chance = np.random.default_rng(0)
    for count in (1, 2, 7, 40):
        points, places = chance.uniform(0, 2, (2, count, 2))
        chosen = match(points, places, gap=2)
        assert sorted(chosen) == list(range(count))
        crossing = np.einsum("ijk,ijk->ij", *(e[:, None] - e for e in (points, places[chosen])))
        assert crossing.min() > -0.01


def test_bake_from_frame_never_rewrites_the_march_before_it(scene):
    ground(20)
    target, troops = mark("Goal", 4, 0), company(6, "GRID", name="Troops")
    goal(troops, "GO_TO", target)
    bake(8)
    before = whole_take(scene).position.copy()
    scene.frame_set(120)
    goal(troops, "GO_TO", mark("Camp", 4, 6), start_frame=130)
    bpy.ops.offbook.bake_from()
    joined = whole_take(scene).position.copy()
    assert np.abs(joined - before)[:118].max() < 0.05 < np.abs(joined - before)[-1].max()

    target.location.y = -8
    with pytest.raises(RuntimeError, match=r'"Troops" is in .* a formation .* Lock Motion'):
        bpy.ops.offbook.bake_from()
    assert (whole_take(scene).position == joined).all()
