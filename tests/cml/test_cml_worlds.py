"""One run of each world, until its point is made. benchmarks/cml_worlds.py has the odds."""

import bpy
import numpy as np
import pytest
from world_trials import WORLDS, played, rows_of, stage_of, stirred

from offbook.addon.scene.read import read_scene
from offbook.core.nav.router import Router
from offbook.core.orders.verbs.chase import CHASE
from offbook.core.sim.run import simulate
from offbook.core.world.work import finish
from offbook.sample_scenes import great_escape, territory

pytestmark = pytest.mark.sweep


def first_run(name, seconds=120):
    stage = stage_of(WORLDS[name], seconds)
    return played(stirred(stage, 0), Router(stage.scenery))


def test_the_merman_slips_through_the_crack_and_the_shark_cannot(scene):
    great_escape.build(scene)
    scene.frame_end = 13 * scene.render.fps
    stage = finish(read_scene(bpy.context.scene)).stage
    take = finish(simulate(stage))
    names = [each.name for each in stage.characters]
    duffy, shark = (
        take.position[:, names.index(name), :2] - great_escape.CRACK for name in ("Duffy", "Shark")
    )
    crossing = np.argmax(duffy[:, 1] > 0)
    assert crossing and abs(duffy[crossing, 0]) < great_escape.CRACK_WIDTH / 2
    assert np.linalg.norm(duffy[crossing] - shark[crossing]) < 8
    assert duffy[-1, 1] > great_escape.DEPTH / 2
    assert not take.destroyed
    assert not ((np.abs(shark) < (1, great_escape.DEPTH / 4)).all(axis=1)).any()


@pytest.mark.parametrize("name", ["open-water", "rocks-only-fleeing", "ambush"])
def test_the_hunter_wins_where_it_always_should(scene, name):
    assert WORLDS[name].measure(first_run(name))


def test_among_rocks_the_merman_shakes_off_a_chase(scene):
    chased_until = None
    for now in first_run("rocks"):
        [shark], [duffy] = rows_of(now, "Shark"), rows_of(now, "Duffy")
        assert now.bodies.present[duffy]
        if CHASE.running(now)[shark]:
            chased_until = now.now
        elif chased_until and now.now > chased_until + 5:
            return
    pytest.fail("The shark never lost him.")


def test_a_brave_merman_draws_the_shark(scene):
    def is_after_the_brave(now):
        [shark] = rows_of(now, "Shark")
        quarry = now.orders.about[shark]
        return CHASE.running(now)[shark] and quarry in rows_of(now, "Brave")

    now = next(filter(is_after_the_brave, first_run("rescue")))
    assert now.bodies.present[rows_of(now, "Timid")].sum() >= 2


def test_the_t_rex_drives_raptors_through_the_arch(scene):
    beyond = (
        now.bodies.position[rows_of(now, "Raptor"), 1] > territory.PASSAGE
        for now in first_run("herd")
    )
    assert any(each.sum() >= 3 for each in beyond)
