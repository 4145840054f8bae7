"""Each preset does what the manual says of it, and the manual's own examples read."""

import re

import numpy as np
from conftest import ROOT
from table_stages import body, stage_of, take_of, thing

from offbook.core.minds.behavior.reading import read_table
from offbook.core.vocabulary.percepts import parse_condition
from offbook.core.world.presets import presets
from offbook.core.world.tracks import Locomotion

TABLES = {name: text.body for name, text in presets("tables").items()}


def choices(take, row):
    return [each.choice for each in take.decisions if each.character == row]


def test_a_predator_catches_a_fish_of_a_school_that_scatters_and_regroups():
    def swimmer(name, at, table, size, speed):
        paces = {"speed": speed, "top_speed": 2.5 * speed, "locomotion": Locomotion.SWIM}
        return body(name, at, TABLES[table], radius=size, height=2 * size, **paces)

    spots = np.mgrid[0:0.9:0.3, 0:0.6:0.3, 2:3].reshape(3, -1).T
    school = [swimmer(f"Fish.{k}", at, "schooling_fish", 0.05, 0.4) for k, at in enumerate(spots)]
    shark = swimmer("Shark", (-4, 0, 2), "predator", 0.3, 1.2)
    take = take_of(stage_of([shark, *school], seconds=12))
    assert {"Stalk", "Strike", "Feed"} <= set(choices(take, 0))
    assert 1 <= len(take.destroyed) < len(school)
    assert {"School", "Scatter", "Regroup"} <= {each.choice for each in take.decisions}


def test_a_hungry_dog_fetches_its_bone_and_a_child_keeps_away_from_it():
    dog = body("Dog", (-3, 0), TABLES["dog"] + "Hunger starts,1", height=0.7, top_speed=3)
    child = body("Child", (-3, 0.8), TABLES["child"], top_speed=2.5)
    take = take_of(stage_of([dog, child], [thing("Bone", (1, 0), is_prop=True)], seconds=10))
    assert [each.entity for each in take.destroyed] == [2]
    assert choices(take, 1)[0] == "Keep Away"


def test_a_pedestrian_goes_to_look_at_a_statue_and_runs_from_a_fire():
    table = TABLES["pedestrian"].replace("0 to 0.7", "1").replace("1,0.1", "0.01,0")
    things = [thing("Statue", (2, 0), (1, 1, 2)), thing("Fire", (2.5, 2), appears=6.0)]
    take = take_of(stage_of([body("Mia", (-2, 0), table)], things, seconds=9))
    assert [*dict.fromkeys(choices(take, 0))][:3] == ["Browse", "Look", "Run Away"]
    assert np.linalg.norm(take.position[-1, 0] - things[1].position) > 4


def test_the_manuals_examples_read():
    tables = re.findall(r"```csv\n(.*?)```", (ROOT / "docs/tables.md").read_text("utf-8"), re.S)
    assert [len(read_table(each).actions) for each in tables] == [3, 2]
    page = (ROOT / "docs/percepts.md").read_text("utf-8").partition("\n## ")[0]
    assert len([parse_condition(each) for each in re.findall(r"(?m)^    (.+)", page)]) == 3
