"""A leader commands a crowd's groups, by the program that the manual prints."""

import re

import bpy
import numpy as np
import pytest
from conftest import ROOT
from support.staging import agent, bake, ground, mesh_object, texts

from offbook.addon.baked.crowds import whole_take

MANUAL = (ROOT / "docs" / "learning.md").read_text("utf-8")


@pytest.fixture
def leader(scene):
    ground(20)
    chief, _ = agent((0, -4), name="Chief"), agent((0, 2), name="Deer")
    square = np.array([(-3, -3, 0), (3, -3, 0), (3, -1, 0), (-3, -1, 0)])
    pack = mesh_object("Pack", square[np.array([(0, 1, 2), (0, 2, 3)])], "CROWD").offbook
    pack.count = 12
    for name in ("Left", "Right"):
        group = pack.groups.add()
        group.name, group.size = name, 6
    chief.offbook.program = bpy.data.texts.new("Leader")
    return chief.offbook.program


def test_two_groups_get_to_either_side_and_then_close_in(scene, leader):
    program = re.search(r"```cml\n(.*?)```", MANUAL, re.DOTALL)[1]
    leader.from_string(program.replace("Group Quarry", 'Group Quarry = "deer"'))
    assert texts(bake(13)) == []
    position = whole_take(scene).position[:, 2:, :2]
    left, right = position[:, :6].mean(axis=1), position[:, 6:].mean(axis=1)
    widest = (right - left)[:, 0].argmax()
    assert np.abs([left[widest] - (-5, 2), right[widest] - (5, 2)]).max() < 1.2
    assert np.linalg.norm(position[-1] - (0, 2), axis=1).max() < 2.5


def test_those_who_are_dismissed_go_back_to_their_table(scene, leader):
    table = bpy.data.objects["Pack"].offbook.table = bpy.data.texts.new("Restless")
    table.from_string(",Stroll\nalways,1\n")
    leader.from_string(
        'proc main() { test(headcount("Pack") = 12 && midpoint("Left").y < 0); '
        'command("Pack", "wait", none); wait(1); command("Left", "dismiss", none); wait(9); }'
    )
    assert texts(bake(3)) == []
    position = whole_take(scene).position[:, 2:]
    moved = np.linalg.norm(position - position[0], axis=2)
    assert moved[24].max() < 0.1 and np.median(moved[-1, :6]) > 0.5 > np.median(moved[-1, 6:])


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        ('"Lefft", "wait", none', 'groups first. Did you mean "Left"'),
        ('"Left", "chasse", me', 'Did you mean "chase"'),
        ('"Left", "go to", none', "or a point, last"),
        ('"Left", "follow path", me', "a curve last"),
    ],
)
def test_an_unclear_command_is_refused_by_its_line(scene, leader, arguments, told):
    leader.from_string(f"proc main() {{\n command({arguments}); wait(1); }}")
    with pytest.raises(RuntimeError, match=f"line 2: Chief cannot do .*{told}"):
        bake(1)


def test_a_question_about_a_misspelt_group_is_refused(scene, leader):
    leader.from_string('proc main() { if (obeyed("Lefft") < 1) wait(1); }')
    with pytest.raises(RuntimeError, match=r'no such group\. Did you mean "Left"'):
        bake(1)
