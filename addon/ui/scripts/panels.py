"""The Script panel, and the lists of its breakdown."""

from typing import Any

from ...scripts import home_of, made_scenes
from ..widgets import RowList, SidebarPanel, paragraph
from . import operators
from .settings import KINDS

ICONS = {identifier: icon for identifier, _, _, icon, _ in KINDS}
STAND_IN = "Stand-in"


def _script_of(context: Any) -> Any:
    return home_of(context.scene).offbook.script


def _has_several_plays(script: Any) -> bool:
    return bool(script.scenes[0].play != script.scenes[-1].play)


def _length(seconds: float) -> str:
    return f"{seconds / 60:.0f} min" if seconds > 90 else f"{seconds:.0f} s"


def _count(number: int, noun: str, plural: str = "s") -> str:
    return f"{number} {noun}{plural * (number != 1)}"


def _active_row(layout: Any, script: Any, kind: str) -> Any:
    """Draws one of the lists."""
    rows, active = getattr(script, kind), f"active_{kind}"
    layout.template_list(f"OFFBOOK_UL_script_{kind}", "", script, kind, script, active, rows=5)
    return rows[getattr(script, active)] if 0 <= getattr(script, active) < len(rows) else None


class OFFBOOK_UL_script_scenes(RowList):
    def draw_row(self, context: Any, layout: Any, item: Any, index: int) -> None:
        is_told = _has_several_plays(_script_of(context)) and not item.name.startswith(item.play)
        row = layout.row(align=True)
        row.prop(item, "is_picked", text="")
        row.label(text=f"{item.play}: {item.name}" if is_told else item.name, translate=False)
        if item.scene:
            is_shown = item.scene == context.scene
            icon = "RESTRICT_VIEW_OFF" if is_shown else "RESTRICT_VIEW_ON"
            row.operator(
                "offbook.show_script_scene", text="", icon=icon, emboss=False
            ).index = index


class _OfPickedScenes(RowList):
    """It lists only what the picked scenes have."""

    def filter_items(self, context: Any, data: Any, name: str) -> Any:
        picked = {str(number) for number, row in enumerate(data.scenes) if row.is_picked}
        sought = self.filter_name.casefold()
        shown = (
            sought in row.name.casefold() and not picked.isdisjoint(row.scenes.split())
            for row in getattr(data, name)
        )
        return [self.bitflag_filter_item * is_shown for is_shown in shown], []


def _matched(layout: Any, item: Any, otherwise: str) -> None:
    side = layout.row()
    side.alignment, side.active = "RIGHT", bool(item.object)
    side.label(text=item.object.name if item.object else otherwise, translate=False)


class OFFBOOK_UL_script_cast(_OfPickedScenes):
    def draw_row(self, context: Any, layout: Any, item: Any, index: int) -> None:
        layout.label(text=item.name, icon=ICONS[item.kind], translate=False)
        kind = layout.enum_item_name(item, "kind", item.kind)
        _matched(layout, item, f"= {item.same_as}" if item.same_as else kind)


class OFFBOOK_UL_script_places(_OfPickedScenes):
    def draw_row(self, context: Any, layout: Any, item: Any, index: int) -> None:
        layout.label(text=item.name, icon="WORLD" if item.is_exterior else "HOME", translate=False)
        _matched(layout, item, STAND_IN)


class OFFBOOK_UL_script_props(_OfPickedScenes):
    def draw_row(self, context: Any, layout: Any, item: Any, index: int) -> None:
        row = layout.row(align=True)
        row.prop(item, "is_used", text="")
        row.label(text=item.name, translate=False)
        _matched(layout, item, STAND_IN if item.is_used else "")


class OFFBOOK_PT_script(SidebarPanel):
    bl_label = "Script"
    bl_parent_id = "OFFBOOK_PT_direct"
    bl_order = 2
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Any) -> None:
        layout, script = self.form(), _script_of(context)
        layout.operator("offbook.import_script", icon="IMPORT")
        if not script.scenes:
            return
        picked = [row for row in script.scenes if row.is_picked]
        length = _length(sum(row.seconds for row in picked))
        summary = f"{len(picked)} of {_count(len(script.scenes), 'scene')}, about {length}"
        paragraph(context, layout, f"{script.name}: {summary}")
        column = layout.column(align=True)
        column.operator("offbook.make_script_scenes", icon="SCENE_DATA")
        later = column.column(align=True)
        later.enabled = bool(made_scenes(context.scene))
        later.operator("offbook.record_voices", icon="PLAY_SOUND").all_scenes = True
        later.operator("offbook.bake_script", icon="ACTION")
        later.operator("offbook.export_sequence", icon="FILE_MOVIE")


class _BreakdownPanel(SidebarPanel):
    bl_parent_id = "OFFBOOK_PT_script"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(_script_of(context).scenes)


class OFFBOOK_PT_script_scenes(_BreakdownPanel):
    bl_label = "Scenes"

    def draw(self, context: Any) -> None:
        script = _script_of(context)
        scene, layout = _active_row(self.layout, script, "scenes"), self.form()
        row = layout.row(align=True)
        for which in ("ALL", "NONE", "PLAY")[: 2 + _has_several_plays(script)]:
            text = "This Play" if which == "PLAY" else which.title()
            row.operator("offbook.pick_script_scenes", text=text).which = which
        if scene:
            about = f"{scene.place}, about {_length(scene.seconds)}. {scene.people or 'Nobody'}."
            paragraph(context, layout.box(), about)


class OFFBOOK_PT_script_cast(_BreakdownPanel):
    bl_label = "Cast"

    def draw(self, context: Any) -> None:
        script = _script_of(context)
        if not (role := _active_row(self.layout, script, "cast")):
            return
        layout = self.form()
        said = _count(role.speeches, "speech", "es") if role.speeches else "Silent"
        layout.label(text=f"{role.name}: {said}, {_count(len(role.scenes.split()), 'scene')}")
        layout.prop_search(role, "same_as", script, "cast", icon="USER")
        column = layout.column()
        column.active = not role.same_as
        column.prop(role, "kind")
        if role.kind not in {"VOICE", "NONE"}:
            column.prop(role, "object")


class OFFBOOK_PT_script_places(_BreakdownPanel):
    bl_label = "Places"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Any) -> None:
        if place := _active_row(self.layout, _script_of(context), "places"):
            layout = self.form()
            layout.prop(place, "object")
            layout.prop(place, "is_exterior")


class OFFBOOK_PT_script_props(_BreakdownPanel):
    bl_label = "Props"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Any) -> None:
        if prop := _active_row(self.layout, _script_of(context), "props"):
            layout = self.form()
            layout.prop(prop, "object")
            layout.prop(prop, "noun")


CLASSES = (
    *operators.CLASSES,
    OFFBOOK_UL_script_scenes,
    OFFBOOK_UL_script_cast,
    OFFBOOK_UL_script_places,
    OFFBOOK_UL_script_props,
    OFFBOOK_PT_script,
    OFFBOOK_PT_script_scenes,
    OFFBOOK_PT_script_cast,
    OFFBOOK_PT_script_places,
    OFFBOOK_PT_script_props,
)
