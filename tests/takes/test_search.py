"""Searching for a take: in the panel, over processes, and on a Dask cluster."""

import multiprocessing
from contextlib import suppress
from functools import partial

import bpy
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.playback import Playback
from support.staging import agent, goal, ground, wall

from offbook.addon.bake.searching import judge_of, seeded_stages
from offbook.cli import main, workers
from offbook.cli.cluster import dask_cluster
from offbook.core.takes.search import ranked, read_demands, try_seed
from offbook.core.world.messages import OffbookError

DEMANDS = "Mia is in the kitchen by frame 70; Mia is never in the cellar"


@pytest.fixture
def stroll(scene):
    ground()
    wall(0.7, -9, 9, 9, 0, 2, name="Kitchen", role="PLACE")
    wall(-9, -9, -0.7, 9, 0, 2, name="Cellar", role="PLACE")
    mia = agent((0, 0))
    goal(mia, "WANDER")
    scene.frame_end, scene.offbook.search_for, scene.offbook.search_count = 73, DEMANDS, 6
    return mia


def test_the_best_seed_is_baked_and_does_what_was_asked(scene, stroll):
    assert bpy.ops.offbook.search() == {"FINISHED"}
    found = scene.offbook.found
    assert sorted(each.seed for each in found) == list(range(6))
    assert found[0].name == f"Seed {scene.offbook.seed}: all happens"
    x = Playback([stroll]).position[:, 0, 0]
    assert x[:139].max() > 0.7 and x.min() > -0.7
    assert "misses: Mia is in the kitchen" in found[-1].name
    scene.offbook.active_found = len(found) - 1
    bpy.ops.offbook.bake_found()
    assert Playback([stroll]).position[:135, 0, 0].max() < 0.7


def test_a_demand_that_cannot_be_read_is_refused_and_random_text_never_crashes(scene, stroll):
    stage = judge_of(scene, DEMANDS).stage
    for text, complaint in (
        ("# Mia sits", "nothing is said to happen"),
        ("Mia is in the kichen", "kitchen"),
        ("Mia sits by frame 900", "outside"),
    ):
        with pytest.raises(OffbookError, match=complaint):
            read_demands(text, stage)
    words = [*DEMANDS.split(), "always", "at", "end", "after", "-", "9" * 30, "é", "\n", '"']

    @settings(max_examples=60, derandomize=True, deadline=None)
    @given(st.lists(st.sampled_from(words), max_size=9))
    def read(chosen):
        with suppress(OffbookError):
            assert read_demands(" ".join(chosen), stage)

    read()


def test_the_command_bakes_and_saves_the_best(scene, stroll, tmp_path, capsys):
    source, result = str(tmp_path / "in.blend"), str(tmp_path / "out.blend")
    bpy.ops.wm.save_as_mainfile(filepath=source)
    assert main(["search", source, "Mia is in the kitchen", "--jobs", "1", "-o", result]) == 0
    best = next(line for line in capsys.readouterr().out.splitlines() if line.startswith("Seed"))
    bpy.ops.wm.open_mainfile(filepath=result)
    assert best == f"Seed {bpy.context.scene.offbook.seed}: all happens"
    assert main(["search", source, "Mia is always in the cellar", "--jobs=1", "--seeds=1"]) == 3


def with_a_killing(coming, kill):
    for number, verdict in enumerate(coming):
        if number == 0:
            kill()
        yield verdict


def test_processes_and_a_cluster_match_one_process_though_a_worker_is_killed(
    scene, stroll, importable
):
    stages, judge = list(seeded_stages(scene, 5)), judge_of(scene, DEMANDS)
    search = partial(workers.outcomes, try_seed, stages, judge, at_once=3)
    alone = ranked(search(workers.InThisProcess))
    others = set(multiprocessing.active_children())

    def kill_one():
        next(iter(set(multiprocessing.active_children()) - others)).kill()

    assert ranked(with_a_killing(search(partial(workers.processes, 2)), kill_one)) == alone
    distributed = pytest.importorskip("distributed")
    shape = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with distributed.LocalCluster(host="127.0.0.1", **shape) as cluster:
        on_cluster = search(partial(dask_cluster, cluster.scheduler_address))
        assert ranked(with_a_killing(on_cluster, kill_one)) == alone
