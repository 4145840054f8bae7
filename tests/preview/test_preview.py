"""The live preview, stepped as its timer would step it."""

import bpy
import numpy as np
import pytest
from support.playback import Playback
from support.staging import agent, bake, empty, goal, ground, key, wall

from offbook.addon.ui.preview import PLAYER
from offbook.addon.ui.tables.watching import decision_at

FEEDER = """,Rest,Approach,Eat
Always,0.1,0,0
See(feed),0,1,0
Reach(feed),0,0,5
Style,still,arrival,still
Consumes,,,feed
"""


@pytest.fixture(autouse=True)
def _stopped(scene):
    yield
    PLAYER.end()


def play(seconds=0):
    assert bpy.ops.offbook.play() == {"FINISHED"}
    watch(seconds)


def watch(seconds):
    for _ in range(round(seconds * 8)):
        PLAYER.session.take_up_changes()
        PLAYER.session.advance(3)
        PLAYER.session.show()


def seen(index=0):
    return np.array(PLAYER.session.picture.figures[index][2].translation)


def drag(obj, to, seconds):
    obj.select_set(True)
    for location in np.linspace(obj.location, (*to, 0)[:3], round(seconds * 8) + 1)[1:]:
        obj.location = location
        watch(1 / 8)


def contents():
    kinds = ("objects", "meshes", "actions", "collections", "scenes", "materials", "node_groups")
    names = {kind: sorted(getattr(bpy.data, kind).keys()) for kind in kinds}
    objects = {
        obj.name: (obj.matrix_basis.copy(), obj.display_type, obj.hide_viewport)
        for obj in bpy.data.objects
    }
    scene = bpy.context.scene
    return names, objects, scene.frame_current, scene.frame_end, "offbook_preview" in scene


def with_table(obj, body):
    obj.offbook.table = bpy.data.texts.new("Table")
    obj.offbook.table.from_string(body)


def test_what_is_kept_is_what_a_bake_gives(scene):
    ground()
    wall(-0.2, -2, 0.2, 2)
    walkers = [agent((-3, 0), (3, 0)), agent((3, 0.5), (-3, 0.5), name="Tom")]
    play(4)
    last_seen = sorted(seen(k)[0] for k in range(2))
    assert bpy.ops.offbook.stop(keep=True) == {"FINISHED"}
    assert scene.frame_end == 97
    kept = Playback(walkers)
    assert sorted(kept.end[:, 0]) == pytest.approx(last_seen, abs=0.005)
    bake()
    assert np.abs(Playback(walkers).position - kept.position).max() < 0.001


@pytest.mark.every_blender
@pytest.mark.parametrize("ending", ["stop", "save"])
def test_stopping_restores_the_scene(scene, tmp_path, ending):
    ground()
    crate, hero = wall(2, 2, 3, 3), agent((0, 3), name="Hero", role="HERO")
    with_table(agent((0, 0)), FEEDER)
    key(empty((5, 5)), "location", {1: (5, 5, 0), 50: (6, 5, 0)})
    scene.frame_set(7)
    before = contents()
    play(0.5)
    drag(crate, (1, 0), 0.5)
    drag(hero, (0, 4), 0.5)
    PLAYER.session.drop(np.array([1.0, 0, 0]))
    watch(0.5)
    if ending == "stop":
        bpy.ops.offbook.stop()
    else:
        bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
        bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "shot.blend"))
    assert PLAYER.session is None
    assert contents() == before


def test_an_undo_step_from_the_middle_of_a_preview_comes_back_clean(scene):
    ground()
    agent((0, 0), (3, 0))
    before = contents()
    bpy.ops.ed.undo_push()
    play(0.5)
    bpy.ops.ed.undo_push()
    bpy.ops.offbook.stop()
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    assert contents() == before


def test_a_table_and_a_setting_take_effect_as_it_plays(scene):
    ground(30)
    mia = agent((0, 0))
    empty((20, 0), "Lamp")
    bpy.context.view_layer.objects.active = mia
    with_table(mia, ",Rest,Go\nAlways,1,0\nStyle,still,seek\nTarget,,lamp")
    play(1)
    assert np.abs(seen()).max() < 0.01
    mia.offbook.table.from_string(",Rest,Go\nAlways,1,oops")
    watch(0.5)
    mia.offbook.table.from_string(",Rest,Go\nAlways,1,2\nStyle,still,seek\nTarget,,lamp")
    watch(3)
    assert seen()[0] > 1.5
    assert decision_at(scene, mia).reasons["scores"] == {"Rest": 1, "Go": 2}
    mia.offbook.speed = 0.3
    watch(1)
    start = seen()
    watch(2)
    assert np.linalg.norm(seen() - start) == pytest.approx(0.6, abs=0.1)
    assert PLAYER.session.seconds == pytest.approx(7.5)


def test_a_new_goal_is_taken_up_from_where_it_stands(scene):
    ground()
    mia, other = agent((0, 0), (2, 0)), empty((2, 2), "Other")
    bpy.context.view_layer.objects.active = mia
    play(3)
    mia.offbook.goals[0].target = other
    watch(4)
    assert seen() == pytest.approx((2, 2, 0), abs=0.1)
    assert PLAYER.session.seconds == pytest.approx(7)


def test_a_new_character_starts_it_again(scene):
    ground()
    agent((0, 0), (2, 0))
    play(1)
    agent((0, 2), (2, 2), name="Tom")
    watch(0.5)
    assert len(PLAYER.session.picture.figures) == 2
    assert PLAYER.session.seconds == pytest.approx(0.5)


def test_a_dragged_hero_leads_and_is_keyed_as_it_was_dragged(scene):
    ground()
    hero, mia = agent((0, 0), name="Hero", role="HERO"), agent((-2, 0))
    goal(mia, "FOLLOW", hero)
    play(0.5)
    drag(hero, (4, 0), 4)
    watch(2.5)
    bpy.ops.offbook.stop(keep=True)
    played = Playback([hero, mia])
    assert played.position[0, 0] == pytest.approx((0, 0, 0), abs=0.01)
    assert played.end[0] == pytest.approx((4, 0, 0), abs=0.01)
    assert played.heading[-1, 0] == pytest.approx(0, abs=0.05)
    assert 2.3 < played.end[1, 0] < 3.6
    bake()
    assert np.abs(Playback([hero, mia]).end - played.end).max() < 0.1


def test_a_crate_dragged_into_the_way_is_walked_round(scene):
    ground()
    crate, mia = wall(-0.5, 3, 0.5, 4, name="Crate"), agent((-5, 0), (4, 0))
    play()
    drag(crate, (0, -3.5), 1)
    watch(8)
    bpy.ops.offbook.stop(keep=True)
    played = Playback([mia], moving=crate)
    played.assert_ends_at([(4, 0)])
    played.assert_clean(at_rest=False)
    assert np.abs(played.position[:, 0, 1]).max() > 0.7


def test_an_agent_is_led_by_the_pointer_and_then_goes_back_to_its_goal(scene):
    ground()
    agent((0, 0), (3, 0))
    play(0.5)
    PLAYER.session.lead(0, np.array([0.0, 3, 0]))
    watch(2)
    assert seen()[1] > 2
    watch(6)
    assert seen() == pytest.approx((3, 0, 0), abs=0.1)


def test_a_dropped_crumb_is_eaten_and_both_are_kept(scene):
    ground()
    mia = agent((0, 0))
    with_table(mia, FEEDER)
    play(0.5)
    PLAYER.session.drop(np.array([0.0, -2, 0]))
    watch(5)
    bpy.ops.offbook.stop(keep=True)
    assert Playback([mia]).end[0, 1] < -1.2
    [crumb] = [obj for obj in bpy.data.objects if "Feed" in obj.name]
    sizes = []
    for frame in (1, 20, scene.frame_end):
        scene.frame_set(frame)
        sizes.append(crumb.matrix_world.to_scale().x)
    assert sizes == [0, 1, 0]


def test_rigs_and_crowds_show_their_clips(scene):
    ground()
    bpy.ops.offbook.add_character(kind="DOG")
    goal(bpy.context.object, "GO_TO", empty((0, -8)))
    pond = wall(2, 2, 5, 5, 0.5, 2, name="Pond", role="CROWD")
    pond.offbook.count, pond.offbook.locomotion = 6, {"SWIM"}
    goal(pond, "STYLE", style="flocking")
    play(2)
    poses = [pose.purpose for _, pose, _ in PLAYER.session.picture.figures]
    assert poses[0] == "walk"
    assert len(poses) == 7
    assert all("swim" in pose or pose == "idle" for pose in poses[1:])


def test_a_story_with_stand_ins_is_previewed_and_takes_a_new_line(scene):
    scene.offbook.story = story = bpy.data.texts.new("Story")
    story.from_string("Person jack\nTable table\n")
    before = contents()[1:]
    play(0.5)
    bpy.ops.offbook.stop()
    assert contents()[1:] == before
    play(0.5)
    start = seen()
    story.from_string(story.as_string() + "jack: goto table\n")
    watch(3)
    end = seen()
    assert np.linalg.norm(end - start) > 0.3
    bpy.ops.offbook.stop(keep=True)
    assert Playback([bpy.data.objects["jack"]]).end[0] == pytest.approx(end, abs=0.05)


def test_a_new_empty_loses_nothing(scene):
    ground()
    mia = agent((0, 0), (2, 0))
    play(3)
    bpy.context.view_layer.objects.active = empty((5, 5), "Note")
    watch(0.25)
    assert "Note" in PLAYER.session.notice
    bpy.ops.offbook.stop(keep=True)
    Playback([mia]).assert_ends_at([(2, 0)])


def test_it_plays_on_past_the_end_of_a_locked_crowds_bake(scene):
    ground()
    agent((-3, 0), (3, 0))
    crowd = wall(-8, 3, -3, 6, 0, 0, name="Extras", role="CROWD")
    cast = bpy.data.collections.new("Cast")
    model = agent((0, 0), role="AUTO")
    scene.collection.objects.unlink(model)
    cast.objects.link(model)
    crowd.offbook.count, crowd.offbook.cast = 4, cast
    goal(crowd, "GO_TO", empty((7, 5)))
    bake(1)
    crowd.offbook.lock_motion = True
    play(1)
    bodies = PLAYER.session.run_through.state.view.bodies
    last_baked = bodies.position[1:].copy()
    watch(1)
    assert PLAYER.session.seconds == pytest.approx(2)
    assert bodies.position[1:] == pytest.approx(last_baked)
    assert bpy.ops.offbook.stop(keep=True) == {"FINISHED"}
    assert scene.frame_end == 49


def with_preset(obj, preset):
    bpy.context.view_layer.objects.active = obj
    bpy.ops.offbook.new_program(preset=preset)
    return obj.offbook.program_settings


def test_a_program_carries_on_after_a_drag_and_a_drop(scene):
    ground()
    post, thief = empty((0, 0), "Post"), agent((9, 9), name="Thief", role="HERO")
    settings = with_preset(agent((0, 0), name="Guard"), "guard")
    settings["post"].thing, settings["Intruder"].group = post, thief.name
    play(0.5)
    drag(post, (-5, -5), 1)
    watch(8)
    assert np.linalg.norm(seen()[:2] - (-5, -5)) < 2
    PLAYER.session.drop(np.array([0.0, -2, 0]))
    drag(post, (-5, 2), 1)
    watch(8)
    assert np.linalg.norm(seen()[:2] - (-5, 2)) < 2


def test_a_hunter_can_still_eat_after_a_drag(scene):
    ground()
    agent((0, -5), name="Hare")
    crate = wall(6, 6, 7, 7, name="Crate")
    with_preset(agent((0, 0), name="Wolf"), "hunt")["Prey"].group = "hare"
    play(0.25)
    drag(crate, (1, 0), 0.25)
    watch(5)
    assert len(PLAYER.session.run_through.take().destroyed) == 1
