"""`offbook bake`, run as a pipeline would run it: in a process of its own."""

import os
import signal
import subprocess
import sys
import tomllib
from pathlib import Path

import bpy
import pytest
from conftest import ROOT
from support.disks import room_for

# Importing conftest loads the checkout as `offbook`.
COMMAND = [sys.executable, "-c", "import conftest, offbook.cli; exit(offbook.cli.main())"]
ENVIRONMENT = os.environ | {"PYTHONPATH": str(ROOT / "tests")}
BAKE = ("bake", "in.blend", "-o", "out.blend")


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def offbook(*arguments, timeout=300):
    command = [*COMMAND, *arguments]
    return subprocess.run(command, env=ENVIRONMENT, capture_output=True, text=True, timeout=timeout)


def add_walker(scene, name="Walker"):
    walker, goal = bpy.data.objects.new(name, None), bpy.data.objects.new("Goal", None)
    goal.location = (4, 0, 0)
    for thing in (walker, goal):
        scene.collection.objects.link(thing)
    walker.offbook.role = "AGENT"
    walker.offbook.goals.add().target = goal
    return walker


def save():
    bpy.ops.wm.save_as_mainfile(filepath=str(Path("in.blend").absolute()))
    return files()


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


def reopen(path="out.blend"):
    bpy.ops.wm.open_mainfile(filepath=str(Path(path).absolute()), use_scripts=False)
    return bpy.context.scene


def last_place(scene, name="Walker"):
    scene.frame_set(scene.frame_end)
    graph = scene.view_layers[0].depsgraph
    return tuple(scene.objects[name].evaluated_get(graph).matrix_world.translation)


def test_it_bakes_with_a_progress_bar_and_leaves_the_input_alone(scene):
    add_walker(scene)
    before = save()
    done = offbook(*BAKE)
    assert done.returncode == 0, done.stderr
    assert "100%" in done.stderr
    assert files().keys() == {"in.blend", "out.blend"}
    assert files()["in.blend"] == before["in.blend"]
    assert last_place(reopen()) == pytest.approx((4, 0, 0), abs=0.1)


def test_it_bakes_the_named_scene_with_the_given_seed(scene):
    add_walker(scene)
    add_walker(bpy.data.scenes.new("Second"), "Other")
    save()
    done = offbook(*BAKE, "--scene", "Second", "--seed", "7")
    assert done.returncode == 0, done.stderr
    first, second = reopen(), bpy.data.scenes["Second"]
    assert first != second
    assert last_place(first) == (0, 0, 0)
    assert last_place(second, "Other") == pytest.approx((4, 0, 0), abs=0.1)
    assert second.offbook.seed == 7


def test_relative_paths_still_lead_to_their_files(scene, tmp_path):
    add_walker(scene)
    save()
    image = bpy.data.images.new("Wood", 1, 1)
    image.source, image.filepath, image.use_fake_user = "FILE", "//textures/wood.png", True
    save()
    Path("baked").mkdir()
    assert offbook("bake", "in.blend", "-o", "baked/out.blend").returncode == 0
    reopen("baked/out.blend")
    path = bpy.data.images["Wood"].filepath
    assert path.startswith("//")
    assert Path(bpy.path.abspath(path)).resolve() == (tmp_path / "textures/wood.png").resolve()


def test_scripts_in_the_file_are_not_run(scene):
    add_walker(scene)
    script = bpy.data.texts.new("on_load.py")
    script.write("open('script_ran', 'w').close()")
    script.use_module = True
    save()
    assert offbook(*BAKE).returncode == 0
    assert not Path("script_ran").exists()


@pytest.mark.every_blender
@pytest.mark.parametrize(
    "arguments", [BAKE, ("search", "in.blend", "Walker is near Goal", "--seeds=1", "--jobs=1")]
)
def test_it_exits_though_the_file_has_a_python_driver_and_names_it(scene, arguments):
    add_walker(scene)
    door = bpy.data.objects.new("Door", None)
    scene.collection.objects.link(door)
    door.driver_add("location", 0).driver.expression = "noise.random() + 50"
    scene.frame_end = 120
    save()
    done = offbook(*arguments, timeout=120)
    assert done.returncode == 0, done.stderr
    assert 'A Python driver on "Door" was not run' in done.stderr


@pytest.mark.every_blender
@pytest.mark.parametrize("compress", [False, True])
def test_a_full_disk_fails_and_leaves_the_earlier_output(scene, compress):
    add_walker(scene)
    scene.frame_end = 24
    Path("out.blend").write_text("yesterday's bake")
    bpy.ops.wm.save_as_mainfile(filepath=str(Path("in.blend").absolute()), compress=compress)
    before = files()
    with room_for(16_384):
        done = offbook(*BAKE)
    assert (done.returncode, files()) == (1, before)
    assert '"out.blend" was not saved' in done.stderr
    assert "Baked" not in done.stdout
    assert offbook(*BAKE).returncode == 0
    assert Path("out.blend1").read_text() == "yesterday's bake"


def test_it_does_not_save_over_a_library_that_the_file_links(scene):
    library = str(Path("out.blend").absolute())
    bpy.data.libraries.write(library, {bpy.data.objects.new("Tree", None)})
    with bpy.data.libraries.load(library, link=True) as (_, wanted):
        wanted.objects = ["Tree"]
    scene.collection.objects.link(wanted.objects[0])
    add_walker(scene)
    scene.frame_end = 24
    before = save()
    done = offbook(*BAKE)
    assert (done.returncode, files()) == (1, before)
    assert 'links to "out.blend"' in done.stderr


def test_a_warning_is_printed_and_fails_only_when_strict(scene):
    add_walker(scene).offbook.goals[0].arrive_frame = 2
    before = save()
    strict = offbook(*BAKE, "--strict")
    assert (strict.returncode, files()) == (1, before)
    lenient = offbook(*BAKE)
    assert lenient.returncode == 0
    assert "WARNING: Walker" in strict.stderr
    assert "WARNING: Walker" in lenient.stderr


def test_a_refusal_leaves_an_earlier_output_as_it_was(scene):
    Path("out.blend").write_text("yesterday's bake")
    before = save()
    done = offbook(*BAKE)
    assert (done.returncode, files()) == (1, before)
    assert "ERROR: " in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        ("", 2, "required"),
        ("bake in.blend", 2, "--output"),
        ("bake in.blend -o out.mp4", 2, "must end in .blend"),
        ("bake in.blend -o out.blend --seed 99999999999", 2, "whole number"),
        ("bake absent.blend -o out.blend", 1, 'no file "absent.blend"'),
        ("bake notes.blend -o out.blend", 1, 'cannot open "notes.blend"'),
        ("bake in.blend -o absent/out.blend", 1, 'no folder "absent"'),
        ("bake in.blend -o out.blend --scene Absent", 1, 'Choose from "Scene"'),
    ],
)
def test_a_slip_is_named_and_nothing_is_written(scene, arguments, code, words):
    add_walker(scene)
    Path("notes.blend").write_text("not a blend file")
    before = save()
    done = offbook(*arguments.split())
    assert (done.returncode, files()) == (code, before)
    assert words in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to one process")
def test_ctrl_c_stops_it_and_nothing_is_written(scene):
    add_walker(scene).offbook.goals[0].kind = "WANDER"
    scene.frame_end = 20_000
    before = save()

    def heed_ctrl_c():
        """A test run that was started in the background ignores it, and so would its children."""
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(
        [*COMMAND, *BAKE], env=ENVIRONMENT, stderr=subprocess.PIPE, preexec_fn=heed_ctrl_c
    ) as process:
        while process.stderr.read(1) not in (b"%", b""):
            pass
        process.send_signal(signal.SIGINT)
        _, rest = process.communicate(timeout=60)
    assert (process.returncode, files()) == (130, before)
    assert b"Nothing was written" in rest


def test_the_version_is_the_manifests():
    manifest = tomllib.loads((ROOT / "blender_manifest.toml").read_text("utf-8"))
    assert offbook("--version").stdout == f"offbook {manifest['version']}\n"
