"""Reads a scene's texts into a Script. What the grammar cannot read is left to a rehearsal."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import NamedTuple

from ...vocabulary.nouns import Nouns, squashed
from ...vocabulary.referents import Note, Refusal
from ...world.messages import Level, OffbookError
from ...world.semantics import Sort, Thing
from ...world.spans import CAMERA
from ...world.stage import Text
from . import lexicon
from .action_words import ACTION_WORDS
from .feeling_words import STATES
from .grammar import parse_sentence
from .header import declaration_in, kind_in, placement_in
from .prose.table import Table, is_a_sense
from .syntax import Clause, Cue, Definition, Line, Script, Sentence, Story
from .tagging import Vocabulary
from .voice_overs import voice_declared_in, with_voices
from .words import ASIDE, DIRECTION, QUOTE, Word, lines_of, sentences_in, words_in

LONGEST_TEXT = 200_000  # characters
LONGEST_PAUSE = 10.0  # seconds, that a direction is taken at its word for
UNREAD = "(unread)"
"""The verb that holds the place of a sentence that could not be read."""
ASIDE_VERB = "(aside)"
"""Of something in square brackets, which is a pause with a reminder."""
_CAMERA = re.compile(r"\s*(?:\d+[.)]\s*)?(?P<cue>[^:\"#{]*,\s*)?camera\s*:(?P<words>[^#]*)", re.I)
_BUILT_IN = Nouns()
_NO_VERB_WORDS = {*lexicon.STAND_INS, *lexicon.PREPOSITIONS, ":"}


class Owned(NamedTuple):
    text: Text
    owner: str = ""
    """The character whose own lines these are."""


class _Row(NamedTuple):
    story: Story
    line: Line
    text: str
    words: list[Word]
    voices: dict[str, str]
    """The whole script's."""

    @property
    def is_direction(self) -> bool:
        return self.text.lstrip().startswith(DIRECTION)

    @property
    def camera(self) -> re.Match[str] | None:
        return None if self.is_direction else _CAMERA.match(self.text)


def read_script(texts: Sequence[Owned], things: Sequence[Thing]) -> Script:
    script, rows = _opened(texts)
    names = {squashed(thing.name) for thing in things if thing.sort >= Sort.CHARACTER}
    for row in (row for row in rows if is_a_sense(row.text, names)):
        with _noting(row.story, row.line):
            Table([row.text])
            script.senses.append(row.text)
    rows = [row for row in rows if not is_a_sense(row.text, names)]
    definitions = [row for row in rows if _defined_verb(row)]
    script.kinds = [kind for row in rows if (kind := _kind_in(row, _BUILT_IN))]
    nouns = Nouns(script.kinds)
    rows = [row for row in rows if not _defined_verb(row) and not _kind_in(row, nouns)]
    verbs = [_defined_verb(row) for row in definitions]
    rows = _read_headers(script, rows, vocabulary_of(script, things, verbs, actions=()))
    vocabulary = vocabulary_of(script, things, verbs)
    for row in definitions:
        with _noting(row.story, row.line):
            _define(script, row, vocabulary)
    for row in rows:
        for words in [[]] if row.camera else sentences_in(row.words, vocabulary.names):
            row.story.sentences.append(_sentence(row, words, vocabulary))
    return script


def cue_and_rest(sentence: str, vocabulary: Vocabulary) -> tuple[str, str]:
    """Parts a beginning such as `At frame 120,` or `Meanwhile,` from what is to be done then."""
    cue, comma, rest = sentence.partition(",")
    timed = f"{cue}, wait"
    with suppress(Refusal):
        first, *others = parse_sentence(timed, words_in(timed), vocabulary)
        if comma and not others and first.cue != Cue():
            return cue + comma, rest
    return "", sentence


def has_header(texts: Sequence[Owned], names: list[str], cast: list[str]) -> bool:
    """Whether any text may declare or place something. It asks only for names, and so is quick."""
    script, rows = _opened(texts)
    rows = [row for row in rows if not _defined_verb(row) and not _kind_in(row, _BUILT_IN)]
    if rows:
        _read_headers(script, rows, Vocabulary(names, cast))
    return bool(script.declarations or script.placements)


def vocabulary_of(
    script: Script,
    things: Sequence[Thing],
    verbs: Sequence[str] = (),
    actions: Sequence[str] = (*ACTION_WORDS, *STATES),
) -> Vocabulary:
    """A header is read without the actions, so that `Person pat` declares someone."""
    nouns = Nouns(script.kinds)
    cast = [thing.name for thing in things if thing.sort == Sort.CHARACTER]
    cast += [each.name for each in script.declarations if "character" in nouns.kinds_of(each.noun)]
    cast += script.voices.values()
    names = [thing.name for thing in things] + [each.name for each in script.declarations]
    names += [each.landmark for each in script.placements if each.offsets]
    clips = sorted({clip for thing in things for clip in thing.clips if clip.strip()} | {"wave"})
    return Vocabulary(names, cast, [*verbs, *script.definitions], clips, actions)


def spoken_clauses(script: Script) -> list[Clause]:
    """In the order that recordings attach to them. A line with a slip in it keeps its place."""
    spoken = []
    for story in script.stories:
        own = [(each.line, clause) for each in story.sentences for clause in each.clauses]
        own += [(line, Clause(UNREAD, quote=UNREAD)) for line in story.unclosed]
        spoken += [clause for _, clause in sorted(own, key=lambda pair: pair[0]) if clause.quote]
    return spoken


def _quote_in(words: list[Word]) -> str | None:
    return next((word.text for word in words if word.key == QUOTE), None)


def aside_note(clause: Clause) -> Note:
    text = f"[{clause.text}] is not acted, and a pause stands in for it. Reword it or key it."
    return Note(Level.WARNING, text)


def _opened(texts: Sequence[Owned]) -> tuple[Script, list[_Row]]:
    """A Script with an empty story for each text, and all their lines that have words."""
    script = Script([Story(each.text.name, each.owner) for each in texts])
    pairs = zip(script.stories, texts, strict=True)
    return script, [row for pair in pairs for row in _rows(*pair, script.voices)]


def _rows(story: Story, owned: Owned, voices: dict[str, str]) -> Iterator[_Row]:
    if len(owned.text.body) > LONGEST_TEXT:
        raise OffbookError(
            f'The story "{story.source}" has {len(owned.text.body):,} characters, and the limit '
            f"is {LONGEST_TEXT:,}. Give each scene a text of its own."
        )
    for number, text in enumerate(lines_of(owned.text.body), start=1):
        line = Line(story.source, number, bool(story.owner))
        words = None
        with _noting(story, line):
            words = words_in(text)
        if words:
            yield _Row(story, line, text, words, voices)
        elif words is None:
            story.unclosed.append(line)


@contextmanager
def _noting(story: Story, line: Line) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        story.problems.append(line.message(Level.WARNING, str(refusal), story.owner))


def _bare(row: _Row) -> list[Word]:
    """Without its numbering or its full stop."""
    words = row.words[2:] if row.words[0].key.isdigit() and len(row.words) > 2 else row.words
    return words[:-1] if words[-1].key == "." and len(words) > 1 else words


def _read_headers(script: Script, rows: list[_Row], vocabulary: Vocabulary) -> list[_Row]:
    """Each text's lines up to its first action. Returns the rest."""
    nouns = Nouns(script.kinds)
    rest: list[_Row] = []
    for row in rows:
        words = _bare(row)
        if row.is_direction or (rest and rest[-1].story is row.story and not rest[-1].camera):
            rest.append(row)
        elif voice := voice_declared_in(row.text):
            script.voices[squashed(voice)] = voice
        elif placement := placement_in(row.line, row.text, words, vocabulary):
            script.placements.append(placement)
        elif declaration := declaration_in(row.line, row.text, words, vocabulary, nouns):
            script.declarations.append(declaration)
            vocabulary.add(declaration.name, "character" in nouns.kinds_of(declaration.noun))
        else:
            rest.append(row)
    return rest


def _kind_in(row: _Row, nouns: Nouns) -> tuple[str, str] | None:
    return None if row.is_direction else kind_in(_bare(row), nouns)


def _defined_verb(row: _Row) -> str:
    """The verb that a line such as `To tidy something: ...` defines."""
    keys = [word.key for word in _bare(row)]
    if keys[0] != "to" or ":" not in keys:
        return ""
    end = next(k for k, key in enumerate(keys) if k and key in _NO_VERB_WORDS)
    return " ".join(keys[1:end]) if all(key.isalnum() for key in keys[1:end]) else ""


def _define(script: Script, row: _Row, vocabulary: Vocabulary) -> None:
    verb, words = _defined_verb(row), _bare(row)
    # To define the meaning of other words would change those too.
    meanings = {meaning for word, meaning in lexicon.VERBS.items() if word != meaning}
    if verb in meanings or verb in script.definitions:
        raise Refusal(f"'{verb}' is a verb already. Choose another word.")
    colon = [word.key for word in words].index(":")
    pattern, *others = parse_sentence(row.text, words[1:colon], vocabulary)
    slots = ["".join(part.phrase.words) for part in pattern.parts]
    if others or not set(slots) <= set(lexicon.STAND_INS) or len(set(slots)) < len(slots):
        raise Refusal(
            f"a new verb's objects are 'something', 'someone' and 'somewhere', once each, as in "
            f"'To {verb} something:'."
        )
    sentences = sentences_in(words[colon + 1 :], vocabulary.names)
    if not sentences:
        raise Refusal(f"'{verb}' has no steps. Put them after the colon, on the same line.")
    body = [clause for own in sentences for clause in parse_sentence(row.text, own, vocabulary)]
    script.definitions[verb] = Definition(row.line, pattern, tuple(body))


def _sentence(row: _Row, words: list[Word], vocabulary: Vocabulary) -> Sentence:
    text = row.text[words[0].start : words[-1].end] if words else ""
    try:
        clauses, problem = _clauses(row, words, vocabulary), ""
    except Refusal as refusal:
        clauses, problem = (Clause(UNREAD, quote=_quote_in(words)),), str(refusal)
    return Sentence(row.line, clauses, text, problem, row.is_direction)


def _clauses(row: _Row, words: list[Word], vocabulary: Vocabulary) -> tuple[Clause, ...]:
    if camera := row.camera:
        shot = Clause(CAMERA, text=camera["words"].strip())
        if not camera["cue"]:
            return (shot,)
        timed = f"{camera['cue']} wait"
        return (replace(shot, cue=parse_sentence(timed, words_in(timed), vocabulary)[0].cue),)
    if words[0].key == ASIDE:
        return (Clause(ASIDE_VERB, text=words[0].text),)
    clauses = parse_sentence(row.text, words, vocabulary)
    if row.is_direction and any(map(_holds_up_the_scene, clauses)):
        raise Refusal("a direction does not wait. Take away its mark, for it to be a cue.")
    return tuple(with_voices(clause, row.voices) for clause in clauses)


def _holds_up_the_scene(clause: Clause) -> bool:
    """`When Tom sits` and `after twenty minutes` tell a tale, and are not to be waited for."""
    lengths = (each for each in (clause.cue.delay, clause.lasts) if each)
    is_long = any(each.seconds > LONGEST_PAUSE for each in lengths)
    return is_long or bool(clause.cue.when or clause.until or clause.cue.is_timed)
