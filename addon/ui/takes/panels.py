"""The panels for working on a bake."""

from typing import Any

from ...baked.store import take_fingerprint
from ...scene.timeline import current_frame
from ..widgets import RowList, SidebarPanel, has_agent, paragraph
from . import keeping, noting, picking, route, searching
from .looking import explain, label_of, picked
from .settings import CHARACTER_NOTES, NOTE_KINDS

NOTE_LOOKS = {name: (label, icon) for name, label, _, icon, _ in NOTE_KINDS}
NOTE_SETTINGS = {
    "DELAY": ("frames",),
    "SHIFT": ("offset",),
    "ROUTE": ("curve",),
    "PROMOTE": ("stand_in",),
    "RETIME": ("first",),
    "WAYPOINT": ("location",),
    "MARK": ("location", "is_turned", "heading"),
}


class OFFBOOK_UL_notes(RowList):
    def draw_row(self, context: Any, layout: Any, item: Any, index: int) -> None:
        label, kind_icon = NOTE_LOOKS[item.kind]
        layout.use_property_split = False
        layout.prop(item, "enabled", text="")
        row = layout.row()
        row.alignment = "LEFT"
        text = f"{label_of(item.object, item.member)}: {label} {item.label}".rstrip()
        row.operator("offbook.show_note", text=text, icon=kind_icon, emboss=False).index = index


class OFFBOOK_PT_notes(SidebarPanel):
    bl_label = "Notes"
    bl_parent_id = "OFFBOOK_PT_direct"
    bl_order = 1
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(take_fingerprint(context.scene) or context.scene.offbook.notes)

    def draw(self, context: Any) -> None:
        layout, settings = self.form(), context.scene.offbook
        holder, row = picked(context)
        is_crowd = holder is not None and holder.offbook.role == "CROWD"
        line = layout.row(align=True)
        name = "Pick a Character" if row is None else label_of(holder, settings.picked_member)
        line.operator("offbook.pick_character", text=name, icon="EYEDROPPER")
        line.operator("offbook.toggle_route", text="", icon="OVERLAY", depress=route.ROUTE.shown)
        grid = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
        for kind, label, _, icon, _ in CHARACTER_NOTES:
            cell = grid.row(align=True)
            cell.enabled = is_crowd or kind != "PROMOTE"
            cell.operator("offbook.add_note", text=label, icon=icon).kind = kind
        if settings.notes:
            self._draw_notes(layout, settings)
            layout.operator("offbook.apply_notes", icon="CHECKMARK")
        layout.prop(settings, "approved")

    def _draw_notes(self, layout: Any, settings: Any) -> None:
        line = layout.row()
        line.template_list(
            "OFFBOOK_UL_notes", "", settings, "notes", settings, "active_note", rows=3
        )
        line.operator("offbook.remove_note", text="", icon="REMOVE")
        if settings.active_note < len(settings.notes):
            note = settings.notes[settings.active_note]
            is_crowd = note.object is not None and note.object.offbook.role == "CROWD"
            by_kind = NOTE_SETTINGS | {"LOOK": ("look" if is_crowd else "stand_in",)}
            for name in by_kind.get(note.kind, ()):
                layout.prop(note, name)


class OFFBOOK_PT_why(SidebarPanel):
    bl_label = "Why?"
    bl_parent_id = "OFFBOOK_PT_notes"

    def draw(self, context: Any) -> None:
        layout, answer = self.form(), explain(context)
        if answer is None:
            paragraph(context, layout, "Pick a character to see what it is doing, and why.")
            return
        for heading, words in (("Led by", answer.mind), ("Order", answer.order), *answer.reasons):
            paragraph(context, layout, f"{heading}: {words}")


class OFFBOOK_PT_review(SidebarPanel):
    bl_label = "Review"
    bl_parent_id = "OFFBOOK_PT_notes"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Any) -> None:
        layout, settings = self.form(), context.scene.offbook
        layout.operator("offbook.review", text="Find Blemishes", icon="VIEWZOOM")
        if settings.blemishes:
            layout.template_list(
                "OFFBOOK_UL_messages",
                "blemishes",
                settings,
                "blemishes",
                settings,
                "active_blemish",
            )
            shown = settings.blemishes[min(settings.active_blemish, len(settings.blemishes) - 1)]
            paragraph(context, layout, shown.text)


class OFFBOOK_PT_takes(SidebarPanel):
    bl_label = "Takes"
    bl_parent_id = "OFFBOOK_PT_direct"
    bl_order = 6
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return has_agent(context.scene)

    def draw(self, context: Any) -> None:
        layout, settings = self.form(), context.scene.offbook
        column = layout.column()
        column.enabled = bool(take_fingerprint(context.scene))
        column.operator("offbook.bake_from", text=f"Bake From Frame {current_frame(context.scene)}")
        column.operator("offbook.save_take", icon="ADD")
        if settings.takes:
            line = layout.row()
            line.template_list(
                "UI_UL_list", "takes", settings, "takes", settings, "active_take", rows=3
            )
            line.operator("offbook.remove_take", text="", icon="REMOVE")
            layout.operator("offbook.switch_take")


CLASSES = (
    *picking.CLASSES,
    *route.CLASSES,
    *keeping.CLASSES,
    *noting.CLASSES,
    OFFBOOK_UL_notes,
    OFFBOOK_PT_notes,
    OFFBOOK_PT_why,
    OFFBOOK_PT_review,
    OFFBOOK_PT_takes,
    *searching.CLASSES,
)
