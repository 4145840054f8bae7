"""Vehicles: lanes, junctions, crossings and wheels."""

import math

import bpy
import numpy as np
import pytest
from riding_staging import area, built_in, events_of, last_take, place_on, solid
from support.cleanness import Motion, driving, walking
from support.playback import Playback
from support.shapes import block, floor
from support.staging import agent, bake, curve, empty, goal, ground, key, mesh_object, texts, wall

from offbook.core.world.messages import OffbookError

EAST, NORTH, WEST, SOUTH = 90, 180, -90, 0
SIDE = 1.75


def lane(*points, closed=False):
    obj = curve(points, closed, "Lane")
    obj.offbook.role = "LANE"
    return obj


def street(half):
    ground(half + 5)
    lane((-half, -SIDE), (half, -SIDE))
    lane((half, SIDE), (-half, SIDE))


def crossroads(half):
    street(half)
    lane((SIDE, -half), (SIDE, half))
    lane((-SIDE, half), (-SIDE, -half))


def van(at, degrees, to=None, name="Van"):
    """Of plain objects, with the origins of its wheels left where its own is."""
    body = solid(name, (-0.9, -2.1, 0.9, 2.1, 0.35, 1.6))
    for x, y in ((-0.8, -1.3), (0.8, -1.3), (-0.8, 1.3), (0.8, 1.3)):
        solid("Wheel", (x - 0.1, y - 0.3, x + 0.1, y + 0.3, 0, 0.6), parent=body)
    body.location, body.rotation_euler.z = (*at, 0), math.radians(degrees)
    body.offbook.role, body.offbook.locomotion = "AGENT", {"DRIVE"}
    if to:
        goal(body, "GO_TO", empty(to))
    return body


def row_of(obj):
    return last_take().identities.index(obj.offbook.identity)


def simulated(people=(), members=None):
    take = last_take()
    bodies = [driving()] * len(take.identities)
    for each in people:
        bodies[row_of(each)] = walking()
    bodies += [members] * (take.position.shape[1] - len(bodies))
    return Motion.of_take(take, bodies, floor(100))


def test_they_take_turns_at_a_crossroads_and_queue_for_one_goal(scene):
    crossroads(40)
    trips = [
        ((-18, -SIDE), EAST, (SIDE, 16)),
        ((18, SIDE), WEST, (-22, SIDE)),
        ((SIDE, -18), NORTH, (16, -SIDE)),
        ((-SIDE, 18), SOUTH, (-SIDE, -16)),
    ]
    vans = [van(*trip) for trip in trips]
    last = van((25, SIDE), WEST)
    goal(last, "GO_TO", vans[1].offbook.goals[0].target)
    assert texts(bake(21)) == []
    motion = simulated()
    motion.assert_clean()
    assert motion.overlaps().max() == 0
    for each, (_, _, to) in zip(vans, trips, strict=True):
        assert math.dist(motion.position[-1, row_of(each), :2], to) < 0.3
    assert events_of(last)[0][0] == "arrived"
    assert -17 < motion.position[-1, row_of(last), 0] < -14
    off_lane = np.abs(np.abs(motion.position[..., :2]) - SIDE).min(axis=-1)
    assert off_lane.max() < 1.2
    assert off_lane[np.abs(motion.position).max(axis=-1) > 12].max() < 0.45


def test_it_turns_within_its_circle_and_its_wheels_do_not_slip(scene):
    ground(30)
    car = van((0, 0), EAST, (-8, 15))
    car.offbook.turning_circle = 16
    for _ in range(2):
        assert texts(bake(11)) == []
    assert events_of(car)[0][0] == "arrived"
    Playback([car], driving()).assert_clean()
    wheels, hubs, slips = car.children, [], []
    middles = [np.append(np.mean([v.co for v in w.data.vertices], axis=0), 1) for w in wheels]
    for frame in range(40, 110):
        poses = []
        for subframe in (0, 0.25):
            scene.frame_set(frame, subframe=subframe)
            poses.append(np.array([wheel.matrix_world for wheel in wheels]))
        hubs.append(np.einsum("wij,wj->wi", poses[0], middles))
        treads = hubs[-1] * (1, 1, 0, 1)
        moved = np.einsum("wij,wj->wi", poses[1] @ np.linalg.inv(poses[0]), treads) - treads
        slips.append(np.linalg.norm(moved, axis=1) * 4)
    hubs = np.array(hubs)
    assert hubs[..., 2] == pytest.approx(0.3, abs=0.01)
    assert np.max(slips) < 0.15 * np.linalg.norm(np.diff(hubs, axis=0), axis=-1).max()
    outer = hubs[10:, np.linalg.norm(hubs[-1] - hubs[0], axis=1).argmax(), :2]
    a, b, c = (
        math.dist(*pair) for pair in zip(outer[[0, 25, 50]], outer[[25, 50, 0]], strict=True)
    )
    assert 2 * a * b * c / math.sqrt((a + b + c) * (a + b - c) * (a - b + c) * (b + c - a)) > 15
    bpy.ops.offbook.clear()
    assert not any(wheel.animation_data for wheel in wheels)


def test_people_use_the_crossing_and_vehicles_stop_for_them(scene):
    street(30)
    area("Zebra", -2, -4, 2, 4, "CROSSING")
    mia = agent((-5, -4.5), (-5, 4.5))
    people = area("People", 2, 4.5, 5, 6, "CROWD", count=4)
    goal(people, "GO_TO", empty((5, -6)))
    vans = [van((-27, -SIDE), EAST, (5, -SIDE)), van((27, SIDE), WEST, (-5, SIDE))]
    assert texts(bake(17)) == []
    motion = simulated([mia], walking(member=True))
    motion.assert_clean(at_rest=False)
    rows = list(map(row_of, vans))
    afoot = np.delete(motion.position, rows, axis=1)
    assert np.abs(afoot[np.abs(afoot[..., 1]) < 2.5][:, 0]).max() < 2.6
    assert motion.speed[48:240, rows].min(axis=0).max() < 0.5
    assert all(events_of(each)[0][0] == "arrived" for each in (mia, *vans))


def test_a_keyed_crossing_is_a_light_and_a_keyed_barrier_is_waited_for(scene):
    street(40)
    light = area("Light", -2, -4, 2, 0, "CROSSING")
    for frame, going in ((1, "ORDINARY"), (150, "FORBIDDEN")):
        light.offbook.ground = going
        light.offbook.keyframe_insert("ground", frame=frame)
    key(solid("Boom", (0, 0.2, 0.1, 3.5, 0.9, 1.0)), "location", {150: (0, 0, 0), 170: (0, 0, 3)})
    vans = van((-16, -SIDE), EAST, (9, -SIDE)), van((16, SIDE), WEST, (-9, SIDE))
    assert texts(bake(13)) == []
    assert -7 < place_on(148, vans[0])[0] < -4.2
    assert 2.3 < place_on(148, vans[1])[0] < 6
    assert all(events_of(each)[0][0] == "arrived" for each in vans)


def test_a_crowd_of_cars_keeps_moving_and_comes_on_again(scene):
    crossroads(35)
    cars = area("Cars", -35, -35, 35, 35, "CROWD", count=10, locomotion={"DRIVE"})
    assert texts(bake(20)) == []
    motion, first = simulated(members=driving(4.0, 1.7)), last_take().position
    motion.assert_clean(at_rest=False)
    assert motion.overlaps().max() == 0
    assert (motion.speed.sum(axis=0) / motion.rate > 30).all()
    assert (motion.present[1:] & ~motion.present[:-1]).sum() >= 5
    scene.frame_end = 48
    played = Playback([cars], driving(4.0, 1.7))
    played.present[:-1] &= played.present[1:]  # between two frames, one that is leaving stands
    played.assert_clean(at_rest=False)
    assert np.abs(played.at(25) - first[24])[motion.present[24]].max() < 0.01
    bake(20)
    assert last_take().position == pytest.approx(first, abs=0.005)


def test_a_driver_gets_in_drives_up_a_ramp_on_time_and_gets_out(scene):
    ground(30)
    ramp = block(4, -5, 30, 5, -0.2, 0)
    ramp[..., 2] += (ramp[..., 0] - 4) / 10
    mesh_object("Ramp", ramp)
    car, mia = built_in("CAR", (-4, 0), "Car", EAST), agent((-4, -3))
    goal(mia, "RIDE", car)
    goal(mia, "GO_TO", empty((14, 0, 1), "Top"), arrive_frame=360)
    goal(mia, "DISMOUNT")
    assert texts(bake(18)) == []
    assert [kind for kind, _ in events_of(mia)] == ["mounted", "arrived", "dismounted"]
    [arrival] = [each for each in last_take().events if each[2:4] == ("arrived", "Top")][:1]
    assert arrival.seconds == pytest.approx(15, abs=0.4)
    assert place_on(430, car) == pytest.approx((14, 0, 1), abs=0.3)
    for bone in ("FrontWheel.L", "RearWheel.R"):
        x, _, z = car.matrix_world @ car.pose.bones[bone].head
        assert z - (x - 4) / 10 == pytest.approx(0.33, abs=0.03)


def test_off_the_lanes_it_drives_round_a_wall_and_a_walker_round_a_parked_one(scene):
    ground(30)
    wall(0, -4, 0.3, 6)
    car = van((-14, 0), EAST, (14, 0))
    van((-20, 20), EAST, name="Parked")
    mia = agent((-20, 17), (-20, 23))
    assert texts(bake(13)) == []
    assert [events_of(each)[0][0] for each in (car, mia)] == ["arrived"] * 2
    motion = simulated([mia])
    motion.still = np.concatenate([floor(30), block(0, -4, 0.3, 6)])
    motion.assert_clean()


def test_what_a_vehicle_cannot_do_is_said(scene):
    street(30)
    van((0, -SIDE), EAST, (-20, -9), name="Lost")
    bpy.data.objects.remove(bpy.data.objects["Lane.001"])
    goal(van((10, -SIDE), EAST, name="Sitter"), "SIT", solid("Bench", (10, 8, 11, 8.5, 0, 0.45)))
    said = " ".join(texts(bake(1)))
    assert 'Lost cannot reach "Goal": no lane leads there' in said
    assert "Sitter is a vehicle" in said
    bpy.data.objects.remove(bpy.data.objects["Lane"])
    area("Cars", -5, -5, 5, 5, "CROWD", count=2, locomotion={"DRIVE"})
    with pytest.raises((OffbookError, RuntimeError), match="has no lane to start on"):
        bake(1)


def test_none_enters_a_junction_while_a_crossing_beyond_it_leaves_no_room(scene):
    """Wherever it starts from."""
    ground(70)
    waiting = []
    for number in range(4):
        y = 30 * number - 45
        lane((-25, y), (30, y))
        lane((0, y - 8), (0, y + 8))
        area("Zebra", 7, y - 2, 10, y + 2, "CROSSING")
        goal(agent((8.5, y - 1.9)), "GO_TO", empty((8.5, y + 9)), speed=0.4)
        waiting.append(van((-14 - number / 4, y), EAST, (25, y)))
    bake(7)
    assert last_take().position[:, list(map(row_of, waiting)), 0].max() < -6
