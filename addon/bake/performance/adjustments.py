"""The small turns and shifts that plant the feet and aim the head, as values to key."""

from ....core.perform.gait_tables import look_up
from ....core.perform.performer import Correction
from ....core.world.arrays import Floats
from ...rigs import Figure
from ...rigs.driving import layer_values, pose_values, posed
from ...rigs.parts import Channel

Values = dict[Channel, Floats]


def adjustments(figure: Figure, correction: Correction | None) -> tuple[Values, Values]:
    """A row for each of the correction's steps: any matched motion, and what goes over it."""
    study, strides = figure.study, figure.clip_set.strides
    if correction is None:
        return {}, {}
    assert strides and study.controls and study.watched is not None
    skeleton, controls, into_study = (
        strides.skeleton,
        study.controls,
        (study.space.axes, 1 / figure.metres),
    )
    before, matched = look_up(study.watched, correction.level, correction.phase), {}
    if correction.matched and correction.matched.influence.any():
        assert study.humanoid
        posture = correction.matched.posture.in_axes(*into_study)
        before += (posed(controls, skeleton, posture) - before) * correction.matched.influence[
            :, None, None, None
        ]
        matched = study.humanoid.body_at_rest() | pose_values(controls, skeleton, posture)
    return matched, layer_values(
        controls, skeleton, correction.posture.in_axes(*into_study), before
    )
