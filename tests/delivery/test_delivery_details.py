"""A glTF's times, and a USD's textures."""

import json
import shutil
import struct
from pathlib import Path

import bpy
import numpy as np
import pytest
from delivery_watching import census, export, import_afresh, skip_gltf_on_the_oldest
from support.disks import room_for
from support.staging import agent, bake, ground, key

RED, GREEN, BLUE = (1, 0, 0, 1), (0, 1, 0, 1), (0, 0, 1, 1)


def key_times(path):
    data = path.read_bytes()
    [length] = struct.unpack_from("<I", data, 12)
    document, binary = json.loads(data[20 : 20 + length]), data[28 + length :]
    [animation] = document["animations"]
    for sampler in animation["samplers"]:
        accessor = document["accessors"][sampler["input"]]
        start = document["bufferViews"][accessor["bufferView"]].get("byteOffset", 0)
        times = np.frombuffer(binary, "<f4", accessor["count"], start)
        assert (accessor["min"], accessor["max"]) == ([times[0]], [times[-1]])
        yield times


@pytest.mark.every_blender
@pytest.mark.parametrize(
    ("fps", "base", "first"), [(24, 1.001, 1), (25, 2, 0), (24, 1, 1001), (30, 1.001, 86_400)]
)
def test_a_gltf_starts_at_zero_and_is_as_long_as_the_shot(scene, tmp_path, fps, base, first):
    skip_gltf_on_the_oldest()
    scene.render.fps, scene.render.fps_base = fps, base
    scene.frame_end, scene.frame_start = first + 30, first
    ground(5)
    mia = agent((-4, 0), (4, 0))
    mia.shape_key_add()
    smile = mia.shape_key_add()
    smile.data[0].co.z -= 0.2
    key(smile, "value", {first: 0, first + 30: 1})
    bake()
    channels = list(key_times(export(tmp_path, "GLTF")))
    assert max(channels, key=len) == pytest.approx(np.arange(31) * base / fps, abs=1e-6)
    for times in channels:
        assert times[[0, -1]] == pytest.approx([0, 30 * base / fps], abs=1e-6)


def picture(name, colour, path=None):
    image = bpy.data.images.new(name, 4, 4)
    image.pixels = colour * 16
    if path:
        path.parent.mkdir(exist_ok=True)
        image.filepath_raw = str(path)
        image.save()
    return image


def dress(obj, name, image):
    material = bpy.data.materials.new(name)
    if material.node_tree is None:
        material.use_nodes = True
    tree = material.node_tree
    node = tree.nodes.new("ShaderNodeTexImage")
    node.image = image
    tree.links.new(node.outputs[0], tree.nodes["Principled BSDF"].inputs["Base Color"])
    obj.data.materials.append(material)
    obj.data.uv_layers.new()


def packed(name, colour, path):
    """As in a download: its file is on someone else's computer."""
    image = picture(name, colour, path)
    image.pack()
    path.unlink()
    return image


def image_of(material):
    [node] = (each for each in material.node_tree.nodes if each.type == "TEX_IMAGE")
    return node.image


@pytest.mark.every_blender
def test_a_usd_carries_its_textures_wherever_it_is_moved(scene, tmp_path):
    folder = tmp_path / "shot"
    folder.mkdir()
    painted = picture("Painted", RED, folder / "textures" / "painted.png")
    painted.pixels = GREEN * 16
    generated = bpy.data.images.new("Plain", 4, 4)
    generated.generated_color = BLUE
    images = {
        "Packed": (packed("../skin.png", RED, tmp_path / "skin.png"), RED),
        "Namesake": (packed("___Skin", BLUE, tmp_path / "skin.png"), BLUE),
        "Outside": (picture("Wood", GREEN, folder / "textures" / "skin.png"), GREEN),
        "Painted": (painted, GREEN),
        "Generated": (generated, BLUE),
    }
    ground(5)
    for place, (name, (image, _)) in enumerate(images.items()):
        dress(agent((place - 3, 0), (place - 3, 3), name=name), name, image)
    bake(0.1)
    own = {path: path.read_bytes() for path in (folder / "textures").iterdir()}
    before = census(), [(each.name, each.filepath, each.is_dirty) for each in bpy.data.images]
    export(folder, "USD")
    assert before == (census(), [(i.name, i.filepath, i.is_dirty) for i in bpy.data.images])
    assert own == {path: path.read_bytes() for path in (folder / "textures").iterdir()}

    shutil.rmtree(folder / "textures")
    import_afresh(folder.rename(tmp_path / "farm") / "USD.usdc")
    for name, (_, colour) in images.items():
        assert image_of(bpy.data.materials[name]).pixels[:4] == pytest.approx(colour, abs=0.01)


@pytest.mark.every_blender
def test_a_usd_carries_every_tile_of_a_packed_udim(scene, tmp_path):
    for number, colour in {1001: RED, 1002: BLUE}.items():
        picture("Tile", colour, tmp_path / "own" / f"skin.{number}.png")
    tiles = {path.name: path.read_bytes() for path in (tmp_path / "own").iterdir()}
    bpy.ops.image.open(filepath=str(tmp_path / "own" / "skin.1001.png"))
    [image] = (each for each in bpy.data.images if each.source == "TILED")
    image.name = "skin"
    image.pack()
    shutil.rmtree(tmp_path / "own")
    ground(5)
    dress(agent((0, 0), (3, 0)), "Skin", image)
    bake(0.1)
    import_afresh(export(tmp_path, "USD"))
    assert tiles == {path.name: path.read_bytes() for path in (tmp_path / "USD_textures").iterdir()}
    assert Path(image_of(bpy.data.materials["Skin"]).filepath).name == "skin.<UDIM>.png"


def test_textures_arrive_with_their_usd_or_not_at_all(scene, tmp_path):
    ground(5)
    dress(agent((0, 0), (3, 0)), "Skin", packed("Skin", RED, tmp_path / "skin.png"))
    bake(0.1)
    with pytest.raises(RuntimeError, match="was not saved"), room_for(2_000):
        export(tmp_path, "USD")
    assert not list(tmp_path.iterdir())
    export(tmp_path, "USD")
    texture = tmp_path / "USD_textures" / "Skin.png"
    texture.write_text("yesterday's")
    with pytest.raises(RuntimeError, match="was not saved"), room_for(2_000):
        export(tmp_path, "USD")
    assert [path.read_text() for path in texture.parent.iterdir()] == ["yesterday's"]
