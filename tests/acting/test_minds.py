"""Tables, programs and crowds' events ask for actions as stories and goals do."""

import bpy
import numpy as np
import pytest
from acting_staging import cast, gap, go_to, joint

from offbook.addon.baked.store import stored_take
from offbook.tests.crowds.crowd_staging import crowd, square, surfaces
from offbook.tests.groups.group_staging import event, mark
from offbook.tests.support.staging import bake, goal, ground, texts


def text_of(body):
    text = bpy.data.texts.new("Text")
    text.from_string(body)
    return text


@pytest.fixture
def two(scene):
    ground()
    return cast("HUMAN", "Mia", (0, 0)), cast("HUMAN", "Tom", (2, 0), np.pi)


def test_a_table_gestures_and_takes_a_partner(scene, two):
    mia, tom = two
    mia.offbook.table = text_of(
        ",Greet\nsee(Tom),1\nStyle,act shake hands\nTarget,Tom\nLeast duration,5"
    )
    tom.offbook.table = text_of(",Rejoice\nsee(Mia),1\nAnimation,cheer")
    assert texts(bake(5)) == []
    go_to(18)
    assert joint(tom, "Hand.L")[2] > joint(tom, "Head")[2]
    go_to(next(act for act in stored_take(scene).acts if act.action == "shake hands").start + 24)
    assert gap(mia, "Hand.R", tom, "Hand.R") < 0.03


def test_a_column_that_has_an_actions_name_is_not_that_action(scene, two):
    two[0].offbook.table = text_of(",Play,Work\nsee(Tom),1,")
    assert texts(bake(2)) == []
    assert not stored_take(scene).acts


def test_a_program_acts_and_feels(scene, two):
    mia, tom = two
    mia.offbook.program = text_of(
        'parameter Thing rival "Whom to slap";\n'
        'proc main { feel("sad", 1); act("bow", none); act("slap", rival); }'
    )
    bpy.context.view_layer.objects.active = mia
    bpy.ops.offbook.show_program_parameters()
    mia.offbook.program_settings["rival"].thing = tom
    assert texts(bake(7)) == []
    take = stored_take(scene)
    assert [act.action for act in take.acts] == ["bow", "slap", "slap"]
    assert (take.feelings[0].name, take.feelings[0].strength) == ("sad", 1)
    go_to(take.acts[1].start + 22)
    assert gap(mia, "Hand.R", tom) < 0.03


def test_a_crowd_cheers_kneels_and_runs_in_panic_with_its_hands_up(scene):
    ground(30)
    goal(crowd(2, square(2)), "WAIT")
    plays = [("PLAY", {"clip": name, "duration": 48}) for name in ("cheer", "kneel")]
    event(scene, *plays, when="FRAME", frame=10, duration=110, delay=0)
    panic = ("FEEL", {"emotion": "FEAR"}), ("GO_TO", {"target": mark("Exit", 25, 0)})
    event(scene, *panic, when="FRAME", frame=150, duration=100, delay=0, name="Bang")
    assert texts(bake(9)) == []
    for points in surfaces([1, 42, 100, 145, 210]).values():
        idle, cheering, kneeling, risen, _ = points[..., 2].max(axis=1)
        assert cheering > 1.08 * idle and kneeling < 0.85 * idle and risen > 0.97 * idle
        hands = np.argsort(points[1, :, 2] - points[0, :, 2])[-10:]
        assert points[4, hands, 2].min() > 0.85 * idle


def test_a_storys_own_words_come_before_the_actions(scene):
    ground()
    scene.offbook.story = text_of(
        "Person pat\nTo pull out: nod.\nTo limp: wave.\nTo shrug: bow.\n"
        "Pat pulls out. Pat limps. Pat shrugs."
    )
    assert texts(bake(7)) == []
    take = stored_take(scene)
    assert [each.kind for each in take.events] == ["nod", "wave", "bow"]
