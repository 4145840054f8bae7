"""Styles as an animator and a script use them, in real Blender."""

import re
from dataclasses import replace
from pathlib import Path

import bpy
import numpy as np
import pytest
from style_scenes import FISH, mark, play, room, scattered, side_by_side, stage_of
from support.shapes import block
from support.staging import agent, bake, empty, goal, ground, texts

from offbook import api
from offbook.addon.ui.styles import HEADINGS
from offbook.core.motion.styles import STYLES, registry
from offbook.core.world.arrays import length
from offbook.core.world.stage import Character, Crowd

MANUAL = Path(__file__).parents[2] / "docs" / "styles.md"


@pytest.fixture(autouse=True)
def _forget_added_styles():
    styles, names = dict(STYLES), dict(registry._NAMES)
    yield
    for known, before in ((STYLES, styles), (registry._NAMES, names)):
        known.clear()
        known.update(before)


def place_at(obj, frame):
    bpy.context.scene.frame_set(frame)
    return np.array(obj.matrix_world.translation)


def test_a_style_that_is_done_hands_over_to_the_next_goal(scene):
    ground()
    mia = agent((0, 0))
    goal(mia, "STYLE", empty((0, -2)), style="Arrival")
    goal(mia, "GO_TO", empty((2, -2)))
    assert texts(bake(7)) == []
    path = np.array([place_at(mia, frame) for frame in range(1, scene.frame_end, 3)])
    assert length(path - (0, -2, 0)).min() < 0.25
    assert path[-1] == pytest.approx((2, -2, 0), abs=0.1)


def test_a_goal_that_cannot_be_used_is_skipped_with_its_remedy(scene):
    ground()
    mia = agent((0, 0))
    for style in ("flokking", "", "wander + seek", "my swoop"):
        goal(mia, "STYLE", style=style)
    goal(mia, "STYLE", empty((1, 1)), style="path following")
    assert texts(bake(0.5)) == [
        'Mia\'s goal 1 was skipped: there is no style called "flokking". Did you mean "flocking"?',
        "Mia's goal 2 was skipped: it has no Style. Pick one, or remove the goal.",
        'Mia\'s goal 3 was skipped: the style "seek" needs a Target. Pick one, or another Style.',
        'Mia\'s goal 4 was skipped: there is no style called "my swoop". '
        "Pick one from the Style menu, or run the script that adds it.",
        'Mia\'s goal 5 was skipped: "Goal" is not a curve. Pick a curve to follow.',
    ]


@pytest.mark.every_blender
def test_the_menus_pick_and_blend_every_style(scene):
    bpy.context.view_layer.objects.active = mia = agent((0, 0))
    bpy.ops.offbook.add_goal(kind="STYLE")
    bpy.ops.offbook.pick_style(style="seek")
    bpy.ops.offbook.pick_style(style="flocking")
    bpy.ops.offbook.pick_style(style="wander", blend=True)
    assert mia.offbook.goals[0].style == "flocking + 0.5 wander"
    assert sorted(name for names in HEADINGS.values() for name in names) == sorted(STYLES)


def test_the_manual_lists_every_style():
    assert set(re.findall(r"^\| `([a-z ]+)` \|", MANUAL.read_text(), re.MULTILINE)) >= set(STYLES)


def test_the_manuals_level_landing_comes_down_with_its_nose_level(scene):
    exec(re.search(r"```python\n(.*?)```", MANUAL.read_text(), re.DOTALL)[1], {})  # noqa: S102
    api.register_style("dive", lambda agents: agents.forward * agents.speed[:, None] - (0, 0, 0.6))
    ground(30)
    tilts = {}
    for x, style in ((0, "Level Landing"), (5, "dive")):
        bird = agent((x, 0, 2), name=style, radius=0.12, height=0.25)
        bird.offbook.locomotion, bird.offbook.speed = {"WALK", "FLY"}, 2
        goal(bird, "STYLE", style=style)
    assert texts(bake(6)) == []
    for name in ("Level Landing", "dive"):
        bird = bpy.data.objects[name]
        assert 0.2 < place_at(bird, 30)[2] < 1.7
        tilts[name] = np.degrees(np.arccos(min(bird.matrix_world[2][2], 1)))
    assert tilts["Level Landing"] < 1 < 10 < tilts["dive"]
    assert place_at(bpy.data.objects["Level Landing"], scene.frame_end)[2] == pytest.approx(
        0, abs=0.03
    )


@pytest.mark.parametrize(
    ("steer", "said"),
    [
        (lambda agents: 1 / 0, "division by zero"),
        (lambda agents: agents.position[:, :2], r"velocity has the shape \(1, 2\), not \(1, 3\)"),
        (lambda agents: agents.position * np.nan, "velocity is not a finite number"),
        (lambda agents: None, "velocity has the shape"),
    ],
)
def test_a_scripts_mistake_stops_the_bake_and_names_the_style(scene, steer, said):
    api.register_style("swoop", steer)
    ground()
    goal(mia := agent((0, 0)), "STYLE", style="swoop")
    with pytest.raises(api.OffbookError, match=f'"swoop" failed for Mia: .*{said}'):
        api.bake(scene)
    assert mia.animation_data is None


@pytest.mark.parametrize("name", ["Flock", "NS_2DWander", "a + b", "", "3 hops", "swoop 2"])
def test_a_script_cannot_take_a_name_that_would_be_misread(name):
    with pytest.raises(api.OffbookError):
        api.register_style(name, lambda agents: agents.velocity)


def test_weights_share_out_the_way():
    api.register_style("east", lambda agents: (1, 0, 0))
    api.register_style("north", lambda agents: (0, 1, 0))
    blends = ("east + 0.5 north", "east + still", "east + obstacle avoidance")
    stages = [stage_of(blend, [((0, 0), 0)], 2) for blend in blends]
    ends = np.array([run.velocity[-1, 0, :2] for run in side_by_side(stages)])
    assert ends == pytest.approx(np.array([(0.894, 0.447), (0.5, 0), (1, 0)]), abs=0.02)


def test_walkers_do_not_push_at_walls_or_at_each_other_for_ever():
    shut_in = {"starts": [((0.5, 0), 0)], "seconds": 10, "walls": room(2, 2)}
    *stopped, roaming = side_by_side(
        [
            stage_of("seek", target=mark((6, 1)), **shut_in),
            stage_of("flee", target=mark((-1, -1)), **shut_in),
            stage_of("flow field", target=mark((0, 0)), **shut_in),
            stage_of("arrival", scattered(8, 2), 10, target=mark((3, 0))),
            stage_of("seek", scattered(4, 2), 10, target=mark((3, 0))),
            stage_of("wander", **shut_in),
        ]
    )
    for run in stopped:
        style = run.stage.characters[0].goals[0].style
        assert run.speed[-24:].max() < 0.01, style
        assert np.degrees(np.ptp(run.take.heading[-24:], axis=0)).max() < 2, style
    assert roaming.speed[24:].mean() > 0.9


def test_flock_mates_are_those_of_the_same_noun():
    def final_gap(nouns):
        stage = stage_of("cohesion", [((-2, 0, 5), 0), ((2, 0, 5), 180)], 4, body=FISH)
        cast = [
            replace(each, noun=noun) for each, noun in zip(stage.characters, nouns, strict=True)
        ]
        return play(replace(stage, characters=tuple(cast))).gap[-1]

    assert final_gap(["cod", "cod"]) < 1.5
    assert final_gap(["cod", "eel"]) == pytest.approx(4)


def test_a_school_parts_round_a_shark_and_closes_again():
    shark = {0: (4, 0, 6), 10: (-20, 0, 6)}
    starts = [(at, 0) for at, _ in scattered(40, 0.8, 6)]
    run = play(stage_of("flocking + evasion", starts, 13, hero=shark, body=FISH, distance=3.0))
    fish, hunter = run.take.position[:, :-1], run.take.position[:, -1:]
    assert length(fish - hunter).min() > 0.5
    passing = np.abs(fish[:, :, 0].mean(axis=1) - hunter[:, 0, 0]).argmin()
    assert 0.1 < (fish[passing, :, 1] > 0).mean() < 0.9
    assert length(fish[-1] - fish[-1].mean(axis=0)).max() < 2.5


def test_a_walking_crowd_and_a_fish_both_get_round_a_wall_to_their_target():
    scene = {"seconds": 14, "target": mark((3, 0)), "walls": [block(-0.1, -2, 0.1, 2)]}
    stage = stage_of("arrival", [((-3, 0, 1), 0)], body=FISH, **scene)
    member = Character(7, "Crowd", np.zeros(3), goals=stage.characters[0].goals)
    area = np.array([[(-5, -2, 0), (-2, 0, 0), (-5, 2, 0)]], dtype=float)
    run = play(replace(stage, crowds=(Crowd(member, 8, area),)))
    assert length(run.take.position[-1] - (3, 0, 0)).max() < 1.6
    assert run.speed[-24:, 1:].max() < 0.01
