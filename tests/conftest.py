"""Loads the checkout as the package `offbook`, whatever its folder is called."""

import gc
import importlib.util
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
STRIDE = 3

# At Python's usual 700 allocations, looking for cycles among so many modules is slow.
gc.set_threshold(50_000)

spec = importlib.util.spec_from_file_location("offbook", ROOT / "__init__.py")
sys.modules["offbook"] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(sys.modules["offbook"])


@pytest.fixture(scope="session")
def _addon():
    import offbook

    offbook.register()
    yield
    offbook.unregister()


@pytest.fixture
def scene(_addon):
    """An empty scene in real Blender, with the add-on on."""
    import bpy

    bpy.ops.wm.read_homefile(use_empty=True)
    return bpy.context.scene


@pytest.fixture
def outside_data():
    """The folder of rigs and levels that other people made."""
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the outside rigs and levels are not beside the project")
    return folder


@pytest.fixture
def importable(tmp_path, monkeypatch):
    """For workers, which start afresh: the checkout as `offbook`, and no Blender."""
    (tmp_path / "offbook").symlink_to(ROOT)
    (tmp_path / "bpy.py").write_text("raise ImportError('a worker needs no Blender')")
    monkeypatch.syspath_prepend(tmp_path)
    # Blender's own folders of scripts would shadow the standard library's modules.
    monkeypatch.setattr(sys, "path", [each for each in sys.path if "/bpy/" not in each])


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="run every case of the tests marked sweep")


def pytest_collection_modifyitems(config, items):
    """Neighbouring tests start their strides at different cases, so each kind is still tried."""
    if config.getoption("--all") or config.getoption("keyword"):
        return
    sweeps = {}
    for item in (each for each in items if each.get_closest_marker("sweep")):
        sweeps.setdefault((item.path, item.originalname), []).append(item)
    left_out = set()
    for number, cases in enumerate(sweeps.values()):
        left_out |= set(cases) - set(cases[number % min(len(cases), STRIDE) :: STRIDE])
    config.hook.pytest_deselected(items=list(left_out))
    items[:] = [each for each in items if each not in left_out]
