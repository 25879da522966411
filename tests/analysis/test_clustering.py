from collections import Counter
from math import hypot

import pytest
from hypothesis import given
from hypothesis import strategies as st

from opinion.analysis.clustering import Thresholds, cluster
from opinion.analysis.profiles import Profile, combined
from opinion.analysis.vectors import dot


def story(words, day=100, articles=0.0):
    vector = {word: count / hypot(*Counter(words).values()) for word, count in Counter(words).items()}
    return Profile(1, articles, len(words), day, day * day, 0.0, vector)


stories = st.lists(
    st.builds(story, st.text("abcdefghijkl", max_size=5), st.integers(90, 130), st.sampled_from([0.0, 1.0])),
    min_size=1,
    max_size=20,
)


@given(stories, st.sets(st.integers(0, 19)), st.sets(st.integers(0, 19)))
def test_each_profile_lands_in_one_group_and_fixed_events_stay_apart(profiles, existing, fixed):
    groups = cluster(profiles, {100: len(profiles)}, Thresholds(), existing | fixed, fixed)
    assert sorted(place for group in groups for place in group) == list(range(len(profiles)))
    assert all(len((existing | fixed) & set(group)) == 1 for group in groups if fixed & set(group))


@given(stories)
def test_a_profile_is_the_same_built_at_once_or_in_steps(profiles):
    pairs = sum(dot(one.vector, other.vector) for place, one in enumerate(profiles) for other in profiles[:place])
    assert combined([combined(profiles[:5]), combined(profiles[5:])]).likeness == pytest.approx(pairs, abs=0.05)


def test_a_few_words_join_the_event_that_all_talk_of_but_not_one_of_many():
    profiles = [combined(story("ab") for _ in range(100)), story("z")]
    assert len(cluster(profiles, {100: 101}, Thresholds())) == 1
    assert len(cluster(profiles, {100: 2000}, Thresholds())) == 2


def test_a_close_knit_event_does_not_take_a_post_that_barely_fits():
    profiles = [combined(story(f"abc{own}") for own in "defghijk"), story("a" + "mnopqrstuvwxyz" * 5)]
    assert len(cluster(profiles, {100: 200}, Thresholds(fit=0), existing={0})) == 1
    assert len(cluster(profiles, {100: 200}, Thresholds(), existing={0})) == 2
