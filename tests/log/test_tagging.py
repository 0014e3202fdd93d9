"""Tags in the log, against a dictionary of pairs that is kept by hand."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sslviz.errors import InputError
from sslviz.log import Ledger, Log, Settings, actions, add_classes, tag_by_name
from sslviz.log.annotations import Kind
from sslviz.log.fields import in_field
from sslviz.log.one_tag import lifted
from sslviz.log.tag_values import as_set, members, pack, unpack
from sslviz.store.records import decode_action, encode_action

ROWS = 5


def tagged(*names):
    log = Log(ROWS, Settings()).doing(actions.OpenField("tags", True))
    return log.doing(in_field(0, add_classes(names))).doing(actions.Baseline()).ledger()


def pairs_of(ledger):
    rows, labels, seen, *_ = ledger.state.pairs
    return {
        (int(rows[at]), int(ledger.state.tags[place])): (labels[at, place], seen[at, place])
        for at, place in zip(*np.nonzero(labels >= 0), strict=True)
    }


sets = st.sets(st.integers(0, 2))
annotations = st.tuples(st.integers(0, ROWS - 1), sets, sets, st.booleans())


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(annotations | st.none(), max_size=12))
def test_each_pair_has_its_last_word_and_each_tag_s_view_agrees(steps):
    ledger, history = tagged("a", "b", "c"), [{}]
    for step in steps:
        if step is None:
            ledger, history = ledger.doing(actions.Undo()), history[:-1] or history
            continue
        row, applying, about, is_answer = step
        kind = Kind.answer if is_answer else Kind.bulk
        action = actions.tag([row], [as_set(applying & about)], as_set(about), kind)
        ledger, now = ledger.doing(decode_action(*encode_action(action))), dict(history[-1])
        for tag in about:
            applies = tag in applying
            now[row, tag] = applies, is_answer or now.get((row, tag)) == (applies, True)
        history.append(now)
        ledger.of_tag(0)
    expected = history[-1]
    assert pairs_of(ledger) == expected
    for tag in range(3):
        view, said = ledger.of_tag(tag).state, [expected.get((row, tag)) for row in range(ROWS)]
        assert view.labels.tolist() == [int(each[0]) if each else -1 for each in said]
        assert view.answered.tolist() == [bool(each and each[1]) for each in said]
    whole = [all((row, tag) in expected for tag in range(3)) for row in range(ROWS)]
    assert (ledger.state.labels >= 0).tolist() == whole == (~ledger.state.is_open).tolist()


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.lists(st.sets(st.sampled_from([0, 7, 8, 63, 64, 200])), min_size=1))
def test_sets_of_any_size_are_packed_and_unpacked(rows):
    ids = [0, 7, 8, 63, 64, 200]
    held = np.array([[id in row for id in ids] for row in rows])
    assert [set(members(each)) for each in pack(held, ids)] == rows
    assert np.array_equal(unpack([as_set(row) for row in rows], ids), held)


def test_a_later_tag_is_unknown_on_earlier_rows_and_no_tag_is_an_answer():
    ledger = tagged("card").doing(tag_by_name([0, 1], [["card"], []]))
    assert ledger.state.names(ledger.state.labels).tolist() == [("card",), (), None, None, None]
    ledger = ledger.doing(tag_by_name([2], [["pin"]]))
    assert ledger.state.is_open.tolist() == [True, True, False, True, True]
    assert ledger.of_tag(1).state.labels.tolist() == [-1, -1, 1, -1, -1]
    assert ledger.of_tag(0).state.labels.tolist() == [1, 0, 0, -1, -1]


def test_a_merged_tag_applies_where_either_did_until_it_is_answered_again():
    ledger = tagged("card", "cards").doing(tag_by_name([0, 1, 2], [["card"], ["cards"], []]))
    merged = ledger.doing(actions.MergeClasses([1], 0))
    assert (
        merged.state.labels.tolist()[:3] == merged.of_tag(0).state.labels.tolist()[:3] == [1, 1, 0]
    )
    again = merged.doing(tag_by_name([1], [[]]))
    assert again.state.labels[1] == again.of_tag(0).state.labels[1] == 0
    assert pairs_of(merged.doing(actions.Undo())) == pairs_of(ledger)


def test_people_dispute_one_tag_and_agree_on_the_rest_until_the_owner_rules():
    ledger = tagged("card", "pin")
    for who, names in {"Ann": ["card"], "Bo": ["card", "pin"]}.items():
        ledger = ledger.doing(tag_by_name([0], [names]), actions.Origin(who=who))
    assert ledger.state.pairs.disputed.tolist() == [[False, True]]
    assert ledger.state.consensus.disputed.tolist() == [0] and not ledger.state.answered[0]
    ruled = ledger.doing(actions.tag([0], [0], as_set([1]), Kind.ruling)).state
    assert ruled.names(ruled.labels)[0] == ("card",) and ruled.answered[0]
    assert not len(ruled.consensus.disputed)


def test_classes_and_tags_are_not_taken_for_each_other():
    with pytest.raises(InputError, match="list of tags"):
        tagged("a").doing(actions.label([0], [0]))
    with pytest.raises(InputError, match="one class"):
        Log(ROWS, Settings()).ledger().doing(tag_by_name([0], [["a"]]))
    with pytest.raises(InputError, match="joins tags"):
        tagged("a;b")


spoken = st.tuples(
    st.sampled_from(["owner", "owner", "Ann", "Bo"]),
    st.integers(0, 1),
    sets,
    sets,
    st.sampled_from([Kind.answer, Kind.bulk, Kind.ruling]),
    st.booleans(),
)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(spoken, min_size=4, max_size=12))
def test_in_a_team_each_tag_is_decided_as_a_field_of_two_classes_would_be(steps):
    ledger = tagged("a", "b", "c")
    apart = [Ledger(ROWS, Settings()).doing(add_classes("ny")) for _ in range(3)]
    for who, row, applying, about, kind, overrules in steps:
        kind, origin = kind if who == "owner" else min(kind, Kind.answer), actions.Origin(who=who)
        kind = Kind.bulk if who == "Bo" else kind
        sets = [as_set(applying & about)], as_set(about)
        ledger = ledger.doing(actions.tag([row], *sets, kind, overrules=overrules), origin)
        for tag in about:
            one = actions.label([row], [int(tag in applying)], kind, overrules=overrules)
            apart[tag] = apart[tag].doing(one, origin)
    found = pairs_of(ledger)
    for tag, expected in enumerate(each.state for each in apart):
        view, disputed = ledger.of_tag(tag).state, expected.consensus.disputed.tolist()
        assert view.consensus.disputed.tolist() == disputed
        assert ledger.state.pairs.rows[ledger.state.pairs.disputed[:, tag]].tolist() == disputed
        for row in set(range(ROWS)) - set(disputed):
            pair = expected.labels[row], expected.answered[row]
            assert found.get((row, tag), (-1, False)) == pair
            assert (view.labels[row], view.answered[row]) == pair


def test_a_tag_s_view_follows_the_field_after_a_merge_of_tags_that_were_decided_apart():
    steps = [(0, 2, 2), (0, 0, 1), (1, 2, 3), (1, 0, 2)]
    ledger = tagged("card", "cards")
    for row, applying, about in steps:
        ledger = ledger.doing(actions.tag([row], [applying], about))
    ledger = ledger.doing(actions.MergeClasses([1], 0))
    assert ledger.state.labels.tolist()[:2] == ledger.of_tag(0).state.labels.tolist()[:2] == [1, 0]
    repeated = ledger.doing(actions.tag([0], [1], 1, Kind.bulk))
    assert repeated.state.answered[0] and repeated.of_tag(0).state.answered[0]


def test_removing_a_label_in_one_tag_s_view_cannot_take_the_other_tags():
    with pytest.raises(InputError, match="one tag alone"):
        lifted(actions.unlabel([0]), 0)
