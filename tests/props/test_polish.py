"""A locked or polished character goes on playing its part."""

import wave

import bpy
import numpy as np
import pytest
from polish_staging import (
    ERRAND,
    LAST_FRAME,
    errand,
    furthest,
    happenings,
    kitchen,
    nudge,
    paths,
    rebake,
    shift_keys,
    tell,
)
from props_staging import agent, bake, empty, floor, frames_of, goal, hand_gap, place_of, solid
from support.shapes import block

from offbook.addon import actions, baked
from offbook.addon.baked.crowds import whole_take
from offbook.addon.baked.store import stored_take
from offbook.addon.models import interiors
from offbook.addon.ui.preview import PLAYER
from offbook.sample_scenes.kit.layout import Layout

CENTIMETRE = 0.01


def keys_of(root):
    animation = root.animation_data
    strips = [strip for track in animation.nla_tracks for strip in track.strips]
    return [track.mute for track in animation.nla_tracks], [
        (
            user.action.name,
            [key.co[:] for c in actions.fcurves(user.action) for key in c.keyframe_points],
        )
        for user in (animation, *strips)
    ]


def gap_at(frame, one, other):
    return np.linalg.norm((place_of(one, frame) - place_of(other, frame))[:2])


def test_a_nudged_key_changes_nothing_else_and_a_polished_arm_keeps_its_prop(scene, tmp_path):
    mia, tom, mug = errand("HUMAN")
    before, happened = paths(tom, mug), happenings()
    nudge(mia)
    polished = keys_of(mia)
    assert rebake() == []
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "shot.blend"))
    assert rebake() == []
    mia, tom, mug = (bpy.data.objects[name] for name in ("Mia", "Tom", "Mug"))
    assert furthest(paths(tom, mug), before) < CENTIMETRE
    assert happenings() == happened
    assert keys_of(mia) == polished

    frame = frames_of("was given")[0] + 30
    before = place_of(mug, frame)
    layer = actions.new_action("Polish")
    curve = actions.new_fcurve(layer, 'pose.bones["UpperArm.R"].rotation_quaternion', 1, "Arm")
    actions.set_keys(curve, np.array([1.0, LAST_FRAME]), np.array([0.4, 0.4]))
    strip = mia.animation_data.nla_tracks.new().strips.new("Polish", 1, layer)
    actions.assign(strip, layer)
    strip.blend_type = "COMBINE"
    assert hand_gap(mia, mug, frame) > 0.1
    assert rebake() == []
    assert np.linalg.norm(place_of(mug, frame) - before) > 0.1
    assert hand_gap(mia, mug, frame) < 0.03


def test_any_of_them_can_be_locked_or_made_a_hero(scene):
    mia, tom, mug = errand()
    before, happened = paths(mia, tom, mug), happenings()
    for owner, name, value in (
        (tom, "lock_motion", True),
        (mug, "lock_motion", True),
        (mia, "role", "HERO"),
    ):
        setattr(owner.offbook, name, value)
        assert rebake() == []
        assert furthest(paths(mia, tom, mug), before) < CENTIMETRE
        assert happenings() == happened


def test_a_polished_prop_is_still_handed_over_and_says_when_it_is_missed(scene):
    mia, tom, mug = errand()
    before = paths(mia, tom)
    nudge(mug)
    polished = keys_of(mug)
    [text] = rebake()
    assert '"Mug" was edited by hand' in text
    assert furthest(paths(mia, tom), before) < CENTIMETRE
    assert keys_of(mug) == polished
    shift_keys(mug, 1)
    assert any("is not where it changes hands" in text for text in rebake())


def test_a_locked_passer_by_leaves_agents_and_a_crowd_as_they_were(scene):
    floor()
    mia, tom = agent("BOX", "Mia", (-4, 0)), agent("BOX", "Tom", (4, 0.1))
    goal(mia, "GO_TO", empty("East", (4, 0))), goal(tom, "GO_TO", empty("West", (-4, 0)))
    crowd = solid("Crowd", (0, 3), block(-1.5, -1, 1.5, 1, 0, 0))
    crowd.offbook.role, crowd.offbook.count = "CROWD", 8
    crowd.offbook.cast = bpy.data.collections.new("Cast")
    crowd.offbook.cast.objects.link(agent("BOX", "Extra", (9, 9)))
    goal(crowd, "GO_TO", empty("South", (0, -4)))
    bake(120)
    before = whole_take(scene).position
    mia.offbook.lock_motion = True
    for _ in range(2):
        rebake()
        assert furthest(whole_take(scene).position, before) < CENTIMETRE


@pytest.mark.parametrize("locked", ["Mia", "Tom"])
def test_the_other_still_comes_on_time_from_somewhere_else(scene, locked):
    mia, tom, mug = errand()
    happened, [frame] = happenings(), frames_of("gave")
    passed_at = place_of(mug, frame)
    bpy.data.objects[locked].offbook.lock_motion = True
    (tom if locked == "Mia" else mia).location.y -= 0.3
    assert rebake() == []
    assert happenings()[0][-1] == happened[0][-1]
    assert np.linalg.norm(place_of(mug, frame) - passed_at) < 0.02
    assert gap_at(frame, mia, tom) < 1.2
    assert gap_at(LAST_FRAME, mia, mug) < 0.6
    assert gap_at(LAST_FRAME, tom, bpy.data.objects["Street"]) < 0.3
    if locked == "Mia":
        assert happenings()[1:] == happened[1:]
    again = paths(mia, tom, mug)
    assert rebake() == []
    assert furthest(paths(mia, tom, mug), again) < 1e-4


def test_goals_hand_things_to_one_who_is_locked_and_moved(scene):
    mia, tom, mug = kitchen()
    goal(tom, "PICK_UP", mug), goal(tom, "GIVE", mia)
    goal(tom, "GO_TO", bpy.data.objects["Street"])
    assert bake(LAST_FRAME) == []
    [frame] = frames_of("gave")
    mia.offbook.lock_motion = True
    mia.location.x += 0.8
    assert rebake() == []
    assert frames_of("gave") == [frame]
    assert gap_at(frame, mia, tom) < 1.1
    assert gap_at(LAST_FRAME, mia, mug) < 0.5
    assert gap_at(LAST_FRAME, tom, bpy.data.objects["Street"]) < 0.3


def test_large_polish_is_met_where_it_plays_and_a_missed_seat_is_named(scene):
    mia, tom, mug = errand()
    [frame] = frames_of("gave")
    shift_keys(mia, -0.5, axis=1)
    [text] = rebake()
    assert 'sits on "Chair"' in text and "the seat is not under it" in text
    assert frames_of("gave") == [frame]
    assert gap_at(frame, mia, tom) < 1.1 and gap_at(frame, mia, mug) < 0.6


def test_a_prop_that_was_moved_away_stays_there_and_is_named(scene):
    _, tom, mug = errand()
    tom.offbook.lock_motion = True
    mug.location = (4, 4, 0)
    assert any('picks up "Mug"' in text and "from the place" in text for text in rebake())
    assert furthest(paths(mug), np.array([4, 4, 0])) < 1e-3
    mug.location = (0.25, -0.25, 0.75)
    assert rebake() == []
    assert len(frames_of("gave")) == 1


def test_a_partner_who_is_too_late_is_named_and_still_hands_it_over(scene):
    mia, _, mug = errand()
    mia.offbook.lock_motion = True
    tell("Tom waits for 4 seconds.\n" + ERRAND)
    texts = bake(LAST_FRAME + 100)
    assert any('reaches for "Mug"' in text and "Tom does not bring it" in text for text in texts)
    assert gap_at(LAST_FRAME + 100, mia, mug) < 0.6


def test_a_locked_speaker_is_heard_when_its_mouth_moves(scene):
    mia, _, _ = kitchen()
    tell('Tom says "A rather long first line."\nMia says "Yes."\nTom says "Good."')
    assert bake(200) == []
    said = happenings()[2]
    mia.offbook.lock_motion = True
    tell('Tom says "Short."\nMia says "Yes."\nTom says "Good."\nMia says "New."')
    assert rebake() == []
    assert happenings()[2][1:3] == said[1:]
    assert happenings()[2][3][2] == "New."


def test_notes_takes_and_baking_from_a_frame_leave_the_scene_whole(scene):
    mia, tom, mug = errand()
    before, happened = paths(tom, mug), happenings()
    bpy.ops.offbook.save_take()
    nudge(mia)

    def approved_bake():
        scene.offbook.approved = True
        return bpy.ops.offbook.bake()

    for operate in (
        bpy.ops.offbook.apply_notes,
        bpy.ops.offbook.switch_take,
        lambda: bpy.ops.offbook.bake_from(frame=60),
        approved_bake,
    ):
        assert operate() == {"FINISHED"}
        assert furthest(paths(tom, mug), before) < CENTIMETRE
        assert happenings() == happened


def test_a_locked_character_keeps_the_note_it_was_baked_with_and_takes_no_other(scene):
    mia, tom, _ = kitchen()
    goal(mia, "GO_TO", empty("There", (1.2, -2))), goal(tom, "GO_TO", empty("Back", (-2, -2.4)))
    note = scene.offbook.notes.add()
    note.kind, note.object, note.frames = "DELAY", mia, 20
    assert bake(140) == []
    before = paths(mia, tom)
    mia.offbook.lock_motion = True
    assert rebake() == []
    note.frames = 40
    [text] = rebake()
    assert text.startswith("A note was skipped: Mia is locked")
    assert furthest(paths(mia, tom), before) < CENTIMETRE


def test_a_changed_start_frame_loses_no_motion(scene):
    mia, _, _ = errand()
    mia.offbook.lock_motion, action = True, baked.motion_of(mia)
    scene.offbook.pre_roll = 5
    rebake()
    assert baked.motion_of(mia) == action
    assert len(frames_of("gave")) == 1
    assert len(stored_take(scene).parts) == 1


def test_a_prop_is_still_carried_when_a_locked_carriers_goals_are_gone(scene):
    _, tom, mug = kitchen()
    goal(tom, "PICK_UP", mug), goal(tom, "GO_TO", bpy.data.objects["Street"])
    assert bake(180) == []
    before, tom.offbook.lock_motion = paths(mug), True
    tom.offbook.goals.clear()
    for role in ("PROP", "AUTO"):
        mug.offbook.role = role
        assert rebake() == []
        assert furthest(paths(mug), before) < CENTIMETRE


def test_a_door_still_opens_for_one_whose_story_has_changed(scene):
    floor(), empty("Yard", (0, 2.5))
    solid("Wall", (0, 1), block(-6, 0, -0.55, 0.1, 0, 2.5), block(0.55, 0, 6, 0.1, 0, 2.5))
    door = Layout(scene, "Fittings").put(interiors.door_leaf(), (-0.55, 1.05))
    mia, _ = agent("BOX", "Mia", (0, -1)), agent("BOX", "Tom", (3, -3))
    tell("Mia walks to the yard.")
    assert bake(170) == []
    opened, mia.offbook.lock_motion = frames_of("opened"), True
    tell("Tom nods.")
    assert rebake() == []
    assert frames_of("opened") == opened and len(opened) == 1
    scene.frame_set(170)
    assert abs(door.matrix_world.to_euler().z) > 1.5


def test_a_hunt_ends_the_same_whoever_is_locked(scene):
    floor()
    fox, hen = agent("BOX", "Fox", (0, 0)), agent("BOX", "Hen", (2, 0))
    fox.offbook.table = bpy.data.texts.new("Table")
    fox.offbook.table.from_string(",Hunt\nStyle,chase\nTarget,hen\nConsumes,hen")
    assert bake(100) == []
    before, caught = paths(fox), frames_of("consumed")
    for locked, other in ((fox, hen), (hen, fox)):
        locked.offbook.lock_motion, other.offbook.lock_motion = True, False
        assert rebake() == []
        assert frames_of("consumed") == caught and len(caught) == 1
        assert furthest(paths(fox), before) < CENTIMETRE
    fox.location.x = -4
    assert any("vanishes" in text and "nothing takes it" in text for text in rebake())


def test_the_lines_of_heroes_and_the_locked_are_each_heard_once(scene, tmp_path):
    mia, tom, _ = kitchen()
    for name in ("1.wav", "2.wav"):
        with wave.open(str(tmp_path / name), "wb") as file:
            file.setparams((1, 2, 8000, 0, "NONE", ""))
            file.writeframes((np.sin(np.arange(4000) * 0.3) * 20000).astype("<i2").tobytes())
    scene.offbook.recordings, tom.offbook.role = str(tmp_path), "HERO"
    agent("BOX", "Extra", (4, 4))
    tell('Mia: "One."\nTom: "Two."')

    def heard():
        speakers = (obj for obj in scene.objects if obj.type == "SPEAKER")
        return sorted(obj.animation_data.nla_tracks[0].strips[0].frame_start for obj in speakers)

    assert bake(80) == []
    before, mia.offbook.lock_motion = heard(), True
    for _ in range(2):
        assert rebake() == []
        assert heard() == before and len(before) == 2


def test_a_preview_that_is_kept_has_a_locked_character_play_its_part(scene):
    mia, _, _ = errand()
    happened, mia.offbook.lock_motion = happenings(), True
    try:
        assert bpy.ops.offbook.play() == {"FINISHED"}
        PLAYER.session.advance(LAST_FRAME + 10)
        assert bpy.ops.offbook.stop(keep=True) == {"FINISHED"}
    finally:
        PLAYER.end()
    assert happenings() == happened
