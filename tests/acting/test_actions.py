"""Gestures, touches and postures, as Blender plays them back."""

import bpy
import numpy as np
import pytest
from acting_staging import cast, gap, go_to, joint, skin, staged, tracks

from offbook.addon.actions import fcurves
from offbook.addon.baked.store import stored_take
from offbook.core.acting import ACTIONS
from offbook.core.acting.action import Kind, Support
from offbook.core.perform.skeleton.slots import sided
from offbook.tests.support.staging import bake, empty, goal, ground, texts

LIMBS = ("Hips", "Head", *sided("UpperArm", "Forearm", "Hand", "Shin", "Foot"))
FASTEST_TURN = 55  # degrees a frame, which is a punch


def act(root, name, target=None, **settings):
    return goal(root, "ACT", target, action=name.upper().replace(" ", "_"), **settings)


def test_every_action_plays_from_the_panel_and_no_joint_jumps(scene):
    """One after another, with no pause between."""
    ground(40)
    names = [
        name for name, each in ACTIONS.items() if each.support in (Support.NONE, Support.FLOOR)
    ]
    names = [name for name in names if ACTIONS[name].kind != Kind.BESIDE and name != "help up"]
    shares, cast_list = np.array_split(names, 6), []
    for number, share in enumerate(shares):
        cast_list.append(cast("HUMAN", f"Doer {number}", (0, 6 * number)))
        if any(ACTIONS[name].reaction for name in share):
            cast_list.append(cast("HUMAN", f"Partner {number}", (1.5, 6 * number), np.pi))
        doer = bpy.data.objects[f"Doer {number}"]
        for name in share:
            act(doer, name, cast_list[-1] if ACTIONS[name].reaction else None)
    assert texts(bake(58)) == []
    take = stored_take(scene)
    assert sorted(each.action for each in take.acts if not each.is_reaction) == sorted(names)

    played = tracks(cast_list, LIMBS)
    axes = played[..., :3, :3] / np.linalg.norm(played[..., :3, :1], axis=-2, keepdims=True)
    cosines = (np.einsum("...ij,...ij->...", axes[:, 1:], axes[:, :-1]) - 1) / 2
    turns = np.degrees(np.arccos(cosines.clip(-1, 1))).max(axis=-1)
    jerks = np.linalg.norm(np.diff(played[..., :3, 3], 2, axis=1), axis=-1).max(axis=-1)
    rows = [take.identities.index(each.offbook.identity) for each in cast_list]
    sudden, at_joins = {}, {}
    for each in take.acts:
        own = rows.index(each.character)
        sudden[each.action, each.is_reaction] = turns[own, each.start : each.end].max()
        ends = (end for end in (each.start, each.end) if end < jerks.shape[1])
        at_joins[each.action] = max(jerks[own, max(end - 3, 0) : end + 1].max() for end in ends)
    assert {key: degrees for key, degrees in sudden.items() if degrees > FASTEST_TURN} == {}
    assert {key: metres for key, metres in at_joins.items() if metres > 0.04} == {}


def test_hands_meet_things_and_ones_own_body(scene):
    on_things = ["X presses Wall.", "X pushes Wall.", "X leans on Table."]
    on_things += ["X wipes Table.", "X touches Table.", "X sits on Chair, then touches her knee."]
    on_herself = {"X wipes her face.": "Head", "X cries.": "Head", "X phones.": "Head"}
    on_herself |= {"X rubs her arm.": "UpperArm.L"}
    scenes = staged([*on_things, *on_herself], 8)
    for line, each in scenes.items():
        go_to(each.acts()[-1].start + 27)
        if line in on_herself:
            assert gap(each.x, "Hand.R", each.x, on_herself[line]) < 0.03, line
        elif "knee" in line:
            assert gap(each.x, "Hand.R", each.x, "Thigh.R") < 0.05
        else:
            hand = skin(each.x, "Hand.R")[0]
            depth = hand[:, 0].max() - 1.2 if "Wall" in line else 0.75 - hand[:, 2].min()
            assert abs(depth) < 0.03, line
            go_to(each.acts()[-1].start + 40)
            assert skin(each.x, "Head")[0][:, 0].max() < 1.2 or "Wall" not in line, line


def test_a_back_rests_on_a_wall_and_a_sitter_writes_without_rising(scene):
    lines = ["X leans against Wall, then crosses her arms.", "X sits on Stool. X writes on Table."]
    leaner, writer = staged(lines, 12).values()
    go_to(leaner.acts()[-1].start + 30)
    assert abs(skin(leaner.x)[0][:, 0].max() - 1.2) < 0.03
    go_to(writer.acts()[-1].start + 30)
    assert abs(skin(writer.x, "Hand.R")[0][:, 2].min() - 0.75) < 0.03
    assert joint(writer.x, "Hips")[2] < 0.65


def test_what_is_done_sitting_begins_once_seated_and_takes_the_time_that_it_needs(scene):
    crying, brief = staged(["X sits on Chair, crying.", "X cheers for 0.2 seconds."], 9).values()
    go_to(crying.acts()[0].start)
    assert joint(crying.x, "Hips")[2] < 0.65
    assert brief.acts()[0].end - brief.acts()[0].start >= 24


@pytest.mark.parametrize("kind", ["HUMAN", "Rocketbox", "Mage"])
def test_postures_last_and_rest_on_what_is_below(scene, kind, request):
    data = None if kind == "HUMAN" else request.getfixturevalue("outside_data")
    levels = {"X falls.": 0, "X lies down.": 0, "X kneels.": 0, "X sits on the floor.": 0}
    levels |= {"X lies on Bed.": 0.5} if kind != "Mage" else {}
    scenes = staged([f'{line} X says "Ow" and sighs.' for line in levels], 11.5, (kind,), data)
    for frame in range(10, scene.frame_end, 10):
        go_to(frame)
        for each in scenes.values():
            assert skin(each.x, "Hand.R")[0][:, 2].min() > -0.04 or kind == "Mage", each.line
    for each, level in zip(scenes.values(), levels.values(), strict=True):
        lowest = min(skin(each.x, part)[0][:, 2].min() for part in ("Head", "Thigh.L", "Thigh.R"))
        assert skin(each.x, "Hips")[0][:, 2].min() > level - 0.04 or kind == "Mage", each.line
        assert -0.03 < lowest - level < 0.05, each.line
        assert joint(each.x, "Hips")[2] - level < (0.6 if "kneels" in each.line else 0.45)


def test_one_who_is_down_gets_up_before_going_anywhere(scene):
    ground()
    mia = cast("HUMAN", "Mia", (0, 0))
    act(mia, "lie down"), act(mia, "laugh"), goal(mia, "GO_TO", empty((3, 0)))
    assert texts(bake(13)) == []
    hips = tracks([mia], ["Hips"])[0, :, 0, :3, 3]
    _, laughing = stored_take(scene).acts
    assert hips[laughing.start : laughing.end, 2].max() < 0.25
    assert hips[hips[:, 0] > 0.15, 2].min() > 0.85 and hips[-1, 0] > 2.8


def test_a_gesture_plays_while_walking_and_while_sitting(scene):
    lines = ["X walks to Wall while cheering.", "X sits on Chair, then cheers."]
    walker, sitter = staged(lines, 7).values()
    for each in (walker, sitter):
        go_to(each.acts()[0].start + 16)
        assert joint(each.x, "Hand.L")[2] > joint(each.x, "Head")[2]
    assert joint(sitter.x, "Hips")[2] < 0.65
    go_to(16)
    assert 0.1 < joint(walker.x, "Hips")[0] < 0.8


def test_fingers_make_a_fist_and_close_round_a_prop(scene):
    def curl(root):
        return np.linalg.norm(joint(root, "Middle3.R") - joint(root, "Hand.R"))

    fist, flat = staged(["X shakes her fist.", "X raises her hand."], 3).values()
    go_to(0)
    relaxed = curl(fist.x)
    go_to(24)
    assert curl(fist.x) < 0.7 * relaxed and curl(flat.x) > relaxed


def test_a_built_in_clip_that_has_been_edited_still_plays(scene):
    ground()
    mia = cast("HUMAN", "Mia", (0, 0))
    fcurves(bpy.data.actions["Person Phone"])[0].keyframe_points[0].co.y += 0.01
    act(mia, "phone")
    assert texts(bake(6)) == []
    assert "Offbook Phone" in mia.animation_data.nla_tracks


def test_a_body_part_counts_only_for_the_actions_that_take_one(scene):
    ground()
    mia, tom = cast("HUMAN", "Mia", (0, 0)), cast("HUMAN", "Tom", (1, 0), np.pi)
    act(mia, "slap", tom, body_part="KNEE"), act(mia, "kiss", tom, body_part="KNEE")
    [warning] = texts(bake(4))
    assert "a kiss cannot be on the knee" in warning
    assert stored_take(scene).acts[0].part == "cheek"


def test_a_characters_own_clip_comes_before_the_action_of_its_name(scene):
    ground()
    mia = cast("HUMAN", "Mia", (0, 0))
    for purpose in ("idle", "shrug"):
        clip, source = (
            mia.offbook.clips.add(),
            "Person Idle" if purpose == "idle" else "Person Wave",
        )
        clip.purpose, clip.action = purpose, bpy.data.actions[source].copy()
        del clip.action["offbook_cast_clip"], clip.action["offbook_cast_keys"]
    act(mia, "shrug")
    assert texts(bake(3)) == []
    go_to(24)
    assert joint(mia, "Hand.R")[2] > 1.45 and joint(mia, "Hand.L")[2] < 1
