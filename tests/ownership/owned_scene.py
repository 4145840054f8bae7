"""One short scene in which a bake writes every kind of datablock that it can."""

import wave

import bpy
import numpy as np
from support.everything import text
from support.staging import agent, empty, goal, ground, wall

STORY = 'Table desk\ndesk at Corner\nMia says "Hello". Meanwhile, Mia picks up the cup.'
RATE = 8000


def record(path, seconds=0.5):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        tone = np.sin(2 * np.pi * 440 * np.arange(seconds * RATE) / RATE) * 12_000
        file.writeframes(tone.astype("<i2").tobytes())


def build(scene, folder):
    """A rig with a mouth, a prop, a stand-in, an emitter, a crowd, sound, subtitles and a film."""
    ground(5)
    bpy.ops.offbook.add_character(kind="HUMAN")
    mia = bpy.context.object
    mia.name = "Mia"
    for name in ("Basis", "jawOpen"):
        mia.children[0].shape_key_add(name=name).value = 0
    wall(-0.05, -0.5, 0.05, -0.4, 0, 0.9, name="Stool")
    wall(-0.03, -0.48, 0.03, -0.42, 0.9, 1, name="Cup", role="PROP")
    empty((-3, -3), "Corner")
    record(folder / "1.wav")
    settings = scene.offbook
    settings.story, settings.recordings = text(STORY), str(folder)
    spill = empty((3, -0.3, 0.1), "Spill").offbook
    spill.emits, spill.emit_count = wall(4, 4, 4.04, 4.04, 0, 0.04, name="Feed", role="PROP"), 1
    cast, model = bpy.data.collections.new("Cast"), agent((4, -4), name="Model", role="AUTO")
    cast.objects.link(model)
    model.data.materials.append(bpy.data.materials.new("Coat"))
    extras = wall(-4, 2, -2, 4, 0, 0, name="Extras", role="CROWD")
    extras.offbook.count, extras.offbook.cast = 2, cast
    goal(extras, "GO_TO", empty((4, 3)))
    settings.use_director = settings.use_lights = settings.use_subtitles = True
    scene.frame_end = 48
