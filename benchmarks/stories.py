"""Times Check on a story of 200 lines in a set of 2,000 things, beside Blender's own evaluation.

python benchmarks/stories.py
"""

import random
import time
from typing import Any

import bpy

import offbook
from offbook.addon.models import interiors, things
from offbook.sample_scenes.kit.layout import Layout
from offbook.sample_scenes.kit.storytelling import add_room, story

ROOMS, TABLES, ON_A_TABLE, LINES = 10, 20, 9, 200
PAINTS = ("Red", "Green", "Blue", "Yellow")
CAST = ("Mia", "Tom", "Ana", "Ben")
SENTENCES = (
    "{who} picks up a {colour} cup on a round table in Room {room}, then gives it to {other}.",
    "{who} eats a couple of {colour} bananas above a table in Room {room}.",
    "{who} walks to the far left corner of Room {room}.",
    'Meanwhile, {who} says to {other} "Is it still warm?"',
    "{who} looks at all {colour} mice that are near a cup and banana in Room {room}.",
    "{who} puts a book on a table in the middle of Room {room}.",
    "When {other} is in Room {room}, {who} points at a different {colour} book.",
)


def build(scene: Any) -> None:
    """Every object has a mesh of its own, which is the slower case."""
    chance = random.Random(0)
    rooms, loose = Layout(scene, "Rooms", role="PLACE"), Layout(scene, "Things")
    makers = (things.cup, things.banana, things.mouse, things.book)
    models = [make(paint) for make in makers for paint in PAINTS]
    table = interiors.pedestal_table()
    for room in range(ROOMS):
        add_room(rooms, f"Room {room}", (10 * room, 10 * room + 10), (0, 8))
        for number in range(TABLES):
            with loose.moved((10 * room + 1 + 2 * (number % 5), 1 + 2 * (number // 5))):
                loose.put(table.copy(), name="Table")
                for place in range(ON_A_TABLE):
                    at = 0.2 * (place % 3 - 1), 0.2 * (place // 3 - 1), interiors.TABLE_TOP
                    model = chance.choice(models)
                    loose.put(model.copy(), at, name=model.name.partition(".")[0])
    for number, name in enumerate(CAST):
        body = loose.put(things.block(name, "Ivory", 0.4, 0.3, 1.75), (2 + 2 * number, 4))
        body.offbook.role = "AGENT"
    lines = []
    for number in range(LINES):
        who, other = chance.sample(CAST, 2)
        words = {"colour": chance.choice(PAINTS).lower(), "room": chance.randrange(ROOMS)}
        lines.append(SENTENCES[number % len(SENTENCES)].format(who=who, other=other, **words))
    scene.offbook.story = story("Story", "\n".join(lines))


def seconds(job: Any) -> float:
    start = time.process_time()
    job()
    return time.process_time() - start


def main() -> None:
    offbook.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    build(scene)
    evaluating = seconds(bpy.context.view_layer.update)
    first, again = (seconds(bpy.ops.offbook.check_story) for _ in range(2))
    problems = [each.text for each in scene.offbook.messages if each.level != "INFO"]
    print(f"{len(scene.objects)} objects, {len(scene.offbook.story_lines)} lines")
    print(f"Blender evaluates the set in {evaluating:.2f} s")
    print(f"Check takes {first:.2f} s, and {again:.2f} s again; {len(problems)} problems")


if __name__ == "__main__":
    main()
