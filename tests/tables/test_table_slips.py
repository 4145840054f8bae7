"""Tables that would otherwise do nothing, or stand for ever."""

import bpy
import numpy as np
import pytest
from support.shapes import block
from support.staging import agent, bake, ground, texts, wall
from table_stages import PIGEON, body, stage_of, take_of, thing

from offbook.core.world.tracks import Locomotion

BIRD = {"radius": 0.08, "height": 0.25, "speed": 0.3, "air_speed": 4.0}


@pytest.mark.parametrize("rows", ["Style,wander\nAnimation,fly", "Style,NS_3DWander"])
def test_a_bird_told_to_fly_takes_off(rows):
    ways = Locomotion.WALK | Locomotion.FLY
    bird = body("Bird", (0, 0), f",Roam\nalways,1\n{rows}", locomotion=ways, **BIRD)
    take = take_of(stage_of([bird], seconds=4))
    assert take.aloft[24:].all()
    assert take.position[-1, 0, 2] > 0.3


def test_food_out_of_reach_is_given_up():
    feed = thing("Feed", (0, 0.75, 0.4), is_prop=True)
    bird = body("Bird", (0, 0), PIGEON, heading=np.pi / 2, **BIRD)
    take = take_of(stage_of([bird], [feed], [block(-3, 0.6, 3, 3, 0, 0.4)], seconds=8))
    assert np.ptp(take.position[-72:, 0], axis=0).max() > 0.2


def test_a_blend_flees_what_was_noticed():
    deer = body("Deer", (0, 0), ',Bolt\n"near(wolf, 9)",1\nStyle,flee + 0.5 flocking')
    assert take_of(stage_of([deer, body("Wolf", (1, 0))], seconds=3)).position[-1, 0, 0] < -1.5


@pytest.mark.parametrize(
    ("table", "complaint"),
    [
        (",Flee\nevent(Alarm),1", "Fill in its Target"),
        (",Wander\nsee(Êðîøêà),1", "import the table again with its Encoding set"),
        (",Wander\nevent(Alram),1", 'Did you mean "Alarm"'),
        (",Wander\nhungry,1\nEffect on hungr,-1", 'Did you mean "hunger"'),
    ],
)
def test_what_can_have_no_effect_is_warned_of(table, complaint):
    take = take_of(stage_of([body("Mia", (0, 0), table)], seconds=0.2, markers=(("Alarm", 0.1),)))
    assert any(complaint in message.text for message in take.messages)


def test_a_built_in_dog_is_a_dog_by_any_name(scene):
    ground()
    bpy.ops.offbook.add_character(kind="DOG")
    bpy.context.object.name = "Rex"
    cat = agent((1.5, 0), name="Cat")
    cat.offbook.table = bpy.data.texts.new("Table")
    cat.offbook.table.from_string(",Flee\nnear(dog),1")
    bake(2)
    assert texts(scene.offbook.messages) == []
    scene.frame_set(scene.frame_end)
    assert cat.matrix_world.translation.length > 2


def test_a_birds_preset_makes_a_crowd_with_no_cast_birds(scene):
    bpy.context.view_layer.objects.active = area = wall(0, 0, 2, 2, 0, 0, role="CROWD")
    for _ in range(2):
        bpy.ops.offbook.new_table(preset="pigeon")
    assert area.offbook.locomotion == {"WALK", "FLY"}
    assert len(bpy.data.texts) == 1
