"""The zip, the wheel and the git URL each install as a user would install them, and work."""

import os
import shutil
import subprocess
import sys
import tomllib
import zipfile
from importlib.metadata import version

import bpy
import pytest
from conftest import ROOT

MANIFEST = tomllib.loads((ROOT / "blender_manifest.toml").read_text("utf-8"))
VERSION = MANIFEST["version"]
NOT_SHIPPED = {"tests", "benchmarks", "docs", "tools"}
UV = os.environ.get("UV") or shutil.which("uv")
needs_uv = pytest.mark.skipif(not UV, reason="uv is missing; `make test` installs it")

INSTALL = """
import sys
sys.modules["offbook"] = None  # so that an absolute import cannot find the checkout
import bpy

MODULE = "bl_ext.user_default.offbook"

def install(enable):
    bpy.ops.extensions.package_install_files(
        filepath=sys.argv[1], repo="user_default", enable_on_install=enable
    )
"""

BAKE_WITH_THE_ZIP = """
import importlib
import pkgutil

install(enable=True)
for module in pkgutil.walk_packages(sys.modules[MODULE].__path__, f"{MODULE}."):
    importlib.import_module(module.name)
bpy.ops.wm.read_homefile(use_empty=True)
scene = bpy.context.scene
bpy.ops.offbook.add_character(kind="HUMAN")
agent, goal = bpy.context.object, bpy.data.objects.new("Goal", None)
goal.location = (4, 0, 0)
scene.collection.objects.link(goal)
agent.offbook.role = "AGENT"
agent.offbook.goals.add().target = goal
assert bpy.ops.offbook.bake() == {"FINISHED"}
scene.frame_set(scene.frame_end)
assert (agent.matrix_world.translation - goal.location).length < 0.1
"""

SWITCH_ON_AND_OFF = """
import addon_utils

def registered(base):
    for kind in base.__subclasses__():
        if getattr(kind, "is_registered", False) and MODULE in kind.__module__:
            yield f"class {kind.__name__}"
        yield from registered(kind)

def traces():
    found = set(registered(bpy.types.bpy_struct))
    for name in dir(bpy.types):
        kind = getattr(bpy.types, name)
        if hasattr(kind, "bl_rna"):
            found |= {f"property {name}.{p.identifier}" for p in kind.bl_rna.properties}
        added = getattr(getattr(kind, "draw", None), "_draw_funcs", [])
        ours = [draw for draw in added if MODULE in draw.__module__]
        found |= {f"menu {name} {index}" for index in range(len(ours))}
    for name in dir(bpy.app.handlers):
        handlers = getattr(bpy.app.handlers, name)
        if isinstance(handlers, list):
            found |= {f"handler {name} {index}" for index in range(len(handlers))}
    return found

def fail(error):
    raise error

install(enable=False)
before, while_on = traces(), []
for _ in range(2):
    addon_utils.enable(MODULE, default_set=True, handle_error=fail)
    while_on.append(traces())
    addon_utils.disable(MODULE, default_set=True, handle_error=fail)
    assert traces() == before, traces() ^ before
assert while_on[0] == while_on[1], while_on[0] ^ while_on[1]
assert {"property Object.offbook", "property Scene.offbook"} <= while_on[0]
assert any(trace.startswith("class ") for trace in while_on[0])
"""

IMPORT_THE_CORE = """
import importlib.util
import pkgutil
import sys

import offbook.api
import offbook.core

assert importlib.util.find_spec("bpy") is None
assert offbook.__file__.startswith(sys.prefix)
for module in pkgutil.walk_packages(offbook.core.__path__, "offbook.core."):
    importlib.import_module(module.name)
"""


def run(*command, cwd, code=0, **environment):
    done = subprocess.run(
        command, cwd=cwd, env=os.environ | environment, capture_output=True, text=True, timeout=900
    )
    assert done.returncode == code, done.stdout + done.stderr
    return done


def in_a_clean_profile(script, archive, folder):
    command = [sys.executable, "-c", INSTALL + script, archive]
    done = run(*command, cwd=folder, BLENDER_USER_RESOURCES=str(folder))
    assert "Traceback" not in done.stdout + done.stderr
    assert (folder / "extensions" / "user_default" / "offbook" / "__init__.py").exists()


def source_files():
    """Every file in a package folder of the checkout, found without the builders' lists."""
    packages = {marker.parent for marker in ROOT.glob("*/__init__.py")} | {ROOT / "presets"}
    files = [*ROOT.glob("*.py")]
    for package in packages - {ROOT / name for name in NOT_SHIPPED}:
        files += [path for path in package.rglob("[!.]*.*") if "__pycache__" not in path.parts]
    return {path.relative_to(ROOT).as_posix() for path in files}


def files_in(archive):
    with zipfile.ZipFile(archive) as opened:
        return {name for name in opened.namelist() if not name.endswith("/")}


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    """Building it runs this Blender's validator too."""
    folder = tmp_path_factory.mktemp("zip")
    run(sys.executable, ROOT / "tools" / "extension.py", folder, cwd=folder)
    return folder / f"offbook-{VERSION}.zip"


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from the source distribution, so that is tested too."""
    folder = tmp_path_factory.mktemp("wheel")
    run(UV, "build", "--python", sys.executable, "--out-dir", folder, ROOT, cwd=folder)
    return folder / f"offbook-{VERSION}-py3-none-any.whl"


def test_the_zip_holds_the_whole_addon_and_nothing_else(archive):
    wheels = {wheel.removeprefix("./") for wheel in MANIFEST["wheels"]}
    extras = {"blender_manifest.toml", "LICENSE", *wheels}
    assert files_in(archive) == source_files() | extras


@pytest.mark.every_blender
def test_the_zip_installs_into_a_clean_profile_and_bakes(archive, tmp_path):
    in_a_clean_profile(BAKE_WITH_THE_ZIP, archive, tmp_path)


@pytest.mark.every_blender
def test_enabling_disabling_and_enabling_again_leaves_nothing_behind(archive, tmp_path):
    in_a_clean_profile(SWITCH_ON_AND_OFF, archive, tmp_path)


@needs_uv
def test_the_wheel_holds_every_package_and_nothing_else(wheel):
    shipped = {name for name in files_in(wheel) if ".dist-info/" not in name}
    assert shipped == {f"offbook/{name}" for name in source_files() | {"blender_manifest.toml"}}


@needs_uv
@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_it_installs_outside_the_checkout_first_without_blender_then_with(
    origin, request, scene, tmp_path
):
    if origin == "git" and not (ROOT / ".git").exists():
        pytest.skip("this copy is not a git repository")
    url = f"git+{ROOT.as_uri()}" if origin == "git" else request.getfixturevalue("wheel").as_uri()
    agent = bpy.data.objects.new("Agent", None)
    scene.collection.objects.link(agent)
    agent.offbook.role = "AGENT"
    agent.offbook.goals.add().kind = "WANDER"
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "in.blend"))

    programs = tmp_path / "venv" / ("Scripts" if os.name == "nt" else "bin")
    install = [UV, "pip", "install", "--python", "venv"]
    bake = [programs / "offbook", "bake", "in.blend", "-o", "out.blend"]
    run(UV, "venv", "--python", sys.executable, "venv", cwd=tmp_path)
    run(*install, f"offbook @ {url}", cwd=tmp_path)
    run(programs / "python", "-c", IMPORT_THE_CORE, cwd=tmp_path)
    assert run(programs / "offbook", "--version", cwd=tmp_path).stdout.startswith("offbook ")
    assert "[bpy]" in run(*bake, cwd=tmp_path, code=1).stderr

    # The versions that are here already, so that nothing large is downloaded.
    pins = [f"{name}=={version(name)}" for name in ("bpy", "numpy")]
    run(*install, f"offbook[bpy] @ {url}", *pins, cwd=tmp_path)
    run(*bake, cwd=tmp_path)
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "out.blend"))
    bpy.context.scene.frame_set(100)
    assert bpy.data.objects["Agent"].matrix_world.translation.length > 0.1
