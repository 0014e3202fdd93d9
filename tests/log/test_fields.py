"""A log of several fields, against the same steps in projects of one field each."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sslviz.errors import InputError
from sslviz.log import Ledger, Log, Settings, actions, label_by_name
from sslviz.log.fields import add_field, in_field, joined
from sslviz.store.records import decode_action, encode_action

START = Log(6, Settings()).doing(add_field("b", tags=False)).doing(add_field("c", tags=False))
START = START.doing(actions.Baseline())


def answering(row, names):
    """`names` has a class by field."""
    return lambda log: joined(
        {id: label_by_name([row], [name])(log.ledger(id)) for id, name in names.items()}
    )


def named(ledger):
    return ledger.state.names(ledger.state.labels).tolist()


answers = st.dictionaries(st.integers(0, 2), st.sampled_from("xy"), min_size=1)
steps = st.tuples(st.integers(0, 5), answers) | st.sampled_from(["undo", "redo", "rows"])


@settings(derandomize=True, max_examples=80, deadline=None)
@given(st.lists(steps, max_size=14))
def test_undo_takes_back_a_whole_item_and_the_log_replays(steps):
    log, done, undone = START, [], []
    for step in steps:
        if step == "undo":
            log, undone, done = log.doing(actions.Undo()), undone + done[-1:], done[:-1]
        elif step == "redo":
            log, done, undone = log.doing(actions.Redo()), done + undone[-1:], undone[:-1]
        else:
            size = log.ledger().state.size
            action = actions.AddRows(size, 1) if step == "rows" else answering(*step)
            log, done, undone = log.doing(action), [*done, step], []
    stored = [e._replace(action=decode_action(*encode_action(e.action))) for e in log.entries]
    replayed = Log(6, Settings()).then(*stored, repairing=True)
    for id in range(3):
        alone = Ledger(6 + done.count("rows"), Settings())
        for row, names in (step for step in done if step != "rows"):
            alone = alone.doing(label_by_name([row], [names[id]])) if id in names else alone
        assert named(log.ledger(id)) == named(replayed.ledger(id)) == named(alone)


def test_a_field_is_added_renamed_and_removed_with_undo():
    log = Log(3, Settings()).doing(actions.AddRows(3, 2)).doing(actions.Configure({"k": 3}))
    log = log.doing(add_field("urgent", ["yes", "no"], tags=False))
    assert (log.ledger(1).state.size, log.ledger(1).state.settings.k) == (5, 3)
    log = log.doing(answering(4, {1: "yes"})).doing(in_field(1, actions.RenameField("hurry")))
    log = log.doing(in_field(0, actions.RemoveField()))
    assert (list(log.fields), log.first, log.find("hurry")) == ([1], 1, 1)
    with pytest.raises(InputError, match="last one"):
        log.doing(in_field(1, actions.RemoveField()))
    with pytest.raises(InputError, match="already a field"):
        log.doing(add_field("hurry", tags=True))
    for _ in range(6):
        log = log.doing(actions.Undo())
    assert (list(log.fields), log.ledger().state.size) == ([0], 3)
    for _ in range(4):
        log = log.doing(actions.Redo())
    assert named(log.ledger(log.find("urgent"))) == [None] * 4 + ["yes"]


def test_a_field_that_a_guest_has_answered_in_is_not_undone():
    log = Log(3, Settings()).doing(add_field("urgent", tags=False))
    log = log.doing(answering(0, {1: "yes"}), actions.Origin(who="Ann"))
    with pytest.raises(InputError, match="later work"):
        log.doing(actions.Undo())
