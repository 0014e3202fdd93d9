"""An estimate of shares in a real project: the library, the file, the export and the report."""

import json

import numpy as np
import pandas as pd
import pytest
from ppi_py import ppi_mean_pointestimate

import sslviz
from sslviz.cli import main
from sslviz.errors import InputError
from sslviz.goals.shares import start_estimate
from sslviz.log import actions
from sslviz.log.targets import Accuracy
from sslviz.project import Project
from sslviz.project.team import questions_for
from sslviz.ui.report import report_html
from tests.projects import animals, answer_to_the_end, labeled_project, question

FRAME, TRUTH = animals(240, spread=3)
FRAME["source"] = np.where((TRUTH == "cat") | (np.arange(240) % 4 == 0), "<b>web", "mail")
FRAME["guess"] = np.where(np.arange(240) % 5, TRUTH, "owl")
TRAITS = {"cat": ["furry", "pet"], "dog": ["furry"], "owl": []}


def opened(path, frame=FRAME, **options):
    session = sslviz.open(frame, roles={"source": "group"}, project=path, **options)
    session._project.do(actions.Configure({"refit": False}))
    return session


def answer(session, truth, most=1000, skipping=()):
    count = 0
    while count < most and (row := session.suggest()) is not None:
        session.skip(row) if row in skipping else session.label(row, truth[row])
        count += 1
    return count


def by_ppi(rows, has, frozen, ending=""):
    """This is the recipe of docs/shares.md."""
    weights = rows[f"sslviz_check_weight{ending}"]
    predicted = frozen.groupby(rows[f"sslviz_check_stratum{ending}"]).transform("mean")
    used = weights.notna()
    arrays = (each.to_numpy(float) for each in (has[used], predicted[used], predicted))
    return float(np.squeeze(ppi_mean_pointestimate(*arrays, lam=1, w=weights[used].to_numpy())))


def exported(path, tmp_path):
    assert main(["export", str(path), "-o", str(tmp_path / "out.csv"), "--checks"]) == 0
    return pd.read_csv(tmp_path / "out.csv")


@pytest.mark.parametrize("per_group", [False, True])
def test_ppi_python_gets_the_same_shares_from_the_export(tmp_path, per_group):
    session = opened(path := tmp_path / "animals.sslviz", seed=0)
    answer(session, TRUTH, 4)
    session.estimate(0.15 if per_group else 0.1, "source", per_group=per_group)
    asked = answer(session, TRUTH, skipping=range(0, 240, 20))
    shares, rows = session.shares(), exported(path, tmp_path)
    assert session.proof().proved and asked < 120
    assert rows["sslviz_check"].value_counts().to_dict() == {"random": asked, "before": 4}
    assert rows["sslviz_check_chance"].sum() == pytest.approx(asked + 4)

    for (group, name), (share, low, high) in shares.iterrows():
        own = rows[rows["source"] == group]
        pair = own["sslviz_label"] == name, own["sslviz_check_prediction"] == name
        assert by_ppi(own, *pair, "_in_group") == pytest.approx(share)
        assert low <= np.mean(TRUTH[own.index] == name) <= high
    difference = session.compare_shares("<b>web", "mail").loc["cat"]
    assert difference["low"] > 0 and difference["difference"] == pytest.approx(
        shares.loc[("<b>web", "cat"), "share"] - shares.loc[("mail", "cat"), "share"]
    )
    page = report_html(Project(path))
    assert page.count('<table class="shares">') == 3 and "<b>web" not in page
    assert "Nobody has measured" in page and "Gart, J. J." in page

    session.estimate(0.2)
    assert session.suggest() is None
    for name, share in session.shares()["share"].items():
        pair = rows["sslviz_label"] == name, rows["sslviz_check_prediction"] == name
        assert by_ppi(rows, *pair) == pytest.approx(share)


def test_tags_can_stop_early_and_go_on_after_a_restart(tmp_path):
    frame, truth = FRAME.drop(columns="guess"), [TRAITS[name] for name in TRUTH]
    field = opened(path := tmp_path / "traits.sslviz", frame).add_field(
        "traits", ["furry", "pet"], tags=True
    )
    field.estimate(0.1)
    answer(field, truth, 25)
    early, waiting, rows = field.shares(), field.suggest(), exported(path, tmp_path)
    rows = rows.rename(
        columns=lambda name: name.removesuffix("_traits") + "!" * ("_traits" not in name)
    )
    for name, share in early["share"].items():
        pair = (rows[c].str.contains(name) for c in ("sslviz_label", "sslviz_check_prediction"))
        assert by_ppi(rows, *pair) == pytest.approx(share)

    field = sslviz.open(frame, roles={"source": "group"}, project=path).field("traits")
    assert field.suggest() == waiting and field.shares().equals(early)
    answer(field, truth)
    assert field.shares().index.name == "tag"
    assert (field.shares().eval("high - low") < early.eval("high - low")).all()


def test_numbers_stay_numbers_and_the_seed_is_not_foreseeable():
    sessions = [sslviz.open(FRAME.assign(guess=np.arange(240) % 2), classes=[0, 1]) for _ in "ab"]
    for session in sessions:
        with pytest.raises(InputError, match="Set that goal first"):
            session.shares()
        with pytest.raises(InputError, match="no column 'sauce'"):
            session.estimate(by="sauce")
        session.estimate()
        session.suggest()
    assert len({each._project.ledger.steps[-1].action.seed for each in sessions}) == 2
    answer(session, np.arange(240) % 2, 5)
    assert session.shares().index.tolist() == [0, 1]


def test_a_team_has_one_check_open_and_a_proof_keeps_its_labels():
    project, truth = labeled_project(rows=120)
    project.do(actions.SetGoal(Accuracy(0.7)))
    proof = answer_to_the_end(project, truth)
    project.do(start_estimate(project.dataset, 0.1))
    seen, check = project.settled(questions=5), question(project)
    assert seen.freezes and check.blind and seen.goals.hidden_rows()[check.row]
    offers = [each._replace(fields=(0,)) for each in seen.questions]
    dealt = [questions_for(who, {0: seen}, offers, project.leases, 3) for who in ("Ann", "Bo")]
    assert [[each.row for each in own if each.blind] for own in dealt] == [[check.row], []]
    checks = answer_to_the_end(project, truth)
    [estimate] = [claim.shares for claim in project.settled().goals.claims() if claim.shares]
    assert len(estimate.members) == 12 + len(proof) + len(checks)


def test_simulate_takes_the_answers_that_a_session_takes(tmp_path, capsys):
    FRAME.assign(label=TRUTH).to_csv(file := tmp_path / "animals.csv", index=False)
    flags = ["simulate", str(file), "--label-column", "label", "--seeds", "1"]
    assert main([*flags, "--margin", "0.1", "--by", "source", "--json"]) == 0
    found, session = json.loads(capsys.readouterr().out), sslviz.open(FRAME, seed=0)
    session.estimate(0.1)
    assert found["answers"] == [answer(session, TRUTH)]
    for name, own in session.shares()[["low", "share", "high"]].iterrows():
        assert found["shares"][0][name] == pytest.approx(own.tolist())
    assert list(found["groups"][0]) == ["<b>web", "mail"]
    assert main([*flags, "--margin", "0.2"]) == 0 and "95% interval" in capsys.readouterr().out
    for bad, message in [(["--margin", "3"], "such as 0.03"), (["--by", "source"], "--margin")]:
        assert main([*flags, *bad]) and message in capsys.readouterr().err


def test_an_export_says_when_there_are_no_checks_and_what_counting_is_worth(tmp_path, capsys):
    flags = ["export", str(labeled_project()[0].path), "-o", str(tmp_path / "out.csv")]
    assert main([*flags, "--checks"]) and "no random checks" in capsys.readouterr().err
    assert main(flags) == 0 and "Counts of predicted labels" in capsys.readouterr().err
