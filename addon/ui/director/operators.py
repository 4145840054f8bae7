"""The director's buttons for the film and its shots."""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import bpy
from bpy.props import EnumProperty, IntProperty, StringProperty

from ....core.camera.vocabulary import BROKEN, Rule, Size
from ....core.world.messages import Message, OffbookError
from ....core.world.work import Work
from ...bake.film import film_scene
from ...bake.filming import changes
from ...bake.filming.changes import Change
from ...bake.filming.listing import shot_name
from ...bake.filming.sequencer import laid_out, lay_out
from ...bake.filming.storyboard import make_storyboard
from ...bake.filming.video import Quality, duration, make_preview, seconds_to_write
from ...scene.timeline import current_frame, rendered_frame
from ..baking import LongJob, Running
from ..dialogs import SaveDialog
from ..options import FILE
from ..refusing import may_refuse, refuse
from .settings import items_of

CHOSEN: dict[str, Any] = {
    "name": "Shot",
    "description": "Its place in the list, from 0. Unless given, it is the chosen one",
    "default": -1,
    "options": {"HIDDEN", "SKIP_SAVE"},
}
QUALITIES = {
    Quality.FULL: "Every frame is rendered",
    Quality.ANIMATIC: "Two pictures a second, each held",
    Quality.STILLS: "A picture for each shot, and another every four seconds",
}


class OnShots:
    """For a button that needs a shot list."""

    @classmethod
    def poll(cls, context: Any) -> bool:
        return Running.is_idle() and len(context.scene.offbook.shots) > 0


def chosen(operator: Any, context: Any) -> int:
    return int(context.scene.offbook.active_shot if operator.index < 0 else operator.index)


class OFFBOOK_OT_film(LongJob, bpy.types.Operator):
    """Choose cameras and cuts for the action as it is, without baking again. Locked shots stay"""

    bl_idname = "offbook.film"
    bl_label = "Film"
    bl_options = {"UNDO"}
    done = "Filmed"

    def job(self, context: Any) -> Work[list[Message]]:
        return film_scene(context.scene)


class ShotChange(OnShots, LongJob):
    """Films one shot again, or two, and leaves the rest as they are."""

    bl_options: Any = {"UNDO"}
    done = "Changed and locked"

    def change(self, context: Any) -> Change:
        raise NotImplementedError

    def job(self, context: Any) -> Work[list[Message]]:
        return film_scene(context.scene, self.change(context))


class OFFBOOK_OT_another_angle(ShotChange, bpy.types.Operator):
    """Film this shot from somewhere else, and lock it"""

    bl_idname = "offbook.another_angle"
    bl_label = "Another Angle"

    index: IntProperty(**CHOSEN)

    def change(self, context: Any) -> Change:
        return changes.another_angle(chosen(self, context))


class OFFBOOK_OT_resize_shot(ShotChange, bpy.types.Operator):
    """Film this shot closer or wider, and lock it. Only the shots on either side may change too"""

    bl_idname = "offbook.resize_shot"
    bl_label = "Resize Shot"

    index: IntProperty(**CHOSEN)
    size: EnumProperty(
        name="Size",
        description="How close it is to be",
        items=items_of(Size),
        default=Size.MEDIUM_SHOT.name,
    )

    def change(self, context: Any) -> Change:
        return changes.resize(chosen(self, context), Size[self.size])


class OFFBOOK_OT_move_cut(ShotChange, bpy.types.Operator):
    """Begin this shot on the current frame, and lock it and the shot before"""

    bl_idname = "offbook.move_cut"
    bl_label = "Cut Here"

    index: IntProperty(**CHOSEN)
    frame: IntProperty(
        name="Frame",
        description="Where the shot is to begin. Unless given, on the current frame",
        options={"SKIP_SAVE"},
    )

    def change(self, context: Any) -> Change:
        is_given = self.properties.is_property_set("frame")
        frame = self.frame if is_given else current_frame(context.scene)
        return changes.cut_on(chosen(self, context), frame)


class OFFBOOK_OT_use_camera(ShotChange, bpy.types.Operator):
    """Show this shot through a camera of your own, and lock it"""

    bl_idname = "offbook.use_camera"
    bl_label = "Use Own Camera"

    index: IntProperty(**CHOSEN)
    camera: StringProperty(name="Camera", description="Its name", options={"SKIP_SAVE"})

    def change(self, context: Any) -> Change:
        return changes.own_camera(chosen(self, context), context.scene.objects.get(self.camera))


class OFFBOOK_OT_go_to_shot(OnShots, bpy.types.Operator):
    """Go to this shot's first frame, and look through its camera"""

    bl_idname = "offbook.go_to_shot"
    bl_label = "Go to Shot"
    bl_options = {"UNDO"}

    index: IntProperty(**CHOSEN)

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        shots = context.scene.offbook.shots
        if not 0 <= properties.index < len(shots):
            return str(cls.__doc__)
        shot = shots[properties.index]
        return "\n".join([shot.reason, *(BROKEN[Rule[name]] for name in sorted(shot.broken))])

    def execute(self, context: Any) -> Any:
        scene, index = context.scene, chosen(self, context)
        if index >= len(scene.offbook.shots):
            self.report({"ERROR"}, f"There is no {shot_name(index)}. Choose one from the list.")
            return {"CANCELLED"}
        scene.offbook.active_shot = index
        scene.frame_set(rendered_frame(scene, scene.offbook.shots[index].first))
        if view := getattr(context.space_data, "region_3d", None):
            view.view_perspective = "CAMERA"
        return {"FINISHED"}


class FileJob(SaveDialog, OnShots, LongJob):
    """Asks where to save, and then makes the file."""

    lists_refusal = False

    def make(self, scene: Any) -> Work[Path]:
        raise NotImplementedError

    def job(self, context: Any) -> Work[list[Message]]:
        self.done = f'Saved "{(yield from self.make(context.scene))}"'
        return []

    def invoke(self, context: Any, event: Any) -> Any:
        self._is_interactive = True
        is_alone = bpy.data.is_saved and len(bpy.data.scenes) == 1
        name = Path(bpy.data.filepath).stem if is_alone else bpy.path.clean_name(context.scene.name)
        return self.choose_file(context, name)

    def execute(self, context: Any) -> Any:
        if not getattr(self, "_is_interactive", False):
            return super().execute(context)
        return super().invoke(context, None)

    def cancel(self, context: Any) -> None:
        if Running.progress is not None:  # and not when the file browser is closed
            super().cancel(context)


class OFFBOOK_OT_storyboard(FileJob, bpy.types.Operator):
    """Save pages with a picture and a caption for each shot"""

    bl_idname = "offbook.storyboard"
    bl_label = "Save Storyboard"
    ending = ".png"

    filepath: StringProperty(name="File", description="A PNG picture", **FILE)

    def make(self, scene: Any) -> Work[Path]:
        return make_storyboard(scene, self.filepath)


def quality_setting(default: Quality) -> Any:
    items = [
        (each.name, each.label, f"{each.size} pixels wide. {QUALITIES[each]}", each.number)
        for each in Quality
    ]
    description = "How many pictures are rendered. The cuts and the sound are always exact"
    return EnumProperty(name="Quality", description=description, items=items, default=default.name)


class VideoJob(FileJob):
    """Beside the file browser, it says how long each quality will take."""

    ending = ".mp4"
    layout: Any

    size: IntProperty(
        name="Size",
        description="Its longer side. 0 takes the quality's own",
        min=0,
        max=3840,
        subtype="PIXEL",
    )

    def edit_of(self, scene: Any) -> AbstractContextManager[Any]:
        raise NotImplementedError

    def invoke(self, context: Any, event: Any) -> Any:
        try:
            with self.edit_of(context.scene) as edit:
                self._seconds = seconds_to_write(edit)
        except OffbookError as error:
            return refuse(self, context, error)
        return super().invoke(context, event)

    def draw(self, context: Any) -> None:
        column = self.layout.column(align=True)
        for quality, seconds in self._seconds.items():
            text = f"{quality.label}: {duration(seconds)}"
            column.prop_enum(self, "quality", quality.name, text=text)
        self.layout.prop(self, "size")


class OFFBOOK_OT_preview_video(VideoJob, bpy.types.Operator):
    """Save a quick video of the cut, with its sound and its shot numbers"""

    bl_idname = "offbook.preview_video"
    bl_label = "Save Preview Video"

    filepath: StringProperty(name="File", description="An MP4 video", **FILE)
    quality: quality_setting(Quality.FULL)

    def edit_of(self, scene: Any) -> AbstractContextManager[Any]:
        return laid_out([scene], with_words=False)

    def make(self, scene: Any) -> Work[Path]:
        return make_preview(scene, self.filepath, Quality[self.quality], self.size)


class OFFBOOK_OT_lay_out_edit(OnShots, bpy.types.Operator):
    """Make a new scene with the shots and the dialogue as strips in Blender's sequencer"""

    bl_idname = "offbook.lay_out_edit"
    bl_label = "Lay Out in Sequencer"
    bl_options = {"UNDO"}

    @may_refuse
    def execute(self, context: Any) -> Any:
        edit = lay_out([context.scene])
        self.report({"INFO"}, f'Open the scene "{edit.name}" in the Video Sequencer.')
        return {"FINISHED"}


CLASSES = (
    OFFBOOK_OT_film,
    OFFBOOK_OT_another_angle,
    OFFBOOK_OT_resize_shot,
    OFFBOOK_OT_move_cut,
    OFFBOOK_OT_use_camera,
    OFFBOOK_OT_go_to_shot,
    OFFBOOK_OT_storyboard,
    OFFBOOK_OT_preview_video,
    OFFBOOK_OT_lay_out_edit,
)
