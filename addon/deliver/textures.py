"""Saves a USD's textures in a folder of its own, since the format cannot hold them.

Blender's exporter would put them in "textures", over whatever the animator keeps there.
"""

import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import bpy
import numpy as np

from ...core.world.saving import Drafts, blender_writing, check_written
from .recording import Surface

TILE = "<UDIM>"
LONGEST_FILE_NAME = 50  # letters
ENDINGS = {"JPEG": ".jpg", "OPEN_EXR": ".exr", "TIFF": ".tif", "TARGA": ".tga", "HDR": ".hdr"}
ENDINGS |= {"TARGA_RAW": ".tga", "BMP": ".bmp", "WEBP": ".webp", "PNG": ".png"}


class Textures:
    """The copies of materials that it makes are added to `made`, for the caller to remove."""

    def __init__(self, drafts: Drafts, made: list[Any]) -> None:
        self._folder = Path(f"{drafts.main.stem}_textures")
        self._drafts, self._made = drafts, made
        self._copies: dict[Any, Any] = {}
        self._places: dict[Any, Path] = {}
        self._stems: set[str] = set()
        self.names: dict[Any, str] = {}
        """The name that each material should have, which its original has for now."""

    def carry(self, surfaces: list[Surface]) -> None:
        for materials in (surface.mesh.materials for surface in surfaces):
            for slot, material in enumerate(materials):
                if material and _has_images(material.node_tree):
                    materials[slot] = self._copy(material)
                    self.names[materials[slot]] = material.name
        root = self._drafts.main.parent if self.are_relative else self._drafts.home.absolute()
        for image, place in self._places.items():
            image.filepath_raw = str(root / place)

    @property
    def are_relative(self) -> bool:
        """The exporter cannot write a relative path to UDIM tiles that a reader would follow."""
        return all(image.source != "TILED" for image in self._places)

    def _copy(self, block: Any) -> Any:
        """Of a material or a node group, with its images in their new place."""
        if block not in self._copies:
            copy = self._copies[block] = block.copy()
            self._made.append(copy)
            for node in getattr(copy, "node_tree", copy).nodes:
                if node.type == "TEX_IMAGE" and node.image:
                    node.image = self._image(node.image)
                elif node.type == "GROUP" and _has_images(node.node_tree):
                    node.node_tree = self._copy(node.node_tree)
        return self._copies[block]

    def _image(self, image: Any) -> Any:
        """A movie is left out, and so is an image whose file is missing."""
        if image not in self._copies:
            with TemporaryDirectory() as folder:
                tiles = _tiles_of(image, Path(folder))
                self._copies[image] = self._save(image, tiles) if tiles else image
        return self._copies[image]

    def _save(self, image: Any, tiles: dict[int, Path]) -> Any:
        first = next(iter(tiles.values()))
        stem, ending = self._free_stem(image), first.suffix
        name = f"{stem}.{TILE}{ending}" if image.source == "TILED" else stem + ending
        for number, file in tiles.items():
            place = self._folder / name.replace(TILE, str(number))
            shutil.copyfile(file, self._drafts.side_file(place))
        moved: Any = bpy.data.images.load(str(first))
        self._made.append(moved)
        moved.source = "TILED" if image.source == "TILED" else "FILE"
        self._places[moved] = self._folder / name
        moved.colorspace_settings.name = image.colorspace_settings.name
        moved.alpha_mode = image.alpha_mode
        return moved

    def _free_stem(self, image: Any) -> str:
        plain = re.sub(r"\W", "_", re.sub(r"\.[a-zA-Z]{3,4}$", "", image.name))[:LONGEST_FILE_NAME]
        stem, count = plain, 1
        while stem.casefold() in self._stems:
            count += 1
            stem = f"{plain}_{count}"
        self._stems.add(stem.casefold())
        return stem


def _has_images(tree: Any) -> bool:
    return any(
        _has_images(node.node_tree) if node.type == "GROUP" else node.type == "TEX_IMAGE"
        for node in (tree.nodes if tree else ())
    )


def _tiles_of(image: Any, scratch: Path) -> dict[int, Path]:
    """A file for each tile, by its number. Most images have one."""
    if image.source in {"MOVIE", "VIEWER"}:
        return {}
    is_painted = image.is_dirty and image.source != "TILED"
    if image.source == "GENERATED" or is_painted:
        return {0: _from_pixels(image, scratch)}
    path = Path(bpy.path.abspath(image.filepath, library=image.library))
    if image.packed_files:
        ending = ENDINGS.get(image.file_format) if image.size[0] else None
        files: dict[int, Path] = {}
        for packed in image.packed_files:
            file = files[packed.tile_number] = scratch / f"{len(files)}{ending or path.suffix}"
            file.write_bytes(packed.packed_file.data)
        return files if image.source == "TILED" else {0: files.popitem()[1]}
    numbers = [tile.number for tile in image.tiles]
    tiles = {number: Path(str(path).replace(TILE, str(number))) for number in numbers}
    return {number: file for number, file in tiles.items() if file.is_file()}


def _from_pixels(image: Any, scratch: Path) -> Path:
    """Through another image, since saving this one would mark its paint as saved."""
    pixels = np.empty(len(image.pixels), dtype=np.float32)
    image.pixels.foreach_get(pixels)
    width, height = image.size
    copy: Any = bpy.data.images.new("Copy", width, height, alpha=True, float_buffer=image.is_float)
    try:
        copy.colorspace_settings.name = image.colorspace_settings.name
        copy.pixels.foreach_set(pixels)
        copy.file_format = "OPEN_EXR" if image.is_float else "PNG"
        file = scratch / f"pixels{ENDINGS[copy.file_format]}"
        with blender_writing():
            copy.save(filepath=str(file))
    finally:
        bpy.data.images.remove(copy)
    check_written(file)
    return file
