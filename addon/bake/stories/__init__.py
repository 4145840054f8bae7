"""What stories add to a bake: stand-ins, placings, subtitles, and the list of lines."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from ....core.minds.story.mind import REFERS_TO, rehearsal_of, texts_of
from ....core.minds.story.reading import Owned, has_header, read_script
from ....core.minds.story.rehearsal import Rehearsal, rehearse
from ....core.world.messages import Level, Message, OffbookError
from ....core.world.stage import Text
from ....core.world.take import Take
from ...baked.store import store_messages, tell
from ...ownership import Kind, Transaction
from ...scene.read import Reading, depsgraph_of
from ...scene.roles import Roles
from ...scene.stories.reading import Stories, read_stories, setting_messages, texts_in
from ...scene.stories.things import LAID_OUT
from ...scene.texts import text_messages
from ...scene.timeline import clock_of, on_first_frame
from ...scene.vanished import at_full_size
from ...scene.visibility import RenderedRoles
from ...spatial.geometry import metres_per_unit
from .building import parts_of_the_set
from .casting import add_stand_ins, declared_in, dismiss, names_of, stand_ins_in
from .furnishing import furnish
from .lines import store_lines
from .placing import Placer, place_the_rest, put_back
from .subtitles import write_subtitles

__all__ = [
    "check_stories",
    "clear_stories",
    "read_as_it_stands",
    "rehearse_scene",
    "staged",
    "write_stories",
]


@contextmanager
def staged(scene: Any, keeps: bool = True) -> Iterator[None]:
    """The scene as the stories' headers set it. With `keeps`, it stays so if the block succeeds."""
    with Transaction(scene) as undo:
        undo.amend_all(Kind.STAND_IN)
        put_back(list(scene.objects), undo)
        roles = Roles(scene)
        cast = [holder.name for holder in roles.characters.values()]
        if has_header(texts_in(scene, roles), [obj.name for obj in roles.objects], cast):
            with on_first_frame(scene), at_full_size(scene):
                _arrange(scene, roles, undo)
        else:
            dismiss(stand_ins_in(scene), undo)
        undo.seal_now()
        yield
        if keeps:
            tell(scene, undo.commit())


def rehearse_scene(
    scene: Any, story: Text | None = None
) -> tuple[Stories, Rehearsal, list[Message]]:
    """Without baking, and leaving the scene as it was. `story` stands in for the scene's own."""
    with (
        staged(scene, keeps=False),
        on_first_frame(scene),
        at_full_size(scene),
    ):
        stories = read_as_it_stands(scene)
        messages = setting_messages(scene, stories)
    if story:
        others = [each for each in texts_in(scene, Roles(scene)) if each.owner]
        stories = replace(
            stories, script=read_script([Owned(story), *others], stories.semantics.things)
        )
    rehearsal = rehearse(stories.script, stories.semantics)
    return stories, rehearsal, [*rehearsal.messages, *messages, *_cues_past_the_end(scene, stories)]


def check_stories(scene: Any) -> list[Message]:
    stories, rehearsal, messages = rehearse_scene(scene)
    if not stories.script.stories:
        raise OffbookError("There is no story to check. Press New in the Story panel.")
    messages = [*text_messages(scene), *messages]
    store_messages(scene, messages)
    found = {line[:2]: names for line, names in rehearsal.found.items()}
    sources = [story.source for story in stories.script.stories]
    store_lines(scene, sources, found, messages, rehearsal.readings)
    return messages


def write_stories(
    scene: Any, reading: Reading, take: Take, undo: Transaction
) -> Callable[[], None]:
    """Returns what is left to do once the whole bake has succeeded."""

    def finish() -> None:
        write_subtitles(scene, take, undo)
        cast = reading.stage.character_at
        found: dict[tuple[str, int], list[str]] = {}
        for span in (span for span in take.spans if span.character >= 0):
            found.setdefault((span.source, span.line), []).append(cast(span.character).name)
        for reasons in (each.reasons for each in take.decisions if REFERS_TO in each.reasons):
            found.setdefault((reasons["text"], reasons["line"]), []).extend(reasons[REFERS_TO])
        sources = [each.text.name for each in texts_of(reading.stage)]
        readings = rehearsal_of(reading.stage).readings if sources else {}
        store_lines(scene, sources, found, list(take.messages), readings, take)

    return finish


def clear_stories(scene: Any, undo: Transaction) -> None:
    """Call once nothing baked is left."""
    put_back(list(scene.objects), undo)
    scene.offbook.story_lines.clear()


def _cues_past_the_end(scene: Any, stories: Stories) -> list[Message]:
    last = clock_of(scene).last_frame
    text = f"it begins after the shot ends, on frame {last}. Extend the frame range."
    return [
        sentence.line.message(Level.WARNING, text)
        for story in stories.script.stories
        for sentence in story.sentences
        if any((clause.cue.frame or -math.inf) > last for clause in sentence.clauses)
    ]


def _arrange(scene: Any, roles: Roles, undo: Transaction) -> None:
    stories = read_as_it_stands(scene, roles)
    declared = declared_in(stories.script, stories.semantics.things)
    wanted = [obj for obj in stand_ins_in(scene) if not names_of(obj).isdisjoint(declared)]
    wanted += parts_of_the_set(undo) if any(LAID_OUT in obj for obj in wanted) else []
    stale = [obj for obj in stand_ins_in(scene) if obj not in wanted]
    dismiss(stale, undo)
    stories = read_as_it_stands(scene) if stale else stories
    scale = metres_per_unit(scene)
    new = add_stand_ins(scene, stories.script, stories.semantics.things, scale, undo)
    placer = Placer(scene, None if new else stories, undo)
    place_the_rest(placer, new, furnish(placer, new))


def read_as_it_stands(scene: Any, roles: Roles | None = None) -> Stories:
    return read_stories(
        scene, roles or RenderedRoles(scene), depsgraph_of(scene), metres_per_unit(scene)
    )
