"""Whatever the animator does to what a bake wrote survives every operator, or it asks first."""

import random

import bpy
import pytest
from owned_scene import build
from support.everything import picture

from offbook.addon.ownership import changes
from offbook.addon.ownership.record import read_record

pytestmark = pytest.mark.sweep

# One of each kind that a bake writes: where it is in bpy.data, and its name.
WRITTEN = [
    ("actions", "Mia Motion (Offbook)"),
    ("actions", "Cup Motion (Offbook)"),
    ("actions", "Mia Idle (Offbook)"),
    ("actions", "Mia Feet and Gaze (Offbook)"),
    ("actions", "Person Body Face (Offbook)"),
    ("actions", "Scattered Feed (Offbook)"),
    ("actions", "Shot 01 Key Move (Offbook)"),
    ("objects", "Extras Members"),
    ("objects", ".Extras Keys"),
    ("objects", "Shot 01"),
    ("objects", "Shot 01 Key"),
    ("objects", "Mia Line 3 Sound"),
    ("objects", "Scattered Feed"),
    ("objects", "desk"),
    ("meshes", "Desk"),
    ("meshes", ".Extras Model"),
    ("materials", "Coat (Crowd)"),
    ("materials", "Set Walnut"),
    ("node_groups", ".Extras Playback"),
    ("cameras", "Shot 01"),
    ("lights", "Shot 01 Key"),
    ("speakers", "Mia Line 3 Sound"),
    ("sounds", "1.wav"),
    ("collections", "Offbook Shots"),
    ("collections", "Offbook Sounds"),
    ("scenes", "Scene Subtitled"),
]
OPERATORS = {
    "Bake": lambda: bpy.ops.offbook.bake(),
    "Apply Notes": lambda: bpy.ops.offbook.apply_notes(),
    "Film": lambda: bpy.ops.offbook.film(),
    "Switch to Take": lambda: bpy.ops.offbook.switch_take(name="First"),
    "Clear": lambda: bpy.ops.offbook.clear(),
}
# Blender's own bookkeeping, and what only says which frame it is or what is selected.
NOT_WORK = ("tag", "use_extra_user", "is_runtime_data", "active", "frame_current", "frame_subframe")
NOT_WORK += ("frame_float", "paint_", "uv_layer_", "bl_", "texspace", "dimensions", "matrix")


@pytest.fixture(scope="module")
def baked_file(_addon, tmp_path_factory):
    folder = tmp_path_factory.mktemp("owned")
    bpy.ops.wm.read_homefile(use_empty=True)
    build(bpy.context.scene, folder)
    bpy.ops.offbook.bake()
    bpy.ops.offbook.save_take(name="First")
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "baked.blend"))
    return str(folder / "baked.blend")


def reopen(path):
    bpy.ops.wm.open_mainfile(filepath=path)
    return bpy.context.scene


def find(kind, name):
    listed = getattr(bpy.data, kind)
    return listed.get(name) or next(each for each in listed if each.name.startswith(name))


def exists(kind, uid):
    return next((each for each in getattr(bpy.data, kind) if each.session_uid == uid), None)


def link(name):
    obj = bpy.data.objects.new(name, None)
    obj.offbook.role = "IGNORE"
    bpy.context.scene.collection.objects.link(obj)
    return obj


def copy(kind, block, _):
    made = block.copy()
    if kind == "objects":
        bpy.context.scene.collection.objects.link(made)
        made.location.y += 30
    uid, data = made.session_uid, getattr(made, "data", None)
    return lambda: exists(kind, uid) and getattr(exists(kind, uid), "data", None) == data


def rename(kind, block, _):
    name = block.name = f"My {block.name}"
    return lambda: (kept := getattr(bpy.data, kind).get(name)) and kept.users


def stash(kind, block, _):
    if kind != "actions" or "Face" in block.name:
        block.use_fake_user, uid = True, block.session_uid
        return lambda: exists(kind, uid) and exists(kind, uid).use_fake_user
    track = bpy.data.objects["Mia"].animation_data.nla_tracks.new()
    track.name, track.mute = f"Stash {block.name}", True
    strip = track.strips.new("Put By", 1, block)
    return lambda: strip.action == block


def parent_to(kind, block, chance):
    if kind != "objects":
        return point_at(kind, block, chance)
    child, uid = link("Child"), block.session_uid
    child.parent = block
    return lambda: child.parent and child.parent.session_uid == uid


def point_at(kind, block, _):
    holder, uid = link("Holder"), block.session_uid
    variable = holder.driver_add("location", 0).driver.variables.new()
    variable.targets[0].id_type, variable.targets[0].id = block.id_type, block
    return lambda: variable.targets[0].id and variable.targets[0].id.session_uid == uid


def change(kind, block, chance):
    animation = getattr(block, "animation_data", None)
    is_keyed = ("location", "rotation_euler", "delta_", "hide_") if animation else ()
    settings = [
        each
        for each in block.bl_rna.properties
        if each.type in {"BOOLEAN", "INT", "FLOAT", "ENUM"}
        and not (each.is_readonly or getattr(each, "is_deprecated", False))
        and not each.identifier.startswith((*NOT_WORK, *is_keyed))
        and not (kind == "actions" and each.identifier in {"id_root", "frame_range"})
    ]
    chance.shuffle(settings)
    name, value = next(filter(None, (set_anew(block, each, chance) for each in settings)))
    uid = block.session_uid
    return lambda: exists(kind, uid) and plain(getattr(exists(kind, uid), name)) == value


def plain(value):
    return value if isinstance(value, int | float | str | set) else tuple(value)


def set_anew(block, setting, chance):
    """The property's name and its new value, or None if it would take none."""
    name, before = setting.identifier, plain(getattr(block, setting.identifier))
    if setting.type == "ENUM":
        others = [each.identifier for each in setting.enum_items if each.identifier != before]
        if setting.is_enum_flag or not others or name == "type":
            return None
        value = chance.choice(others)
    else:
        other = (lambda old: not old) if setting.type == "BOOLEAN" else (lambda old: old + 1)
        value = tuple(map(other, before)) if isinstance(before, tuple) else other(before)
    try:
        setattr(block, name, value)
    except (TypeError, AttributeError):
        return None
    return (name, now) if (now := plain(getattr(block, name))) != before else None


def run(operator):
    """Whether it went ahead. A refusal is in words."""
    try:
        OPERATORS[operator]()
    except RuntimeError as refusal:
        assert "Traceback" not in str(refusal)
        return False
    return True


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("deed", [copy, rename, stash, parent_to, point_at, change])
def test_what_the_animator_does_survives_or_the_operator_asks(baked_file, deed, seed):
    """Over the seeds, each deed is done to every kind of datablock."""
    scene, chance = reopen(baked_file), random.Random(seed)
    blocks = {(kind, name): find(kind, name) for kind, name in WRITTEN[seed::3]}
    checks = {(kind, name): deed(kind, blocks[kind, name], chance) for kind, name in blocks}
    scene.objects["Mia"].location.y += 0.02
    for operator in OPERATORS:
        assert run(operator) or operator == "Clear"
        assert [name for name, holds in checks.items() if not holds()] == [], operator


@pytest.mark.parametrize(("kind", "name"), WRITTEN)
def test_clear_keeps_one_change_or_asks_about_it(baked_file, kind, name):
    """One at a time, or a single question would answer for them all."""
    for seed, deed in enumerate([copy, rename, stash, parent_to, point_at, change, change, change]):
        reopen(baked_file)
        holds = deed(kind, find(kind, name), random.Random(f"{name} {seed}"))
        run("Clear")
        assert holds(), deed.__name__


@pytest.mark.parametrize("seed", range(5))
def test_deleting_any_of_them_gives_a_message_and_bake_mends_it(baked_file, seed):
    scene = reopen(baked_file)
    whole = {kind: len(getattr(bpy.data, kind)) for kind, _ in WRITTEN}
    drawn = len(picture(scene, 1))
    bpy.data.batch_remove([find(kind, name) for kind, name in WRITTEN[seed::5]])
    said = []
    for operator in ("Film", "Apply Notes", "Switch to Take", "Bake"):
        assert run(operator) or operator != "Bake"
        said += [message.text for message in scene.offbook.messages]
    assert any("deleted" in text for text in said)
    for kind in ("actions", "scenes", "speakers"):
        assert len(getattr(bpy.data, kind)) == whole[kind]
    assert len(picture(scene, 1)) == drawn
    bpy.ops.offbook.clear(discard_edits=True)
    assert not [action.name for action in bpy.data.actions if "Offbook" in action.name]


@pytest.mark.every_blender
def test_a_bake_updates_its_datablocks_in_place_and_finds_none_of_them_changed(baked_file):
    scene = reopen(baked_file)
    replaced = (".Extras", "Mia Idle")  # a crowd's hidden tables, and clips that characters share
    before = {
        b.name_full: b.session_uid for b in read_record(scene) if not b.name.startswith(replaced)
    }
    scene.objects["Mia"].location.y += 0.02
    scene.frame_set(17)
    bpy.ops.offbook.bake()
    assert {block.session_uid for block in read_record(scene)} >= set(before.values())
    assert {block.name: changes(block) for block in read_record(scene) if changes(block)} == {}
    bpy.ops.offbook.clear()
    assert read_record(scene) == {}
