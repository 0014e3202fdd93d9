"""The report's paragraph of methods, and the sums of a proof."""

import re

import numpy as np
import pytest
from bs4 import BeautifulSoup

from sslviz.learners.fit import LEARNERS
from sslviz.log import actions
from sslviz.log.targets import Accuracy
from sslviz.ui.report import report_html
from sslviz.ui.report.methods import LEARNERS as NAMED
from sslviz.ui.report.methods import methods
from tests.llm.tickets import ask, started, tickets, topic
from tests.llm_server import mock_model, said
from tests.projects import answer_to_the_end, label, labeled_project


def written(project):
    snapshot = project.settled()
    return methods(snapshot, snapshot.goals.claims())


def numbers(pattern, text):
    return [int(each.replace(",", "")) for each in re.search(pattern, text).groups()]


def test_it_says_who_answered_how_far_they_agree_and_what_was_not_measured():
    project, truth = labeled_project(rows=90)
    theirs = np.r_[truth[:9], ["bat"] * 3]
    label(project, range(12), theirs, who="Ada")
    text, references, _ = written(project)
    assert "4 standardized numeric columns" in text and "Ada 12 and the owner 12" in text
    # α = 1 - (n - 1) · disagreeing pairs / pairs of differing values, by Krippendorff's formula.
    sizes = np.unique(np.r_[truth[:12], theirs], return_counts=True)[1]
    alpha = 1 - 23 * 6 / (24**2 - (sizes**2).sum())
    assert float(re.search(r"α was (\S+)", text)[1]) == pytest.approx(alpha, abs=0.005)
    assert "12 answered by people and 78 predicted" in text and "was not measured" in text
    assert [each.split(",")[0] for each in references] == ["Dawid", "Krippendorff", "Zhu"]


def test_a_proof_s_figures_add_up_and_every_citation_has_its_reference():
    project, truth = labeled_project(rows=400, spread=4)
    project.do(actions.Configure({"refit": True}))
    project.do(actions.SetGoal(Accuracy(0.8)))
    answer_to_the_end(project, truth)
    text, references, _ = written(project)
    sums = r"In all, ([\d,]+) \+ ([\d,]+) \+ ([\d,]+) = ([\d,]+) rows"
    before, checked, unread, total = numbers(sums, text)
    assert (
        before + checked == project.ledger.state.given and before + checked + unread == total == 400
    )
    assert numbers(r"more than (\d+) wrong rows", text) == [80]
    assert len(set(re.findall(r"[A-Z][a-z]+ (?:19|20)\d\d", text))) == len(references)


def test_every_learner_can_be_named():
    assert NAMED.keys() == LEARNERS.keys()


def test_it_names_the_language_model_and_gives_the_prompt_that_was_sent():
    project = started(frame := tickets()[0])
    with mock_model(lambda request: said(topic(request), -0.1)) as mock:
        ask(project, mock)
    page = BeautifulSoup(report_html(project), "html.parser")
    text = page.select_one(".methods").text
    assert "m (served as mock-2027) was given prompt 1 (temperature 0," in text
    assert f"{len(frame)} with a guess" in text and "TF-IDF" in text
    assert page.select_one(".prompt").text == mock.requests[0].prompt
