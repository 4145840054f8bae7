"""A bake after an edit keeps the last cut, and changes only what the edit reaches."""

from typing import NamedTuple

import bpy
import numpy as np
import pytest
from film_checking import check
from film_sets import room, stroll, two_talking
from support.staging import agent, bake, empty, ground, key, wall

from offbook.addon import actions

TURNS = (3, 2.5, 3, 2, 3, 2.5)


class Kept(NamedTuple):
    first: int
    last: int
    camera: object
    setup: tuple
    keys: tuple
    """Counted from the shot's first frame."""


def cut(scene):
    return [
        Kept(shot.first, shot.last, shot.camera, setup_of(shot), keys_of(shot))
        for shot in scene.offbook.shots
    ]


def setup_of(shot):
    camera = shot.camera
    stands = () if camera.animation_data else (*camera.location, *camera.rotation_euler)
    return shot.subject, shot.size, camera.data.lens, *np.round(stands, 4)


def keys_of(shot):
    played = shot.camera.animation_data
    curves = actions.fcurves(played.action) if played else ()
    return tuple((p.co.x - shot.first, p.co.y) for curve in curves for p in curve.keyframe_points)


def changed(before, after):
    return [index for index, shot in enumerate(after) if shot not in before]


def index_on(scene, frame):
    return next(k for k, shot in enumerate(scene.offbook.shots) if shot.last >= frame)


def said(scene):
    return " ".join(message.text for message in scene.offbook.messages)


def lines_from(scene, frame):
    return [m for m in scene.timeline_markers if m.camera is None and m.frame >= frame]


@pytest.fixture
def talk(scene):
    scene.render.fps = 12
    two_talking(scene, turns=TURNS)
    for number, marker in enumerate(scene.timeline_markers):
        marker.name += f": Line {number} of a talk that has to go on for a good while."
    agent((9, 9), name="Extra").offbook.importance = 0
    scene.offbook.use_director = True
    bake()
    return scene


@pytest.fixture
def story(scene):
    scene.render.fps = 12
    ground(12)
    agent((-8, 0), name="Mia"), agent((1, 0), name="Tom")
    empty((0, 0), "Mark"), empty((0, 9), "Street")
    scene.offbook.story = bpy.data.texts.new("Story")
    scene.offbook.use_director = True

    def tell(between=""):
        scene.offbook.story.from_string(
            'Mia walks to the mark.\nTom says to Mia "You are late, and not for the first time."\n'
            f'{between}Mia says to Tom "Then I may as well be off again."\nMia walks to the street.'
        )
        bake(22)
        return cut(scene)

    return tell


@pytest.mark.every_blender
def test_baking_again_keeps_every_camera_and_lamp_unwritten(talk):
    talk.offbook.use_lights = True
    bake()

    def lamp_keys():
        played = (shot.key.animation_data.action for shot in talk.offbook.shots)
        return [actions.fcurves(action)[0].as_pointer() for action in played]

    before, curves = cut(talk), lamp_keys()
    talk.objects["Extra"].location.x -= 1
    talk.objects["Mia"].name = "Maria"
    for marker in lines_from(talk, 0):
        marker.name = marker.name.replace("Mia", "Maria")
    bake()
    assert [shot[:3] for shot in cut(talk)] == [shot[:3] for shot in before]
    assert [shot.setup[1:] for shot in cut(talk)] == [shot.setup[1:] for shot in before]
    assert lamp_keys() == curves
    assert "Shot" not in said(talk)


def test_only_the_shots_that_a_new_wall_spoils_are_filmed_again(talk):
    before, shot = cut(talk), talk.offbook.shots[2]
    x, y, z = shot.camera.location.lerp(talk.objects[shot.subject].location, 0.15)
    wall(x - 0.15, y - 0.15, x + 0.15, y + 0.15, 0, z + 1)
    bake()
    after = cut(talk)
    assert 2 in changed(before, after)
    assert len(changed(before, after)) <= len(before) / 2
    assert [shot[:2] for shot in after] == [shot[:2] for shot in before]
    assert "filmed anew" in said(talk)
    assert check(talk).failures == []


def test_the_cut_follows_lines_and_walks_that_come_later(scene, story):
    before = story()
    line = next(k for k, shot in enumerate(scene.offbook.shots) if "Then I" in shot.reason)
    after = story("Pause for 2 seconds.\n")
    assert after[: line - 1] == before[: line - 1]
    # She is heard before she is seen, so that cut goes with her line.
    assert after[line - 1] == before[line - 1]._replace(last=after[line].first - 1)
    assert [shot.camera for shot in after] == [shot.camera for shot in before][: len(after)]
    later = list(zip(before, after, strict=False))[line:-1]
    assert any(was.keys for was, _ in later)
    for was, now in later:
        assert now.first - was.first == pytest.approx(24, abs=1)
        assert (now.setup, np.round(now.keys, 3).tolist()) == (
            was.setup,
            np.round(was.keys, 3).tolist(),
        )
    assert "retimed" in said(scene)
    assert check(scene).failures == []


def test_an_added_line_is_covered_and_takes_its_shot_with_it_when_it_goes(scene, story):
    before = story()
    after = story('Tom says to Mia "And what is more, you have forgotten the keys."\n')
    new = [shot for shot in scene.offbook.shots if "the keys" in shot.reason]
    assert new
    assert after[0] == before[0]
    assert {shot.setup for shot in before[:-2]} <= {shot.setup for shot in after}
    assert check(scene).failures == []
    assert story()[0] == before[0]
    assert not any("the keys" in shot.reason for shot in scene.offbook.shots)
    assert check(scene).failures == []


def test_a_longer_frame_range_gets_new_shots_at_its_end_only(scene):
    ground(30)
    stroll(scene, seconds=13)
    agent((20, 20), name="Extra").offbook.importance = 0
    scene.offbook.use_director = True
    bake(8)
    before = cut(scene)
    bake(12)
    assert cut(scene)[: len(before)] == before
    assert cut(scene)[-1].last == scene.frame_end > before[-1].last
    assert check(scene).failures == []


def test_a_camera_line_changes_its_shot_and_at_most_the_two_beside_it(talk):
    frame = lines_from(talk, 60)[0].frame
    marker = talk.timeline_markers.new("", frame=frame)
    for words, size in (
        ("close-up on Tom", "CLOSE_UP"),
        ("full shot on Mia", "FULL_SHOT"),
        ("", ""),
    ):
        before, marker.name = cut(talk), f"Camera: {words}" if words else "Nothing"
        bake()
        index = index_on(talk, frame + 6)
        assert index in changed(before, cut(talk))
        assert set(changed(before, cut(talk))) <= {index - 1, index, index + 1}
        shot = talk.offbook.shots[index]
        assert (shot.reason, shot.size) == (marker.name, size) or not words
    assert not any(shot.reason.startswith("Camera") for shot in talk.offbook.shots)


@pytest.mark.every_blender
def test_a_resized_shot_changes_little_else_and_keeps_its_size(talk):
    for size in ("LONG_SHOT", "EXTREME_CLOSE_UP", "FULL_SHOT"):
        before = cut(talk)
        bpy.ops.offbook.resize_shot(index=3, size=size)
        assert talk.offbook.shots[3].size == size
        assert set(changed(before, cut(talk))) <= {2, 3, 4}
        assert [shot[:2] for shot in cut(talk)] == [shot[:2] for shot in before]
    before = cut(talk)
    bake()
    assert cut(talk) == before
    subject = talk.objects[talk.offbook.shots[3].subject]
    key(subject, "location", {1: (subject.location.x, 3, 0)})
    talk.offbook.closeness = 1
    bake()
    shot = talk.offbook.shots[index_on(talk, before[3].first)]
    assert (shot.first, shot.last, shot.size) == (*before[3][:2], "FULL_SHOT")
    assert not {"IN_FRAME", "UNHIDDEN"} & shot.broken


def test_a_resized_shot_follows_its_line(talk):
    bpy.ops.offbook.resize_shot(index=4, size="LONG_SHOT")
    was = cut(talk)[4]
    for marker in lines_from(talk, 30):
        marker.frame += 10
    bake()
    now = next(shot for shot in cut(talk) if shot.camera == was.camera)
    assert (now.first, now.setup) == (was.first + 10, was.setup)


def test_a_size_that_there_is_no_room_for_is_refused(scene):
    two_talking(scene, apart=1.3, turns=(2, 2))
    room((-1.5, 1.5), (-1.5, 1.5))
    bpy.ops.offbook.film()
    before = cut(scene)
    with pytest.raises(RuntimeError, match=r"Shot 02 cannot be an extreme long shot .* no room"):
        bpy.ops.offbook.resize_shot(index=1, size="EXTREME_LONG_SHOT")
    assert cut(scene) == before
    assert not scene.offbook.shots[1].locked


@pytest.mark.parametrize("setting", ["closeness", "seed"])
def test_another_setting_cuts_afresh_even_after_a_change_to_one_shot(talk, setting):
    setattr(talk.offbook, setting, 1)
    bpy.ops.offbook.another_angle(index=1)
    talk.offbook.shots[1].locked = False
    bake()
    baked = [(shot.first, shot.setup) for shot in cut(talk)]
    bpy.ops.offbook.film()
    assert [(shot.first, shot.setup) for shot in cut(talk)] == baked


def test_a_moved_cut_does_not_freeze_its_cameras_when_the_way_changes(scene):
    ground(30)
    walker = agent((-7, 0), (7, 0))
    scene.offbook.use_director = True
    bake(13)
    frame = scene.offbook.shots[2].first + 12
    bpy.ops.offbook.move_cut(index=2, frame=frame)
    walker.offbook.goals[0].target.location = 3, 9, 0
    bake()
    shorter = np.hypot(10, 9) / 14
    assert scene.offbook.shots[2].first == pytest.approx(frame * shorter, abs=4)  # it follows
    assert check(scene).failures == []
