"""Beats are listed, and notes on them move what depends on them and nothing else."""

import bpy
import numpy as np
import pytest
from beat_staging import STORY, beat, moved, retime, said, tavern, tell, tracks, warnings
from conftest import ROOT
from support.playback import Playback
from support.staging import agent, bake, empty, goal, ground, wall

from offbook.addon.bake.beats import retime_beat
from offbook.addon.baked.crowds import whole_take
from offbook.addon.ui.beats.lanes import lanes_of


def test_the_scene_lists_its_beats_in_order_of_time(scene):
    mia, tom, _ = tavern(extras=1)
    listed = [(each.character.name, each.label, each.line) for each in scene.offbook.beats]
    assert {("Extra 0", "go to Goal", 0), ("Extra 0", "wait", 0)} < set(listed)
    assert [each[1:] for each in listed if each[0] == "Tom"] == [
        ("picks up the mug", 1),
        ("gives the mug to Mia", 2),
        ('says to Mia "It is poisoned."', 3),
    ]
    firsts = [each.first for each in scene.offbook.beats]
    assert firsts == sorted(firsts)
    lanes = lanes_of(scene)
    assert [lane.character for lane in lanes[:2]] == [mia, tom]
    assert lanes[1].blocks[1].wait == 'for Mia: "walks to the mark"'
    bpy.ops.offbook.clear()
    assert not scene.offbook.beats


@pytest.mark.every_blender
def test_a_beat_a_second_later_takes_its_partner_its_prop_and_later_lines_with_it(scene):
    _, _, mug = tavern()
    before, exit_was = tracks(), beat("walks to the street")[1]
    scene.frame_set(exit_was.start)
    mug_was = mug.matrix_world.translation.copy()
    asked = retime("gives", later=24)
    assert beat("gives")[1] == asked
    assert beat("walks to the street")[1].start == exit_was.start + 24
    after, start = tracks(), asked.start - 25
    for name in ("Mia", "Tom"):
        assert np.array_equal(after[name][:start], before[name][:start])
        assert after[name][start + 24 :] == pytest.approx(before[name][start:-24], abs=0.03)
    scene.frame_set(exit_was.start + 24)
    assert (mug.matrix_world.translation - mug_was).length < 0.03
    assert not warnings()
    assert any('gives the mug to Mia" begins 24 frames later' in text for text in said())
    scene.offbook.notes[0].enabled = False
    bake()
    assert not moved(before, tracks(), by=0)


@pytest.mark.parametrize("words", ["walks to the mark", "gives", "It is poisoned"])
@pytest.mark.parametrize("share", [0.3, -0.15])
def test_a_beat_is_stretched_to_the_frames_asked_for(scene, words, share):
    mia, tom, _ = tavern(seconds=28, person=runner)
    asked = retime(words, longer=round(share * len(beat(words)[1])))
    got = beat(words)[1]
    assert got.start == asked.start and abs(got.stop - asked.stop) <= 3
    assert not warnings()
    Playback([mia, tom]).assert_clean()


def runner(at, name):
    bpy.ops.offbook.add_character()
    root = bpy.context.object
    root.name, root.location = name, (*at, 0)
    return root


def test_a_time_that_cannot_be_met_stops_at_the_nearest_and_says_why(scene):
    tavern()
    was = beat("gives")[1]
    retime("gives", later=-48)
    assert beat("gives")[1] == was
    reason = f'cannot begin before frame {was.start}, when Mia\'s "walks to the mark" ends.'
    assert scene.offbook.messages[scene.offbook.active_message].text.endswith(reason)
    retime("walks to the mark", longer=-len(beat("walks to the mark")[1]) + 5)
    assert any("cannot be played in less than" in text for text in said())


def test_a_line_can_cut_in_on_the_one_before(scene):
    tavern()
    asked = retime("What", later=-20)
    assert beat("What")[1] == asked
    assert beat("It is poisoned")[1].stop == asked.start + 20


def test_a_note_outlasts_edits_to_other_lines_and_a_reload_and_says_when_its_own_goes(
    scene, tmp_path
):
    tavern(seconds=24)
    asked = retime("What", later=48)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "tavern.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "tavern.blend"))
    before = tracks()
    tell("# Scene one\n" + STORY.replace("It is poisoned.", "It is not tea."))
    assert not bake()
    assert beat("What")[1] == asked
    assert not moved(before, tracks())
    assert bpy.ops.offbook.bake(afresh=True) == {"FINISHED"}
    assert beat("What")[1] == asked
    tell(STORY.replace("What?", "Why?"))
    [warning] = bake()
    assert "has a note on" in warning.text and "What?" in warning.text


def test_a_goal_is_moved_and_stretched_and_the_next_follows(scene):
    ground()
    mia = agent((-4, 0), (0, 0))
    goal(mia, "WAIT", duration=24)
    goal(mia, "GO_TO", empty((3, 0), "Door"))
    bake(14)
    for words, later, longer in (("go to Goal", 12, 0), ("go to Goal", 0, 30), ("wait", 0, 20)):
        asked = retime(words, later, longer)
        got = beat(words)[1]
        assert got.start == asked.start and abs(got.stop - asked.stop) <= 2
        assert beat("go to Door")[1].start == beat("wait")[1].stop
    assert [note.kind for note in scene.offbook.notes] == ["RETIME"] * 2
    assert not warnings()
    Playback([mia]).assert_ends_at([(3, 0)])


@pytest.mark.parametrize("point", [(-1.8, 1.2, 0), (0.1, 0.1, 0)])
def test_a_waypoint_is_passed_clear_of_the_set_and_the_beat_ends_facing_its_partner(scene, point):
    mia, tom, _ = tavern(seconds=24)
    before = tracks()
    index, frames = beat("gives")
    assert bpy.ops.offbook.add_waypoint(index=index, location=point) == {"FINISHED"}
    assert not warnings()
    assert min(moved(before, tracks()).values()) >= frames.start - 1
    is_in_the_table = abs(point[0]) < 0.8
    assert np.linalg.norm(tracks()["Tom"] - point, axis=1).min() < (
        1.0 if is_in_the_table else 0.15
    )
    Playback([mia, tom]).assert_clean()
    take = whole_take(scene)
    gift = take.handovers[-1]
    way = take.position[gift.step, gift.taker] - take.position[gift.step, gift.giver]
    heading = take.heading[gift.step, gift.giver]
    assert way[:2] @ (np.cos(heading), np.sin(heading)) > 0.98 * np.linalg.norm(way)


def test_waypoints_are_passed_in_their_order_along_the_way(scene):
    ground()
    agent((-6, 0), (6, 0))
    bake(16)
    for point in ((3, -2, 0), (-3, 2, 0)):
        bpy.ops.offbook.add_waypoint(index=0, location=point)
    gaps = [
        np.linalg.norm(tracks()["Mia"] - p, axis=1) for p in ((-3, 2, 0), (3, -2, 0), (6, 0, 0))
    ]
    assert max(each.min() for each in gaps) < 0.15
    assert gaps[0].argmin() < gaps[1].argmin() < gaps[2].argmin()


def test_a_way_that_a_sitter_shuts_is_left_for_another(scene):
    ground()
    wall(-0.25, -1.0, 0.25, -0.5, 0, 0.45, name="Stool")
    wall(-0.4, 0.25, 0.4, 1.0, 0, 0.75, name="Table")
    mia, _ = agent((-6, 0), name="Mia"), agent((0, -0.1), name="Tom")
    empty((4, 0), "Door")
    tell("Tom sits on the stool. Meanwhile, Mia walks to the door.")
    assert not bake(12)
    Playback([mia]).assert_ends_at([(4, 0)])


def test_an_end_mark_is_moved_and_turned(scene):
    ground()
    mia = agent((-4, 0), wall(1, -1, 2, 1, 0, 0.9, name="Counter"))
    bake(10)
    for settings, facing in (({}, (0, -1)), ({"heading": np.pi}, (-1, 0))):
        bpy.ops.offbook.move_mark(index=0, location=(1.5, 1.6, 0), **settings)
        played = Playback([mia])
        played.assert_ends_at([(1.5, 1.6)])
        played.assert_clean()
        assert played.forward[-1, 0, :2] == pytest.approx(facing, abs=0.1)
    assert len(scene.offbook.notes) == 1 and not warnings()


def test_a_note_that_is_refused_or_stopped_leaves_nothing_behind(scene):
    mia, _, _ = tavern()
    with pytest.raises(RuntimeError, match="Tom walks to nothing"):
        bpy.ops.offbook.add_waypoint(index=beat("poisoned")[0], location=(0, 2, 0))
    with pytest.raises(RuntimeError, match="no beat 99"):
        bpy.ops.offbook.retime_beat(index=99, first=1, last=9)
    work = retime_beat(scene, beat("gives")[0], 300, 400)
    next(work)
    assert len(scene.offbook.notes) == 1
    work.close()
    mia.offbook.lock_motion = True
    with pytest.raises(RuntimeError, match="Mia is locked"):
        retime("What", later=10)
    assert not scene.offbook.notes


def note_on(obj, kind, **settings):
    bpy.context.view_layer.objects.active = obj
    bpy.ops.offbook.add_note(kind=kind)
    note = bpy.context.scene.offbook.notes[-1]
    for name, value in settings.items():
        setattr(note, name, value)
    return note


@pytest.mark.parametrize("kind", ["DELAY", "SHIFT", "ROUTE"])
def test_no_note_on_a_whole_part_parts_anyone_from_a_prop(scene, kind):
    mia, tom, mug = tavern(seconds=26)
    was, before = beat("gives")[1], tracks()
    note = note_on(mia if kind != "ROUTE" else tom, kind, frames=24, offset=(-1, 0.5, 0))
    if kind == "ROUTE":
        points = note.curve.data.splines[0].bezier_points
        points[-2].co, points[-3].co = (-1.9, 0.3, 0), (0.3, 1.6, 0)
    bpy.ops.offbook.apply_notes()
    assert not warnings()
    take, after = whole_take(scene), tracks()
    gift = take.handovers[-1]
    scene.frame_set(gift.step + 1)
    assert all(
        (mug.matrix_world.translation - each.matrix_world.translation).xy.length < 0.6
        for each in (mia, tom)
    )
    if kind == "DELAY":
        assert beat("gives")[1].start == was.start + 24
    elif kind == "SHIFT":
        assert after["Mia"][0] == pytest.approx(before["Mia"][0] + (-1, 0.5, 0), abs=0.01)
        assert after["Mia"][gift.step] == pytest.approx((-2, -1.5, 0), abs=0.1)
    else:
        assert np.linalg.norm(after["Tom"] - (-1.9, 0.3, 0), axis=1).min() < 0.5
    Playback([mia, tom]).assert_clean()


@pytest.mark.parametrize("kind", ["SHIFT", "ROUTE"])
def test_no_note_walks_anyone_through_a_wall(scene, kind):
    ground()
    wall(-0.5, 1.4, 0.5, 2.6, name="Pillar")
    mia = agent((-4, 0), (4, 0))
    bake(8)
    note = note_on(mia, kind, offset=(0, 2, 0))
    for point in note.curve.data.splines[0].bezier_points if kind == "ROUTE" else ():
        point.co.y = 2 * np.cos(point.co.x * np.pi / 8)
    assert not bake()
    played = Playback([mia])
    played.assert_out_of_the_set()
    played.assert_ends_at([(4, 2 * (kind == "SHIFT"))])
    assert played.position[:, 0, 1].max() > 1


def test_the_manuals_script_runs(scene):
    tavern()
    was = beat("gives")[1]
    manual = (ROOT / "docs" / "beats.md").read_text("utf-8")
    exec(manual.split("```python")[1].split("```")[0], {"bpy": bpy})  # noqa: S102
    assert beat("gives")[1].start == was.start + 24
