"""Tables in real scenes: eating, scattering, sounds, and Clear."""

import bpy
import numpy as np
import pytest
from crowds.crowd_staging import prism_cast
from support.staging import agent, bake, empty, ground, key, texts, wall
from table_stages import PIGEON

from offbook.addon.bake.job import bake_scene
from offbook.addon.baked.crowds import whole_take
from offbook.addon.ui.tables.watching import decision_at

GLUTTON = """,Eat,Fetch
see(feed),,1
reach(feed),2,
Style,still,go to
Consumes,feed
Sound,Pigeon Peck
Least duration,0.5,0.25
"""


def with_table(obj, body):
    obj.offbook.table = bpy.data.texts.new("Table")
    obj.offbook.table.from_string(body)
    return obj


def bird(at, name="Bird"):
    made = agent(at, name=name, radius=0.1, height=0.3)
    made.rotation_euler.z, made.offbook.speed = np.pi / 2, 1.0
    return made


def crumb(x, y, name="Feed"):
    return wall(x - 0.02, y - 0.02, x + 0.02, y + 0.02, 0, 0.03, name=name)


def sizes(objects, frame):
    bpy.context.scene.frame_set(frame)
    return [round(obj.matrix_world.to_scale().x, 3) for obj in objects]


def contents():
    kinds = bpy.data.objects, bpy.data.actions, bpy.data.collections, bpy.data.speakers
    return [sorted(kind.keys()) for kind in kinds]


@pytest.mark.every_blender
def test_what_is_eaten_vanishes_in_the_bake_and_comes_back_on_clear(scene):
    ground(4)
    pigeon = with_table(bird((0, 0)), PIGEON)
    feed, stone = crumb(1.5, 0), crumb(1.5, 1, "Stone")
    feed.delta_scale = 1, 1, 2
    before = contents()
    for _ in range(2):  # the second bake starts from a frame on which it has gone
        assert texts(bake(6)) == []
        assert sizes([feed, stone], 1) == [1, 1]
        assert sizes([feed, stone], scene.frame_end) == [0, 1]

    scene.frame_set(10)
    seen = decision_at(scene, pigeon)
    assert (seen.choice, seen.reasons["target"]) == ("Pursuit", "Feed")
    assert "See(feed)" in seen.reasons["percepts"]
    scene.frame_set(scene.frame_end)
    bpy.ops.offbook.clear()
    assert feed.delta_scale[:] == (1, 1, 2) and feed.animation_data is None
    assert contents() == before and decision_at(scene, pigeon) is None


def test_a_caught_agent_vanishes_too(scene):
    ground(4)
    with_table(agent((0, 0), name="Fox"), ",Hunt\nStyle,chase\nTarget,hen\nConsumes,hen")
    hen = bird((2, 0), "Hen")
    assert texts(bake(4)) == []
    assert sizes([hen], 1) + sizes([hen], scene.frame_end) == [1, 0]
    assert texts(bake()) == []
    bpy.ops.offbook.clear()
    assert hen.delta_scale[:] == (1, 1, 1)


def test_scenery_is_not_eaten_and_the_message_says_what_to_do(scene):
    ground(4)
    with_table(bird((0, 0)), PIGEON)
    crumb(1, 0).offbook.role = "SCENERY"
    [warning] = texts(bake(1))
    assert 'Eating cannot consume "Feed". Make it a Prop' in warning


@pytest.mark.every_blender
def test_an_emitter_tosses_crumbs_over_time_which_are_eaten_with_a_sound(scene):
    ground(4)
    wall(1.9, -2, 2, 2)
    pigeon = bird((0, 0))
    bpy.context.view_layer.objects.active = pigeon
    bpy.ops.offbook.new_table(preset="pigeon")
    pigeon.offbook.table.from_string(GLUTTON.replace("see(feed)", '"see(feed, 9, 360)"'))
    hand = empty((1.5, 0, 1.2), "Hand")
    hand.offbook.emits = crumb(9, 9)
    hand.offbook.emits.offbook.role = "IGNORE"
    hand.offbook.emit_count, hand.offbook.emit_start, hand.offbook.emit_end = 5, 12, 108
    before = contents()
    assert texts(bake(12)) == []
    baked = contents()
    assert texts(bake()) == [] and list(map(len, contents())) == list(map(len, baked))

    crumbs = bpy.data.collections["Offbook Scattered"].objects[:]

    def bases(frame):
        scene.frame_set(frame)
        return np.array([obj.matrix_world @ obj.data.vertices[0].co for obj in crumbs])

    assert sizes(crumbs, 5) == [0] * 5
    assert sizes(crumbs, 12) == [1, 0, 0, 0, 0]
    assert bases(12)[0] == pytest.approx([1.5, 0, 1.2], abs=0.04)
    landed = np.array([bases(24 + 24 * k)[k] for k in range(5)])
    assert np.abs(landed[:, 2]).max() < 1e-3 and landed[:, 0].max() < 1.9
    assert np.linalg.norm(landed[:, :2] - (1.5, 0), axis=1).max() < 1.03
    assert sizes(crumbs, scene.frame_end) == [0] * 5
    pecks = [obj for obj in scene.objects if obj.type == "SPEAKER"]
    assert len(pecks) >= 3 and all(obj.data.sound.packed_file for obj in pecks)
    bpy.ops.offbook.clear()
    assert contents() == before


def test_a_bake_stopped_while_it_scatters_leaves_the_file_as_it_was(scene):
    ground(4)
    with_table(bird((0, 0)), GLUTTON)
    feed = empty((0, 3, 1)).offbook.emits = crumb(0.15, 0)
    scene.frame_end = 36
    before, baking = contents(), bake_scene(scene)
    while "Offbook Scattered" not in bpy.data.collections:
        next(baking)
    assert feed.animation_data
    baking.close()
    assert contents() == before and feed.animation_data is None


def test_a_crowd_shares_a_table_and_flees_a_hero(scene):
    ground(9)
    crowd = wall(-2, -2, 2, 2, 0, 0, name="Guests", role="CROWD")
    crowd.offbook.count, crowd.offbook.cast = 12, prism_cast()
    with_table(crowd, ",Stay,Run,Range\nalways,1\nnear(wolf),,2,5\nStyle,still,flee\n")
    wolf = agent((-8.5, 0), name="Wolf", role="HERO")
    key(wolf, "location", {24: (-8.5, 0, 0), 48: (-3, 0, 0)})
    assert texts(bake(6)) == []
    members = whole_take(scene).position[:, 1:13]
    assert np.abs(members[24] - members[0]).max() < 0.01
    assert np.linalg.norm(members[-1] - (-3, 0, 0), axis=1).min() > 4.5


def test_a_mistake_refuses_the_bake_and_points_at_the_line(scene):
    with_table(bird((0, 0)), PIGEON.replace("0.5,0.5", "0.5,lots"))
    with pytest.raises(RuntimeError, match='row "Hungry", column "Pursuit"'):
        bake(1)
    [message] = scene.offbook.messages
    assert (message.source.name, message.line, message.object.name) == ("Table", 4, "Bird")


def test_missing_sounds_and_misspelt_things_are_reported(scene):
    with_table(bird((0, 0)), GLUTTON.replace("see(feed)", "see(feeed)"))
    crumb(1, 0)
    told = " ".join(texts(bake(0.5)))
    assert 'lacks: "Pigeon Peck"' in told and 'called "feeed". Did you mean "feed"?' in told
