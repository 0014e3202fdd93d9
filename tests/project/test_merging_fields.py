"""Copies with several fields and tags are merged, and judged against a dictionary of pairs."""

import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sslviz.cli import main
from sslviz.log import Log, Settings, actions, add_classes, label_by_name, tag_by_name
from sslviz.log.annotations import Kind
from sslviz.log.fields import add_field, in_field
from sslviz.log.merging import merge_logs
from sslviz.log.tag_values import as_set
from sslviz.project import Project
from sslviz.project.copying import work_lost_by_replacing
from sslviz.store import Catalog
from tests.projects import labeled_project

ROWS = np.arange(3)
EMPTY = Log(len(ROWS), Settings())
START = (
    EMPTY.doing(in_field(0, add_classes(["cat", "dog"])))
    .doing(actions.Baseline())
    .doing(add_field("topics", ["card", "pin"], tags=True))
)


def worked(log, field, *steps, place="home", who="owner"):
    for step in steps:
        log = log.doing(in_field(field, step), actions.Origin(who=who, place=place))
    return log


def merged(*copies):
    return merge_logs(copies, EMPTY, "home")


def labels(log):
    states = {each.schema.title: each.state for each in log.fields.values()}
    return {title: state.names(state.labels).tolist() for title, state in states.items()}


def words(log):
    """By person, row and class or tag, this is whether it applies and whether they saw the row."""
    found = {}
    for state in (ledger.state for ledger in log.fields.values()):
        for who, row in itertools.product(state.people, ROWS):
            if state.has_tags:
                [said], [seen] = state.said_of_tags(who, ROWS[[row]])
                pairs = zip(state.tags, said == 1, seen, strict=True)
                pairs = itertools.compress(pairs, said >= 0)
            else:
                [said] = state.said(who, ROWS[[row]])
                pairs = [(id, id == said["label"], said["is_vote"]) for id in state.by_id]
                pairs = pairs * int(said["label"] >= 0)
            found |= {(who, row, state.by_id[id].name): (yes, saw) for id, yes, saw in pairs}
    return found


class Copy:
    """A log, beside what each person has said in it. No two classes or tags share a name."""

    def __init__(self, log, place, said=()):
        self.log, self.place, self.said = log, place, dict(said)

    def work(self, steps, guest):
        for what, pick, row, applying, about, is_answer, by_guest in steps:
            fields, fresh = self.log.fields, f"{self.place}-{guest}-{self.log.position}"
            id, who = list(fields)[pick % len(fields)], guest if by_guest else "owner"
            if what == "add field":
                self.log = self.log.doing(add_field(fresh, [fresh, f"{fresh}!"], tags=is_answer))
            elif what == "rename":
                self.log = worked(self.log, id, actions.RenameField(fresh))
            elif what == "remove" and len(fields) > 1:
                self.log = worked(self.log, id, actions.RemoveField())
            elif what == "add tag" and fields[id].schema.has_tags:
                self.log = worked(self.log, id, add_classes([fresh]))
            elif what == "say":
                self.say(id, who, row, applying, about, is_answer)
        return self

    def say(self, id, who, row, applying, about, is_answer):
        schema, kind = self.log.ledger(id).schema, Kind.answer if is_answer else Kind.bulk
        if schema.has_tags:
            about = about & set(schema.by_id) or {0}
            action = actions.tag([row], [as_set(applying & about)], as_set(about), kind)
        else:
            about, applying = {0, 1}, {len(applying) % 2}
            action = actions.label([row], list(applying), kind)
        self.log = worked(self.log, id, action, place=self.place, who=who)
        author = "copy-away" if (who, self.place) == ("owner", "away") else who
        for each in about:
            key, applies = (who, row, schema.by_id[each].name), each in applying
            if is_answer or self.said.get(key, ())[2:] != (applies, True):
                self.said[key] = self.log.position, author, applies, is_answer


sets = st.sets(st.integers(0, 2))
kinds = st.sampled_from([*["say"] * 7, "add field", "rename", "remove", "add tag"])
picks = st.sampled_from([1, 1, 0, 2])
step = st.tuples(kinds, picks, st.integers(0, 1), sets, sets, st.booleans(), st.booleans())
work = st.lists(step, min_size=3, max_size=8)


@settings(max_examples=20, derandomize=True, deadline=None)
@given(work, work, work)
def test_each_person_s_last_word_on_each_pair_survives_and_nothing_else(shared, ours, theirs):
    base = Copy(START, "home").work(shared, "Bo")
    mine = Copy(base.log, "home", base.said).work(ours, "Ann")
    other = Copy(base.log, "away", base.said).work(theirs, "Bo")
    fields = [*mine.log.fields.values(), *other.log.fields.values()]
    kept = {name for ledger in fields for name in ledger.schema.by_name}
    in_order = sorted([*mine.said.items(), *other.said.items()], key=lambda item: item[1][0])
    expected = {
        (author, row, name): (applies, is_answer)
        for (_, row, name), (_, author, applies, is_answer) in in_order
        if name in kept
    }
    both = merged(mine.log, other.log)
    assert words(both) == expected
    assert words(merged(other.log, both)) == expected


def test_fields_match_by_origin_and_then_by_name_but_never_tags_with_classes():
    mine = worked(START, 1, actions.RenameField("themes"), tag_by_name([0], [["pin"]]))
    theirs = worked(START, 1, tag_by_name([1], [[]]), place="away")
    mine = mine.doing(add_field("mood", tags=False)).doing(add_field("topics", tags=False))
    theirs = theirs.doing(add_field("themes", tags=False)).doing(add_field("mood", tags=False))
    mine = worked(mine, 2, label_by_name([0], ["glad"]))
    theirs = worked(theirs, 3, label_by_name([1], ["glad"]), place="away")
    theirs = worked(theirs, 2, label_by_name([2], ["x"]), place="away")
    both = merged(mine, theirs)
    assert labels(both) == {
        "label": [None] * 3,
        "themes": [("pin",), (), None],
        "mood": ["glad", "glad", None],
        "topics": [None] * 3,
        "themes (2)": [None, None, "x"],
    }
    assert labels(merged(both, mine, theirs)) == labels(both)


def test_a_first_field_that_one_copy_turned_into_tags_loses_no_class_of_the_other():
    tags = worked(EMPTY, 0, actions.OpenField("label", True), tag_by_name([0], [["pin"]]))
    assert labels(merged(EMPTY, tags)) == {"label": [("pin",), None, None]}
    both = merged(worked(EMPTY, 0, label_by_name([1], ["cat"])), tags)
    assert labels(both) == {"label": [None, "cat", None], "label (2)": [("pin",), None, None]}


def test_a_tag_that_one_copy_merged_applies_wherever_either_did_in_the_other():
    mine = worked(START, 1, actions.MergeClasses([1], 0))
    theirs = worked(START, 1, tag_by_name(ROWS, [["card"], ["pin"], []]), place="away")
    assert labels(merged(mine, theirs))["topics"] == [("card",), ("card",), ()]


@pytest.mark.parametrize("place", ["home", "away"])
def test_a_ruling_a_removal_and_a_skip_survive_beside_answers_about_other_tags(place):
    base = worked(START, 1, tag_by_name([0], [["card"]]), who="Ann")
    base = worked(base, 1, tag_by_name([1], [["card"]]), who="Bo")
    copy = worked(base, 1, actions.unlabel([1]), actions.skip([2]), who="Bo", place=place)
    copy = worked(copy, 1, actions.tag([0], [0], 1, Kind.ruling), place=place)
    copy = worked(copy, 1, actions.tag([0], [0], 2), place=place)
    state = merged(base, copy).ledger(1).state
    assert state.pairs.rows.tolist() == [0] and state.skipped.tolist() == [False, False, True]
    assert state.pairs.disputed.tolist() == [[place == "away", False]]
    assert state.pairs.shared[0, 1] and (place == "away" or state.labels[0] == 0)


def test_the_command_merges_every_field_into_a_file_that_opens(tmp_path, capsys):
    mine, _ = labeled_project(rows=40)
    mine.journal.do(add_field("topics", [f"tag {n}" for n in range(66)], tags=True))
    mine.store.copy_to(path := tmp_path / "theirs.sslviz")
    theirs = Project(path, catalog=Catalog(tmp_path / "elsewhere"))
    mine.field(1).do(tag_by_name([0, 1], [["tag 65"], ["tag 0"]]))
    theirs.field(1).do(tag_by_name([1, 2], [["tag 0", "tag 64"], []]))
    out = tmp_path / "both.sslviz"
    assert main(["merge", str(mine.path), str(path), "-o", str(out)]) == 0
    assert "15 given labels, 1 disputed" in capsys.readouterr().err
    state = Project(out).field(1).ledger.state
    assert state.names(state.labels[[0, 2]]).tolist() == [("tag 65",), ()]
    assert np.argwhere(state.pairs.disputed).tolist() == [[1, 64]]
    assert work_lost_by_replacing(path, Project(out).log, Project(out).store) == 0
    assert work_lost_by_replacing(out, theirs.log, theirs.store) > 0
