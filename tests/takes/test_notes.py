"""Notes alter one character and nobody else. Approval moves only those who would be hit."""

import bpy
import numpy as np
import pytest
from support.playback import Playback
from support.staging import agent, bake, empty, goal, ground, key, texts, wall

from offbook.addon.bake.changes import changed_since_bake
from offbook.addon.baked.crowds import whole_take
from offbook.addon.scene.read import read_scene
from offbook.addon.ui.takes.looking import explain
from offbook.addon.ui.takes.picking import pick
from offbook.core.world.work import finish

ROUNDING = 1e-6


def lanes(count=3, seconds=8):
    ground()
    walkers = [agent((-4, 2 * k), (4, 2 * k), name=f"Walker {k}") for k in range(count)]
    bake(seconds)
    return walkers


def note(obj, kind, member=1, **settings):
    scene = bpy.context.scene
    bpy.context.view_layer.objects.active, scene.offbook.picked_member = obj, member
    assert bpy.ops.offbook.add_note(kind=kind) == {"FINISHED"}
    for name, value in settings.items():
        setattr(scene.offbook.notes[-1], name, value)
    return scene.offbook.notes[-1]


def apply():
    assert bpy.ops.offbook.apply_notes() == {"FINISHED"}


def crowd(count=12):
    ground()
    cast = bpy.data.collections.new("Cast")
    for height in (1.5, 1.9):
        model = agent((0, 0), height=height, role="AUTO")
        bpy.context.scene.collection.objects.unlink(model)
        cast.objects.link(model)
    area = wall(-8, -4, -3, 4, 0, 0, name="Extras", role="CROWD")
    area.offbook.count, area.offbook.cast = count, cast
    goal(area, "GO_TO", empty((7, 0)))
    bake(4)
    return area


def members():
    """Where the instances stand on the last frame."""
    scene = bpy.context.scene
    scene.frame_set(scene.frame_end)
    instances = bpy.context.evaluated_depsgraph_get().object_instances
    return {
        tuple(np.round(each.matrix_world.translation[:], 3))
        for each in instances
        if each.is_instance and each.object.type == "MESH" and each.object.data.polygons
    }


def test_a_delay_and_a_shift_change_nobody_else_and_can_be_switched_off(scene):
    walkers = lanes()
    before = Playback(walkers).position
    note(walkers[0], "DELAY", frames=24)
    note(walkers[1], "SHIFT", offset=(0, 0.5, 0))
    apply()
    after = Playback(walkers).position
    assert after[48:, 0] == pytest.approx(before[:-48, 0], abs=0.01)
    assert after[:, 1] == pytest.approx(before[:, 1] + (0, 0.5, 0), abs=0.01)
    assert np.abs(after[:, 2] - before[:, 2]).max() < ROUNDING
    for each in scene.offbook.notes:
        each.enabled = False
    apply()
    assert np.abs(Playback(walkers).position - before).max() < ROUNDING


@pytest.mark.parametrize(("frames", "arrivals"), [(24, 1), (-24, 1), (150, 0)])
def test_a_delay_moves_what_happens_to_the_character_too(scene, frames, arrivals):
    walkers = lanes(2)
    before = {event.character: event.seconds for event in whole_take(scene).events}
    note(walkers[0], "DELAY", frames=frames)
    apply()
    after = {event.character: event.seconds for event in whole_take(scene).events}
    row = whole_take(scene).identities.index(walkers[0].offbook.identity)
    assert after.pop(1 - row) == before[1 - row]
    assert list(after.values()) == pytest.approx([before[row] + frames / 24] * arrivals)


def test_a_removed_character_is_gone_from_the_first_frame_until_cleared(scene):
    walkers = lanes(2, 2)
    note(walkers[0], "REMOVE")
    bake()
    for frame in (1, 30):
        scene.frame_set(frame)
        assert [each.matrix_world.to_scale().x for each in walkers] == pytest.approx([0, 1])
    bpy.ops.offbook.clear()
    assert walkers[0].delta_scale[:] == (1, 1, 1)


@pytest.mark.parametrize("rigged", [False, True])
def test_a_removed_character_is_measured_as_ever_by_the_next_bake(scene, rigged):
    ground()
    if rigged:
        bpy.ops.offbook.add_character()
        bpy.ops.offbook.walk_here(location=(3, 0, 0))
    walker = bpy.context.object if rigged else agent((0, 0), (3, 0), radius=0.4, height=1.2)
    bake(2)
    before = whole_take(scene).position, body_of(scene)
    removal = note(walker, "REMOVE")
    apply()
    assert body_of(scene) == body_of(scene, plays=False) == pytest.approx(before[1])
    assert walker.delta_scale[:] == (0, 0, 0)
    removal.enabled = False
    bake()
    assert walker.delta_scale[:] == (1, 1, 1)
    assert whole_take(scene).position == pytest.approx(before[0], abs=1e-4)


def body_of(scene, plays=True):
    [character] = finish(read_scene(scene, plays)).stage.characters
    return character.radius, character.height


def test_a_route_is_redrawn_with_its_timing_kept(scene):
    [mia] = lanes(1)
    arrival = Playback([mia]).last_moving_frame()
    points = note(mia, "ROUTE").curve.data.splines[0].bezier_points
    for point in points:
        point.co.y = 1.5 * np.cos(point.co.x * np.pi / 8)
    apply()
    played = Playback([mia])
    played.assert_ends_at([(4, 0)])
    played.assert_clean()
    assert played.position[:, 0, 1].max() == pytest.approx(1.5, abs=0.1)
    assert played.last_moving_frame() == pytest.approx(arrival, abs=2)
    scene.collection.objects.unlink(scene.offbook.notes[0].curve)
    apply()
    assert "it has no Curve" in texts(scene.offbook.messages)[0]


def test_another_agent_takes_over_a_part(scene):
    [mia] = lanes(1)
    before = Playback([mia]).position
    tom = agent((0, 0), name="Tom")
    note(mia, "LOOK", stand_in=tom)
    apply()
    assert Playback([tom]).position == pytest.approx(before, abs=0.01)
    assert mia.matrix_world.to_scale().x == 0


@pytest.mark.every_blender
def test_notes_on_members_survive_a_new_bake_with_another_count_and_length(scene):
    area = crowd()
    before, take = members(), whole_take(scene)
    assert pick(bpy.context, take.position[-1, 4] + (0, 0, 9), np.array([0.0, 0, -1]))
    assert scene.offbook.picked_member == 5
    note(area, "REMOVE", member=5)
    note(area, "LOOK", member=2)
    apply()
    assert before - members() == {tuple(np.round(take.position[-1, 4].astype(float), 3))}
    assert len(members()) == 11
    area.offbook.count = 15
    assert not bake(3)
    assert len(members()) == 14
    assert not whole_take(scene).present[:, 4].any()
    assert whole_take(scene).model[1] != take.model[1]
    area.offbook.count = 3
    assert "no member 5" in texts(bake())[0]


def test_a_promoted_member_has_the_same_motion_and_disturbs_nobody(scene):
    area = crowd()
    before, route = members(), whole_take(scene).position[:, 2]
    hero = note(area, "PROMOTE", member=3).stand_in
    for write in (apply, bake):
        write()
        assert Playback([hero]).position[::2, 0] == pytest.approx(route, abs=0.01)
        assert len(members()) == 11
        assert members() < before


@pytest.mark.parametrize("change", ["note", "hero"])
def test_in_an_approved_take_only_those_who_would_be_hit_move(scene, change):
    ground()
    walkers = [agent((-6, 3 * k), (6, 3 * k), name=f"Walker {k}") for k in range(2)]
    other = agent((0, -3), name="Other", role="HERO" if change == "hero" else "AGENT")
    bake(13)
    before = Playback(walkers).position
    scene.offbook.approved, scene.offbook.seed = True, 5
    if change == "note":
        note(other, "SHIFT", offset=(0, 3.05, 0))
    else:
        key(other, "location", {1: (0, -3, 0), 60: (0, 0.05, 0)})
    assert not bake()
    played = Playback([*walkers, other])
    played.assert_clean(given=(2,))
    assert np.abs(played.position[:, 1] - before[:, 1]).max() < ROUNDING
    assert np.abs(played.position[:, 0, 1]).max() > 0.35
    assert np.linalg.norm(played.position[:, 0] - before[:, 0], axis=1).max() < 0.6
    assert played.end[0] == pytest.approx(before[-1, 0], abs=0.01)
    said = texts(scene.offbook.messages)
    assert said[0].endswith("Other and Walker 0. Everyone else is as before.")
    assert said[-1] == "Walker 0 was moved, to keep clear of Other."
    if change == "note":
        scene.offbook.notes[0].enabled = False
        bake()
        assert np.abs(Playback(walkers).position - before).max() < ROUNDING


def test_an_approved_take_refuses_a_newcomer(scene):
    lanes(1, 2)
    scene.offbook.approved = True
    agent((0, 5), name="Newcomer")
    with pytest.raises(RuntimeError, match=r"Newcomer.*Approved off"):
        bpy.ops.offbook.bake()


def test_an_approved_take_is_not_simulated_again_by_other_buttons(scene):
    lanes(1, 2)
    scene.offbook.approved, scene.offbook.search_for = True, "Walker 0 sits"
    for press in (lambda: bpy.ops.offbook.bake_from(frame=10), bpy.ops.offbook.search):
        with pytest.raises(RuntimeError, match="Approved off"):
            press()
    scene.frame_end += 12
    assert bpy.ops.offbook.bake_from(frame=scene.frame_end - 12) == {"FINISHED"}


@pytest.mark.parametrize("beside", ["wall", "edge", "keyed wall", "walker"])
def test_one_who_makes_way_takes_the_side_that_is_free(scene, beside):
    """The one in the way is a little to its left, so the right would be nearer."""
    wall(-9, -0.4 if beside == "edge" else -9, 9, 9, -0.2, 0, name="Floor")
    walkers = [agent((-4, 0), (4, 0))]
    if beside == "walker":
        walkers.append(agent((-4, -0.62), (4, -0.62), name="Tom"))
    elif beside != "edge":
        fence = wall(-9, -0.5, 9, -0.4)
        key(fence, "location", {1: (0, 0, 0), 200: (beside == "keyed wall", 0, 0)})
    other = agent((0, 5), name="Other")
    bake(8)
    before = Playback(walkers).position
    scene.offbook.approved = True
    middle = before[np.abs(before[:, 0, 0]).argmin(), 0, 1]
    note(other, "SHIFT", offset=(0, middle + 0.05 - 5, 0))
    assert not bake()
    played = Playback([*walkers, other])
    played.assert_clean(given=(len(walkers),))
    assert played.position[:, 0, 1].max() > middle + 0.4
    assert np.abs(played.position[:, 1:-1] - before[:, 1:]).max(initial=0) < ROUNDING


def test_one_who_stands_steps_aside_and_back_and_one_with_no_room_is_warned_of(scene):
    ground()
    mia, tom = agent((0, 0)), agent((-4, 3), (4, 3), name="Tom")
    bake(8)
    scene.offbook.approved = True
    note(tom, "SHIFT", offset=(0, -3, 0))
    assert not bake()
    played = Playback([mia, tom])
    played.assert_clean()
    played.assert_ends_at([(0, 0), (4, 0)])
    for y in (-0.4, 0.3):
        wall(-5, y, 5, y + 0.1)
    [warning] = texts(bake())
    assert "Mia is now bumped into by Tom" in warning and "no room" in warning


def test_a_message_or_a_note_about_a_member_picks_it_and_a_plain_click_does_not(scene):
    area = crowd()
    position = whole_take(scene).position[48]
    note(area, "SHIFT", member=3, offset=position[7] - position[2])
    note(area, "SHIFT", member=3)
    assert len(scene.offbook.notes) == 1
    apply()
    index = texts(scene.offbook.messages).index("Extras #8 was moved, to keep clear of Extras #3.")
    for member, show in (
        (8, lambda: bpy.ops.offbook.show_message(index=index)),
        (3, lambda: bpy.ops.offbook.show_note(index=0)),
    ):
        scene.offbook.picked_member = 1
        bpy.context.view_layer.objects.active = scene.objects["Extras Members"]
        assert not bpy.ops.offbook.add_note.poll()
        show()
        assert (bpy.context.object, scene.offbook.picked_member) == (area, member)


def test_a_promoted_member_takes_notes_of_its_own_and_is_no_blemish(scene):
    area = crowd()
    route = whole_take(scene).position[:, 2]
    hero = note(area, "PROMOTE", member=3).stand_in
    assert bpy.context.object == hero
    apply()
    assert changed_since_bake(scene) == ""
    note(hero, "SHIFT", offset=(0, 0.1, 0))
    apply()
    assert Playback([hero]).position[::2, 0] == pytest.approx(
        route + np.array([0, 0.1, 0]), abs=0.01
    )
    bpy.ops.offbook.review()
    assert not [text for text in texts(scene.offbook.blemishes) if "not arrived" in text]


def test_a_newcomers_route_begins_at_its_door(scene):
    area = crowd(2)
    area.offbook.entrances = bpy.data.collections.new("Doors")
    area.offbook.entrances.objects.link(empty((3, 8), "Door"))
    area.offbook.entry_rate = 60
    bake()
    take = whole_take(scene)
    row = int(np.flatnonzero(~take.present[0] & take.present[-24])[0])
    there = take.present[:, row]
    points = note(area, "ROUTE", member=row + 1).curve.data.splines[0].bezier_points
    assert points[0].co[:] == pytest.approx(take.position[there, row][0], abs=0.01)
    apply()
    assert whole_take(scene).position[there, row] == pytest.approx(
        take.position[there, row], abs=0.1
    )
    bpy.context.view_layer.objects.active = area
    assert "not in the shot" in explain(bpy.context).order


def test_applying_notes_does_not_pass_for_a_bake_of_other_changes(scene):
    [mia] = lanes(1, 2)
    bpy.ops.offbook.save_take()
    note(mia, "DELAY")
    assert changed_since_bake(scene) == "the notes"
    target = mia.offbook.goals[0].target
    target.location.y = 3
    bpy.context.view_layer.update()
    for write in (apply, bpy.ops.offbook.switch_take):
        write()
        assert changed_since_bake(scene) == target.name
    bake()
    assert changed_since_bake(scene) == ""


def test_a_line_is_still_said_when_its_listener_is_removed(scene):
    ground()
    agent((-1, 0), name="Mia")
    tom = agent((1, 0), name="Tom")
    scene.offbook.story = bpy.data.texts.new("Story")
    scene.offbook.story.from_string('Mia says to Tom "Hello."')
    bake(3)
    note(tom, "REMOVE")
    apply()
    assert [(each.words, each.listener) for each in whole_take(scene).speeches] == [
        ("Hello.", None)
    ]


@pytest.mark.parametrize("noted", ["Wolf", "Hare"])
def test_a_delay_on_a_hunter_or_its_prey_still_has_them_meet_for_the_meal(scene, noted):
    ground()
    agent((0, -2), name="Hare")
    wolf = bpy.context.view_layer.objects.active = agent((0, 0), name="Wolf")
    bpy.ops.offbook.new_program(preset="hunt")
    wolf.offbook.program_settings["Prey"].group = "hare"
    bake(5)
    [(_, before)] = whole_take(scene).destroyed
    note(scene.objects[noted], "DELAY", frames=24)
    apply()
    take = whole_take(scene)
    [(_, eaten)] = take.destroyed
    assert eaten - before == pytest.approx(24 * (noted == "Wolf"), abs=6)
    assert np.linalg.norm(np.diff(take.position[eaten - 1], axis=0)) < 1


def test_the_warning_about_a_skipped_note_goes_with_the_note(scene):
    ground()
    agent((0, 0), (1, 0))
    scene.offbook.notes.add().kind = "REMOVE"
    bake(1)
    assert any("Note 1 was skipped" in text for text in texts(scene.offbook.messages))
    scene.offbook.notes.clear()
    apply()
    assert not any("skipped" in text for text in texts(scene.offbook.messages))
