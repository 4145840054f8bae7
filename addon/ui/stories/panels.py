"""The Story panel, and the description of the active object."""

from typing import Any

import numpy as np

from ....core.vocabulary.nouns import Nouns, words_of
from ....core.vocabulary.referents import Refusal, Surroundings
from ....core.vocabulary.referents.relations import support_of
from ....core.vocabulary.things import NOTHING
from ....core.world.semantics import QUANTITIES, Semantics, Sort, Thing
from ...rigs import RigCache
from ...scene.roles import Roles
from ...scene.stories.reading import quantity_setting
from ...scene.stories.things import Describer
from ...spatial.geometry import metres_per_unit
from ..selection import active_holder
from ..widgets import RowList, SidebarPanel, list_button, paragraph
from . import blocking, builder, operators, speech

PASSED_OVER = "Passed over"
NEARBY = 0.3  # metres beyond an object's bounds, in which it may hold another


class OFFBOOK_UL_story_lines(RowList):
    def draw_row(self, context: Any, layout: Any, item: Any, index: int) -> None:
        layout.alert, mark = item.has_problem, "ERROR" if item.has_problem else "NONE"
        frames = f"{item.first_frame}\u2013{item.last_frame}  " if item.was_acted else ""
        both = layout.split(factor=0.5, align=True) if item.is_prose else layout
        list_button(context, both, "offbook.show_line", frames + item.name, mark).index = index
        if item.is_prose:
            reading = item.reading or PASSED_OVER
            list_button(context, both, "offbook.show_line", reading, "FORWARD").index = index


class OFFBOOK_PT_story(SidebarPanel):
    bl_label = "Story"
    bl_parent_id = "OFFBOOK_PT_direct"
    bl_order = 2
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Any) -> None:
        layout, settings = self.form(), context.scene.offbook
        layout.template_ID(settings, "story", new="offbook.new_story")
        row = layout.row(align=True)
        row.operator("offbook.check_story", icon="CHECKMARK")
        if not settings.story_lines:
            return
        lists = settings, "story_lines", settings, "active_story_line"
        layout.template_list("OFFBOOK_UL_story_lines", "", *lists, rows=4)
        if settings.active_story_line < len(settings.story_lines):
            line = settings.story_lines[settings.active_story_line]
            about = line.refers_to.replace("\n", ", ")
            box = layout.box()
            paragraph(context, box, f"Line {line.line}: {line.name}")
            if line.is_prose:
                paragraph(context, box, f"Read as: {line.reading}" if line.reading else PASSED_OVER)
                if line.reading and line.left_out:
                    paragraph(context, box, f"Left out: {line.left_out}")
                box.operator("offbook.use_reading").index = settings.active_story_line
            if about:
                paragraph(context, box, f"Refers to {about}")


class OFFBOOK_PT_story_builder(SidebarPanel):
    bl_label = "Add a Line"
    bl_parent_id = "OFFBOOK_PT_story"

    def draw(self, context: Any) -> None:
        layout, draft = self.form(), context.scene.offbook.draft
        column = layout.column()
        for name in ("when", "who", "verb", *builder.fields_of(draft)):
            row = column.row(align=True)
            row.prop(draft, name)
            if name in builder.MENUS:
                row.menu(f"OFFBOOK_MT_draft_{name}", text="", icon="DOWNARROW_HLT")
        try:
            sentence, is_whole = builder.sentence_of(draft), True
        except Refusal as lack:
            sentence, is_whole = str(lack), False
        paragraph(context, layout.box(), sentence)
        row = layout.row()
        row.enabled = is_whole
        row.operator("offbook.add_line", icon="ADD")


class OFFBOOK_PT_story_words(SidebarPanel):
    bl_label = "What Words Mean"
    bl_parent_id = "OFFBOOK_PT_story"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Any) -> None:
        column = self.form().column()
        for name in ("close_to", *map(quantity_setting, QUANTITIES)):
            column.prop(context.scene.offbook, name)


class OFFBOOK_PT_description(SidebarPanel):
    bl_label = "In Stories"
    bl_parent_id = "OFFBOOK_PT_role"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return active_holder(context)[1] != "IGNORE"

    def draw(self, context: Any) -> None:
        layout, (holder, role) = self.form(), active_holder(context)
        paragraph(context, layout.box(), description_of(context, holder))
        if role in {"AGENT", "CROWD"}:
            layout.prop(holder.offbook, "story", text="Own Lines")
        names = {
            **dict.fromkeys(("AGENT", "HERO"), ("pronoun",)),
            "PLACE": ("region_width", "region_length"),
            "CROWD": (),
        }
        for name in names.get(role, ("colour", "shape", "owner", "rests_on", "forward")):
            layout.prop(holder.offbook, name)


def description_of(context: Any, obj: Any) -> str:
    """Such as: A red round cup, on Counter. It is a kind of vessel."""
    scene, nouns = context.scene, Nouns()
    roles, scale = Roles(scene), metres_per_unit(scene)
    describer = Describer(roles, context.evaluated_depsgraph_get(), scale, RigCache())
    thing = describer.describe(obj)
    noun = thing.noun or nouns.head_of(words_of(obj.name)) or "thing"
    if thing.sort == Sort.ROOM:
        room = Surroundings(Semantics((thing,)), nouns).room(0)
        (width, length), (across, along) = sorted(room.size), sorted(room.cells)
        return (
            f"A room of {width:.1f} by {length:.1f} m, with corners of {across:g} by {along:g} m."
        )
    if thing.sort == Sort.CHARACTER:
        return f"A {thing.noun or 'character'}, called '{thing.pronoun or 'he or she'}'."
    whose = f"{thing.owner}'s" if thing.owner else "The"
    text = " ".join(filter(None, (whose, thing.colour, thing.shape, noun)))
    nearby = [o for o in roles.objects if o != obj and _may_hold(o, thing, scale)]
    world = Surroundings(Semantics((thing, *map(describer.describe, nearby))), nouns)
    relation, support = support_of(world, 0)
    text += "." if support == NOTHING else f", {relation} {world.things[support].name}."
    kinds = [kind for kind in nouns.kinds_of(noun)[1:] if kind != "thing"]
    return f"{text} It is also: {', '.join(kinds)}." if kinds else text


def _may_hold(obj: Any, thing: Thing, scale: float) -> bool:
    if obj.name == thing.rests_on:
        return True
    if obj.type != "MESH":
        return False
    corners = np.array(obj.bound_box)
    point = np.array(obj.matrix_world.inverted_safe()) @ np.append(thing.centre / scale, 1)
    gap = (point[:3] - np.clip(point[:3], corners[0], corners[6])) * np.array(
        obj.matrix_world.to_scale()
    )
    return bool(np.abs(gap).max() * scale < thing.half.max() + NEARBY)


CLASSES = (
    *operators.CLASSES,
    *builder.CLASSES,
    OFFBOOK_UL_story_lines,
    OFFBOOK_PT_story,
    OFFBOOK_PT_story_builder,
    blocking.OFFBOOK_PT_story_blocking,
    *speech.CLASSES,
    OFFBOOK_PT_story_words,
    OFFBOOK_PT_description,
)
