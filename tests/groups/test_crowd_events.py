"""Events, reactions and emotions."""

import bpy
import numpy as np
import pytest
from groups.group_staging import Watched, apart, collected, event, group, mark, people, place
from support.staging import agent, goal, ground, key, wall

from offbook.addon.ui.preview import PLAYER
from offbook.core.world.messages import OffbookError


def first_moves(seen):
    return (seen.speed > 0.5).argmax(axis=0) / 24


def test_a_reaction_ripples_out_from_its_source_with_a_delay_for_each(scene):
    ground(40)
    people(60, (2, -4, 30, 4))
    bang = mark("Bang", 0, 0)
    event(scene, ("FLEE", {"distance": 38}), frame=25, source=bang, ripple=8)
    seen = Watched(scene, 7)
    lateness = first_moves(seen) - 1 - apart(seen.at[0], (0, 0)) / 8
    assert seen.speed[:24].max() == 0
    assert 0.3 < np.median(lateness) < 1.0 and 0.15 < lateness.std() < 0.5


def test_a_marker_brings_reactions_in_turn_and_then_life_goes_on(scene):
    ground(20)
    agent((0, -6), to=(18, -6))
    area = people(6, (-3, -3, 3, 3))
    goal(area, "WAIT")
    scene.timeline_markers.new("Cheer", frame=25)
    look = "LOOK", {"target": mark("Stage", 0, 15), "duration": 48}
    event(scene, look, ("PLAY", {"clip": "Wave"}), when="MARKER", marker="cheer", duration=120)
    seen = Watched(scene, 10)
    assert np.sin(seen.take.heading[130]).min() > 0.9
    waving = seen.playing("wave")
    assert not waving[:55].any() and waving[130].all() and not waving[-1].any()
    assert seen.speed[130, 0] == 0 and seen.speed[-1, 0] > 0.8
    assert [each.kind for each in seen.take.events if each.character < 0] == ["Alarm"]


@pytest.mark.parametrize("spreads", [False, True])
def test_a_percept_alarms_those_who_notice_or_everyone(scene, spreads):
    ground(30)
    area = people(8)
    group(area, "Near", 4, origin=mark("A", 0, 2)), group(area, "Far", 4, origin=mark("B", 0, -15))
    mark("Wolf", -20, 3, at_96=(-2, 3))
    hide = "GO_TO", {"target": mark("Hut", 20, 0)}
    event(scene, hide, when="PERCEPT", condition="near(wolf, 5)", spreads=spreads)
    seen = Watched(scene, 8)
    moved = [apart(seen.of(name)[-1], seen.of(name)[0]) > 1 for name in ("Near", "Far")]
    assert seen.speed[:48].max() == 0
    assert moved[0].all() and (moved[1] == spreads).all()


def test_emotion_changes_speed_while_it_lasts_and_only_for_those_named(scene):
    ground(40)
    area, end = people(9, (-35, -15, -30, 15), pace_variation=0), mark("End", 38, 0)
    for name, y in (("Calm", -14), ("Sad", 0), ("Scared", 14)):
        group(area, name, 3, end, origin=mark(f"{name} Start", -33, y))
    event(scene, ("FEEL", {"emotion": "FEAR"}), who="Scared", duration=120)
    event(scene, ("FEEL", {"emotion": "SADNESS"}), who="Sad", name="News")
    seen = Watched(scene, 10)
    assert seen.speed[100].reshape(3, 3).mean(axis=1) == pytest.approx([1.3, 0.62, 2.86], rel=0.12)
    assert seen.speed[-1, 6:].mean() == pytest.approx(1.3, rel=0.12)


def test_the_angry_stand_further_apart_than_the_afraid(scene):
    ground(15)
    area = people(30)
    goal(area, "GO_TO", mark("Middle", 0, 0))
    spreads = []
    for area.offbook.emotion in ("FEAR", "ANGER"):
        spreads.append(apart(Watched(scene, 8).at[-1], (0, 0)).mean())
    assert spreads[1] > 1.15 * spreads[0]


def test_everyone_leaves_by_the_exit_that_is_the_shortest_walk(scene):
    ground(15)
    people(40, (-8, -4, 8, 4))
    wall(-14, 5, 14, 5.2)
    ends = place("West", -13, -2, -11, 2), place("East", 11, -2, 13, 2)
    exits = collected(*ends, place("Beyond the Wall", -1, 6, 1, 8))
    event(scene, ("GO_TO", {"places": exits, "leaves": True}), ("FEEL", {}))
    seen = Watched(scene, 10)
    assert not seen.present[-1].any()
    assert (seen.at[-1, :, 0] * np.sign(seen.at[0, :, 0])).min() > 10.5


def test_mistakes_in_an_event_are_named(scene):
    group(people(4), "Tourists", 4)
    alarm = event(scene, ("FLEE", {}), who="Turists", when="MARKER", marker="Bang")
    said = Watched(scene, 1).said
    assert "it has no Target" in said and 'no marker called "Bang"' in said and "Tourists" in said
    alarm.when, alarm.condition = "PERCEPT", "see(dog"
    with pytest.raises(OffbookError, match='The event "Alarm"'):
        Watched(scene, 1)


@pytest.mark.every_blender
def test_the_live_preview_fires_an_event_and_a_guided_group_follows_a_drag(scene):
    ground(20)
    area, flag = people(8, (-3, -3, 3, 3)), mark("Flag", 0, 4)
    group(area, "Led", 4, nature="GUIDED", leader=flag)
    event(scene, ("GO_TO", {"target": mark("Shelter", -10, 0)}), when="FIRED")
    bpy.ops.offbook.play()
    try:
        session = PLAYER.session
        position = session.run_through.state.view.bodies.position
        session.advance(48)
        assert position[:, 0].min() > -4
        bpy.ops.offbook.fire_event(event="Alarm")
        flag.select_set(True)
        flag.location = 9, 4, 0
        session.take_up_changes()
        session.advance(12 * 24)
        assert apart(position[:4, :2], (9, 4)).max() < 3
        assert apart(position[4:, :2], (-10, 0)).max() < 3
    finally:
        PLAYER.end()


def test_when_an_exit_is_shut_they_take_another(scene):
    ground(10)
    wall(4, -10, 4.2, -1), wall(4, 1, 4.2, 10)
    key(wall(4, -1, 4.2, 1, name="Shutter"), "location", {10: (0, 0, 3), 16: (0, 0, 0)})
    people(8, (-1, -2, 1, 2))
    exits = collected(place("Near", 5, -1, 7, 1), place("Far", -10, -2, -8.5, 2))
    event(scene, ("GO_TO", {"places": exits, "leaves": True}), ("FEEL", {}), delay=0)
    seen = Watched(scene, 9)
    assert seen.at[:, :, 0].max() > 1 and not seen.present[-1].any()
    assert seen.at[-1, :, 0].max() < -8


def test_an_event_from_before_the_frame_range_ends_on_its_own_frame(scene):
    people(4)
    scene.frame_start = 24
    event(scene, ("GO_TO", {"target": mark("Far", 50, 0)}), frame=1, duration=48, delay=0)
    speed = Watched(scene, 4).speed
    assert speed[20].min() > 0.5 and speed[48:].max() == 0


def test_events_that_can_do_nothing_say_so(scene):
    people(4, chatting=80, phoning=80)
    nowhere = "GO_TO", {"places": collected(), "leaves": True}
    event(scene, nowhere, ("PLAY", {"clip": "chear"}), source=mark("Bomb", 0, 0))
    event(scene, name="Late", frame=900)
    seen = Watched(scene, 2)
    assert seen.present.all()
    for words in ("nothing in its Nearest Of", '"chear"', "frame 900", "no reactions", "over 100%"):
        assert words in seen.said


def test_a_group_can_stay_calm_in_a_frightened_crowd(scene):
    ground(20)
    area = people(4, (-18, -9, -14, 9), emotion="FEAR", pace_variation=0)
    goal(area, "GO_TO", mark("End", 18, 0))
    group(area, "Monks", 2, emotion="CALM"), group(area, "Others", 2)
    assert Watched(scene, 3).speed[-1] == pytest.approx([1.3, 1.3, 2.86, 2.86], rel=0.3)
