"""What the animator asks for: controls, idioms, notes, events, and the cognitive camera."""

import re

import bpy
import numpy as np
import pytest
from film_checking import check
from film_sets import hero_in_a_crowd, person, stroll, two_talking
from film_watching import watch
from support.staging import agent, bake, empty, goal, ground, key, wall

SIZES = ["EXTREME_CLOSE_UP", "CLOSE_UP", "MEDIUM_CLOSE_UP", "MEDIUM_SHOT", "FULL_SHOT", "LONG_SHOT"]


def film(scene, **settings):
    for name, value in settings.items():
        setattr(scene.offbook, name, value)
    bpy.ops.offbook.film()
    return list(scene.offbook.shots)


def shot_on(scene, frame):
    return next(shot for shot in scene.offbook.shots if shot.first <= frame <= shot.last)


def text(body):
    block = bpy.data.texts.new("Camera")
    block.from_string(body)
    return block


def test_pace_sets_how_many_shots_there_are(scene):
    ground(30)
    stroll(scene, seconds=20)
    assert len(film(scene, shot_length=2)) >= 2 * len(film(scene, shot_length=8))


def test_closeness_moves_the_camera_in_and_out(scene):
    two_talking(scene)
    close, wide = (
        np.mean([SIZES.index(s.size) for s in film(scene, closeness=c)[1:]]) for c in (1, -1)
    )
    assert close + 1.5 < wide


def test_with_no_movement_no_camera_has_keys(scene):
    ground(30)
    stroll(scene)
    assert not any(shot.camera.animation_data for shot in film(scene, camera_movement=0))
    assert all(shot.camera.animation_data for shot in film(scene, camera_movement=1)[1:])


def test_only_the_lenses_allowed_are_used(scene):
    two_talking(scene)
    lenses = {s.camera.data.lens for s in film(scene, shortest_lens=32, longest_lens=40)}
    assert lenses <= {32, 35, 40}


def test_the_camera_stays_with_whoever_matters(scene):
    ground(30)
    for star in (stroll(scene, "Mia", -4, 8), stroll(scene, "Tom", 4, 8)):
        star.offbook.importance = 3
        assert {shot.subject for shot in film(scene)} == {star.name}
        star.offbook.importance = 1


def test_the_scenes_own_sensor_is_used(scene):
    two_talking(scene, turns=(3, 3))
    scene.camera = bpy.data.objects.new("Mine", bpy.data.cameras.new("Mine"))
    scene.collection.objects.link(scene.camera)
    scene.camera.data.sensor_fit, scene.camera.data.sensor_height = "VERTICAL", 14
    assert {shot.camera.data.sensor_height for shot in film(scene)} == {14}
    assert check(scene).failures == []


def test_a_long_speech_gets_a_reaction_shot(scene):
    two_talking(scene, turns=(3, 9))
    assert "Mia reacts as Tom speaks" in [shot.reason for shot in film(scene)]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("extreme close-up on Tom", ("EXTREME_CLOSE_UP", "INTERNAL", "Tom")),
        ("Close up of Mia.", ("CLOSE_UP", "INTERNAL", "Mia")),
        ("Tom from Mia's point of view", ("MEDIUM_SHOT", "POINT_OF_VIEW", "Tom")),
        ("medium close-up on mia over Tom's shoulder", ("MEDIUM_CLOSE_UP", "EXTERNAL", "Mia")),
        ("full shot, profile, on Tom", ("FULL_SHOT", "PARALLEL", "Tom")),
        ("two-shot of Tom and Mia", ("MEDIUM_SHOT", "APEX", "Tom")),
        ("close-up on the red box", ("CLOSE_UP", "FIXED", "Red Box")),
    ],
)
def test_a_camera_note_gets_the_shot_that_it_names(scene, words, expected):
    two_talking(scene, apart=1.3, turns=(3, 2, 2))
    wall(2, 2, 2.3, 2.3, 0, 0.3, name="Red Box")
    scene.timeline_markers.new(f"Camera: {words}", frame=73)
    film(scene)
    shot = shot_on(scene, 96)
    assert (shot.size, shot.placement, shot.subject) == expected
    assert shot.first == 73
    assert shot.broken <= {"SPEAKER_SEEN"}, "a note outranks the rule that a speaker is seen"


def test_a_story_directs_the_camera(scene):
    ground()
    agent((-1, 0), name="Mia"), agent((1, 0), name="Tom")
    scene.offbook.story = text(
        'Mia says to Tom "I have something that I must tell you, at once."\n'
        "Camera: extreme close-up on Mia.\n"
        'Tom says to Mia "Then tell me, please."\n'
    )
    scene.offbook.use_director = True
    bake(8)
    shot = next(shot for shot in scene.offbook.shots if shot.size == "EXTREME_CLOSE_UP")
    assert (shot.subject, shot.reason) == ("Mia", "Camera: extreme close-up on Mia.")


@pytest.mark.parametrize(
    ("marker", "warning"),
    [
        ("Camera: close-up on Mya", 'frame 30: .*"Mya".*Did you mean "[Mm]ia"'),
        ("Camera: low angle on Mia", '"low angle".*Its words are close-up'),
        ("Tomm to Mia: Hello", 'frame 30.*"Tomm".*Did you mean "Tom"'),
    ],
)
def test_a_marker_that_cannot_be_read_is_skipped_with_a_warning(scene, marker, warning):
    two_talking(scene, turns=(3,))
    scene.timeline_markers.new(marker, frame=30)
    assert film(scene)
    assert re.search(warning, scene.offbook.messages[0].text)


def test_the_users_idiom_takes_the_place_of_the_built_in_one(scene):
    two_talking(scene, turns=(3, 3, 3))
    bpy.ops.offbook.copy_camera_preset(kind="IDIOMS")
    unchanged = [(s.first, s.size) for s in film(scene)]
    assert unchanged == [(s.first, s.size) for s in film(scene, camera_script=None)]
    shots = film(
        scene, camera_script=text("Idiom: two talking\nUsually: medium shot, parallel, on speaker")
    )
    assert {(shot.size, shot.placement) for shot in shots[1:]} == {("MEDIUM_SHOT", "PARALLEL")}


def test_a_pan_starts_and_ends_at_rest_and_keeps_focus(scene):
    ground(30)
    stroll(scene, seconds=9, speed=0.9)
    shots = film(
        scene, camera_script=text("Idiom: walking\nUsually: full shot, panning, on walker")
    )
    frames, pan = watch(scene), next(shot for shot in shots if shot.fragment == "PAN")
    turns = np.linalg.norm(
        np.diff([frames[n].forward for n in range(pan.first, pan.last + 1)], axis=0), axis=1
    )
    assert max(turns[0], turns[-1]) < 0.15 * turns.max()
    for number in (pan.first, pan.last):
        scene.frame_set(number)
        depth = frames[number].people["Mia"].eyes_on_screen.z
        assert pan.camera.data.dof.focus_distance == pytest.approx(depth, abs=0.12)


def test_an_event_takes_the_camera_to_one_who_comes_near_a_place(scene):
    ground(30)
    stroll(scene, "Mia", -6).offbook.importance = 2
    stroll(scene, "Bob", 6)
    wall(0, 7, 3, 9, 0, 0.01, name="Restaurant", role="PLACE").hide_render = True
    assert "Bob" not in {shot.subject for shot in film(scene)}
    film(scene, camera_script=text("IC EVENT: WHEN BOB NEAR RESTAURANT"))
    assert [shot_on(scene, frame).subject for frame in (70, 200, 330)] == ["Mia", "Bob", "Mia"]
    assert shot_on(scene, 220).fragment in {"TRACK", "PAN"}


def test_an_event_from_the_panel_holds_on_one_who_stands_still(scene):
    ground(30)
    stroll(scene, "Mia")
    person("Bob", (-9, 2), (0, 0))
    bpy.ops.offbook.add_camera_event()
    event = scene.offbook.camera_events[0]
    event.who, event.relation, event.whom, event.distance = "Bob", "FAR", "agent", 8
    film(scene)
    late = shot_on(scene, 300)
    assert (late.subject, late.fragment, late.reason) == ("Bob", "STATIC", "Bob is far from Mia")
    assert shot_on(scene, 100).subject == "Mia"


def test_an_event_can_be_about_a_named_group(scene):
    hero_in_a_crowd(scene, count=30)
    group = scene.objects["Crowd"].offbook.groups.add()
    group.name, group.size = "GR_0", 4
    scene.offbook.camera_script = text("When GR_0 is near Mia within 30 m")
    scene.offbook.use_director = True
    bake(5)
    assert shot_on(scene, 100).subject in {f"Crowd #{number}" for number in (1, 2, 3, 4)}


def test_the_cognitive_camera_keeps_the_papers_timing(scene):
    two_talking(scene, turns=(2.5, 9, 0.5, 2))
    bpy.ops.offbook.copy_camera_preset(kind="PROGRAM")
    shots = [shot for shot in film(scene) if shot.first > 58]
    assert {shot.placement for shot in shots} == {"EXTERNAL"}
    seconds = [(shot.subject, round((shot.last - shot.first + 1) / 24, 1)) for shot in shots]
    # A count is boring once it is below zero: kb + 1 ticks on a speaker, and kc + 1 on a listener.
    assert seconds[:3] == [("Tom", 3.1), ("Mia", 1.6), ("Tom", 3.1)]
    assert min(length for _, length in seconds) >= 1
    assert check(scene).failures == []


def test_a_fault_in_the_cameras_program_names_its_line(scene):
    two_talking(scene, turns=(3,))
    with pytest.raises(RuntimeError, match="line 2"):
        film(scene, camera_program=text("proc main() {\n  extrenal(A, B);\n}"))


def test_a_chase_a_pick_up_and_a_handover_each_get_their_idiom(scene):
    ground(40)
    mia, tom = agent((-2, 0), name="Mia"), agent((2, 0), name="Tom")
    cup = wall(-1, 0.9, -0.9, 1, 0, 0.9, name="Cup", role="PROP")
    goal(mia, "WAIT", duration=48), goal(mia, "PICK_UP", cup), goal(mia, "GIVE", tom)
    goal(mia, "GO_TO", empty((-35, 0)), speed=3.2)
    goal(tom, "CHASE", mia, start_frame=260)
    scene.offbook.use_director = True
    bake(17)
    reasons = {shot.reason for shot in scene.offbook.shots}
    assert {"Mia picks up Cup", "Mia hands over Cup", "Tom chases Mia"} <= reasons
    assert check(scene).failures == []


def test_one_who_is_chased_behind_a_wall_hides(scene):
    ground(40)
    mia, tom = person("Mia", (-10, 0), (0, 0)), person("Tom", (-15, 0), (0, 0))
    key(mia, "location", {1: (-10, 0, 0), 80: (4, 0, 0), 96: (5, 2.5, 0)})
    key(tom, "location", {1: (-15, 0, 0), 96: (-1, 0, 0)})
    wall(2.5, 1, 2.8, 5, 0, 2.5)
    scene.frame_end = 220
    assert "Mia hides from Tom" in {shot.reason for shot in film(scene)}
