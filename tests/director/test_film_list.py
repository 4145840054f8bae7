"""The shot list's actions, and what filming leaves in the file."""

import bpy
import numpy as np
import pytest
from film_checking import check
from film_sets import stroll, two_talking
from support.staging import agent, bake, empty, goal, ground, key

from offbook.addon.bake.film import film_scene
from offbook.addon.bake.filming.listing import stored_shots
from offbook.addon.bake.job import bake_scene
from offbook.addon.sequences import strips_of
from offbook.core.world.work import finish

KINDS = ("objects", "cameras", "lights", "actions", "collections", "scenes")


def census(scene):
    data = {kind: sorted(each.name for each in getattr(bpy.data, kind)) for kind in KINDS}
    markers = sorted((m.frame, m.name, m.camera and m.camera.name) for m in scene.timeline_markers)
    return data, markers, scene.camera and scene.camera.name, len(scene.offbook.shots)


def layout(scene):
    return [(s.first, s.last, *np.round(s.camera.location, 3)) for s in scene.offbook.shots]


def own(scene, name, data):
    obj = bpy.data.objects.new(name, data)
    obj.location, obj.rotation_euler = (0, -7, 1.5), (np.pi / 2, 0, 0)
    scene.collection.objects.link(obj)
    return obj


@pytest.fixture
def talk(scene):
    two_talking(scene, turns=(3, 2.5, 3, 2))
    scene.camera = own(scene, "Mine", bpy.data.cameras.new("Mine"))
    own(scene, "Sun", bpy.data.lights.new("Sun", "SUN"))
    return scene


@pytest.fixture
def walk(scene):
    scene.render.fps = 12
    ground(6)
    agent((-3, 0), to=empty((2, 0)))
    scene.offbook.use_director, scene.offbook.shot_length = True, 1.5
    bake(5)
    return scene


@pytest.mark.every_blender
def test_filming_again_replaces_the_film_and_clear_removes_it(walk):
    bpy.ops.offbook.clear()
    walk.camera = own(walk, "Mine", bpy.data.cameras.new("Mine"))
    walk.timeline_markers.new("Note", frame=20)
    walk.offbook.use_lights = True
    before = census(walk)
    bake()
    once, cameras = census(walk), layout(walk)
    assert len({marker.camera for marker in walk.timeline_markers} - {None}) == len(cameras) > 1
    assert check(walk).failures == []
    walk.frame_set(1)
    bpy.ops.offbook.film()
    assert (census(walk), layout(walk)) == (once, cameras)
    bpy.ops.offbook.clear()
    assert census(walk) == before


def test_filming_again_does_not_simulate(walk):
    action, cameras = walk.objects["Mia"].animation_data.action, layout(walk)
    goal(walk.objects["Mia"], "WANDER")
    walk.objects["Goal"].location.y = 8
    bpy.ops.offbook.film()
    assert walk.objects["Mia"].animation_data.action == action
    assert layout(walk) == cameras


@pytest.mark.parametrize("job", [film_scene, bake_scene])
def test_stopping_at_the_last_moment_leaves_the_file_as_it_was(walk, job):
    walk.offbook.use_lights = True
    before, work = census(walk), job(walk)
    lights = (len(bpy.data.lights) for _ in work)
    assert next(count for count in lights if count)
    work.close()
    assert census(walk) == before


def test_a_bake_with_the_director_off_leaves_the_shots_alone(walk):
    before, walk.offbook.use_director = census(walk), False
    bake()
    assert census(walk) == before
    assert "Press Film Again" in walk.offbook.messages[-1].text


def test_with_nothing_baked_and_no_hero_filming_is_refused(scene):
    agent((0, 0))
    with pytest.raises(RuntimeError, match="Bake first"):
        bpy.ops.offbook.film()


def test_the_list_is_saved_with_the_file_as_a_cut_list(talk, tmp_path):
    bpy.ops.offbook.film()
    shots = [(s.first, s.last, s.subject, s.size, s.reason) for s in stored_shots(talk).shots]
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "film.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "film.blend"))
    again = stored_shots(bpy.context.scene).shots
    assert [(s.first, s.last, s.subject, s.size, s.reason) for s in again] == shots
    assert (again[0].first, again[-1].last) == (1, 252)


def test_a_locked_shot_survives_other_settings(talk):
    bpy.ops.offbook.film()
    talk.offbook.shots[2].locked = True
    camera, before = talk.offbook.shots[2].camera, layout(talk)
    talk.offbook.closeness = -1
    bpy.ops.offbook.film()
    assert set(layout(talk)) & set(before[1:]) == {before[2]}
    assert [shot.camera for shot in talk.offbook.shots if shot.locked] == [camera]
    assert check(talk).failures == []


def test_another_angle_changes_one_shot_and_still_cuts(talk):
    bpy.ops.offbook.film()
    before, seen = layout(talk), []
    for _ in range(3):
        seen.append(talk.offbook.shots[2].camera.matrix_world.col[2].xyz)
        bpy.ops.offbook.another_angle(index=2)
        now = talk.offbook.shots[2].camera.matrix_world.col[2].xyz
        assert min(now.angle(each) for each in seen) > np.radians(15)
    after = layout(talk)
    assert [a == b for a, b in zip(before, after, strict=True)].count(False) == 1
    assert after[2][:2] == before[2][:2]
    assert [shot.locked for shot in talk.offbook.shots].count(True) == 1
    assert check(talk).failures == []


def test_a_cut_can_be_moved_and_the_moving_cameras_keep_their_subject(scene):
    ground(30)
    stroll(scene, seconds=11)
    bpy.ops.offbook.film()
    frame = scene.offbook.shots[2].first + 20
    bpy.ops.offbook.move_cut(index=2, frame=frame)
    bpy.ops.offbook.film()
    assert (scene.offbook.shots[1].last, scene.offbook.shots[2].first) == (frame - 1, frame)
    assert check(scene).failures == []
    with pytest.raises(RuntimeError, match="can go from frame"):
        bpy.ops.offbook.move_cut(index=2, frame=1)


def test_dragging_a_marker_moves_the_cut_for_good(talk):
    bpy.ops.offbook.film()
    talk.timeline_markers["Shot 03"].frame += 7
    frame = talk.timeline_markers["Shot 03"].frame
    bpy.ops.offbook.film()
    assert frame in [shot.first for shot in talk.offbook.shots]


def test_a_camera_of_ones_own_goes_in_and_is_never_changed(talk):
    bpy.ops.offbook.film()
    mine = talk.objects["Mine"]
    bpy.ops.offbook.use_camera(index=1, camera="Mine")
    bpy.ops.offbook.film()
    bpy.ops.offbook.go_to_shot(index=1)
    assert (talk.camera, talk.frame_current) == (mine, talk.offbook.shots[1].first)
    bpy.ops.offbook.clear(discard_edits=True)
    assert (mine.name, mine.location[:], mine.animation_data) == ("Mine", (0, -7, 1.5), None)


def test_the_animators_own_camera_marker_is_cut_round(talk):
    marker = talk.timeline_markers.new("Shot 02", frame=100)
    marker.camera = talk.objects["Mine"]
    before = census(talk)
    for _ in range(2):
        bpy.ops.offbook.film()
    assert [s.first for s in talk.offbook.shots if s.camera.name == "Mine"] == [100]
    assert [m.name for m in talk.timeline_markers if m.frame == 100] == ["Shot 02"]
    bpy.ops.offbook.clear()
    assert census(talk) == before


def test_a_camera_moved_by_hand_is_kept_and_clear_asks_first(talk):
    bpy.ops.offbook.film()
    camera = talk.offbook.shots[1].camera
    camera.location.z += 0.05
    bpy.ops.offbook.film()
    assert talk.offbook.shots[1].camera == camera
    assert "changed by hand" in talk.offbook.messages[0].text
    with pytest.raises(RuntimeError, match="by hand"):
        bpy.ops.offbook.clear()
    bpy.ops.offbook.clear(discard_edits=True)
    assert len(bpy.data.cameras) == 1


def test_a_locked_shot_whose_camera_was_deleted_gets_another(talk):
    bpy.ops.offbook.film()
    shot = talk.offbook.shots[1]
    shot.locked, frames = True, (shot.first, shot.last)
    bpy.data.objects.remove(shot.camera)
    bpy.ops.offbook.film()
    assert layout(talk)[1][:2] == frames


def test_a_locked_shot_follows_its_line_when_an_earlier_one_gets_longer(scene):
    ground()
    agent((-1, 0), name="Mia"), agent((1, 0), name="Tom")
    lines = 'Mia says to Tom "{}"\nTom says to Mia "I heard you the first time."\nMia: "Good."'
    scene.offbook.story = bpy.data.texts.new("Story")
    scene.offbook.story.from_string(lines.format("There is something that I have to say."))
    scene.offbook.use_director = True
    bake(11)
    shot = next(shot for shot in scene.offbook.shots if "I heard" in shot.reason)
    shot.locked, camera, was = True, shot.camera, (shot.first, shot.last)
    lines = lines.replace("the first time", "second time")
    longer = lines.format(
        "There is something that I have to say, and I will say it only once more."
    )
    scene.offbook.story.from_string(f"# A note that moves every line down.\n{longer}")
    bake()
    shot = next(shot for shot in scene.offbook.shots if shot.camera == camera)
    assert shot.first > was[0] + 40
    assert shot.last - shot.first == pytest.approx(was[1] - was[0], abs=6)
    assert "second time" in shot.reason
    assert "SPEAKER_SEEN" not in {rule for each in scene.offbook.shots for rule in each.broken}


def test_each_shot_has_three_lamps_with_the_key_on_one_side(talk):
    talk.offbook.use_lights = True
    bpy.ops.offbook.film()
    sides = set()
    for shot in talk.offbook.shots:
        for frame in (shot.first, shot.last):
            talk.frame_set(frame)
            lit = {obj for obj in talk.objects if obj.type == "LIGHT" and not obj.hide_render}
            assert lit == {shot.key, shot.fill, shot.rim, talk.objects["Sun"]}
        subject, axes = talk.objects[shot.subject].location, shot.camera.matrix_world.col
        main, fill, rim = (lamp.location - subject for lamp in (shot.key, shot.fill, shot.rim))
        sides.add((main.dot(axes[0].xyz) > 0, fill.dot(axes[0].xyz) > 0))
        assert rim.xy.dot(axes[2].xy) < 0 < main.xy.dot(axes[2].xy)
    assert sides in ({(True, False)}, {(False, True)})
    talk.offbook.use_lights = False
    bpy.ops.offbook.film()
    assert [light.name for light in bpy.data.lights] == ["Sun"]


def test_a_locked_shot_outside_the_frame_range_comes_back(talk):
    bpy.ops.offbook.film()
    talk.offbook.shots[-1].locked, was = True, layout(talk)[-1]
    for talk.frame_end in (100, 252):
        bpy.ops.offbook.film()
    assert (layout(talk)[-1], talk.offbook.shots[-1].locked) == (was, True)
    assert len(bpy.data.cameras) == len(talk.offbook.shots) + 1


def test_an_edit_keeps_its_cameras_when_the_scene_is_filmed_again(talk):
    bpy.ops.offbook.film()
    bpy.ops.offbook.lay_out_edit()
    bpy.ops.offbook.film()
    bpy.ops.offbook.clear()
    strips = strips_of(bpy.data.scenes["Scene Edit"])
    assert all(strip.scene_camera.name in talk.objects for strip in strips if strip.type == "SCENE")


def test_a_setting_changed_by_hand_locks_its_shot(talk):
    talk.offbook.use_lights = True
    bpy.ops.offbook.film()
    first, second, third, fourth = talk.offbook.shots[:4]
    first.camera.data.dof.focus_distance, second.camera.data.dof.aperture_blades = 9, 6
    third.key.data.size, fourth.rim.scale = 3, (2, 2, 2)
    bpy.ops.offbook.film()
    first, second, third, fourth = talk.offbook.shots[:4]
    assert (first.camera.data.dof.focus_distance, second.camera.data.dof.aperture_blades) == (9, 6)
    assert (third.key.data.size, fourth.rim.scale.x) == (3, 2)


def test_clear_asks_before_removing_a_resting_shot_changed_by_hand(talk):
    bpy.ops.offbook.film()
    talk.offbook.shots[-1].camera.location.z += 0.05
    talk.frame_end = 100
    bpy.ops.offbook.film()
    with pytest.raises(RuntimeError, match="by hand"):
        bpy.ops.offbook.clear()


def test_a_marker_bound_to_what_is_no_camera_is_passed_over(talk):
    bpy.ops.offbook.film()
    talk.timeline_markers["Shot 02"].camera = talk.objects["Sun"]
    bpy.ops.offbook.film()
    assert talk.timeline_markers["Shot 02"].camera.type == "CAMERA"


def test_filming_a_linked_copy_of_the_scene_leaves_the_original_its_film(talk):
    talk.offbook.use_lights = True
    bpy.ops.offbook.film()
    before, objects, copy = layout(talk), set(talk.objects), talk.copy()
    copy.offbook.closeness = -1
    finish(film_scene(copy))
    assert (layout(talk), set(talk.objects)) == (before, objects)
    assert layout(copy) != before
    assert len([obj for obj in copy.objects if obj.type == "LIGHT"]) == 3 * len(layout(copy)) + 1


def test_a_hero_who_grows_from_nothing_is_framed_at_full_size(talk):
    key(talk.objects["Tom"], "scale", {1: (0.01,) * 3, 12: (1, 1, 1)})
    bpy.ops.offbook.film()
    tom = talk.objects["Tom"].location
    assert min((shot.camera.location - tom).xy.length for shot in talk.offbook.shots) > 0.6
    assert check(talk).failures == []


def test_a_note_leaves_the_cut_alone_until_it_spoils_a_shot(scene):
    scene.render.fps = 12
    ground(8)
    agent((-3, 0), to=empty((3, 0)))
    bystander = agent((7, 7), name="Tom")
    bystander.offbook.importance = 0
    scene.offbook.use_director, scene.offbook.shot_length = True, 1.5
    bake(6)
    cameras, before = [shot.camera for shot in scene.offbook.shots], layout(scene)
    note = scene.offbook.notes.add()
    note.kind, note.object = "REMOVE", bystander
    bpy.ops.offbook.apply_notes()
    assert ([shot.camera for shot in scene.offbook.shots], layout(scene)) == (cameras, before)
    assert not any(shot.locked for shot in scene.offbook.shots)
    note.kind, note.object, note.offset = "SHIFT", scene.objects["Mia"], (0, -5, 0)
    bpy.ops.offbook.apply_notes()
    assert layout(scene) != before
    assert check(scene).figures["head in the central 80%"] >= 0.95


def test_baking_from_a_frame_keeps_the_shots_before_it(walk):
    before, join = layout(walk), walk.offbook.shots[-1].first
    walk.objects["Goal"].location.y, walk.offbook.closeness = 4, -1
    bpy.ops.offbook.bake_from(frame=join)
    assert layout(walk)[: len(before) - 1] == before[:-1]
