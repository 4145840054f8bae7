"""Styles' names and blends, as people type them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from offbook.core.motion.styles import STYLES, UnknownStyle, blend_text, parse_blend

QUICK = settings(derandomize=True, deadline=None, max_examples=150)


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("NS_2DWander", "wander"),
        ("NS_2DStill", "still"),
        ("ns_2dpursuit", "pursuit"),
        ("NS_3DFlocking", "flocking"),
        ("2D wander", "wander"),
        ("NS_YParabolicUp", "land"),
        ("  Take-Off ", "take off"),
        ("LEADER_FOLLOWING", "leader following"),
        ("OffsetPursuit", "offset pursuit"),
        ("school", "flocking"),
    ],
)
def test_a_name_may_be_written_in_many_ways(typed, name):
    assert parse_blend(typed) == ((name, 1.0),)


@pytest.mark.parametrize(
    "typed",
    [
        "flocking + 0.5 wander",
        "Flocking+.5*Wander",
        "1 flocking + 0,5 x wander",
        "flocking + 50% wander",
        "flocking + wander 0.5",
        "flocking + wander * 0.5 + 0 seek",
        "0.5 flock + 0.5 NS_2DWander + 0.5 flocking",
        "flocking\u00a0+\t0.5\u00d7wander\r\n",
    ],
)
def test_a_blend_may_be_written_in_many_ways(typed):
    assert parse_blend(typed) == (("flocking", 1.0), ("wander", 0.5))


def test_a_weight_of_2_is_not_taken_for_2d():
    assert parse_blend("2docking + 3 2D still") == (("docking", 2.0), ("still", 3.0))


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("flokking", 'There is no style called "flokking". Did you mean "flocking"?'),
        ("NS_2DWnader", 'Did you mean "wander"?'),
        ("zigzag", "run the script that adds it"),
        ("", "name is missing"),
        ("flocking +", "name is missing"),
        ("0.5", "name is missing"),
        ("flocking + -1 wander", "below 0"),
        ("0 flocking", "Every weight is 0"),
        ("5000 seek", "over 1000"),
        ("seek" + " + seek" * 8, "At most 8"),
        ("s" * 10_000, "too long"),
    ],
    ids=lambda value: value[:20],
)
def test_what_cannot_be_read_is_explained(typed, said):
    with pytest.raises(UnknownStyle) as refusal:
        parse_blend(typed)
    assert said in str(refusal.value)


@QUICK
@given(
    st.dictionaries(st.sampled_from(sorted(STYLES)), st.integers(1, 10**6), min_size=1, max_size=8),
    st.sampled_from([1e3, 1e9]),
)
def test_a_blend_that_is_written_out_reads_back_the_same(weights, divisor):
    blend = tuple((name, weight / divisor) for name, weight in weights.items())
    assert parse_blend(blend_text(blend)) == blend


@QUICK
@given(
    st.lists(
        st.sampled_from(["seek", "+", " ", "2", ".", ",", "%", "*", "x", "-", "d", "NS_"])
        | st.text(max_size=2)
    )
)
def test_any_text_is_read_or_refused(pieces):
    try:
        blend = parse_blend("".join(pieces))
    except UnknownStyle:
        return
    assert all(name in STYLES and weight > 0 for name, weight in blend)
