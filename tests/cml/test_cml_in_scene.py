"""Programs in a scene, set up as in the Program panel and baked."""

import re

import bpy
import numpy as np
import pytest
from conftest import ROOT
from support.shapes import block
from support.staging import agent, bake, empty, goal, ground, key, mesh_object, texts, wall

from offbook.addon.baked.store import stored_take
from offbook.addon.presets import table_from_preset
from offbook.addon.ui.programs.panels import thoughts
from offbook.addon.ui.programs.whereabouts import bounds_at
from offbook.addon.ui.tables.watching import decision_at
from offbook.core.world.presets import presets


def facing_east(name="Mia"):
    thinker = agent((0, 0), name=name)
    thinker.rotation_euler.z = np.pi / 2
    return thinker


def fill_in(thinker, **parameters):
    for name, value in parameters.items():
        setting = thinker.offbook.program_settings[name]
        setattr(setting, setting.kind.lower(), value)


def pick_preset(thinker, preset, **parameters):
    bpy.context.view_layer.objects.active = thinker
    bpy.ops.offbook.new_program(preset=preset)
    fill_in(thinker, **parameters)


def write_program(thinker, body, **parameters):
    thinker.offbook.program = bpy.data.texts.new("mine.cml")
    thinker.offbook.program.from_string(body)
    bpy.context.view_layer.objects.active = thinker
    bpy.ops.offbook.show_program_parameters()
    fill_in(thinker, **parameters)


def path_of(obj):
    take = stored_take(bpy.context.scene)
    return take.position[:, take.identities.index(obj.offbook.identity), :2]


def choices():
    log = [each.choice for each in stored_take(bpy.context.scene).decisions]
    return [choice for choice in dict.fromkeys(log) if choice]


def test_the_tutorials_agent_greets_its_friend_and_then_follows_its_goals(scene):
    ground()
    door = empty((-2, 0), "Door")
    tom, mia = agent((4, 0), name="Tom"), facing_east()
    goal(mia, "GO_TO", door)
    tutorial = (ROOT / "docs" / "cml-tutorial.md").read_text("utf-8")
    write_program(mia, re.search(r"```cml-scene\n(.*?)```", tutorial, re.S)[1], friend=tom)
    assert texts(bake(11)) == []
    assert choices() == ["goTo(Tom)", "play(wave, 2)"]
    assert path_of(mia)[:, 0].max() > 3
    assert np.linalg.norm(path_of(mia)[-1] - (-2, 0)) < 0.3

    scene.frame_set(12)
    early = thoughts(scene, decision_at(scene, mia, "program"))
    assert early["Plan 1"] == ["Now: goTo(Tom)", "play(wave, 2)", "greet"]
    assert early["Knows Of"] == ["Tom: in view at (4, 0, 0)"]
    scene.frame_set(scene.frame_end)
    assert "Greeted" in thoughts(scene, decision_at(scene, mia, "program"))["Believes"]


def test_it_is_told_where_the_scenery_in_its_parameters_is_but_not_a_character(scene):
    ground()
    wall(1, -3, 1.2, 3)
    shed, tom = mesh_object("Shed", block(3, -1, 4, 0)), agent((3, 2), name="Tom")
    body = """parameter Thing post; parameter Thing friend;
    proc main() { test(Known(post) && !Known(friend)); wait(5); }"""
    write_program(facing_east(), body, post=shed, friend=tom)
    assert texts(bake(0.5)) == []
    assert choices() == ["wait(5)"]


def test_a_character_does_not_know_what_a_wall_hides(scene):
    ground()
    wall(2, -9, 2.2, 9)
    agent((4, 0), name="Tom")
    mia = facing_east()
    write_program(
        mia,
        """initially seen = 0;
        occurrence sense results in seen = count(Character c) Known(c);
        occurrence sense results in Walled when !Clear(home, (4, 0)) && !Visible(home, (4, 0));
        occurrence sense results in Unexplored when !Explored((9, 0)) && Explored((-5, 0));
        proc main() { test(Known(Tom)); goTo(Tom); }""",
    )
    [warning] = bake(1)
    assert "Mia has no plan" in warning.text and "Known(Tom) is false" in warning.text
    assert decision_at(scene, mia, "program").reasons["fluents"] == [
        "seen = 0",
        "Walled",
        "Unexplored",
    ]


def test_whereabouts_widen_until_it_has_to_look_again(scene):
    ground()
    agent((3, 0), name="Tom")
    write_program(
        facing_east(),
        """const fieldOfView = 90;
        defined Replan := !Looking && !knows(whereabouts(Tom), 12);
        occurrence look results in Looking;
        occurrence turnAway results in !Looking;
        proc main() {
            if (Sees(Tom)) { turnAway; face((-3, 0)); wait(60); } else { look; face(Tom); }
        }""",
    )
    assert texts(bake(6)) == []
    decisions = stored_take(scene).decisions
    looked = next(each.step / 24 for each in decisions if each.choice == "face(Tom)")
    assert 2 < looked < 4  # he can go 2.7 m/s either way
    assert decisions[-1].reasons["plans"] <= 4


def test_fetch_finds_a_cup_behind_a_wall_and_brings_it(scene):
    ground(5)
    wall(1, -5, 1.2, 1.5)
    cup = mesh_object("Cup", block(3, -2, 3.1, -1.9, 0, 0.12), "PROP")
    mia = agent((-1, 0))
    mia.offbook.speed = 3
    pick_preset(mia, "fetch", Item="cup", destination=empty((-2, -2), "Mat"), sight=6)
    bake(25)
    assert choices()[0].startswith("goTo((")
    assert choices()[-2:] == ["pickUp(Cup)", "putDown(Mat)"]
    scene.frame_set(scene.frame_end)
    corner = cup.matrix_world @ cup.data.vertices[0].co
    assert np.linalg.norm(np.array(corner.xy) - (-2, -2)) < 0.4


def test_a_guard_goes_for_an_intruder_only_once_it_is_near(scene):
    ground(12)
    guard, thief = facing_east("Guard"), agent((9, 0), to=(1, 1), name="Thief")
    pick_preset(guard, "guard", post=empty((0, 0), "Safe"), Intruder="thief", range=7)
    bake(7)
    step = next(each.step for each in stored_take(scene).decisions if each.choice == "chase(Thief)")
    assert np.linalg.norm(path_of(thief)[step]) < 7
    assert np.linalg.norm(path_of(guard) - path_of(thief), axis=1).min() < 0.8


def test_evade_replans_for_a_threat_that_comes_near_and_not_for_one_that_stands(scene):
    ground(25)
    dog, mia = agent((-10, 0), name="Dog", role="HERO"), facing_east()
    key(dog, "location", {1: (-10, 0, 0), 48: (-10, 0, 0), 84: (3, 2, 0)})
    pick_preset(mia, "evade", Threat="dog", sight=30)
    bake(3.5)
    plans = {each.step: each.reasons["plans"] for each in stored_take(scene).decisions}
    assert max(count for step, count in plans.items() if step <= 48) == 1
    assert max(plans.values()) > 1


@pytest.mark.parametrize("away", [5, 9])
def test_a_guard_looks_back_just_when_an_intruder_could_have_come(scene, away):
    ground(12)
    guard = facing_east("Guard")
    agent((away, 0), name="Thief")
    pick_preset(guard, "guard", post=empty((0, 0), "Safe"), Intruder="thief", range=3)
    guard.offbook.program.from_string(guard.offbook.program.as_string() + "const fieldOfView = 60;")
    bake(5)
    decisions = stored_take(scene).decisions
    looks = next(each for each in decisions if each.choice == f"face(({away}, 0, 0))")
    [early], [late] = (bounds_at(looks, looks.step / 24 - ago) for ago in (0.3, 0))
    assert early.spread < away - 3 <= late.spread


def test_a_hunter_eats_what_it_catches(scene):
    ground()
    wolf = facing_east("Wolf")
    agent((4, 0), name="Hare")
    pick_preset(wolf, "hunt", Prey="hare")
    assert texts(bake(4)) == []
    assert [e.target for e in stored_take(scene).events if e.kind == "consumed"] == ["Hare"]


def test_a_dog_pens_sheep_with_the_presets_as_they_come(scene):
    ground(12)
    wall(-12, -0.1, -1.5, 0.1)
    wall(1.5, -0.1, 12, 0.1)
    pen, dog = mesh_object("Pen", block(-4, 0, 4, 7), "PLACE"), agent((-7, -6), name="Dog")
    flock = [agent((1 + k % 2, -5 - k // 2), name="Sheep") for k in range(4)]
    for sheep in flock:
        sheep.offbook.table = table_from_preset("sheep")
    pick_preset(dog, "herd", Flock="sheep", gate=empty((0, 0), "Gate"), pen=pen)
    # One usually strays and is fetched: 20 to 36 s over six seeds, and rounding decides which.
    assert texts(bake(45)) == []
    assert all(path_of(sheep)[-1, 1] > 0 for sheep in flock)


def test_a_herder_whose_gate_is_its_pen_says_so(scene):
    ground(6)
    pen, dog = mesh_object("Pen", block(-4, -1, -2, 1), "PLACE"), facing_east("Dog")
    agent((3, 0), name="Sheep")
    pick_preset(dog, "herd", Flock="sheep", gate=pen, pen=pen)
    [warning] = texts(bake(0.5))
    assert "gate != pen is false" in warning


def test_one_who_evades_runs_to_its_refuge_and_stays(scene):
    ground(15)
    agent((-6, 0), name="Dog")
    mia = facing_east()
    pick_preset(mia, "evade", Threat="dog", refuge=empty((3, 2), "Home"))
    assert texts(bake(5)) == []
    assert np.linalg.norm(path_of(mia)[-1] - (3, 2)) < 0.3


def test_between_two_threats_it_gets_away_from_both(scene):
    ground(15)
    for x in (-3, 3):
        agent((x, 0), name="Dog")
    mia = facing_east()
    pick_preset(mia, "evade", Threat="dog")
    assert texts(bake(3)) == []
    assert abs(path_of(mia)[-1, 1]) > 4


@pytest.mark.parametrize("preset", presets("programs"))
def test_every_preset_runs_with_its_parameters_filled_in(scene, preset):
    ground(6)
    agent((3, 0), name="Tom", role="PROP" if preset == "fetch" else "AGENT")
    place = mesh_object("Pen", block(-4, -1, -2, 1), "PLACE")
    mia = facing_east()
    pick_preset(mia, preset)
    for setting in mia.offbook.program_settings:
        setting.thing = empty((-1, 0), "Gate") if setting.name == "gate" else place
        setting.group = "tom"
    assert texts(bake(0.5)) == []
    assert choices()


@pytest.mark.parametrize(
    ("body", "says"),
    [
        ("proc main() {\n  goTo(Tim); }", r'line 2, column 8: The name "Tim" is unknown'),
        ("parameter Thing frontDoor;\nproc main() {}", "Mia's Front Door is not filled in"),
        ("proc main() {\n wait(Mia); }", "line 2: Mia cannot do wait.Mia.. Give wait a number"),
        ('proc main() { moveIn("flok", none, 1); }', 'Did you mean "flocking"'),
        ("const budget = 1e9; proc main() {}", "no more than 200,000"),
    ],
)
def test_a_fault_refuses_the_bake_and_names_the_line(scene, body, says):
    ground(3)
    mia = agent((0, 0))
    write_program(mia, body)
    with pytest.raises(RuntimeError, match=says):
        bake(1)
    assert mia.animation_data is None


@pytest.mark.every_blender
def test_lengths_follow_the_scenes_unit(scene):
    scene.unit_settings.scale_length = 0.01
    mia = agent((0, 0))
    pick_preset(mia, "hunt")
    assert mia.offbook.program_settings["sight"].length == pytest.approx(1500)
