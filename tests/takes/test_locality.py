"""A bake after an edit keeps all that the edit does not reach."""

import bpy
import numpy as np
import pytest
from beat_staging import STORY, beat, keys, moved, retime, said, tavern, tell, tracks, warnings
from support.playback import Playback
from support.staging import agent, bake, empty, goal, ground, key, wall

from offbook.addon import actions
from offbook.addon.baked import motion_of
from offbook.addon.baked.crowds import whole_take

pytestmark = pytest.mark.sweep

GETTING_READY = 24  # frames before a change in which keys may be fitted anew
SEEDS = range(5)


def throng(scene, count=14):
    """A crowd that crosses the leads' ways."""
    area = wall(-9, -1.5, -6, 2.5, 0, 0, name="Guests", role="CROWD")
    area.offbook.count, area.offbook.cast = count, bpy.data.collections.new("Cast")
    model = agent((0, 0), name="Guest", role="AUTO")
    scene.collection.objects.unlink(model)
    area.offbook.cast.objects.link(model)
    goal(area, "GO_TO", empty((8, -1), "Exit"))
    return area


def test_one_who_sneaks_beside_a_crowd_can_be_baked_again(scene):
    ground()
    throng(scene, count=3)
    bpy.ops.offbook.add_character()
    bpy.context.active_object.name = "Mia"
    empty((1.5, 0), "Door")
    tell("Mia sneaks to the door.")
    bake(4)
    before = tracks()
    bake()
    assert not moved(before, tracks())


def random_edit(scene, chance):
    """Makes one. Returns the first frame that it can affect, and who depends on it."""
    kind, leads = chance.integers(5), {"Mia", "Tom"}
    if kind == 0:
        words = chance.choice(["walks to the mark", "gives", "poisoned", "street"])
        start = beat(words)[1].start
        retime(words, later=int(chance.integers(6, 30)))
        return start, leads
    if kind == 1:
        index, frames = beat("street")
        point = chance.uniform((-3, -5, 0), (3, -3, 0))
        bpy.ops.offbook.add_waypoint(index=index, location=point)
        return frames.start, leads
    if kind == 2:
        lines = scene.offbook.story.as_string().splitlines()
        start = beat("street")[1].start
        tell("\n".join([*lines[:-1], f"Tom waits for {chance.integers(5, 20)} frames.", lines[-1]]))
        start = min(
            start, max(each.last for each in scene.offbook.beats if 0 < each.line < len(lines))
        )
        bake()
        return start, leads
    if kind == 3:
        extra = scene.objects[f"Extra {chance.integers(3)}"]
        extra.offbook.goals[0].target.location.y += chance.uniform(-0.6, 0.6)
        bake()
        return extra.offbook.goals[0].start_frame, {extra.name}
    start = beat("street")[1].start
    scene.objects["Street"].location.x += chance.uniform(-1.5, 1.5)
    bake()
    return start, leads


@pytest.mark.parametrize("seed", SEEDS)
def test_random_edits_one_after_another_change_only_what_they_reach(scene, seed):
    chance, guests = np.random.default_rng(seed), throng(scene)
    tavern(extras=3, seconds=27)
    cast = [obj for obj in scene.objects if obj.offbook.role == "AGENT"]
    for _ in range(3):
        before, old_keys, had_made_way = tracks(), {obj: keys(obj) for obj in cast}, made_way()
        frame, dependants = random_edit(scene, chance)
        changes = moved(before, tracks(), by=0)
        made_room = had_made_way | made_way()
        assert changes.keys() <= dependants | made_room
        for obj in (obj for obj in cast if obj.name not in made_room):
            assert changes.get(obj.name, np.inf) >= frame - 1
            until = frame - GETTING_READY if obj.name in changes else np.inf
            assert keys(obj, until) == [each for each in old_keys[obj] if each[2] < until]
        assert not [text for text in warnings() if "bumped" in text]
    Playback([*cast, guests]).assert_clean(at_rest=False)


def made_way():
    """Names, or members' rows."""
    scene = bpy.context.scene
    singles = len(whole_take(scene).identities)
    notices = (each for each in scene.offbook.messages if "to keep clear of" in each.text)
    return {singles + each.member - 1 if each.member else each.object.name for each in notices}


def test_afresh_gives_what_a_first_bake_would(scene):
    tavern(extras=3, seconds=24)
    first = tracks()
    tell(STORY.replace("Tom gives", "Tom waits for 2 seconds.\nTom gives"))
    bake()
    bpy.ops.offbook.bake(afresh=True)
    afresh = tracks()
    bpy.ops.offbook.clear()
    bake()
    assert not moved(afresh, tracks(), by=0) and moved(first, afresh)
    assert not [text for text in said() if text.startswith("Changed")]


def test_a_moved_chair_sends_round_it_only_those_who_come_that_way(scene):
    ground()
    chair = wall(-0.3, -0.3, 0.3, 0.3, 0, 0.9, name="Chair")
    chair.location.y = -3
    walkers = [agent((-5, 2 * k), (5, 2 * k), name=f"Walker {k}") for k in range(3)]
    goal(walkers[2], "GO_TO", empty((5, 8), "Window"))
    bake(14)
    before = tracks()
    for place, who in (((0, 2), "Walker 1"), ((5, 6), "Walker 2")):
        chair.location.xy = place
        assert not bake()
        Playback(walkers).assert_clean()
        assert who in moved(before, tracks()) and "Walker 0" not in moved(before, tracks(), by=0)
    assert np.abs(tracks()["Walker 1"][:, 1] - 2).max() < 0.05
    assert moved(before, tracks(), by=0)["Walker 2"] >= beat("go to Window")[1].start - 1
    assert any("Walker 2" in text and "Everyone else is as before" in text for text in said())


def test_a_floor_that_is_raised_and_a_crate_put_on_someone_reach_them_from_the_start(scene):
    floor, mia = ground(), agent((0, 0), (4, 0))
    bake(6)
    wall(-0.4, -0.4, 0.4, 0.4, 0, 1.5, name="Crate")
    assert "starts inside" in bake()[0].text
    Playback([mia]).assert_clean()
    floor.location.z = 0.2
    bake()
    assert tracks()["Mia"][:, 2] == pytest.approx(0.2, abs=0.01)


def test_clearing_a_polished_character_gives_back_its_own_way(scene):
    ground()
    mia, _ = agent((-4, 0)), agent((0, 6), name="Tom")
    empty((4, 0), "Door")
    tell("Mia walks to the door.")
    bake(9)
    before = tracks()
    for curve in actions.fcurves(motion_of(mia)):
        if (curve.data_path, curve.array_index) == ("delta_location", 1):
            curve.keyframe_points.insert(100, 2)
    bake()
    assert "Mia" in moved(before, tracks(), by=1)
    mia.select_set(True)
    bpy.ops.offbook.clear(only_selected=True, discard_edits=True)
    bake()
    assert not moved(before, tracks())


def test_an_extra_in_a_doorway_waits_for_a_lead_and_catches_up(scene):
    ground()
    for low, high in ((-9, -0.45), (0.45, 9)):
        wall(-1, low, 0, high)
    extra, mia = agent((-6, 0), (9, 0), name="Extra"), agent((0.5, -3.5), name="Mia")
    empty((0.5, 5), "Door")
    tell("Mia walks to the door.")
    bake(14)
    before = tracks()
    crosses = [np.abs(before[name][:, axis] - at).argmin() for name, axis, at in CROSSING]
    retime("walks", later=int(crosses[0] - crosses[1]))
    assert not warnings()
    Playback([extra, mia]).assert_clean()
    assert tracks()["Extra"][-1] == pytest.approx(before["Extra"][-1], abs=0.01)
    assert "Extra was moved, to keep clear of Mia." in said()


CROSSING = ("Extra", 0, 0.5), ("Mia", 1, 0)


def test_one_who_reacts_to_a_lead_does_so_at_the_new_time(scene):
    ground()
    dog = bpy.context.view_layer.objects.active = agent((0, 1), name="Dog")
    bpy.ops.offbook.new_program(preset="guard")
    dog.offbook.program_settings["Intruder"].group = "Mia"
    dog.offbook.program_settings["post"].thing = empty((0, 1), "Post")
    dog.offbook.program_settings["range"].length = 2.5
    agent((-9, 0), (-2, 0))
    bake(12)
    sets_off = moved({"Dog": tracks()["Dog"][:1]}, tracks(), by=0.2)["Dog"]
    retime("go to", later=48, who=scene.objects["Mia"])
    assert moved({"Dog": tracks()["Dog"][:1]}, tracks(), by=0.2)["Dog"] == pytest.approx(
        sets_off + 48, abs=12
    )


def test_a_later_event_leaves_a_crowd_as_it_was_until_the_earlier_time(scene):
    ground()
    throng(scene)
    event = scene.offbook.events.add()
    event.name, event.frame = "Alarm", 60
    reaction = event.reactions.add()
    reaction.kind, reaction.target = "GO_TO", empty((-4, 8), "Shelter")
    bake(6)
    before = tracks()
    event.frame = 100
    bake()
    changes = moved(before, tracks(), by=0)
    assert len(changes) == 14 and min(changes.values()) >= 59
    assert max(track[95, 1] for track in tracks().values()) < 3


def test_a_longer_shot_and_a_rekeyed_hero_keep_the_rest_and_its_warnings(scene):
    ground()
    walkers = [agent((-6, 3 * k), (6, 3 * k), name=f"Walker {k}") for k in range(2)]
    agent((0, 8), (0, 30), name="Lost")
    hero = agent((0, -3), name="Hero", role="HERO")
    [warning] = [each.text for each in bake(11)]
    before = tracks()
    key(hero, "location", {1: (0, -3, 0), 60: (0, 0.05, 0)})
    assert [each.text for each in bake(13)] == [warning]
    after = {name: track[: len(before[name])] for name, track in tracks().items()}
    assert moved(before, after).keys() == {"Hero", "Walker 0"}
    Playback([*walkers, hero]).assert_clean(given=(2,))
