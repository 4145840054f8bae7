"""An action, or a gait with a feeling, as a motion of a humanoid's own controls."""

import numpy as np

from ...core.acting import played_under
from ...core.perform.acting.as_clips import action_score, mood_playing, posture_for
from ...core.perform.acting.playing import Playing
from ...core.perform.gait_tables import look_up
from ...core.perform.rotations import compose
from ...core.world.arrays import Floats
from ...core.world.clips import GAITS, IDLE, PHASES
from ...core.world.feelings import Mood
from .driving import layer_values
from .motion import QUATERNION, Motion, continuous
from .study import Study


def acted(study: Study, purpose: str, under: Motion) -> Motion:
    """`under` is the motion of the clip that it is played over."""
    score = action_score(study.clip_set, purpose)
    steps = score[0].steps.stop
    if played_under(study.clip_set, purpose) == IDLE:
        return _laid_over(study, score, under.mean_pose(), IDLE, np.zeros(steps))
    return _laid_over(study, score, under, IDLE, np.linspace(0, 1, steps))


def felt(study: Study, mood: Mood, gait: str, motion: Motion) -> Motion:
    phases = np.linspace(0, 1, PHASES + 1 if gait != IDLE else 2)
    own = motion.mean_pose() if gait == IDLE else motion
    return _laid_over(study, [mood_playing(mood, gait, len(phases))], own, gait, phases)


def _laid_over(
    study: Study, score: list[Playing], motion: Motion, gait: str, phases: Floats
) -> Motion:
    humanoid, clip = study.humanoid, study.clip_set.clip(gait)
    assert humanoid and clip and study.watched is not None
    level = np.full(len(phases), float(GAITS.index(gait)))
    before = look_up(study.watched, level, (phases - clip.left_contact) % 1)
    ground, heading = (
        np.tile(study.space.ground, (len(phases), 1)),
        np.full(len(phases), study.space.facing),
    )
    posture = posture_for(humanoid.joints(before, ground, heading), score, gait == IDLE)
    values = motion.at(phases)
    for channel, added in layer_values(
        humanoid.controls, humanoid.skeleton, posture, before
    ).items():
        own = values.get(channel, channel.identity())
        assert own is not None
        whole = compose(own, added) if channel.property == QUATERNION else own + added
        values[channel] = continuous(channel, whole)
    return Motion(motion.frames, values)
