"""A sample's frame range, light and camera."""

import math
from typing import Any

import bpy
from mathutils import Vector

from ...addon.models.model import Point
from ...addon.models.palette import linear, node_of
from .layout import Layout

FRAME_RATE = 24
SUNLIGHT, SKYLIGHT, LAMPLIGHT = "ffe6bd", "dbe9ff", "ffe8c4"


def frames(seconds: float) -> int:
    return round(seconds * FRAME_RATE)


class Shoot:
    """Sets a scene up to be rendered with EEVEE or Cycles."""

    def __init__(self, scene: Any, seconds: float) -> None:
        self._scene = scene
        self._layout = Layout(scene, "Camera and Lights")
        scene.render.fps, scene.render.fps_base = FRAME_RATE, 1.0
        scene.frame_start, scene.frame_end = 1, frames(seconds)
        scene.render.resolution_x, scene.render.resolution_y = 1920, 1080
        scene.view_settings.view_transform = "AgX"
        scene.view_settings.look = "AgX - Medium High Contrast"
        scene.eevee.use_raytracing = True

    def daylight(self, towards: Point, sun: float, sky: float) -> None:
        """An even sky, and a sun that shines along a direction."""
        world: Any = bpy.data.worlds.new("Sky")
        world.color = linear(SKYLIGHT)
        background = node_of(world, "BACKGROUND").inputs
        background["Color"].default_value = (*linear(SKYLIGHT), 1.0)
        background["Strength"].default_value = sky
        self._scene.world = world
        light: Any = bpy.data.lights.new("Sun", "SUN")
        light.color, light.energy, light.angle = linear(SUNLIGHT), sun, math.radians(0.8)
        _aim(self._layout.put(light, (0, 0, 12)), Vector(towards))

    def downlights(self, *places: Point, watts: float) -> None:
        light: Any = bpy.data.lights.new("Downlight", "AREA")
        light.color, light.energy = linear(LAMPLIGHT), watts
        light.shape, light.size = "DISK", 0.8
        self._layout.put_each(light, *places)

    def camera(self, at: Point, looking_at: Point, lens: float) -> None:
        """A level camera. Its lens is shifted, not tilted, so that upright lines stay upright."""
        sight = Vector(looking_at) - Vector(at)
        camera: Any = bpy.data.cameras.new("Camera")
        camera.lens = lens
        camera.shift_y = sight.z / sight.xy.length * lens / camera.sensor_width
        self._scene.camera = self._layout.put(camera, at)
        _aim(self._scene.camera, sight.xy.to_3d())


def _aim(placed: Any, direction: Any) -> None:
    placed.rotation_euler = direction.to_track_quat("-Z", "Y").to_euler()
