"""Bakes two short scenes, joins them, and saves their storyboard for the page on exporting."""

from pathlib import Path
from tempfile import TemporaryDirectory

import bpy
from director import save_as_jpeg

import offbook

PICTURE = Path(__file__).resolve().parents[1] / "images" / "sequence.jpg"
STORIES = {
    "1 Kitchen": """Room Kitchen
Woman Mia
Man Tom
Table Table
Cup Cup
Cup on Table
Tom is offstage.
Mia picks up the cup.
Tom enters.
Tom says to Mia "The last train left an hour ago."
Mia gives the cup to Tom.
Mia says to Tom "Then you had better drink this."
Mia exits.""",
    "2 Garden": """Exterior Garden
Woman Ana
Man Ben
Bench Bench
Ana sits on the bench.
Ben says to Ana "Is he staying the night?"
Ana shrugs.
Ana says to Ben "He always does."
""",
}


def main() -> None:
    offbook.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    for name, story in STORIES.items():
        scene = bpy.data.scenes.new(name)
        scene.offbook.story = bpy.data.texts.new(name)
        scene.offbook.story.from_string(story)
        scene.offbook.use_director = scene.offbook.use_story_length = True
        with bpy.context.temp_override(scene=scene, view_layer=scene.view_layers[0]):
            bpy.ops.offbook.bake()
    with TemporaryDirectory() as folder:
        bpy.ops.offbook.export_sequence(filepath=str(Path(folder, "film.mp4")), quality="STILLS")
        save_as_jpeg(Path(folder, "film storyboard.png"), PICTURE)


if __name__ == "__main__":
    main()
