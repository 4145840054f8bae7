"""Makes a Blender scene, with a story of its own, for each picked scene of a script."""

import math
from dataclasses import replace
from hashlib import sha256
from typing import Any, NamedTuple

import bpy
from mathutils import Vector

from ...core.scripts.breakdown import Breakdown
from ...core.scripts.correcting import Casting, recast
from ...core.scripts.dividing import seconds_of
from ...core.scripts.mentions import Role
from ...core.scripts.names import shortened
from ...core.scripts.places import Place
from ...core.scripts.props import Prop
from ...core.scripts.words import NOUNS, VOICE
from ...core.scripts.writing import Setting, Story, write_story
from ...core.vocabulary.nouns import squashed
from ...core.world.messages import Level, Message, OffbookError
from ...core.world.spelling import without_number
from ...core.world.work import Work
from ..bake.stories.subtitles import shared_values
from ..spatial.geometry import metres_per_unit
from .copying import Source
from .matching import is_a
from .rows import breakdowns_of

WAITING_AT, WAITING_APART = -10.0, 2.0  # metres
NOBODY = "NONE"
NATURAL_RESTLESSNESS = 0.5
INHERITED = (
    *("render.fps", "render.fps_base", "render.engine", "world", "offbook.use_subtitles"),
    *("render.resolution_x", "render.resolution_y", "render.resolution_percentage"),
    *("view_settings.view_transform", "view_settings.look", "view_settings.exposure"),
    *("unit_settings.system", "unit_settings.scale_length", "offbook.seed"),
    *("offbook.shot_length", "offbook.closeness", "offbook.camera_movement"),
)
WRITTEN, FURNISHED = "offbook_written", "offbook_furnished"
"""On a story, a digest of its text as it was imported, and on a scene, the objects put in it."""


class _Plan(NamedTuple):
    story: Story
    seconds: float
    set_from: Any
    """An object in the scene that gives the set, or None."""
    lent: dict[Role | Prop, Any]
    on: frozenset[Role]
    """As it begins."""


def make_scenes(home: Any) -> Work[list[Message]]:
    """A scene that was made before is kept, with whatever has been done in it."""
    script = home.offbook.script
    if not any(row.is_picked for row in script.scenes):
        raise OffbookError("No scene of the script is picked. Tick one under Script > Scenes.")
    breakdowns = yield from breakdowns_of(script.source, script.name)
    parts = [(each, number) for each in breakdowns for number in range(len(each.parts))]
    if [each.parts[number].label for each, number in parts] != [row.name for row in script.scenes]:
        raise OffbookError(
            "Another release of Offbook made this breakdown. Import the script again."
        )
    maker, messages = _Maker(home), []
    picked = [(k, row) for k, row in enumerate(script.scenes) if row.is_picked]
    plans = [maker.plan(*parts[number]) for number, _ in picked]
    for (number, row), plan in zip(picked, plans, strict=True):
        title = (
            row.name
            if len(breakdowns) == 1 or row.name.startswith(row.play)
            else f"{row.play} {row.name}"
        )
        messages += maker.make(
            row, shortened(f"{number + 1:0{len(str(len(parts)))}} {title}"), plan
        )
    return messages


class _Maker:
    def __init__(self, home: Any) -> None:
        self._home, script = home, home.offbook.script
        self._cast, self._places, self._props = (
            {(row.play, row.name): row for row in rows}
            for rows in (script.cast, script.places, script.props)
        )
        self._corrected: dict[Breakdown, Breakdown] = {}
        self._sources: dict[Any, Source] = {}

    def plan(self, found: Breakdown, number: int) -> _Plan:
        breakdown = self._with_corrections(found)
        play, roles = breakdown.play.title, breakdown.roles
        part, passages = breakdown.parts[number], breakdown.passages[number]
        place, set_from = self._place(play, breakdown.places[part.scene])
        in_the_set = self._source(set_from).set_objects() if set_from else []
        lent: dict[Role | Prop, Any] = {}
        for role in (each for each in roles if each.noun != VOICE):
            lent[role] = _alive(self._cast[play, role.name].object)
        props = []
        for prop in breakdown.props[part.scene]:
            row = self._props[play, prop.name]
            obj, noun = _alive(row.object), squashed(row.noun) or prop.noun
            if row.is_used and not (obj in in_the_set and is_a(obj, noun)):
                noun, count = NOUNS.known(noun) or noun, 1 if obj else prop.count
                props.append(
                    replace(prop, noun=noun, count=count, is_known=bool(NOUNS.known(noun)))
                )
                lent[props[-1]] = obj
        lent = {each: obj for each, obj in lent.items() if obj}
        apart = {*lent.values(), set_from if self._is_a_place(set_from) else None}
        taken = [without_number(obj.name) for obj in in_the_set if obj not in apart]
        loose = [each.name for each, obj in lent.items() if not self._is_within(obj, set_from)]
        story = write_story(part.label, passages, roles, Setting(place, props, taken, loose))
        lent = {each: obj for each, obj in lent.items() if each in story.names}
        return _Plan(story, sum(map(seconds_of, passages)), set_from, lent, passages[0].on)

    def make(self, row: Any, name: str, plan: _Plan) -> list[Message]:
        messages, objects = [], [plan.set_from, *plan.lent.values()]
        objects = [obj for obj in objects if obj]
        if row.scene and not _is_furnished_with(row.scene, objects):
            row.scene.name = f"Old {row.scene.name}"
            text = (
                f'"{name}" has other objects now, so it was made anew. "{row.scene.name}" is kept.'
            )
            messages.append(Message(Level.WARNING, text))
            row.scene = None
        if row.scene and row.scene.name[0].isdigit() and _title(row.scene.name) == _title(name):
            row.scene.name = name  # a new draft may have put other scenes before it
        if not row.scene:
            row.scene = self._new_scene(name, plan)
        row.scene[FURNISHED] = {str(number): obj for number, obj in enumerate(objects)}
        return [*messages, *_write(row.scene, plan.story.text)]

    def _new_scene(self, name: str, plan: _Plan) -> Any:
        scene: Any = bpy.data.scenes.new(name)
        model = self._source(plan.set_from).scene if plan.set_from else self._home
        for path, value in shared_values(model, INHERITED):
            within, _, last = path.rpartition(".")
            setattr(scene.path_resolve(within) if within else scene, last, value)
        settings, render = scene.offbook, scene.render
        settings.script_home, settings.use_director = self._home, True
        settings.use_story_length, settings.restlessness = True, NATURAL_RESTLESSNESS
        scene.frame_end = max(math.ceil(plan.seconds * render.fps / render.fps_base), 1)
        if plan.set_from:
            self._source(plan.set_from).furnish(scene, plan.lent.values())
        is_lit = not plan.set_from or any(obj.type == "LIGHT" for obj in scene.objects)
        settings.use_lights = not is_lit
        for number, (each, obj) in enumerate(plan.lent.items()):
            role = "AGENT" if isinstance(each, Role) else ""
            root = self._source(obj).lend(obj, scene, plan.story.names[each], role)
            if not plan.set_from:
                # What the story places keeps clear of the set that a bake builds until then.
                is_placed = isinstance(each, Prop) or each in plan.on
                waiting = Vector((number * WAITING_APART, WAITING_AT)) * is_placed
                root.location.xy = waiting / metres_per_unit(scene)
        return scene

    def _with_corrections(self, breakdown: Breakdown) -> Breakdown:
        if breakdown not in self._corrected:
            rows = (row for (play, _), row in self._cast.items() if play == breakdown.play.title)
            castings = {
                row.name: Casting("" if row.kind == NOBODY else row.kind.lower(), row.same_as)
                for row in rows
            }
            self._corrected[breakdown] = breakdown.with_cast(recast(breakdown.roles, castings))
        return self._corrected[breakdown]

    def _place(self, play: str, place: Place) -> tuple[Place, Any]:
        """A Place of the animator's is shared by the scenes, and so keeps its own name."""
        row = self._places[play, place.label]
        obj = _alive(row.object)
        name = obj.name if self._is_a_place(obj) else place.name
        return replace(place, name=name, is_exterior=row.is_exterior), obj

    def _is_a_place(self, obj: Any) -> bool:
        return bool(obj) and self._source(obj).roles.role(obj) == "PLACE"

    def _is_within(self, obj: Any, place: Any) -> bool:
        """Whether the animator has stood it in that place already."""
        things = self._source(place).things if place else {}
        if obj not in things or place not in things:
            return False
        gap = things[obj].centre[:2] - things[place].centre[:2]
        return bool(abs(gap).max() <= things[place].half[:2].max())

    def _source(self, obj: Any) -> Source:
        own = [each for each in obj.users_scene if not each.offbook.script_home] or obj.users_scene
        scene = self._home if self._home in own else own[0]
        if scene not in self._sources:
            self._sources[scene] = Source(scene)
        return self._sources[scene]


def _is_furnished_with(scene: Any, objects: list[Any]) -> bool:
    """Whatever they are called by now. An older file has only a digest of their names."""
    stored = scene.get(FURNISHED, "")
    if isinstance(stored, str):
        return stored == _digest("\n".join(obj.name for obj in objects))
    return [stored.get(str(number)) for number in range(len(stored))] == objects


def _title(name: str) -> str:
    """A scene's name without its number."""
    return name.partition(" ")[2]


def _alive(obj: Any) -> Any:
    """A deleted object lives on while a row points at it."""
    return obj if obj and obj.users_scene else None


def _write(scene: Any, story: str) -> list[Message]:
    """A story that the animator has edited stays the scene's own."""
    own = scene.offbook.story
    if own and own.get(WRITTEN) == _digest(story):
        return []
    if own and own.get(WRITTEN) == _digest(own.as_string()):
        _fill(own, story)
        return []
    name = f"{own.name} (new)" if own else scene.name
    draft = bpy.data.texts.get(name)
    is_ours = own and draft and draft.get(WRITTEN) == _digest(draft.as_string())
    draft = _fill(draft if is_ours else bpy.data.texts.new(name), story)
    if not own:
        scene.offbook.story = draft
        return []
    text = (
        f'The story of "{scene.name}" was edited, so it is kept. The new draft is the text '
        f'"{draft.name}". To use that, choose it under Direct > Story.'
    )
    return [Message(Level.WARNING, text, source=draft.name)]


def _fill(block: Any, story: str) -> Any:
    block.from_string(story)
    block.cursor_set(0)
    block[WRITTEN] = _digest(block.as_string())
    return block


def _digest(text: str) -> str:
    return sha256(text.strip().encode()).hexdigest()
