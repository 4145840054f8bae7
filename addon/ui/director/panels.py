"""The Film panel and its shot list."""

from typing import Any

import bpy

from ....core.camera.vocabulary import BROKEN, Rule, Size
from ...bake.filming.listing import equipment_in, shot_name, shot_of
from ...bake.filming.storyboard import describe
from ..selection import active_holder
from ..widgets import RowList, SidebarPanel, paragraph
from . import operators, own_style

SHORT_SIZES = dict(zip(Size, ("ECU", "CU", "MCU", "MS", "FS", "LS", "ELS"), strict=True))
FILMED_ROLES = {"AGENT", "HERO", "CROWD"}


class OFFBOOK_PT_director(SidebarPanel):
    bl_label = "Film"
    bl_order = 3
    bl_options = {"DEFAULT_CLOSED"}

    def draw_header(self, context: Any) -> None:
        layout: Any = self.layout
        layout.prop(context.scene.offbook, "use_director", text="")

    def draw(self, context: Any) -> None:
        layout, settings = self.form(), context.scene.offbook
        layout.prop(settings, "film_style")
        column = layout.column(align=True)
        for name in ("shot_length", "closeness", "camera_movement"):
            column.prop(settings, name, slider=name != "shot_length")
        column = layout.column(align=True)
        column.prop(settings, "shortest_lens", text="Lenses From")
        column.prop(settings, "longest_lens", text="To")
        if context.object is not None:
            holder, role = active_holder(context)
            if role in FILMED_ROLES:
                layout.prop(holder.offbook, "importance", text=f"{holder.name} Matters")
        layout.prop(settings, "use_lights")
        row = layout.row()
        row.scale_y = 1.3
        row.operator(
            "offbook.film", text="Film Again" if settings.shots else "Film", icon="CAMERA_DATA"
        )


class OFFBOOK_UL_shots(RowList):
    def draw_row(self, context: Any, layout: Any, item: Any, index: int) -> None:
        row = layout.row(align=True)
        look = {"text": "", "icon": "ERROR" if item.broken else "PLAY", "emboss": False}
        row.operator("offbook.go_to_shot", **look).index = index
        split = row.split(factor=0.46, align=True)
        split.label(text=f"{index + 1}  {item.first}-{item.last}")
        split = split.split(factor=0.56, align=True)
        menu, size = split.row(), SHORT_SIZES[Size[item.size]]
        menu.emboss = "PULLDOWN_MENU"  # an arrow would leave room for one letter
        menu.operator_menu_enum("offbook.resize_shot", "size", text=size).index = index
        split.label(text=item.subject)
        row.prop(
            item, "locked", text="", icon="LOCKED" if item.locked else "UNLOCKED", emboss=False
        )


class OFFBOOK_MT_own_cameras(bpy.types.Menu):
    """Show this shot through a camera of your own, and lock it"""

    bl_label = "Use Own Camera"

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        listed = equipment_in(context.scene)
        cameras = [
            obj for obj in context.scene.objects if obj.type == "CAMERA" and obj not in listed
        ]
        for camera in cameras:
            layout.operator("offbook.use_camera", text=camera.name).camera = camera.name
        if not cameras:
            layout.label(text="Add a camera to the scene first")


class OFFBOOK_PT_shots(SidebarPanel):
    bl_label = "Shots"
    bl_parent_id = "OFFBOOK_PT_director"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return len(context.scene.offbook.shots) > 0

    def draw(self, context: Any) -> None:
        layout, settings = self.form(), context.scene.offbook
        layout.template_list("OFFBOOK_UL_shots", "", settings, "shots", settings, "active_shot")
        index = min(settings.active_shot, len(settings.shots) - 1)
        shot, box = shot_of(settings.shots[index]), layout.box()
        paragraph(context, box, f"{shot_name(index)}, on {shot.subject}. {describe(shot)}.")
        paragraph(context, box, shot.reason)
        for rule in shot.broken:
            warning = box.column()
            warning.alert = True
            paragraph(context, warning, f"{BROKEN[Rule(rule)]}.")
        column = layout.column(align=True)
        row = column.row(align=True)
        row.operator("offbook.another_angle")
        row.operator("offbook.move_cut")
        column.menu("OFFBOOK_MT_own_cameras")
        column = layout.column(align=True)
        row = column.row(align=True)
        row.operator("offbook.storyboard", text="Storyboard", icon="IMAGE_DATA")
        row.operator("offbook.preview_video", text="Video", icon="FILE_MOVIE")
        column.operator("offbook.lay_out_edit", icon="SEQUENCE")


class OFFBOOK_UL_camera_events(RowList):
    def draw_row(self, context: Any, layout: Any, item: Any, index: int) -> None:
        layout.alert = not (item.who and item.whom)
        relation = "near" if item.relation == "NEAR" else "far from"
        layout.label(text=f"{index + 1}. {item.who or '?'} {relation} {item.whom or '?'}")


class OFFBOOK_PT_camera_events(SidebarPanel):
    bl_label = "Watch For"
    bl_parent_id = "OFFBOOK_PT_director"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Any) -> None:
        layout, settings = self.form(), context.scene.offbook
        row = layout.row()
        lists = settings, "camera_events", settings, "active_camera_event"
        row.template_list("OFFBOOK_UL_camera_events", "", *lists, rows=2)
        buttons = row.column(align=True)
        buttons.operator("offbook.add_camera_event", text="", icon="ADD")
        buttons.operator("offbook.remove_camera_event", text="", icon="REMOVE")
        if 0 <= settings.active_camera_event < len(settings.camera_events):
            event, column = settings.camera_events[settings.active_camera_event], layout.column()
            for name in ("who", "relation", "whom", "distance"):
                column.prop(event, name)


class OFFBOOK_PT_camera_texts(SidebarPanel):
    bl_label = "Own Style"
    bl_parent_id = "OFFBOOK_PT_director"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Any) -> None:
        layout, settings = self.form(), context.scene.offbook
        for name, kind in (("camera_script", "IDIOMS"), ("camera_program", "PROGRAM")):
            row = layout.row(align=True)
            row.prop(settings, name)
            row.operator("offbook.copy_camera_preset", text="", icon="DUPLICATE").kind = kind


CLASSES = (
    *operators.CLASSES,
    *own_style.CLASSES,
    OFFBOOK_UL_shots,
    OFFBOOK_UL_camera_events,
    OFFBOOK_MT_own_cameras,
    OFFBOOK_PT_director,
    OFFBOOK_PT_shots,
    OFFBOOK_PT_camera_events,
    OFFBOOK_PT_camera_texts,
)
