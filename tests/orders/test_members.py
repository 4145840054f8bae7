"""A crowd's members are characters too: they sit, are gone to, and are filmed."""

import bpy
import numpy as np
import pytest
from order_staging import cast_of, gaps
from support.playback import Playback
from support.staging import agent, bake, empty, goal, ground, mesh_object, texts, wall


def text(name, body):
    block = bpy.data.texts.new(name)
    block.from_string(body)
    return block


def on(scene, condition, target):
    event = scene.offbook.events.add()
    event.name, event.when, event.condition, event.duration = "Up", "PERCEPT", condition, 300
    reaction = event.reactions.add()
    reaction.kind, reaction.target = "GO_TO", target


@pytest.mark.parametrize("condition", ["seated", "seated(bench)", "doing(sit)"])
def test_members_who_start_on_a_bench_are_seated(scene, condition):
    ground(15)
    seats = bpy.data.collections.new("Seats")
    seats.objects.link(wall(-1.5, -0.22, 1.5, 0.22, 0, 0.45, name="Bench"))
    area = mesh_object("Area", [[(-3, -3, 0), (3, -3, 0), (0, 3, 0)]], "CROWD")
    area.offbook.count, area.offbook.sitting, area.offbook.seats = 3, 100, seats
    on(scene, condition, empty((8, 0), "Away"))

    assert texts(bake(11)) == []
    played = Playback([area])
    assert np.abs(played.position[0, :, 1]).max() < 0.6
    assert gaps(played.end, (8, 0)).max() < 1.2


def test_an_event_hears_that_a_member_has_arrived(scene):
    ground(15)
    cast = cast_of("crowd of 1")
    goal(cast.obj, "GO_TO", empty((5, 0), "Mark"))
    on(scene, "event(arrived)", empty((5, 4), "Next"))

    assert texts(bake(11)) == []
    assert gaps(cast.played().end, (5, 4)).max() < 0.4


def test_a_route_leads_round_a_wall_to_a_member(scene):
    ground(15)
    wall(-3, 2, 3, 2.2), wall(-3, -2, -2.8, 2), wall(2.8, -2, 3, 2)
    cast, tom = cast_of("crowd of 1", at=(0, 5)), agent((0, 0), name="Tom")
    tom.offbook.table = text("Table", ",Greet\nalways,1\nStyle,go to\nTarget,Mia\n")

    assert texts(bake(16)) == []
    assert [(e.kind, e.target) for e in cast.take.events][:1] == [("arrived", "Mia")]
    assert gaps(*Playback([tom, cast.obj]).end) < 1


def test_a_camera_event_may_speak_of_members_as_agents(scene):
    ground(15)
    cast_of("crowd of 3")
    empty((0.5, 0.5), "Restaurant")
    scene.offbook.camera_script = text("Camera", "When agent near Restaurant")
    bake(3)

    assert bpy.ops.offbook.film() == {"FINISHED"}
    assert any("is near Restaurant" in shot.reason for shot in scene.offbook.shots)


def test_the_one_who_carries_joins_those_who_went_ahead(scene):
    ground(15)
    cast, cup = cast_of("crowd of 3"), wall(-2.05, -0.05, -1.95, 0.05, 0, 0.1, name="Cup")
    goal(cast.obj, "PICK_UP", cup)
    goal(cast.obj, "GO_TO", empty((5, 0), "Mark"))
    goal(cast.obj, "PUT_DOWN")

    assert texts(bake(15)) == []
    last = max(each.seconds for each in cast.take.events if each.kind == "arrived")
    there = cast.take.position[round(last * 24) - 36, list(cast.rows)]
    assert gaps(there, (5, 0)).max() > 1, "it stood about before it counted as there"


def test_wanderers_in_a_furnished_room_do_not_clump(scene):
    ground(15)
    wall(-7, 2, 7, 3), wall(-7, -3.1, 7, -2.9)
    for x in (-3, 0, 3):
        wall(x - 0.45, -2.3, x + 0.45, -1.4, 0, 0.75)
    corners = np.array([(-4.5, -2.7, 0), (4.5, -2.7, 0), (4.5, 1.9, 0), (-4.5, 1.9, 0)])
    floor = corners[np.array([(0, 1, 2), (0, 2, 3)])]
    extras = mesh_object("Extras", floor, "CROWD")
    extras.offbook.count = 40
    goal(extras, "WANDER", mesh_object("Room", floor, "PLACE"))

    assert texts(bake(18)) == []
    played = Playback([extras])
    moved = np.linalg.norm(played.end - played.at(scene.frame_end - 24), axis=1)
    assert np.count_nonzero(moved < 0.2) <= 10
