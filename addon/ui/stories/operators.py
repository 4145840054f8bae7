"""Starting, checking and importing stories, and going to a line."""

from typing import Any

import bpy
from bpy.props import IntProperty

from ....core.minds.story.words import lines_of
from ....core.world.messages import Level, OffbookError
from ...bake.stories import check_stories
from ...scene.texts import contents_of
from ...scene.timeline import rendered_frame
from ..refusing import may_refuse

FIRST_LINES = "# One sentence or more on each line, such as: Mia walks to the table.\n"


def new_story(scene: Any) -> Any:
    text = bpy.data.texts.new("Story")
    text.from_string(FIRST_LINES)
    scene.offbook.story = text
    return text


def show_text(context: Any, text: Any, line: int = 0) -> None:
    """In a text editor, if one is open."""
    for area in context.screen.areas if context.screen else ():
        if area.type == "TEXT_EDITOR":
            area.spaces.active.text = text
    if line:
        text.select_set(line - 1, 0, line - 1, -1)


class OFFBOOK_OT_new_story(bpy.types.Operator):
    """Start a story for this scene, to type in the Text Editor or to build line by line"""

    bl_idname = "offbook.new_story"
    bl_label = "New Story"
    bl_options = {"UNDO", "INTERNAL"}

    def execute(self, context: Any) -> Any:
        show_text(context, new_story(context.scene))
        return {"FINISHED"}


class OFFBOOK_OT_check_story(bpy.types.Operator):
    """Find the stories' problems, and what each line refers to, without baking"""

    bl_idname = "offbook.check_story"
    bl_label = "Check"
    bl_options = {"UNDO"}

    def execute(self, context: Any) -> Any:
        return _check(self, context)


class OFFBOOK_OT_show_line(bpy.types.Operator):
    """Select what this line refers to, and go to the frame on which it begins"""

    bl_idname = "offbook.show_line"
    bl_label = "Show Line"
    bl_options = {"UNDO", "INTERNAL"}

    index: IntProperty(options={"HIDDEN"})

    def execute(self, context: Any) -> Any:
        scene, settings = context.scene, context.scene.offbook
        if not 0 <= self.index < len(settings.story_lines):
            return {"CANCELLED"}
        row, settings.active_story_line = settings.story_lines[self.index], self.index
        if row.was_acted:
            scene.frame_set(rendered_frame(scene, row.first_frame))
        if row.source and row.line <= len(row.source.lines):
            show_text(context, row.source, row.line)
        names = set(row.refers_to.split("\n"))
        for obj in context.view_layer.objects if context.mode == "OBJECT" else ():
            obj.select_set(obj.name in names)
        for number, message in enumerate(settings.messages):
            if (message.source, message.line) == (row.source, row.line):
                settings.active_message = number
                break
        return {"FINISHED"}


class OFFBOOK_OT_use_reading(bpy.types.Operator):
    """Make this line say just what is acted, to edit from there. Its words stay as a note"""

    bl_idname = "offbook.use_reading"
    bl_label = "Use Reading"
    bl_options = {"UNDO"}

    index: IntProperty(name="Row", description="In the list of lines", options={"HIDDEN"})

    @may_refuse
    def execute(self, context: Any) -> Any:
        rows = context.scene.offbook.story_lines
        row = rows[self.index] if 0 <= self.index < len(rows) else None
        if row is None or not (row.is_prose and row.source):
            raise OffbookError("That line is acted as it is typed. Choose one that has a reading.")
        lines = lines_of(contents_of(row.source))
        if [line.strip() for line in lines[row.line - 1 : row.line]] != [row.name]:
            raise OffbookError(f"Line {row.line} has changed since it was read. Press Check first.")
        lines[row.line - 1] = f"{row.reading}  # {row.name}".lstrip()
        row.source.from_string("\n".join(lines))
        return _check(self, context)


@may_refuse
def _check(operator: Any, context: Any) -> set[str]:
    messages = check_stories(context.scene)
    count = sum(message.level != Level.INFO for message in messages)
    verdict = f"{count} problem{'s' * (count > 1)}: see Messages" if count else "No problems"
    operator.report({"WARNING" if count else "INFO"}, verdict)
    return {"FINISHED"}


CLASSES = (
    OFFBOOK_OT_new_story,
    OFFBOOK_OT_check_story,
    OFFBOOK_OT_show_line,
    OFFBOOK_OT_use_reading,
)
