"""An emitter's settings. Their names are stored in users' files, and can never change."""

import bpy
from bpy.props import BoolProperty, FloatProperty, IntProperty, PointerProperty

from ...scene.emitters import MOST_SCATTERED
from ..options import FIXED, LENGTH


class EmitterSettings:
    emits: PointerProperty(
        name="Scatters",
        description="The prop, such as a crumb, that it scatters copies of",
        type=bpy.types.Object,
        **FIXED,
    )
    emit_count: IntProperty(
        name="Count",
        description="How many copies to scatter, at an even rate",
        default=20,
        min=0,
        max=MOST_SCATTERED,
        soft_max=500,
        **FIXED,
    )
    emit_start: IntProperty(
        name="Start Frame", description="When the first leaves. 0 is the start", **FIXED
    )
    emit_end: IntProperty(
        name="End Frame", description="When the last leaves. 0 is the end of the shot", **FIXED
    )
    emit_spread: FloatProperty(
        name="Spread",
        description="How far they are tossed. A Place scatters over its own area instead",
        default=1.0,
        **LENGTH,
    )
    emit_falls: BoolProperty(
        name="Fall",
        description="They fall to the ground. Turn it off for food that floats in water",
        default=True,
        **FIXED,
    )
