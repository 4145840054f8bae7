"""Sets with the built-in Person for a cast, and a way to act a story for as long as it lasts."""

import math
from dataclasses import dataclass
from itertools import pairwise

import bpy
import numpy as np
from support.shapes import block
from support.staging import mesh_object

from offbook.addon.bake.job import router_for
from offbook.addon.bake.stories import staged
from offbook.addon.cast import build_character
from offbook.addon.scene.read import read_scene
from offbook.core.minds.story import Stories
from offbook.core.sim.recording import Recorder
from offbook.core.sim.state import begin
from offbook.core.sim.step import step
from offbook.core.vocabulary.percepts.ledger import Ledger
from offbook.core.world.messages import Level
from offbook.core.world.work import finish
from offbook.sample_scenes import cafe

"""The measures of rigs, which go by their contents, so that each build is measured once."""


def person(name, at, facing=0.0, speed=None, kind="HUMAN", variant=0):
    """`facing` is degrees anticlockwise from +X."""
    rig = build_character(kind, bpy.context.scene.collection, variant)
    rig.name, rig.children[0].name, rig.offbook.role = name, f"{name} Body", "AGENT"
    rig.location, rig.rotation_euler.z = (*at, 0)[:3], math.radians(facing + 90)
    if speed:
        rig.offbook.speed = speed
    return rig


def cafe_set(scene):
    """With the Café sample's own cast."""
    cafe.build_set(scene)
    for name, at, turn, variant in cafe.CAST:
        person(name, at, turn - 90, variant=variant)


def thing(name, at, size=(0.08, 0.08, 0.1), colour=None, turn=0.0):
    x, y, z = size
    obj = mesh_object(name, block(-x / 2, -y / 2, x / 2, y / 2, 0, z))
    obj.location, obj.rotation_euler.z = (*at, 0)[:3], math.radians(turn)
    if colour:
        material = bpy.data.materials.new("Paint")
        material.diffuse_color = (*colour, 1)
        obj.data.materials.append(material)
    return obj


def room(name, corners):
    fan = [(corners[0], a, b) for a, b in pairwise(corners[1:])]
    return mesh_object(name, [[(*point, 0) for point in triangle] for triangle in fan], "PLACE")


def tell(text, owner=None):
    block = bpy.data.texts.new(owner.name if owner else "Story")
    block.from_string(text)
    (owner or bpy.context.scene).offbook.story = block
    return block


def check(text):
    """The warnings."""
    tell(text)
    assert bpy.ops.offbook.check_story() == {"FINISHED"}
    return [each.text for each in bpy.context.scene.offbook.messages if each.level != "INFO"]


def refers_to(line=1):
    rows = bpy.context.scene.offbook.story_lines
    return next(row for row in rows if row.line == line).refers_to.split("\n")


@dataclass
class Acted:
    view: object
    take: object

    @property
    def warnings(self):
        return [each.text for each in self.take.messages if each.level != Level.INFO]

    @property
    def ledger(self):
        return Ledger.of(self.take.events)

    def row(self, name):
        return [each.name for each in self.view.stage.characters].index(name)

    def at(self, name):
        """Where a character's feet, or the middle of a thing's underside, end up."""
        things = self.view.things
        things.sense(self.view.bodies, self.view.step)
        named = [k for k in range(len(things)) if things.name(k) == name]
        return things.position[named[0]]

    def gap(self, name, other):
        there = self.at(other) if isinstance(other, str) else np.array(other)
        return float(np.linalg.norm(self.at(name)[:2] - there[:2]))

    def off_facing(self, name, other):
        """Degrees by which a character fails to face something."""
        way = self.at(other) - self.at(name)
        turn = math.atan2(way[1], way[0]) - self.view.bodies.heading[self.row(name)]
        return abs(math.degrees((turn + math.pi) % math.tau - math.pi))

    def held_by(self, name):
        return sorted(each for each, row in self.ledger.holders.items() if row == self.row(name))

    def seat_of(self, name):
        return self.ledger.seats.get(self.row(name))

    def did(self, kind):
        return [event.target for event in self.take.events if event.kind == kind]

    def span(self, line, verb=None):
        return next(s for s in self.take.spans if s.line == line and verb in (None, s.verb))


def read(seconds=90, everything=False):
    scene = bpy.context.scene
    scene.frame_end = round(seconds * scene.render.fps)
    with staged(scene):
        return finish(read_scene(scene, everything=everything)).stage


def act(text=None, seconds=90):
    if text is not None:
        tell(text)
    return act_on(read(seconds))


def act_on(stage):
    state, recorder = finish(begin(stage, router_for(stage.scenery))), Recorder(stage)
    recorder.record(state)
    while state.view.step < stage.clock.steps - 1:
        finish(step(state))
        recorder.record(state)
        if state.mind(Stories).is_over and state.view.step > 1:
            break
    return Acted(state.view, recorder.take(state))
