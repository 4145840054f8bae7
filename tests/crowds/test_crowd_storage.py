"""How little a crowd's motion takes in the file, and how true it stays."""

import bpy
import numpy as np
import pytest
from crowd_staging import bake_given, crowd, matrices, prism_cast, square
from support.staging import bake, empty, goal, ground

from offbook.addon.baked.crowds import RECORD, baked_crowds, played_data, whole_take
from offbook.core.world.packing import HEADING, PLACE, Keys, pack

WIDTHS = {"FLOAT_VECTOR": 12, "FLOAT": 4, "INT": 4}


def stored_bytes(scene):
    meshes = (each for each in played_data(baked_crowds(scene)[0]) if each.id_type == "MESH")
    columns = (column for mesh in meshes for column in mesh.attributes)
    return sum(len(column.data) * WIDTHS.get(column.data_type, 1) for column in columns)


@pytest.mark.parametrize("seed", range(8))
def test_any_track_is_kept_within_its_tolerance_and_packs_the_same_again(seed):
    random, channels = np.random.default_rng(seed), [*PLACE, HEADING]
    shape = len(channels), random.integers(2, 14), 200
    jolts = random.normal(size=shape) * 10 ** random.uniform(-6, -1, shape[-1])
    values = np.cumsum(np.cumsum(jolts, axis=1) + 40 * (random.random(shape) < 0.004), axis=1)
    given = (values + random.uniform(-100, 100, (len(channels), 1, 1))).astype(np.float32)
    rounded = given.copy()
    keys = Keys.joined(pack(rounded, channels, np.arange(200), 0))
    for channel, misses in zip(channels, np.abs(rounded - given), strict=True):
        assert misses.max() <= 2 * channel.tolerance
    again = rounded.copy()
    assert np.array_equal(Keys.joined(pack(again, channels, np.arange(200), 0)).step, keys.step)
    assert (again != rounded).mean() < 0.001


def test_a_walker_takes_under_eight_bytes_a_step_and_plays_as_it_is_read_back(scene):
    ground(14)
    goal(crowd(150, square(6, (-6, 0, 0))), "GO_TO", empty((12, 0)))
    bake(6)
    keys, take = baked_crowds(scene)[0][RECORD]["spools"]["0"], whole_take(scene)
    plays = next(each for each in bpy.data.meshes if each.name.endswith("Plays"))
    columns = (column for mesh in (keys.data, plays) for column in mesh.attributes)
    size = sum(len(column.data) * WIDTHS.get(column.data_type, 1) for column in columns)
    assert size / take.heading.size < 8
    for step in (7, 50, 101, 144):
        shown = np.array([matrix for _, matrix in sorted(matrices(step + 1).items())])
        assert shown[:, :3, 3] == pytest.approx(take.position[step], abs=1e-5)
        turned = shown[:, :2, 0] @ (1, 1j) * np.exp(-1j * take.heading[step])
        assert np.abs(np.angle(turned)).max() < 1e-4

    first = keys.session_uid
    bake(6)
    assert baked_crowds(scene)[0][RECORD]["spools"]["0"].session_uid == first


def test_one_who_keeps_still_takes_nothing_for_a_longer_shot(scene):
    crowd(20, cast=prism_cast())
    sizes = []
    for scene.frame_end in (24, 2400):
        bake_given(scene, lambda *_: None)
        sizes.append(stored_bytes(scene))
    assert sizes[0] == sizes[1]
