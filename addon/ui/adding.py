"""Operators that add things: built-in characters and sample scenes."""

from typing import Any

import bpy
from bpy.props import EnumProperty, IntProperty

from ..cast import KINDS, build_character
from ..spatial.geometry import metres_per_unit
from .selection import select_only

NEXT_VARIANT = -1


class OFFBOOK_OT_add_character(bpy.types.Operator):
    """Add a rigged, animated character at the 3D cursor, as an agent"""

    bl_idname = "offbook.add_character"
    bl_label = "Add Character"
    bl_options = {"REGISTER", "UNDO"}

    kind: EnumProperty(
        name="Kind", items=[(k.identifier, k.label, k.description, k.number) for k in KINDS]
    )
    variant: IntProperty(
        name="Variant",
        description="Its build and colours. -1 takes the next that the scene does not have",
        default=NEXT_VARIANT,
        min=NEXT_VARIANT,
        options={"SKIP_SAVE"},
    )

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(context.mode == "OBJECT")

    def execute(self, context: Any) -> Any:
        scene = context.scene
        if self.variant == NEXT_VARIANT:
            self.variant = sum(obj.get("offbook_kind") == self.kind for obj in scene.objects)
        collection = context.collection
        if collection.library or collection.override_library:
            collection = scene.collection
        character = build_character(self.kind, collection, self.variant)
        character["offbook_kind"], character.offbook.role = self.kind, "AGENT"
        if self.kind == "CAR":  # which has no clips to tell it by
            character.offbook.locomotion = {"DRIVE"}
        character.location = scene.cursor.location
        character.scale /= metres_per_unit(scene)
        context.view_layer.update()
        select_only(context, character)
        return {"FINISHED"}


def add_menu_entry(menu: Any, _: Any) -> None:
    menu.layout.operator_menu_enum(
        "offbook.add_character", "kind", text="Offbook", icon="OUTLINER_OB_ARMATURE"
    )


CLASSES = (OFFBOOK_OT_add_character,)
