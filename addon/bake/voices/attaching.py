"""Ties the animator's own recordings to lines."""

from pathlib import Path
from typing import Any

from ....core.world.messages import OffbookError
from ...scene.stories.recordings import decoded, read_recording, recording_files
from ...scene.stories.spoken import SpokenLine, is_in_folder, spoken_lines, tie_of
from ..packing import packed_sound, remove_unused
from ..stories import rehearse_scene


def attach_recording(scene: Any, file: Path, source: str, number: int, speech: int = 1) -> None:
    """To a line of a text, or to one of its speeches, counted from 1."""
    lines = spoken_lines(rehearse_scene(scene)[1])
    own = [each for each in lines if each.line[:2] == (source, number)]
    if not 1 <= speech <= len(own):
        said = f"has only {len(own)} of them" if own else "has none"
        raise OffbookError(
            f'A recording goes with a speech, and line {number} of "{source}" {said}. '
            "Press Check, and click a spoken line in the list."
        )
    line = own[speech - 1]
    is_repeated = sum(each.tie == line.tie for each in lines) > 1
    if is_repeated and line.tie in _attached(scene):
        raise OffbookError(
            f"{line.line.citation}: {line.part} says these very words elsewhere too, and they "
            "have a recording. Change the punctuation of this line, or remove that recording."
        )
    _attach(scene, {line: file})


def attach_folder(scene: Any) -> int:
    """Each file of the Recordings folder, to the line that it goes with now. Returns how many."""
    files, lines = recording_files(scene), spoken_lines(rehearse_scene(scene)[1])
    paired = {line: files[line.place or 0] for line in lines if is_in_folder(line, len(files))}
    if not files or set(paired.values()) != set(files):
        raise OffbookError(
            f"There are {len(files)} recordings, and {len(set(paired.values()))} of them go with a "
            "line. Make the folder and the story match first."
        )
    by_tie: dict[tuple[str, str], Path] = {}
    for line, file in paired.items():
        if by_tie.setdefault(line.tie, file) != file:
            raise OffbookError(
                f"{line.line.citation}: {line.part} has said these very words before, and the two "
                "would share one recording. Change the punctuation of one, or keep the folder."
            )
    attached = _attached(scene)
    _attach(scene, {line: file for line, file in paired.items() if line.tie not in attached})
    scene.offbook.recordings = ""
    return len(files)


def _attached(scene: Any) -> set[tuple[str, str]]:
    return {tie_of(row.part, row.words) for row in scene.offbook.own_recordings}


def _attach(scene: Any, files: dict[SpokenLine, Path]) -> None:
    contents = {file: read_recording(file) for file in files.values()}
    for file, data in contents.items():
        decoded(data, file.name)  # so that a file that cannot be played changes nothing
    rows, replaced = scene.offbook.own_recordings, []
    for line, file in files.items():
        row = next((each for each in rows if tie_of(each.part, each.words) == line.tie), None)
        sound = packed_sound(file.name, contents[file], file.name)
        row = row or rows.add()
        replaced.append(row.sound)
        row.part, row.words, row.sound = line.part, line.words, sound
    remove_unused(replaced)
