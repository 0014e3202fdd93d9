from collections import defaultdict
from itertools import zip_longest
from unittest.mock import Mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sslviz.errors import InputError
from sslviz.log import Ledger, Settings, add_classes, label_by_name
from sslviz.log import actions as do
from sslviz.log.annotations import Annotation, Kind
from sslviz.log.records import Recorder

names, ids = st.sampled_from("abcd"), st.integers(0, 4)
rows = st.lists(st.integers(0, 7), max_size=3)
edits = st.one_of(
    st.builds(lambda rows, name: label_by_name(rows, [name] * len(rows)), rows, names),
    st.builds(do.unlabel, rows),
    st.builds(do.skip, rows),
    st.builds(add_classes, st.lists(names)),
    st.builds(do.RenameClass, ids, names),
    st.builds(do.MergeClasses, st.lists(ids), ids),
    st.builds(do.DeleteClass, ids),
    st.builds(lambda id: do.AddRows(6, 2, [Annotation(Kind.imported, [7], [id])]), ids),
    st.builds(do.Configure, st.fixed_dictionaries({"k": st.integers(0, 3)})),
)


def then(ledger, *steps, **origin):
    for step in steps:
        ledger = ledger.doing(step, do.Origin(**origin))
    return ledger


def after(*steps, size=6):
    return then(Ledger(size, Settings()), *steps)


def seen(ledger):
    state = ledger.state
    return state.classes, state.settings, state.agreed[["label", "kind", "skipped"]].tolist()


def named(ledger):
    return ledger.state.names(ledger.state.labels).tolist()


@given(st.lists(edits, min_size=5, max_size=15))
def test_every_edit_is_undone_and_redone_and_changes_no_earlier_ledger(edits):
    ledgers = [after(label_by_name([0, 1, 2], "abc"))]
    states = [seen(ledgers[0])]
    for edit in edits:
        try:
            ledgers.append(then(ledgers[-1], edit))
            states.append(seen(ledgers[-1]))
        except InputError:
            pass
    ledger = ledgers[-1]
    for step, expected in ((do.Undo(), states[-2::-1]), (do.Redo(), states[1:])):
        for each in expected:
            ledger = then(ledger, step)
            assert seen(ledger) == each == seen(after().then(*ledger.entries))
    assert [seen(each) for each in ledgers] == states


def test_classes_keep_their_order_keys_and_colours_through_other_classes_changes():
    start = after(label_by_name([0, 1, 2, 3], ["dog", "cat", "cow", "duck"]))
    dog, cat, cow, duck = start.state.classes
    assert [each.key for each in start.state.classes] == ["d", "c", "o", "u"]

    ledger = then(start, do.MergeClasses([cat.id], cow.id), do.RenameClass(duck.id, "bird"))
    assert ledger.state.classes == (dog, cow, duck._replace(name="bird", former_names=["duck"]))
    assert named(ledger) == ["dog", "cow", "cow", "bird", None, None]
    assert named(then(ledger, do.DeleteClass(cow.id))) == ["dog", None, None, "bird", None, None]


@pytest.mark.parametrize("removal", [do.Undo(), do.DeleteClass(0)], ids=str)
def test_no_later_class_gets_the_id_of_one_that_is_gone(removal):
    ledger = after(add_classes(["six"]), removal, add_classes(["unreadable"]))
    assert [(each.id, each.colour) for each in ledger.state.classes] == [(1, 0)]
    with pytest.raises(InputError, match="class is gone"):
        then(ledger, do.label([0], [0]))


def test_a_one_letter_name_gets_its_own_key_and_no_key_is_used_twice():
    classes = after(add_classes(["10", "1", *(f"topic {n}" for n in range(75))])).state.classes
    assert [each.key for each in classes[:2]] == ["0", "1"]
    keys = [each.key for each in classes if each.key]
    assert len(set(keys)) == len(keys) == 36


def test_undo_stops_at_the_labels_that_came_with_the_data():
    ledger = after(label_by_name([0], ["a"], Kind.imported), do.Baseline(), do.Undo())
    assert np.flatnonzero(ledger.state.labels >= 0).tolist() == [0]


def test_renaming_onto_another_class_is_refused():
    with pytest.raises(InputError, match="Merge"):
        after(add_classes("ab"), do.RenameClass(0, "b"))


def test_what_each_person_said_is_kept_and_each_undoes_their_own():
    ledger = then(after(add_classes("ab")), do.label([0, 1], [0, 0]), who="first")
    ledger = then(ledger, do.label([1, 2], [1, 1]), who="second")
    assert ledger.state.votes("first", np.arange(3)).tolist() == [0, 0, -1]
    assert named(ledger)[:3] == ["a", "a", "b"] and ledger.state.consensus.disputed.tolist() == [1]
    assert named(then(ledger, do.Undo(), who="first"))[:3] == [None, "b", "b"]
    with pytest.raises(InputError, match="later work rests on it"):
        then(ledger, do.Undo())


class Replay:
    """The labels by the rules in their plainest form: dictionaries, replayed from the start."""

    def __init__(self, standing):
        self.votes, self.bulk, self.rulings = defaultdict(dict), defaultdict(list), {}
        for _, action, origin, *_ in standing:
            for each in action.annotations:
                for row, value in zip_longest(each.rows, each.values):
                    self.take(origin.who, each, row, value)

    def take(self, who, annotation, row, value):
        if annotation.kind == Kind.ruling:
            self.rulings[row] = value
            return
        if who == "owner":
            self.rulings.pop(row, None)
        if annotation.kind == Kind.removal and who == "owner":
            self.votes[row], self.bulk[row] = {}, []
        if annotation.kind == Kind.bulk and self.votes[row].get(who) == value:
            return
        self.votes[row].pop(who, None)
        self.bulk[row] = [each for each in self.bulk[row] if each[0] != who]
        if annotation.kind == Kind.answer:
            self.votes[row][who] = value
        elif annotation.kind == Kind.bulk:
            self.bulk[row].append((who, value))

    def possible(self, row):
        """Of votes that differ, any may win."""
        if row in self.rulings:
            return {self.rulings[row]}
        return set(self.votes[row].values()) or {self.bulk[row][-1][1] if self.bulk[row] else -1}


few_rows, people = st.lists(st.integers(0, 2), min_size=1, unique=True), ["owner", "Ann", "Bo"]


def labeling(kind):
    return st.builds(
        lambda rows, id: do.label(rows, [id] * len(rows), kind), few_rows, st.integers(0, 1)
    )


team_work = st.lists(
    st.tuples(labeling(Kind.ruling), st.just("owner"))
    | st.tuples(
        labeling(Kind.answer) | labeling(Kind.bulk) | few_rows.map(do.unlabel) | st.just(do.Undo()),
        st.sampled_from(people),
    ),
    max_size=14,
)


@settings(max_examples=200)
@given(team_work)
def test_undo_among_other_peoples_work_gives_what_a_replay_without_it_gives(work):
    ledger = after(add_classes("ab"), do.Baseline(), size=3)
    for action, who in work:
        ledger = then(ledger, action, who=who)
    state, replay = ledger.state, Replay(ledger.standing()[1:])
    for row in range(3):
        assert state.labels[row] in replay.possible(row)
        assert (row in state.consensus.disputed) == (len(replay.possible(row)) > 1)
        assert state.answered[row] == (
            row in replay.rulings or len(set(replay.votes[row].values())) == 1
        )
    assert state.given == np.count_nonzero(state.labels >= 0)


def test_an_answer_outranks_an_import_and_neither_that_nor_a_ruling_is_a_vote():
    ledger = after(label_by_name([0, 1], "aa", Kind.imported), add_classes("bc"))
    ledger = then(ledger, do.label([0, 2], [1, 0]), who="Ann")
    ledger = then(ledger, do.label([2], [1]))
    assert named(ledger)[:2] == ["b", "a"] and ledger.state.consensus.disputed.tolist() == [2]
    assert ledger.state.answered[:3].tolist() == [True, False, False]
    ruled = then(ledger, do.label([2], [2], overrules=True)).state
    assert ruled.labels[2] == 2 and not len(ruled.consensus.disputed) and ruled.answered[2]
    assert ruled.votes("owner", np.arange(3)).tolist() == [-1, -1, 1]


def test_neither_a_key_nor_undo_replays_the_log(monkeypatch):
    ledger = after(add_classes("ab"), *(do.label([row % 6], [row % 2]) for row in range(50)))
    monkeypatch.setattr(Recorder, "write", write := Mock(return_value=[]))
    then(then(ledger, do.label([0], [1]), who="Ann"), do.Undo(), do.Undo())
    assert write.call_count == 1


def test_a_log_that_has_lost_entries_keeps_all_the_labels_that_it_holds():
    whole = after(label_by_name([0], "a"), label_by_name([1], "b"), label_by_name([2, 3], "ab"))
    first, _, last = whole.entries
    ledger = after().then(first, last, repairing=True)
    assert named(ledger)[:4] == ["a", None, "a", "recovered class 1"]
    assert then(ledger, do.skip([5])).position == 4
