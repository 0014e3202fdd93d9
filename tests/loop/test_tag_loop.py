"""What a field of tags predicts and asks, on rows whose tags are known."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score

from sslviz.data import ImportOptions, Role, prepare
from sslviz.experiments.fields import KnownField, Simulation
from sslviz.learners import kernel_ridge
from sslviz.log import actions, add_classes, tag_by_name
from sslviz.log.annotations import Kind
from sslviz.loop import TagLoop
from sslviz.queries.tags import AGAIN
from sslviz.review.learners import carried_by
from tests.projects import table_of

TAGS = ["refund", "delivery", "password", "invoice"]
FILLERS = ["please", "today", "again", "hello", "thanks", "maybe", "about", "still", "week", "soon"]


def texts(words=TAGS, rows=300):
    """Each of the `words` stands for the tag in its place."""
    rng = np.random.default_rng(0)
    truth = rng.random((rows, len(words))) < 0.25
    said = [[*rng.choice(FILLERS, 5), *np.array(words)[own]] for own in truth]
    return pd.DataFrame({"text": [" ".join(rng.permutation(each)) for each in said]}), truth


def numbers(rows=400, noise=0.0):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, 8))
    truth = X[:, :4] + noise * rng.logistic(size=(rows, 4)) > 0.7
    return pd.DataFrame(X.round(3), columns=list("abcdefgh")), truth


def named(truth):
    return np.fromiter((tuple(np.array(TAGS)[own].tolist()) for own in truth), object)


def person_for(frame, truth, tags=TAGS, **options):
    roles = {"text": Role.text} if "text" in frame else {}
    dataset = prepare(table_of(frame), ImportOptions(roles=roles, classes=tags, **options))
    return Simulation([KnownField(replace(dataset, has_tags=True), named(truth), True)], 0)


def give(loop, rows, truth, kind=Kind.answer):
    loop.apply(tag_by_name(list(rows), named(truth[rows]), kind))


def f1(loop, truth):
    result = loop.result()
    rows = result.state.is_open
    return f1_score(truth[rows], result.row_tags[rows], average="micro")


def test_names_predict_before_any_answer_and_the_page_says_so():
    frame, truth = texts()
    [loop] = person_for(frame, truth).loops
    assert f1(loop, truth) > 0.95
    assert carried_by(loop.result().setup) == "Predictions are based on the tags' names."


def test_names_that_mislead_fade():
    frame, truth = texts(TAGS[1:] + TAGS[:1])
    [loop] = person_for(frame, truth).loops
    assert f1(loop, truth) < 0.4
    give(loop, range(60), truth)
    assert f1(loop, truth) > 0.95 and "names" not in carried_by(loop.result().setup)


def test_a_description_counts():
    frame, truth = texts(words := ["money", "parcel", "login", "receipt"])
    [loop] = person_for(frame, truth, dict(zip(TAGS, words, strict=True))).loops
    assert f1(loop, truth) > 0.95


@pytest.mark.parametrize("is_right", [True, False])
def test_guesses_stand_at_first_and_then_count_as_far_as_they_are_right(is_right):
    frame, truth = numbers(noise=5 if is_right else 0)
    guessed = truth if is_right else np.random.default_rng(1).permutation(truth)
    frame["model"] = [";".join(own) or "[]" for own in named(guessed)]
    [loop] = person_for(frame, truth, guess_columns=["model"]).loops
    loop.apply(actions.RenameClass(0, "money back"))
    assert np.array_equal(loop.result().row_tags, guessed)
    loop.apply(actions.Undo())
    give(loop, range(70), truth)
    assert f1(loop, truth) > (0.99 if is_right else 0.8)
    line = carried_by(loop.result().setup)
    assert ("guesses" in line, "rules on columns" in line) == (is_right, not is_right)


def test_a_column_beside_the_text_counts_once_it_tells_a_tag():
    frame, truth = texts([*TAGS[:3], ""])
    [loop] = person_for(frame.assign(plan=np.where(truth[:, 3], "firm", "home")), truth).loops
    give(loop, range(70), truth)
    assert f1_score(truth[70:, 3], loop.result().row_tags[70:, 3]) > 0.9


def test_probabilities_are_calibrated_where_tags_are_noisy():
    frame, truth = numbers(1200, noise=0.6)
    [loop] = person_for(frame, truth).loops
    give(loop, range(200), truth)
    said, true = loop.result().row_chances[200:].ravel(), truth[200:].ravel()
    for part in np.array_split(np.argsort(said), 4):
        assert said[part].mean() == pytest.approx(true[part].mean(), abs=0.06)


def test_a_later_tag_is_predicted_on_earlier_rows_and_the_likely_ones_come_up_again():
    frame, truth = texts(["refund", "delivery", "password", "receipt"])
    person = person_for(frame, truth, TAGS[:3])
    [loop] = person.loops
    give(loop, range(60), truth & [True, True, True, False])
    loop.apply(add_classes(["invoice"]))
    give(loop, range(60, 68), truth)
    again = []
    for _ in range(12):
        [question] = loop.questions()
        again += [question.row] * (question.reason == AGAIN)
        assert person.read() == question.row
    assert len(again) > 1 and max(again) < 60 and truth[again, 3].mean() > 0.5
    assert f1_score(truth[:60, 3], loop.result().row_tags[:60, 3]) > 0.9


def test_a_tag_given_to_many_rows_neither_floods_the_rest_nor_denies_their_other_tags():
    frame, truth = texts(["money", "parcel", "login", "receipt"], 600)
    [loop] = person_for(frame, truth).loops
    give(loop, range(30), truth)
    rows = 30 + np.flatnonzero(truth[30:, 0])[:90]
    loop.apply(actions.tag(rows, [1] * len(rows), 1, Kind.bulk))
    held = loop.result().row_tags
    assert f1_score(np.delete(truth[:, 0], rows), np.delete(held[:, 0], rows)) > 0.9
    assert f1_score(truth[rows, 1:], held[rows, 1:], average="micro") > 0.85


def test_labels_that_the_ridge_has_no_room_for_still_teach(monkeypatch):
    monkeypatch.setattr(kernel_ridge, "MOST_LABELS", 50)
    rng = np.random.default_rng(0)
    words = rng.integers(120, size=(900, 4))
    frame = pd.DataFrame({"text": [" ".join(f"w{word}x" for word in own) for own in words]})
    truth = np.column_stack([(words % 12 == tag).any(axis=1) for tag in range(4)])
    [loop] = person_for(frame, truth).loops
    give(loop, range(700), truth, Kind.imported)
    assert f1(loop, truth) > 0.97


@pytest.mark.parametrize("rows", [texts, numbers])
def test_beliefs_follow_from_the_state_whatever_led_to_it(rows):
    frame, truth = rows()
    person = person_for(frame, truth, [])
    [loop] = person.loops
    for step in range(25):
        person.read()
        if step % 6 == 5:
            loop.result()
            loop.apply(actions.Undo())
    loop.apply(actions.MergeClasses([0], 1))
    fresh = TagLoop(loop.ledger, lambda _: loop.graph, dataset=person.fields[0].dataset, seed=0)
    np.testing.assert_allclose(loop.result().row_chances, fresh.result().row_chances, atol=2e-3)
    assert loop.questions(3) == fresh.questions(3)


@pytest.mark.parametrize("tags", [[], TAGS[:1], TAGS])
def test_blank_rows_and_copies_are_never_asked_about_and_the_questions_end(tags):
    frame, truth = texts(rows=14)
    frame["text"], truth[13] = ["", "", *frame.text[2:13], frame.text[12]], truth[12]
    person = person_for(frame.assign(id=range(100, 114)), truth, tags)
    [loop] = person.loops
    assert loop.value_of_asking().max() > 0
    assert set(iter(person.read, None)) == set(range(2, 13))
    result = loop.result()
    assert result.reached.tolist() == [False] * 2 + [True] * 12 and not loop.value_of_asking().any()
    assert set(result.predictions().label[13]) == set(named(truth)[13])


def test_without_names_nothing_is_predicted_at_first():
    [loop] = person_for(*numbers()).loops
    assert not loop.result().reached.any() and len(loop.questions(5)) == 5
    assert carried_by(loop.result().setup) == "Nothing is predicted until the first answer."
