"""`offbook search --cluster`, when the cluster fails. Each is started here, on the loopback."""

import json
import os
import signal
import subprocess
import sys
import time

import bpy
import pytest
from support.staging import agent, goal, ground

from offbook.cli import cluster, main, search

pytest.importorskip("distributed")
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Machines:
    def __init__(self, folder):
        self.folder, self.started = folder, []
        (folder / "bare").mkdir()
        (folder / "bare" / "offbook.py").write_text("raise ImportError('No module named offbook')")

    def scheduler(self, has_offbook=True):
        card = self.folder / "scheduler.json"
        process = self._start("scheduler", has_offbook, "--port", "0", "--scheduler-file", card)
        while not (card.exists() and card.read_text().endswith("}")):
            assert process.poll() is None
            time.sleep(0.05)
        self.address = json.loads(card.read_text())["address"]
        return process

    def worker(self, has_offbook=True):
        return self._start("worker", has_offbook, self.address, "--no-nanny", "--nthreads", "1")

    def _start(self, kind, has_offbook, *options):
        command = [sys.executable, "-m", f"distributed.cli.dask_{kind}", *LOOPBACK, *options]
        environment = os.environ | (
            {} if has_offbook else {"PYTHONPATH": str(self.folder / "bare")}
        )
        self.started.append(
            subprocess.Popen(command, env=environment, cwd=self.folder, stderr=subprocess.DEVNULL)
        )
        return self.started[-1]

    def search(self):
        files = [
            str(self.folder / "in.blend"),
            "Mia is near Mia",
            "-o",
            str(self.folder / "out.blend"),
        ]
        return main(["search", *files, "--seeds=8", "--jobs=2", "--cluster", self.address])


@pytest.fixture
def machines(scene, tmp_path):
    ground()
    goal(agent((0, 0)), "WANDER")
    scene.frame_end = 24
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "in.blend"))
    machines = Machines(tmp_path)
    yield machines
    for process in machines.started:
        process.kill()
        process.wait()


def test_no_workers(machines, capsys, monkeypatch):
    monkeypatch.setattr(cluster, "WORKERS_WITHIN", 1)
    machines.scheduler()
    assert machines.search() == 1
    assert f"Start some, as in: dask worker {machines.address}" in capsys.readouterr().err


@pytest.mark.parametrize("bare", ["scheduler", "worker"])
def test_a_machine_without_offbook_is_named(machines, capsys, bare):
    machines.scheduler(has_offbook=bare != "scheduler")
    machines.worker(has_offbook=bare != "worker")
    assert machines.search() == 1
    said = capsys.readouterr().err
    assert f'The Dask {bare} at "tcp://127.0.0.1:' in said
    assert "cannot load Offbook" in said
    assert not (machines.folder / "out.blend").exists()


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot freeze a process")
@pytest.mark.parametrize(
    ("victim", "how", "told"),
    [
        ("scheduler", "SIGKILL", "has stopped answering"),
        ("scheduler", "SIGSTOP", "has stopped answering"),
        ("worker", "SIGKILL", "has had no workers"),
    ],
)
def test_finished_seeds_outlive_the_cluster(machines, capsys, monkeypatch, victim, how, told):
    processes = {"scheduler": machines.scheduler(), "worker": machines.worker()}
    verdicts = search.outcomes

    def losing_it(*arguments):
        for number, verdict in enumerate(verdicts(*arguments), start=1):
            if number == 2:
                processes[victim].send_signal(getattr(signal, how))
                monkeypatch.setattr(cluster, "ANSWER_WITHIN", 2)
                monkeypatch.setattr(cluster, "WORKERS_WITHIN", 1)
            yield verdict

    monkeypatch.setattr(search, "outcomes", losing_it)
    assert machines.search() == 4
    listed, said = capsys.readouterr()
    seeds = [line for line in listed.splitlines() if line.startswith("Seed")]
    assert told in said
    assert len(seeds) >= 2
    assert f"Only {len(seeds)} of the 8 seeds" in said
    bpy.ops.wm.open_mainfile(filepath=str(machines.folder / "out.blend"))
    assert [each.name for each in bpy.context.scene.offbook.found] == seeds
