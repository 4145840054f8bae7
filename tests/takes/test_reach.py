"""An edit reaches all whom it must, so that nothing wrong is kept from the last bake."""

from dataclasses import replace

import bpy
import numpy as np
import pytest
from beat_staging import moved, retime, said, tavern, tell, tracks, warnings
from support.staging import agent, bake, empty, goal, ground, key, wall

from offbook.addon.baked.crowds import whole_take
from offbook.addon.baked.store import store_take, stored_take

pytestmark = pytest.mark.usefixtures("scene")
CLEAR = 0.48  # metres between two people's middles


def nearest(one, other):
    ways = tracks()
    return np.linalg.norm(ways[one] - ways[other], axis=1).min()


def sets_off(name):
    return moved({name: tracks()[name][:1]}, tracks(), by=0.1)[name]


def delay(scene, obj, frames):
    note = scene.offbook.notes.add()
    note.kind, note.object, note.frames = "DELAY", obj, frames


def crossing(goal_y=0.0):
    ground()
    extra = agent((-6, 0), (4, goal_y), name="Extra")
    agent((0, -3))
    empty((0, 4), "Door")
    tell("Mia walks to the door.")
    bake(11)
    return extra


def send_mia_into_the_extra():
    ways = tracks()
    passes, crosses = np.abs(ways["Extra"][:, 0]).argmin(), np.abs(ways["Mia"][:, 1]).argmin()
    retime("walks", later=int(passes - crosses))


def test_a_lead_goes_round_a_hero_who_is_keyed_into_her_way():
    ground()
    agent((-4, 0))
    empty((4, 0), "Door")
    tell("Mia walks to the door.")
    hero = agent((0, -4), name="Hero", role="HERO")
    bake(8)
    key(hero, "location", {1: (0, -4, 0), 40: (0, 0, 0)})
    bake()
    assert nearest("Mia", "Hero") > CLEAR


def test_a_lead_goes_round_one_who_now_stands_at_work_in_his_way():
    ground()
    wall(-3, 0.5, 3, 1.2, 0, 0.9, name="Bar")
    wall(-0.04, -0.04, 0.04, 0.04, 0, 0.12, name="Mug").location = 0, 0.6, 0.9
    agent((0, -1.2))
    tom = agent((-6, 0.1), name="Tom")
    empty((5, 0.1), "Door")
    tom.offbook.story = bpy.data.texts.new("Own")
    tom.offbook.story.from_string("Tom walks to the door.")
    tell("Mia waits for 8 seconds.\nMia picks up the mug.")
    bake(12)
    tell("Mia waits for 28 frames.\nMia picks up the mug.")
    bake()
    assert nearest("Mia", "Tom") > CLEAR


def test_an_extra_whose_own_way_was_changed_still_makes_way():
    crossing(goal_y=1.0).offbook.goals[0].target.location.y = 0
    bake()
    send_mia_into_the_extra()
    assert nearest("Mia", "Extra") > CLEAR


def test_an_extra_who_is_given_a_line_keeps_an_earlier_sidestep():
    crossing()
    send_mia_into_the_extra()
    before = tracks()
    tell('Mia walks to the door.\nAt frame 230, Extra says "Hello."')
    bake()
    assert nearest("Mia", "Extra") > CLEAR and not moved(before, tracks())


def test_a_longer_shot_keeps_all_that_passed_a_keyed_part_of_the_set():
    key(
        wall(-0.3, -0.3, 0.3, 0.3, 0, 1, name="Cart"), "location", {1: (3, -5, 0), 48: (3, 0.75, 0)}
    )
    crossing()
    send_mia_into_the_extra()
    before = tracks()
    bake(12)
    assert not moved(before, {name: way[: len(before[name])] for name, way in tracks().items()})


def test_an_extra_goes_round_a_crate_that_is_now_pulled_out_before_he_passes():
    ground()
    wall(-0.25, -0.25, 0.25, 0.25, 0, 0.9, name="Crate")
    agent((0, 2))
    agent((-8, 0.7), (5, 0.7), name="Extra").offbook.goals[0].start_frame = 24
    tell("Mia waits for 9 seconds.\nMia pulls out the crate.")
    bake(14)
    tell("Mia waits for 0.5 seconds.\nMia pulls out the crate.")
    bake()
    way = tracks()["Extra"]
    assert abs(way[np.abs(way[:, 0]).argmin(), 1] - 0.6) > 0.5


def test_a_moved_crate_changes_only_the_wanderers_who_would_hit_it_and_only_then():
    ground()
    crate = wall(-0.3, -0.3, 0.3, 0.3, 0, 0.9, name="Crate")
    for k in range(6):
        goal(agent((2.5 * k - 6, 3 * (-1) ** k), name=f"Extra {k}"), "WANDER")
    bake(12)
    before = tracks()
    crate.location[:2] = spot = before["Extra 0"][240, :2]
    bake()
    hits = {name: np.abs(way[:, :2] - spot).max(axis=1) < 0.6 for name, way in before.items()}
    first = min(hit.argmax() for hit in hits.values() if hit.any())
    changes = moved(before, tracks())
    assert "Extra 0" in changes and len(changes) < 4 and min(changes.values()) >= first - 48
    assert all(np.abs(way[:, :2] - spot).max(axis=1).min() > 0.4 for way in tracks().values())


def test_a_way_that_is_opened_far_off_is_found_by_one_who_had_none():
    ground()
    wall(2, -10, 2.2, 6)
    shutter = wall(2, 6, 2.2, 10, name="Shutter")
    agent((-9, 0), (5, 0))
    assert any("cannot reach" in each.text for each in bake(6))
    bpy.data.objects.remove(shutter)
    bake()
    assert not any("cannot reach" in each for each in said()) and tracks()["Mia"][-1, 1] > 3


@pytest.mark.parametrize("kind", ["marker", "event"])
def test_a_table_follows_a_cue_that_is_moved(scene, kind):
    ground()
    dog = agent((0, 0), name="Dog")
    empty((5, 0), "Bowl")
    cue = scene.timeline_markers.new("") if kind == "marker" else scene.offbook.events.add()
    cue.name, cue.frame = "Dinner", 24
    dog.offbook.table = bpy.data.texts.new("Table")
    dog.offbook.table.from_string(
        ",Rest,Come\nevent(Dinner),,2\nnot event(Dinner),1,\n"
        "Style,still,go to\nTarget,,Bowl\nLeast duration,0.25,6\n"
    )
    bake(7)
    before, cue.frame = sets_off("Dog"), 100
    bake()
    assert sets_off("Dog") - before == pytest.approx(76, abs=6)


def test_a_delay_that_puts_a_pick_up_past_the_end_is_applied_once(scene):
    mia, _, mug = tavern(seconds=20)
    tell("")
    mia.location = -2, 2, 0
    goal(mia, "PICK_UP", mug)
    bake(8)
    before = sets_off("Mia")
    delay(scene, mia, 110)
    for _ in range(2):
        bake()
        assert sets_off("Mia") == before + 110


def test_a_look_that_is_stretched_is_held_for_longer(scene):
    ground()
    agent((0, 0))
    wall(-0.2, -3, 0.2, -2.6, 0, 1, name="Plant")
    empty((0, -6), "Door")
    tell("Mia walks to the door. Meanwhile, Mia looks at the plant.")
    bake(9)
    before = np.isfinite(whole_take(scene).attention[:, 0, 0]).sum()
    retime("looks", longer=48)
    assert np.isfinite(whole_take(scene).attention[:, 0, 0]).sum() == before + 48


def test_an_approved_take_of_the_last_release_still_takes_a_delay(scene):
    crossing()
    store_take(scene, replace(stored_take(scene), basis=None, journal=None, beats=()))
    scene.offbook.approved, before = True, sets_off("Mia")
    delay(scene, scene.objects["Mia"], 12)
    bake()
    assert sets_off("Mia") == before + 12 and not warnings()
