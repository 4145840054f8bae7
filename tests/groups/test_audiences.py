"""Audiences: seats of every kind, what they do by events, and filing in and out."""

import bpy
import numpy as np
import pytest
from crowds.crowd_staging import crowd, starting, surfaces
from group_staging import Watched, added, apart, collected, event, mark, patch, people, place
from support.playback import Playback
from support.shapes import block
from support.staging import bake, curve, goal, ground, mesh_object, texts, wall

from offbook.addon.cast import build_character
from offbook.addon.scene.read import read_scene
from offbook.core.sim.populating.marks import marks_of
from offbook.core.sim.populating.teams import team_colours
from offbook.core.world.messages import OffbookError
from offbook.core.world.work import finish

PITCH, WIDTH, SEAT = 0.9, 0.55, 0.45
CHAIR = np.concatenate(
    [block(-0.24, -0.21, 0.24, 0.21, SEAT - 0.06, SEAT), block(-0.24, 0.21, 0.24, 0.25, 0, 0.85)]
)
"""It faces -Y."""


def grid(rows, abreast):
    return np.array([(x * WIDTH, y * PITCH, 0) for y in range(rows) for x in range(abreast)])


def chairs(rows, abreast):
    first = mesh_object("Chair", CHAIR)
    made = [first, *(first.copy() for _ in range(rows * abreast - 1))]
    for chair, at in zip(made, grid(rows, abreast), strict=True):
        chair.location = at
    return collected(*made)


def audience(seats, kind="OBJECTS", area=(-3, -6, 3, -3), **settings):
    return people(0, area, audience=kind, seats=seats, **settings)


def as_instances(rows, abreast):
    source = bpy.data.collections.new("Chair")
    source.objects.link(chair := mesh_object("Chair", CHAIR))
    bpy.context.scene.collection.objects.unlink(chair)
    empties = [mark("Seat", x, y) for x, y, _ in grid(rows, abreast)]
    for empty in empties:
        empty.instance_type, empty.instance_collection = "COLLECTION", source
    return collected(*empties)


def on_vertices(rows, abreast):
    mesh = bpy.data.meshes.new("Points")
    mesh.from_pydata(grid(rows, abreast).tolist(), [], [])
    points = bpy.data.objects.new("Points", mesh)
    points.instance_type = "VERTS"
    chair = mesh_object("Chair", CHAIR)
    chair.parent = points
    return collected(points, chair)


def as_one_mesh(rows, abreast):
    return collected(mesh_object("Seats", CHAIR + grid(rows, abreast)[:, None, None]))


def as_faces(rows, abreast):
    mesh, corners = bpy.data.meshes.new("Faces"), np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
    points = grid(rows, abreast)[:, None] + np.column_stack([corners * 0.2, [SEAT] * 4])
    mesh.from_pydata(
        points.reshape(-1, 3).tolist(), [], np.arange(points.size // 3).reshape(-1, 4).tolist()
    )
    return collected(bpy.data.objects.new("Faces", mesh))


def as_rows(rows, abreast):
    ends = -WIDTH / 2, (abreast - 1 / 2) * WIDTH + 0.01
    return collected(*(curve([(x, y * PITCH, SEAT) for x in ends]) for y in range(rows)))


@pytest.mark.parametrize(
    ("kind", "make"),
    [
        *(("OBJECTS", each) for each in (chairs, as_instances, on_vertices, as_one_mesh)),
        *(("FACES", as_faces), ("ROWS", as_rows)),
    ],
)
def test_each_seat_gets_one_member_who_faces_the_stage(scene, kind, make):
    ground()
    audience(make(6, 10), kind, seat_spacing=WIDTH, watches=mark("Stage", 2, -4))
    bodies, messages = starting(scene)

    assert messages == [] and bodies.present.sum() == 60
    gaps = apart(bodies.position[:, None], np.add(grid(6, 10), (0, 0, SEAT)))  # prisms are perched
    assert sorted(gaps.argmin(axis=1)) == list(range(60)) and gaps.min(axis=1).max() < 0.03
    assert np.allclose(np.sin(bodies.heading), -1)


def test_a_share_is_left_empty_and_sections_wear_their_colours(scene):
    area = audience(as_one_mesh(6, 10), empty_seats=20, use_team_colour=True, team_colour=(1, 0, 0))
    end = place("End", -1, -1, 4.5 * WIDTH, 6)
    added(area.offbook.groups, name="Away", area=end, use_team_colour=True, team_colour=(0, 0, 1))
    stage, (bodies, _) = finish(read_scene(scene)).stage, starting(scene)

    assert len(marks_of(stage, bodies).lines) == 4 * 48
    is_away = bodies.position[:, 0] < 4.5 * WIDTH
    assert len(is_away) == 48 and list(stage.group_rows("Away")) == list(np.flatnonzero(is_away))
    worn = np.where(is_away[:, None], (0, 0, 1, 1), (1, 0, 0, 1))
    assert np.array_equal(team_colours(stage.crowds[0], stage.seed), worn)


def test_an_audience_with_no_seats_says_where_they_come_from(scene):
    audience(collected(wall(0, 0, 4, 0.1)))
    with pytest.raises(OffbookError, match='The audience "Crowd" has no seats'):
        starting(scene)


def test_sitters_of_a_street_fill_close_rows_too(scene):
    ground()
    crowd(60, patch(-6, -6, 8, 8), sitting=100, seats=as_one_mesh(6, 10))
    event(scene, ("PLAY", {"clip": "clap"}), frame=2, delay=0)
    seen = Watched(scene, 1)
    assert seen.said == "" and seen.playing("clap seated")[-1].all()


def test_they_clap_seated_stand_to_cheer_and_sit_again_and_so_does_an_agent(scene):
    ground()
    area = crowd(0, audience="OBJECTS", seats=(seats := chairs(2, 3)))
    guest = build_character("HUMAN", scene.collection)
    guest.offbook.role, guest.location = "AGENT", (4, -0.8, 0)
    goal(guest, "SIT", mesh_object("Stool", np.add(CHAIR, (4, 0, 0))))
    event(scene, ("PLAY", {"clip": "clap"}), name="Encore", frame=84, duration=36, delay=0)
    ovation = ("STAND", {}), ("PLAY", {"clip": "cheer", "duration": 36}), ("SIT", {})
    event(scene, *ovation, name="Ovation", frame=130, delay=0)
    assert texts(bake(12)) == []

    heights = []
    for frame in (80, 110, 200, 289):
        scene.frame_set(frame)
        heights.append((guest.matrix_world @ guest.pose.bones["Hips"].head).z)
    assert [z > 0.8 for z in heights] == [False, False, True, False]
    for points in surfaces([80, 110, 200, 289]).values():
        sitting, clapping, cheering, again = points[..., 2].max(axis=1)
        assert abs(clapping - sitting) < 0.05 > abs(again - sitting) and cheering > sitting + 0.5
        moved = np.linalg.norm(points[1] - points[0], axis=1)
        assert moved.max() > 0.2 and moved[points[0, :, 2] < 0.4].max() < 0.04
        thighs = points[0][apart(points[0, :, None, :2], grid(2, 3)[:, :2]).min(axis=1) < 0.12]
        assert abs(thighs[:, 2].min() - SEAT) < 0.07
    Playback([area], exempt=seats.objects).assert_clean()


def test_a_wave_runs_clockwise_round_a_ring_at_its_speed(scene):
    turns = np.linspace(0, 2 * np.pi, 48, endpoint=False)
    ring = curve(np.column_stack([8 * np.cos(turns), 8 * np.sin(turns)]), closed=True)
    ring.offbook.role, ring.offbook.audience, ring.offbook.watches = (
        "CROWD",
        "ROWS",
        mark("Ball", 0, 0),
    )
    event(scene, ("WAVE", {"laps": 2}), frame=1, source=mark("Start", 8, 0.1), ripple=12, delay=0)
    seen = Watched(scene, 12)

    is_up = seen.playing("stadium wave seated")
    metres = 8 * (-np.arctan2(seen.at[0, :, 1] - 0.1, seen.at[0, :, 0]) % (2 * np.pi))
    assert np.abs(is_up.argmax(axis=0) / 24 - metres / 12).max() < 0.3
    assert (np.diff(is_up, axis=0).sum(axis=0) == 4).all() and seen.playing("sit")[-1].all()
    assert not seen.speed.any()


def test_they_file_in_from_a_door_and_out_again_along_the_rows(scene):
    ground()
    seats, doors = chairs(3, 6), collected(place("Door", -4, -5, -2, -3))
    wall(5.6 * WIDTH, -1, 5.6 * WIDTH + 0.2, 3)
    audience(seats, starts_seated=False, entrances=doors, entry_rate=120, empty_seats=15)
    event(scene, ("GO_TO", {"places": doors, "leaves": True}), frame=24 * 28)
    seen = Watched(scene, 48)

    assert seen.said == "" and not seen.present[[0, -1]].any()
    assert seen.playing("sit")[24 * 28 - 1].all()
    taken = apart(seen.at[24 * 28 - 1, :, None], grid(3, 6)[:, :2])
    assert len(set(taken.argmin(axis=1))) == 15 and taken.min(axis=1).max() < 0.1
    seen.motion(without="Chair").assert_clean(at_rest=False)


def test_those_in_the_way_of_one_who_leaves_step_out_and_come_back(scene):
    ground()
    area = audience(chairs(1, 4))
    wall(3.6 * WIDTH, -2, 3.6 * WIDTH + 0.2, 1)
    added(area.offbook.groups, name="Bored", area=place("Seat", 2.5 * WIDTH, -1, 4, 1))
    event(scene, ("GO_TO", {"target": mark("Bar", -3, -4)}), who="Bored", frame=1)
    seen = Watched(scene, 28)

    assert apart(seen.at[-1, 0], (-3, -4)) < 0.5 and seen.playing("sit")[-1, 1:].all()
    seen.motion(without="Chair").assert_clean()


def test_a_row_that_is_walled_in_says_so(scene):
    ground()
    area = audience(chairs(1, 3))
    for x in (-0.6 * WIDTH - 0.2, 2.6 * WIDTH):
        wall(x, -3, x + 0.2, 1)
    goal(area, "GO_TO", mark("Bar", -3, -4))
    assert "a row has no aisle at either end" in Watched(scene, 1).said
