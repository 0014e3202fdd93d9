"""Copies that are labeled apart are merged, and judged against what each person said."""

import itertools
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sslviz.cli import main
from sslviz.errors import InputError
from sslviz.log import Log, Settings, actions, add_classes, label_by_name
from sslviz.log.annotations import Kind
from sslviz.log.fields import in_field
from sslviz.log.merging import merge_logs
from sslviz.project import Project
from sslviz.project.merging import merge_projects
from sslviz.review import team
from sslviz.store import Catalog
from tests.projects import animals, id_of, label, labeled_project, project_of

EMPTY = Log(8, Settings())
ROWS = np.arange(8)


def worked(log, *steps, place="home", who="owner"):
    for step in steps:
        log = log.doing(in_field(0, step), actions.Origin(who=who, place=place))
    return log


def merged(*copies):
    return merge_logs(copies, EMPTY, "home")


def named(log):
    state = log.ledger().state
    return state.names(state.labels).tolist()


START = worked(
    EMPTY,
    add_classes(["cat", "dog", "owl"]),
    label_by_name([6, 7], ["cat", "cat"], Kind.imported),
    actions.Baseline(),
    label_by_name([0, 1, 2], ["cat", "dog", "owl"]),
)


def test_copies_are_merged_by_the_command_and_their_conflicts_are_disputes(tmp_path, capsys):
    mine, truth = labeled_project(rows=40)
    mine.store.copy_to(path := tmp_path / "theirs.sslviz")
    theirs = Project(path, catalog=(elsewhere := Catalog(tmp_path / "elsewhere")))
    label(mine, [20, 21], "cat")
    mine.do(actions.RenameClass(id_of(mine, "cat"), "lynx"))
    label(theirs, [20, 21, 22], ["cat", "dog", "fox"])
    command = ["merge", str(mine.path), str(theirs.path), "-o", str(tmp_path / "both.sslviz")]
    assert main(command) == 0 and "15 given labels, 1 disputed" in capsys.readouterr().err
    state = Project(tmp_path / "both.sslviz").ledger.state
    assert state.names(state.labels[:12]).tolist() == [n.replace("cat", "lynx") for n in truth[:12]]
    assert state.names(state.labels[[20, 22]]).tolist() == ["lynx", "fox"]
    assert team.votes(state, 21) == {"lynx": ["owner"], "dog": [f"copy-{elsewhere.identity}"]}
    assert main(command) == 2 and "exists" in capsys.readouterr().err
    with pytest.raises(InputError, match="different rows"):
        merge_projects([mine, project_of(animals(40, seed=1)[0])])


def test_classes_match_by_id_when_one_copy_passes_a_name_on():
    mine = worked(START, actions.RenameClass(1, "wolf"), actions.RenameClass(0, "dog"))
    theirs = worked(START, actions.label([3, 4], [0, 1]), place="away")
    assert named(merged(mine, theirs))[:5] == ["dog", "wolf", "owl", "dog", "wolf"]


def test_a_class_that_two_copies_merged_into_different_ones_is_disputed():
    mine = worked(START, actions.MergeClasses([0], 1))
    theirs = worked(START, actions.MergeClasses([0], 2), place="away")
    state = merged(mine, theirs).ledger().state
    assert set(state.by_name) == {"dog", "owl"} and state.consensus.disputed.tolist() == [0, 6, 7]


@pytest.mark.parametrize("place", ["home", "away"])
def test_the_correction_of_an_imported_label_stands(place):
    both = merged(START, worked(START, actions.label([6], [1]), place=place), START)
    assert named(both)[6:] == ["dog", "cat"] and not len(both.ledger().state.consensus.disputed)
    assert "" not in both.ledger().state.people


def test_who_is_who_survives_handing_out_a_merged_project():
    first = merged(START, worked(START, actions.label([3], [0]), place="away"))
    mine = worked(first, actions.label([4], [1]))
    steps = actions.unlabel([0]), actions.label([1, 3], [0, 2], overrules=True)
    state = merged(mine, worked(first, *steps, place="away")).ledger().state
    assert state.people == ["copy-away", "owner"] and state.consensus.disputed.tolist() == [1]
    assert state.votes("owner", ROWS[:5]).tolist() == [0, 1, 2, -1, 1]
    assert state.votes("copy-away", ROWS[:5]).tolist() == [-1, 0, -1, 2, -1]


def test_a_ruling_stays_unless_the_other_copy_brings_a_vote_that_it_never_saw():
    disputed = worked(START, actions.label([0, 1], [1, 0]), who="Ann")
    mine = worked(disputed, actions.label([0, 1], [2, 2], Kind.ruling))
    state = merged(mine, worked(disputed, actions.label([1], [0]), place="away")).ledger().state
    assert state.labels[0] == 2 and state.consensus.disputed.tolist() == [1]


ids, rows = st.integers(0, 3), st.lists(st.integers(0, 7), min_size=1, max_size=3, unique=True)
names = st.sampled_from(["cat", "dog", "fox", "elk"])
answers = st.builds(
    lambda some, name, overrules: label_by_name(some, [name] * len(some), overrules=overrules),
    rows,
    names,
    st.booleans(),
)
steps = st.one_of(
    answers,
    answers,
    st.builds(actions.unlabel, rows),
    st.builds(actions.skip, rows),
    st.builds(actions.RenameClass, ids, names),
    st.builds(lambda id, into: actions.MergeClasses([id], into), ids, ids),
    st.builds(actions.DeleteClass, ids),
    st.just(actions.Undo()),
)
work = st.lists(st.tuples(steps, st.sampled_from(["owner", "owner", "Ann"])), max_size=6)


def after(work, place):
    log = START
    for step, who in work:
        with suppress(InputError):
            log = worked(log, step, place=place, who=who)
    return log


def class_in(both, known):
    """The class of the merged project that has the rows of a copy's class."""
    (found,) = (c for c in both.every_class.values() if set(known.origins) <= set(c.origins))
    return both.successor(found.id)


@settings(max_examples=60)
@given(work, work, st.sampled_from(["home", "away"]))
def test_every_answer_survives_and_classes_stay_apart_unless_somebody_merged_them(
    ours, theirs, place
):
    copies = after(ours, "home"), after(theirs, place)
    both = merged(*copies).ledger().state
    for log, other in itertools.permutations(copies):
        state = log.ledger().state
        for one, two in itertools.combinations(state.classes, 2):
            if class_in(both, one) == class_in(both, two):
                there = [
                    c
                    for c in other.ledger().state.every_class.values()
                    if class_in(both, c) == class_in(both, one)
                ]
                assert (
                    len(there) > 1
                    and len({other.ledger().state.successor(c.id) for c in there}) == 1
                )
        # An answer that both copies started with may have been changed by its author in one.
        for row in np.flatnonzero(state.answered & (state.agreed["at"] > START.position)):
            said = class_in(both, state.by_id[state.labels[row]])
            votes = {both.votes(who, ROWS)[row] for who in both.people}
            assert both.labels[row] == said or (row in both.consensus.disputed and said in votes)


def essence(log):
    state = log.ledger().state
    votes = [
        sorted(str(name) for name in team.votes(state, row))
        for row in np.flatnonzero(state.labels >= 0)
    ]
    return sorted(state.by_name), votes, state.consensus.disputed.tolist(), state.skipped.tolist()


@settings(max_examples=20)
@given(work, work)
def test_merging_twice_or_in_another_order_gives_the_same(ours, others):
    mine, theirs = after(ours, "home"), after(others, "away")
    both = merged(mine, theirs)
    for copies in ([theirs, mine], [both, theirs], [mine, both, both]):
        assert essence(merged(*copies)) == essence(both)


def test_the_question_that_was_set_last_is_kept():
    ours = worked(START, actions.DescribeField("Which animal?", "Look at the ears."))
    theirs = worked(START, actions.DescribeField("Which pet?", ""), place="away")
    assert merged(ours, START).ledger().schema.instructions == "Look at the ears."
    assert (
        merged(ours, theirs).ledger().schema.question
        == merged(theirs, ours).ledger().schema.question
        == "Which pet?"
    )
