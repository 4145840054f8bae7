"""The sentence builder: menus filled from the scene, which write a line of the story."""

from typing import Any

import bpy
from bpy.props import StringProperty

from ....core.minds.story.composing import AND, FORMS, Form, compose, fields_for
from ....core.minds.story.mind import texts_of
from ....core.minds.story.reading import Owned, read_script
from ....core.minds.story.rehearsal import Rehearsal, rehearse
from ....core.minds.story.syntax import Line
from ....core.vocabulary.nouns import Nouns, words_of
from ....core.vocabulary.referents import Note, Refusal
from ....core.vocabulary.referents.rooms import DEGREES
from ....core.world.messages import Level, OffbookError
from ....core.world.semantics import QUANTITIES, Sort, Thing
from ....core.world.stage import Text
from ...bake.stories import read_as_it_stands, rehearse_scene
from ...scene.texts import contents_of
from ...scene.timeline import current_frame
from ..preview import PLAYER
from ..refusing import refuse
from .operators import new_story
from .settings import form_identifier

MOST_ENTRIES, COLUMN = 90, 24
REGIONS = (
    *("far left corner", "far right corner", "near left corner", "near right corner"),
    *("middle", "far end", "near end", "far side", "left side", "right side"),
)
RELATIONS = ("on", "in", "above", "under", "near", "in front of", "behind", "left of", "right of")
WORDS = {
    "when": ("", "Meanwhile", "After 2 seconds"),
    "which": (
        *("the", "a", "the only", "the same", "a different", "both", "either", "your", "all"),
        *QUANTITIES,
    ),
    "relation": RELATIONS,
    "second_relation": (AND, *RELATIONS),
    "landmark_which": ("the", "a", "the only"),
    **dict.fromkeys(("degree", "place_degree"), ("", *DEGREES)),
}
LANDMARKS = ("landmark", "second_landmark")
MENUS = (
    *WORDS,
    *LANDMARKS,
    "who",
    "look",
    "thing",
    "landmark_look",
    "area",
    "place",
    "whom",
    "clip",
)


def form_of(draft: Any) -> Form:
    return next(form for form in FORMS if form_identifier(form) == draft.verb)


def fields_of(draft: Any) -> list[str]:
    """Those that the panel shows after the verb."""
    given = {name: getattr(draft, name) for name in MENUS}
    return [name for slot in form_of(draft).slots for name in fields_for(slot, given)]


def sentence_of(draft: Any) -> str:
    fields = {name: getattr(draft, name) for name in ("when", "who", *fields_of(draft))}
    return compose(form_of(draft), fields | {"seconds": f"{draft.seconds:.3g}"})


def entries_for(field: str, scene: Any) -> list[str]:
    if field in WORDS:
        timed = [f"At frame {current_frame(scene)}"] if field == "when" else []
        return [*WORDS[field], *timed]
    stories, draft = read_as_it_stands(scene), scene.offbook.draft
    things, nouns = stories.semantics.things, Nouns(stories.script.kinds)
    cast = [thing for thing in things if thing.sort >= Sort.CHARACTER]
    solids = [thing for thing in things if thing.sort == Sort.SOLID]

    def noun(thing: Thing) -> str:
        return thing.noun or nouns.head_of(words_of(thing.name))

    if field in {"who", "whom"}:
        declared = stories.script.declarations
        names = [each.name for each in declared if "character" in nouns.kinds_of(each.noun)]
        return sorted({*names, *(thing.name for thing in cast)})
    if field == "clip":
        return sorted({clip for thing in cast if thing.name == draft.who for clip in thing.clips})
    if field == "thing":
        return sorted({noun(thing) for thing in solids} - {""})
    if field in {"look", "landmark_look"}:
        chosen = draft.thing if field == "look" else draft.landmark.removeprefix("the ")
        alike = [thing for thing in solids if chosen in {"", noun(thing)}]
        looks = {look for thing in alike for look in (thing.colour, thing.shape)}
        both = {f"{thing.shape} {thing.colour}".strip() for thing in alike if chosen}
        return sorted({"", *looks, *both})
    rooms = [thing.name for thing in things if thing.sort == Sort.ROOM]
    regions = [f"the {region} of {room}" for room in rooms for region in REGIONS]
    if field == "area":
        return ["", *rooms, *regions]
    marks = [thing.name for thing in things if thing.sort == Sort.MARK]
    named = [*(thing.name for thing in cast), *rooms, *marks]
    entries = [*named, *sorted({f"the {noun(thing)}" for thing in solids if noun(thing)})]
    return ["", *entries] if field in LANDMARKS else entries + regions


def _menu(field: str) -> type:
    def draw(menu: Any, context: Any) -> None:
        try:
            entries = entries_for(field, context.scene)
        except OffbookError:
            entries = []
        columns = menu.layout.column_flow(columns=min(len(entries), MOST_ENTRIES) // COLUMN + 1)
        for entry in entries[:MOST_ENTRIES]:
            chosen = columns.operator("wm.context_set_string", text=entry or "(none)")
            chosen.data_path, chosen.value = f"scene.offbook.draft.{field}", entry
        if not entries or len(entries) > MOST_ENTRIES:
            columns.label(text="Type any other")

    body = {
        "bl_label": field.replace("_", " ").title(),
        "__doc__": "Choose from the scene",
        "draw": draw,
    }
    return type(f"OFFBOOK_MT_draft_{field}", (bpy.types.Menu,), body)


class OFFBOOK_OT_add_line(bpy.types.Operator):
    """Add this sentence to the end of the story. During a preview, it is acted at once"""

    bl_idname = "offbook.add_line"
    bl_label = "Add Line"
    bl_options = {"UNDO"}

    sentence: StringProperty(
        name="Sentence", description="Empty takes the builder's", options={"SKIP_SAVE"}
    )

    def invoke(self, context: Any, event: Any) -> Any:
        return self._add(context, asks=True)

    def execute(self, context: Any) -> Any:
        return self._add(context, asks=False)

    def _add(self, context: Any, asks: bool) -> Any:
        scene = context.scene
        try:
            sentence = " ".join(self.sentence.split()) or sentence_of(scene.offbook.draft)
            notes = _notes_on(scene, sentence)
        except (Refusal, OffbookError) as refusal:
            return refuse(self, context, OffbookError(str(refusal)))
        notes = [note for note in notes if note.level != Level.INFO]
        unclear = next((note for note in notes if note.choices and note.phrase in sentence), None)
        if unclear and asks:
            _ask_which(context, sentence, unclear)
            return {"CANCELLED"}
        _append(scene.offbook.story or new_story(scene), sentence)
        for note in notes:
            self.report({"WARNING"}, note.text)
        return {"FINISHED"}


def _append(text: Any, sentence: str) -> None:
    text.from_string(_with_line(contents_of(text), sentence))


def _with_line(body: str, sentence: str) -> str:
    return f"{body.rstrip()}\n{sentence}\n".lstrip("\n")


def _notes_on(scene: Any, sentence: str) -> list[Note]:
    """As things will be when the story gets there, or in a preview, as they are now."""
    text = scene.offbook.story
    story = Text(text.name, contents_of(text)) if text else Text("Story", "")
    story = Text(story.name, _with_line(story.body, sentence))
    line = Line(story.name, story.body.count("\n"))
    rehearsal = _in_preview(story, line) if PLAYER.session else rehearse_scene(scene, story)[1]
    own = [each.text for each in rehearsal.messages if (each.source, each.line) == line[:2]]
    reading = rehearsal.readings.get(line)
    if line in rehearsal.refused or (reading and not reading.sentences):
        raise Refusal(own[-1])
    return [*rehearsal.notes.get(line, []), *(reading.notes if reading else [])]


def _in_preview(story: Text, line: Line) -> Rehearsal:
    assert PLAYER.session is not None
    view = PLAYER.session.run_through.state.view
    others = [each for each in texts_of(view.stage) if each.owner]
    script = read_script([Owned(story), *others], view.stage.semantics.things)
    for each in script.stories:
        each.sentences = [sentence for sentence in each.sentences if sentence.line == line]
    return rehearse(script, view.stage.semantics, view)


def _ask_which(context: Any, sentence: str, note: Note) -> None:
    def draw(menu: Any, _: Any) -> None:
        menu.layout.operator_context = "INVOKE_DEFAULT"
        for name in note.choices[:MOST_ENTRIES]:
            choice = menu.layout.operator("offbook.add_line", text=name)
            choice.sentence = sentence.replace(note.phrase, name, 1)

    context.window_manager.popup_menu(draw, title=f"Which is '{note.phrase}'?", icon="QUESTION")


CLASSES = (OFFBOOK_OT_add_line, *map(_menu, MENUS))
