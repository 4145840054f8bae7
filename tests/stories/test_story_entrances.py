"""Entrances, exits and stage geography, in sets that the animator has made."""

import bpy
import numpy as np
import pytest
from story_staging import act, check, room, tell, thing
from support.cleanness import Motion, walking
from support.shapes import block
from support.staging import agent, bake, ground, mesh_object, texts, wall

from offbook.addon.baked.store import stored_take

WIDE, DEEP = 4.0, 3.0  # metres from the middle to the walls
CAST = {"Mia": (-1, 0), "Tom": (1, 0), "Ana": (-2, -1.5), "Leo": (2, -1.5)}


def build(kind="door", is_marked=False, cast=2):
    """Open to -Y, with a way through the rear wall at x = 2, and one at stage left."""
    ground(9)
    wall(-WIDE, DEEP, 1.45, DEEP + 0.1, 0, 2.6)
    wall(2.55, DEEP, WIDE, DEEP + 0.1, 0, 2.6)
    wall(-WIDE - 0.1, -DEEP, -WIDE, DEEP, 0, 2.6)
    wall(WIDE, -DEEP, WIDE + 0.1, -0.55, 0, 2.6)
    wall(WIDE, 0.55, WIDE + 0.1, DEEP, 0, 2.6)
    if kind == "door":
        thing("Outer Door", (2, DEEP + 0.05), (1.08, 0.04, 2.05))
        thing("Hall Door", (WIDE + 0.05, 0), (1.08, 0.04, 2.05), turn=90)
    if is_marked:
        room("Parlour", [(-WIDE, -DEEP), (WIDE, -DEEP), (WIDE, DEEP), (-WIDE, DEEP)])
    for name in list(CAST)[:cast]:
        figure = agent(CAST[name], name=name)
        figure.offbook.noun, figure.rotation_euler.z = "person", -np.sign(CAST[name][0]) * np.pi / 2


def presence(acted, name):
    return acted.take.present[:, acted.row(name)]


def assert_clean(acted):
    bodies = [walking(each.radius, each.height) for each in acted.view.stage.characters]
    Motion.of_take(acted.take, bodies, acted.view.stage.scenery.triangles).assert_clean()


@pytest.mark.parametrize(("kind", "is_marked"), [("door", True), ("gap", False)])
def test_three_come_in_together_and_go_out_together(scene, kind, is_marked):
    build(kind, is_marked, cast=4)
    acted = act(
        "Tom is offstage.\nAna is offstage.\nLeo is offstage.\n"
        'Tom, Ana and Leo enter.\nMia says "Go."\nTom, Ana and Leo go out.\nPause.'
    )
    assert not acted.warnings
    assert_clean(acted)
    together = acted.take.position[acted.span(5).start]
    gaps = np.linalg.norm(together[:, None] - together, axis=-1) + 9 * np.eye(4)
    assert gaps.min() > 0.75
    assert gaps.min(axis=1).max() < 2.2, "each can talk to someone"
    assert acted.span(5).start < 14 * 24
    for name in ("Tom", "Ana", "Leo"):
        assert list(presence(acted, name)[[0, acted.span(5).start, -1]]) == [False, True, False]
        seen = acted.take.position[presence(acted, name), acted.row(name)]
        is_outside = (np.abs(seen[[0, -1], :2]) > (WIDE, DEEP)).any(axis=1)
        assert is_outside.all()


def test_a_gesture_outwards_is_no_exit(scene):
    build()
    acted = act("Mia reaches out.\nMia holds out her hand.")
    assert presence(acted, "Mia").all()


def test_one_who_shuts_the_door_behind_her_stays_out(scene):
    build()
    acted = act("Mia exits and shuts the door behind her.")
    assert not acted.warnings
    assert [event.kind for event in acted.take.events].count("closed") == 1
    assert not presence(acted, "Mia")[-1]


def test_the_way_out_is_the_one_that_is_named(scene):
    build(cast=4)
    acted = act(
        "Mia goes out by the hall door.\nTom exits through the rear door.\nAna exits left.\n"
        "Leo follows Tom out.\nMia returns, goes out and comes in.\n"
        "Tom enters from the door on the left."
    )
    assert not acted.warnings
    last = [np.flatnonzero(presence(acted, name))[-1] for name in ("Ana", "Leo")]
    assert acted.take.position[last[0], acted.row("Ana"), 0] > WIDE
    assert acted.take.position[last[1], acted.row("Leo"), 1] > DEEP
    for name, line in (("Mia", 5), ("Tom", 6)):
        start, row = acted.span(line, "enter").start, acted.row(name)
        assert not presence(acted, name)[start]
        assert acted.take.position[start + presence(acted, name)[start:].argmax(), row, 0] > WIDE
        assert abs(acted.at(name)[0]) < WIDE - 1


def test_one_who_is_offstage_is_heard_and_comes_in_to_do_anything(scene):
    build(cast=3)
    thing("Chair", (-3, 1), (0.45, 0.45, 0.45))
    acted = act(
        'Tom is offstage.\nAna is offstage.\nTom says "Hello?"\nEveryone nods.\nTom sits down.'
    )
    assert not acted.warnings
    assert not presence(acted, "Tom")[: acted.span(5).start].any()
    assert acted.take.speeches[0].speaker == acted.row("Tom")
    assert acted.seat_of("Tom") == "Chair"
    assert not presence(acted, "Ana").any()


def test_one_whose_first_line_is_an_entrance_begins_offstage(scene):
    build()
    acted = act("Mia nods.\nTom comes in.")
    assert list(presence(acted, "Tom")[[0, -1]]) == [False, True]
    assert 1.1 < acted.gap("Tom", "Mia") < 2
    assert acted.off_facing("Tom", "Mia") < 10


def test_with_no_walls_people_go_off_at_the_side(scene):
    ground(9)
    agent((0, 0))
    acted = act("Mia exits right.\nPause.")
    assert acted.at("Mia")[0] < -3
    assert not presence(acted, "Mia")[-1]


def test_left_and_right_are_the_actors_own_as_they_face_the_audience(scene):
    build(is_marked=True, cast=4)
    acted = act("Mia goes upstage right.\nTom crosses left.\nAna goes centre.\nLeo turns upstage.")
    assert not acted.warnings
    assert acted.gap("Mia", (-2.2, 1.65)) < 0.5
    assert acted.at("Tom")[0] > 1.7
    assert acted.gap("Ana", (0, 0)) < 0.4
    assert np.sin(acted.view.bodies.heading[acted.row("Leo")]) > 0.99
    scene.camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    scene.collection.objects.link(scene.camera)
    scene.camera.rotation_euler = np.pi / 2, 0, np.pi  # it looks along -Y
    bpy.context.view_layer.update()
    assert act("Mia goes downstage right.").gap("Mia", (2.2, 1.65)) < 0.5


def test_small_moves_are_made_where_there_is_room(scene):
    build()
    lines = (
        "steps aside",
        "turns away",
        "walks away",
        "paces",
        "crosses the room",
        "waits 3 seconds",
    )
    acted = act("\n".join(f"Mia {words}." for words in lines))
    assert not acted.warnings
    assert_clean(acted)
    row = acted.row("Mia")
    aside, _, away, paced, crossed = (
        acted.take.position[min(acted.span(line).end, len(acted.take.position) - 1), row]
        for line in range(1, 6)
    )
    assert abs(aside[1]) > 0.6 > abs(aside[0] + 1)
    assert np.cos(acted.take.heading[acted.span(2).end, row]) < -0.8
    assert np.linalg.norm(away[:2] - CAST["Tom"]) > 3.5
    assert np.linalg.norm(paced - away) < 0.5
    assert acted.span(4).end - acted.span(4).start > 3 * 24
    assert crossed[0] > 1.5


def test_nobody_is_marched_to_the_middle_of_a_room(scene):
    build("gap", is_marked=True)
    scene.objects["Tom"].location = 2, 5, 0
    scene.objects["Mia"].location = 3, 1, 0
    acted = act("Mia goes to the parlour.\nTom goes into the parlour.")
    assert acted.gap("Mia", (3, 1)) < 0.01
    assert acted.gap("Tom", "Mia") < 2


def test_rooms_and_storeys_that_the_set_lacks_are_offstage(scene):
    build(cast=3)
    acted = act("Mia goes upstairs.\nTom goes into the next room.")
    assert not acted.warnings
    assert [presence(acted, name)[-1] for name in ("Mia", "Tom", "Ana")] == [False, False, True]
    assert "not a character" in check("Outer Door is offstage.\nAna nods.")[0]


def test_a_bake_hides_who_is_offstage_and_what_they_took_and_follows_an_edit(scene):
    build()
    thing("Stool", (-1, 0.6), (0.3, 0.3, 0.8))
    cup = thing("Cup", (-1, 0.55, 0.8))
    text = tell("Tom is offstage.\nTom enters.\nMia takes the cup.\nMia exits.")

    def shown(frame):
        scene.frame_set(frame)
        return [any(obj.delta_scale) for obj in (scene.objects["Tom"], scene.objects["Mia"], cup)]

    assert not texts(bake(20))
    assert (shown(1), shown(480)) == ([False, True, True], [True, False, False])
    text.from_string(text.as_string().replace("Tom enters", "Mia waits for 2 seconds.\nTom enters"))
    assert not texts(bake(20))
    assert (shown(40), shown(60)) == ([False, True, True], [True, True, True])
    assert stored_take(scene).present[-1].tolist() == [False, True]


def test_a_longer_line_later_on_leaves_an_entrance_as_it_was(scene):
    build(is_marked=True, cast=3)
    story = (
        'Ana is offstage.\nMia says to Tom "Well?"\nTom says "Wait."\nAna enters.\nTom says "{}"'
    )
    ways = []
    tell("")
    for words in ("You.", "You, after all of these years."):
        scene.offbook.story.from_string(story.format(words))
        bake(14)
        entrance = next(each for each in scene.offbook.beats if "enters" in each.label)
        ways.append(stored_take(scene).position[: entrance.last])
    assert np.array_equal(*ways)


@pytest.mark.parametrize("gap", [0.2, 0.45])
def test_one_who_starts_tucked_in_at_a_table_gets_up_beside_it(scene, gap):
    build()
    seat, back = block(-0.22, -0.22, 0.22, 0.22, 0, 0.45), block(-0.22, 0.18, 0.22, 0.22, 0.45, 0.9)
    mesh_object("Chair", np.concatenate([seat, back])).location = -1, -1, 0
    wall(-1.6, -2.1 - gap, -0.4, -1.22 - gap, 0.7, 0.75, name="Table")
    tell("Mia is on the chair.\nMia walks to Tom.")
    assert texts(bake(9)) == []
    take = stored_take(scene)
    [sitting], at = take.sittings, take.position
    assert np.linalg.norm(at[-1, sitting.character, :2] - CAST["Tom"]) < 1.5


@pytest.mark.parametrize(
    "words", ["Tom enters with the cup.", "! Tom stumbles in, soaked, a chipped cup in one hand."]
)
def test_what_is_brought_on_is_in_hand_from_the_wings(scene, words):
    build()
    thing("Stool", (-3, 2), (0.3, 0.3, 0.8))
    cup = thing("Cup", (-3, 2, 0.8))
    tell(f"Tom is offstage.\nMia nods.\n{words}")
    assert not texts(bake(10))
    assert [each.step for each in stored_take(scene).handovers] == [0]
    scene.frame_set(10)
    assert not any(cup.delta_scale)
    scene.frame_set(scene.frame_end)
    gap = cup.matrix_world.translation - scene.objects["Tom"].matrix_world.translation
    assert any(cup.delta_scale) and gap.xy.length < 0.8
