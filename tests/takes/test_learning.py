"""Learn Table, as an animator and the command use it."""

import bpy
import numpy as np
import pytest
from support.staging import agent, bake, empty, goal, ground, mesh_object, texts, wall

from offbook.addon.bake.learning import learn_table
from offbook.addon.baked.crowds import whole_take
from offbook.addon.ui.programs.panels import give_preset
from offbook.cli import main
from offbook.core.minds.behavior.reading import read_table
from offbook.core.takes.learning.rules import fit_rules, holding, weights_of
from offbook.core.world.work import finish

SHY = """parameter Group Bully = "dog";
const fieldOfView = 360;
proc main() {
    choose pick(Bully b) { test(Sees(b) && near("dog", 3)); flee(b, 0.25); }
    or play("wave", 0.25);
}
"""


def pupil(obj, program=None, seconds=4):
    if program:
        obj.offbook.program = bpy.data.texts.new("Own")
        obj.offbook.program.from_string(program)
    obj.offbook.learn_trials, obj.offbook.learn_seconds = 4, seconds
    bpy.context.view_layer.objects.active = obj
    return obj


@pytest.fixture
def shy(scene):
    ground(30)
    mia, dog = agent((0, 0)), agent((3, 0), name="Dog")
    goal(dog, "FOLLOW", mia)
    return pupil(mia, SHY)


def test_a_crowd_learns_an_animators_own_program(scene, shy):
    square = np.array([(-6, -6, 0), (6, -6, 0), (6, 6, 0), (-6, 6, 0)])
    crowd = mesh_object("Guests", square[np.array([(0, 1, 2), (0, 2, 3)])], "CROWD")
    crowd.offbook.count = 12
    crowd.select_set(True)
    assert bpy.ops.offbook.learn_table() == {"FINISHED"}

    text = crowd.offbook.table
    assert text == shy.offbook.learned_table and shy.offbook.table is None
    assert shy.offbook.program.as_string() == SHY and scene.offbook.seed == 0
    table = read_table(text.as_string())
    assert {action.name for action in table.actions} == {"Flee", "Wave"}
    assert len(table.percepts) == 2 and "near(dog, 3)" in table.percepts[0].label
    assert "in 1 trial that it did not learn from" in text.as_string()

    bpy.data.objects["Dog"].offbook.goals.clear()
    bake(3)
    position = whole_take(scene).position
    before, after = (np.linalg.norm(position[at, 2:] - position[at, 1], axis=1) for at in (0, -1))
    assert before.min() < 2.5 and after.min() > 3
    assert np.abs(after - before)[before > 5].max() < 0.5


def test_prey_learn_to_take_cover(scene):
    ground(30)
    for x, y in ((-3, 3), (3, 3), (0, -3), (6, -2), (-6, -2)):
        wall(x - 0.8, y - 0.8, x + 0.8, y + 0.8, name="Rock")
    mia, wolf = agent((0, 0)), agent((0, 9), name="Wolf")
    goal(wolf, "FOLLOW", mia)
    give_preset(mia, "evade")
    settings = mia.offbook.program_settings
    settings["Threat"].group, settings["Cover"].group = "wolf", "rock"
    lesson = finish(learn_table(scene, pupil(mia, seconds=2)))
    assert ("Take Cover", "wolf") in {(a.name, a.target) for a in read_table(lesson.text).actions}


def test_what_a_table_cannot_do_is_told(scene):
    ground()
    wall(2, 0, 2.1, 0.1, 0, 0.1, name="Ball", role="PROP")
    program = "const fieldOfView = 360; proc main() { pickUp(Ball); wait(9); }"
    lesson = finish(learn_table(scene, pupil(agent((0, 0)), program, seconds=1.5)))
    assert lesson.agreement < 0.5
    assert '"pick up", which a table cannot do' in texts(lesson.warnings)[0]


def test_stopping_or_being_refused_changes_nothing(scene, shy):
    work = learn_table(scene, shy)
    next(progress for progress in work if progress and progress.fraction > 0.05)
    work.close()
    shy.offbook.program.from_string("proc main() { test(false); }")
    shy.offbook.learn_seconds = 1
    with pytest.raises(RuntimeError, match="in charge too seldom"):
        bpy.ops.offbook.learn_table()
    assert bpy.data.texts.keys() == ["Own"] and scene.offbook.seed == 0
    bpy.context.view_layer.objects.active = empty((0, 0))
    assert not bpy.ops.offbook.learn_table.poll()


def test_the_command_learns_on_two_processes_what_the_button_does(
    scene, shy, tmp_path, capsys, importable
):
    shy.offbook.learn_seconds = 1
    source, result = str(tmp_path / "in.blend"), str(tmp_path / "out.blend")
    bpy.ops.wm.save_as_mainfile(filepath=source)
    expected = finish(learn_table(scene, shy)).text
    assert main(["learn", source, "Mia", "--jobs", "2", "-o", result]) == 0
    assert expected in capsys.readouterr().out
    bpy.ops.wm.open_mainfile(filepath=result)
    assert bpy.data.texts["Learned from Mia"].as_string() == expected
    assert main(["learn", source, "Dog"]) == 1
    assert 'Choose from "Mia"' in capsys.readouterr().err


@pytest.mark.parametrize("seed", range(3))
def test_rules_are_found_among_noise_and_their_weights_keep_their_order(seed):
    chance = np.random.default_rng(seed)
    held = chance.random((1500, 12)) < 0.5
    truth = np.select([held[:, 0] & held[:, 1], held[:, 2], held[:, 3]], [1, 2, 1], 0)
    told = np.where(chance.random(1500) < 0.1, chance.integers(3, size=1500), truth)
    rules = finish(fit_rules(held, np.eye(3)[told]))
    weights = weights_of(rules)[:, None] * np.eye(3)[[rule.action for rule in rules]]
    assert len(rules) <= 5
    assert ((holding(rules, held) @ weights).argmax(axis=1) == truth).all()
