import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sslviz.errors import InputError
from sslviz.learners import Fit
from sslviz.loop import Ledger, Settings, add_classes, label_by_name
from sslviz.loop import actions as do

names, ids = st.sampled_from("abcd"), st.integers(0, 4)
rows = st.lists(st.integers(0, 7), max_size=3)
edits = st.one_of(
    st.builds(lambda rows, name: label_by_name(rows, [name] * len(rows)), rows, names),
    st.builds(do.Unlabel, rows),
    st.builds(do.Skip, rows),
    st.builds(add_classes, st.lists(names)),
    st.builds(do.RenameClass, ids, names),
    st.builds(do.MergeClasses, st.lists(ids), ids),
    st.builds(do.DeleteClass, ids),
    st.builds(lambda id: do.AddRows(6, 2, [7], [id], ["imported"]), ids),
    st.builds(do.Configure, st.fixed_dictionaries({"k": st.integers(0, 3)})),
)


def then(ledger, *steps, **origin):
    for step in steps:
        action = step(ledger) if callable(step) else step
        ledger = ledger.then(do.Entry(len(ledger) + 1, action, do.Origin(**origin)))
    return ledger


def after(*steps, size=6):
    return then(Ledger.empty(size, Settings()), *steps)


def seen(ledger):
    state = ledger.state
    return state.classes, state.settings, [each.tolist() for each in state.agreed]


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
    assert ledger.state.classes == (dog, cow, duck._replace(name="bird"))
    assert named(ledger) == ["dog", "cow", "cow", "bird", None, None]
    assert named(then(ledger, do.DeleteClass(cow.id))) == ["dog", None, None, "bird", None, None]


@pytest.mark.parametrize("removal", [do.Undo(), do.DeleteClass(0)], ids=str)
def test_no_later_class_gets_the_id_of_one_that_is_gone(removal):
    ledger = after(add_classes(["six"]), removal, add_classes(["unreadable"]))
    assert [(each.id, each.colour) for each in ledger.state.classes] == [(1, 0)]
    with pytest.raises(InputError, match="class is gone"):
        then(ledger, do.Label([0], [0]))


def test_a_one_letter_name_gets_its_own_key_and_no_key_is_used_twice():
    classes = after(add_classes(["10", "1", *(f"topic {n}" for n in range(75))])).state.classes
    assert [each.key for each in classes[:2]] == ["0", "1"]
    keys = [each.key for each in classes if each.key]
    assert len(set(keys)) == len(keys) == 36


def test_undo_stops_at_the_labels_that_came_with_the_data():
    ledger = after(label_by_name([0], ["a"], "imported"), do.Baseline(), do.Undo())
    assert np.flatnonzero(ledger.state.labels >= 0).tolist() == [0]


def test_renaming_onto_another_class_is_refused():
    with pytest.raises(InputError, match="Merge"):
        after(add_classes("ab"), do.RenameClass(0, "b"))


def test_what_each_person_said_is_kept_and_each_undoes_their_own():
    ledger = then(after(add_classes("ab")), do.Label([0, 1], [0, 0]), who="first")
    ledger = then(ledger, do.Label([1, 2], [1, 1]), who="second")
    assert ledger.state.said["first"].labels[:3].tolist() == [0, 0, -1]
    assert named(ledger)[:3] == ["a", "a", "b"] and ledger.state.consensus.disputed.tolist() == [1]
    assert named(then(ledger, do.Undo(), who="first"))[:3] == [None, "b", "b"]
    with pytest.raises(InputError, match="later work rests on it"):
        then(ledger, do.Undo())


def answered(count, **origin):
    steps = (do.Label([row], [row % 2]) for row in range(count))
    return then(after(add_classes("ab"), size=60), *steps, **origin)


@pytest.mark.parametrize(("answers", "used"), [(12, 12), (16, 12), (17, 17), (46, 33), (47, 47)])
def test_a_refit_learns_from_the_answers_up_to_the_latest_threshold(answers, used):
    assert np.flatnonzero(answered(answers).due.labels >= 0).tolist() == list(range(used))


def test_no_refit_is_due_for_a_few_answers_or_for_an_audits():
    assert answered(11).due is None and answered(40, why=do.AUDIT).due is None
    assert (then(answered(40, why=do.AUDIT), do.Label([40], [0])).due.labels >= 0).sum() == 33


@pytest.mark.parametrize(
    ("steps", "is_due", "stays"),
    [
        ([add_classes("c"), do.DeleteClass(2)], False, True),
        ([do.RenameClass(0, "z"), do.Label([3], [1])], False, True),
        ([do.Label([3], [0])], True, True),
        ([do.MergeClasses([0], 1)], True, True),
        ([do.Configure({"k": 5})], True, True),
        ([do.Configure({"distance": "cosine"})], True, False),
        ([do.AddRows(60, 5)], True, True),
        ([do.Configure({"refit": False})], False, False),
        ([do.RevertRefit()], False, False),
    ],
)
def test_what_is_due_and_which_fit_is_in_force_follow_from_the_state(steps, is_due, stays):
    fit, start = Fit({}, ""), answered(20)
    start = then(start, do.Refit(*start.due[:2], fit))
    ledger = then(start, *steps)
    assert (ledger.due is not None, ledger.fit is fit) == (is_due, stays)
    undone = then(ledger, *[do.Undo()] * len(steps))
    assert undone.due is None and undone.fit is fit
