"""The scenes that the director must be able to film, with plain prisms or with the cast."""

import math

import bpy
from support.staging import agent, empty, goal, ground, key, mesh_object, wall

from offbook.addon.cast import build_character

ASPECTS = {"16:9": (1920, 1080), "2.39:1": (2048, 858), "9:16": (1080, 1920)}


def shape(scene, aspect):
    scene.render.resolution_x, scene.render.resolution_y = ASPECTS[aspect]


def person(name, at, facing, kind=None, role="HERO", variant=0):
    """A prism, unless a kind of the built-in cast is given."""
    if kind:
        obj = build_character(kind, bpy.context.scene.collection, variant)
        obj.name, obj.location, obj.offbook.role = name, (*at, 0)[:3], role
    else:
        obj = agent(at, name=name, role=role)
    obj.rotation_euler.z = math.atan2(facing[1] - at[1], facing[0] - at[0]) + math.pi / 2
    return obj


def converse(scene, names, turns=(2.5, 2, 1.5, 7.5, 2, 1.2, 3.3)):
    """They speak in turn, for so many seconds each, as markers on the timeline say."""
    frame = scene.frame_start
    for turn, seconds in enumerate(turns):
        speaker, listener = (names[(turn + n) % len(names)] for n in (0, 1))
        scene.timeline_markers.new(f"{speaker} to {listener}", frame=frame)
        frame += round(seconds * scene.render.fps)
    scene.frame_end = frame - 1


def room(x, y, height=2.5, name="Room"):
    """Closed on all six sides."""
    (left, right), (front, back), t = x, y, 0.1
    wall(left, front, right, back, height, height + t, name=f"{name} Ceiling")
    for a in (left - t, right):
        wall(a, front, a + t, back, 0, height)
    for b in (front - t, back):
        wall(left, b, right, b + t, 0, height)


def two_talking(scene, kind=None, apart=1.5, turns=None):
    ground()
    person("Mia", (-apart / 2, 0), (1, 0), kind)
    person("Tom", (apart / 2, 0), (-1, 0), kind, variant=1)
    converse(scene, ("Mia", "Tom"), *([turns] if turns else []))


def stroll(scene, name="Mia", y=0.0, seconds=14, speed=1.3):
    hero = person(name, (-9, y), (0, y))
    scene.frame_end = 24 * seconds
    key(
        hero,
        "location",
        {f: (-9 + speed * f / 24, y, 0) for f in range(0, scene.frame_end + 13, 12)},
    )
    return hero


def small_room(scene, kind=None):
    two_talking(scene, kind, apart=1.3)
    room((-1.5, 1.5), (-1.5, 1.5))


def pillar(scene, kind=None):
    two_talking(scene, kind, apart=2.4)
    wall(-0.3, -0.3, 0.3, 0.3, 0, 3, name="Pillar")


def three_talking(scene, kind=None):
    ground()
    for variant, (name, at) in enumerate(
        {"Mia": (-0.9, 0), "Tom": (0.9, 0), "Ann": (0, 1.3)}.items()
    ):
        person(name, at, (0, 0.4), kind, variant=variant)
    converse(scene, ("Mia", "Tom", "Ann"))


def doorway_and_stairs(scene, kind=None):
    """From a low room, through a door, and up a flight in a hall."""
    ground(14)
    room((-6, 9), (-2.5, 2.5), height=5.5)
    wall(-6, -2.5, 0, 2.5, 2.6, 2.7, name="Low Ceiling")
    for front, back, sill in ((-2.5, -0.5, 0), (0.5, 2.5, 0), (-0.5, 0.5, 2.1)):
        wall(-0.1, front, 0.1, back, sill, 5.5)
    for step in range(14):
        wall(3 + 0.28 * step, 0.9, 9, 2.5, 0.17 * step, 0.17 * (step + 1), name="Stairs")
    mia = person("Mia", (-5, -1), (0, 0), kind, role="AGENT")
    goal(mia, "GO_TO", empty((8, 1.7, 14 * 0.17), "Landing"))
    scene.frame_end = 14 * scene.render.fps


def child_and_trex(scene, kind=None):
    ground(40)
    person("Kid", (-2.5, 0), (1, 0), "CHILD")
    person("Rex", (4.5, 0), (-1, 0), "TREX")
    converse(scene, ("Kid", "Rex"))


def hero_in_a_crowd(scene, kind=None, count=500):
    ground(30)
    hero = person("Mia", (-7, 0), (1, 0), kind)
    key(hero, "location", {1: (-7, 0, 0), 288: (7, 0, 0)})
    corners = [(-12, -10, 0), (12, -10, 0), (12, 10, 0), (-12, 10, 0)]
    crowd = mesh_object("Crowd", [corners[:3], [*corners[2:], corners[0]]], "CROWD")
    crowd.offbook.count = count
    goal(crowd, "WANDER")
    if kind is None:
        crowd.offbook.cast = bpy.data.collections.new("Cast")
        extra = agent((0, 0), name="Extra", role="AUTO")
        scene.collection.objects.unlink(extra)
        crowd.offbook.cast.objects.link(extra)
    scene.frame_end = 288


MUST_WORK = (small_room, pillar, three_talking, doorway_and_stairs, child_and_trex, hero_in_a_crowd)
