import base64
import io
from collections import Counter

import pytest
from bs4 import BeautifulSoup
from PIL import Image, ImageColor
from scipy.stats import beta

from sslviz.cli import main
from sslviz.goals import audit
from sslviz.goals.recall import start_search
from sslviz.log import actions, tag_by_name
from sslviz.log.fields import add_field
from sslviz.log.targets import Accuracy
from sslviz.review import auditing
from sslviz.ui.palette import CLASS_COLOURS
from sslviz.ui.report import report_html
from tests.projects import (
    animals,
    answer_to_the_end,
    id_of,
    label,
    labeled_project,
    project_of,
    question,
)

MARKUP = '</title></text><script>alert(1)</script><img src="http://127.0.0.1/x">{{ 7 * 7 }}'


@pytest.fixture(autouse=True)
def no_umap(monkeypatch):
    monkeypatch.setattr("sslviz.project.contents.StoredMap.redraw", lambda *_: None)


def page_of(project):
    return BeautifulSoup(report_html(project), "html.parser")


def cells(page, table):
    rows = page.select(f".{table} tbody tr")
    return [[cell.get_text().strip() for cell in row.select("td")] for row in rows]


def test_without_a_random_sample_it_counts_and_claims_nothing(tmp_path):
    project, truth = labeled_project(rows=90)
    label(project, [20, 21], truth[20:22], who="Ada", why="lasso")
    label(project, [22], truth[22])
    project.do(actions.Undo())
    out = tmp_path / "out.html"
    assert main(["report", "animals", "-o", str(out)]) == 0
    page = BeautifulSoup(out.read_text("utf-8"), "html.parser")
    assert "Nobody has measured" in page.text and "%" not in page.body.text

    table = project.snapshot().predictions()
    pairs = Counter(zip(table.label, table.source, strict=True))
    assert {name: counts[:2] for name, *counts in cells(page, "counts")} == {
        name: [str(pairs[name, "human"]), str(pairs[name, "propagated"])] for name in set(truth)
    }
    sittings = [(who, how) for who, *_, how in cells(page, "sittings")]
    assert sittings == [("owner", "12 labeled"), ("Ada", "2 by lasso")]
    picture = Image.open(io.BytesIO(base64.b64decode(page.image["href"].partition(",")[2])))
    drawn = {colour[:3] for _, colour in picture.getcolors() if colour[3]}
    assert drawn == {ImageColor.getrgb(colour) for colour in CLASS_COLOURS[:3]}
    assert main(["report", "animals", "-o", str(project.path)]) == 2


def test_an_audit_gives_accuracy_by_class_and_confusions_until_it_is_out_of_date():
    project, truth = labeled_project(spread=5)
    guesses = project.snapshot().predictions().label
    auditing.start_audit(project, 40)
    rows = audit.audits_of(project.ledger)[0].waiting
    assert "Nobody has measured" in page_of(project).text
    label(project, rows, truth[rows], why="audit")
    page, pairs = page_of(project), Counter(zip(guesses[rows], truth[rows], strict=True))
    wrong = {(guess, answer): int(n) for guess, answer, n in cells(page, "confusions")}
    assert wrong and wrong == {pair: n for pair, n in pairs.items() if pair[0] != pair[1]}
    for name, checked, right, interval, _ in cells(page, "accuracy"):
        n, k = sum(guesses[rows] == name), pairs[name, name]
        assert (int(checked), int(right)) == (n, k)
        assert interval.startswith(f"{int(100 * beta.ppf(0.025, k, n - k + 1))}% to")
    assert not page.select(".caveat")
    label(project, [0], "bat")
    assert "out of date" in page_of(project).select_one(".claim .caveat").text


def test_it_states_a_proof_of_accuracy_with_its_checks():
    project, truth = labeled_project(rows=150, spread=1)
    project.do(actions.SetGoal(Accuracy(0.8)))
    answer_to_the_end(project, truth)
    page = page_of(project)
    assert page.select_one(".sentence").text.startswith("At least 80% of the 150 rows are right")
    assert sum(int(row[1]) for row in cells(page, "accuracy")) >= 10 and not page.select(".caveat")


def test_it_tells_an_unfinished_search_from_a_proved_one():
    project, truth = labeled_project(rows=90, spread=1)
    project.do(start_search("owl", 0.8, 0))
    assert "not finished" in page_of(project).select_one(".caveat").text
    answer_to_the_end(project, truth)
    page = page_of(project)
    assert page.select_one(".sentence").text.startswith("At least 80% of the rows of “owl”")
    read = project.ledger.state.given
    assert page.select("polyline")[-1]["points"].split()[-1] == f"{read},-30"


def test_what_users_wrote_stays_text_and_nothing_is_fetched():
    project = project_of(animals(60)[0])
    assert cells(page_of(project), "counts") == [["no class", "60", "60"]]
    project.store.write(documents={"name": MARKUP})
    label(project, [0, 1], [MARKUP, "cat"], who=MARKUP, why=MARKUP)
    project.do(actions.DescribeClasses([id_of(project, "cat")], [MARKUP]))
    project.do(start_search(MARKUP, 0.9, 0))
    page = page_of(project)
    assert page.h1.text == cells(page, "counts")[0][0] == cells(page, "sittings")[0][0] == MARKUP
    assert not page.select("script, img, a, iframe, [src]")
    assert all(tag["href"].startswith("data:") for tag in page.select("[href]"))


def test_it_covers_every_field_and_each_claim_says_what_it_is_about(tmp_path):
    project, truth = labeled_project(rows=60, spread=1)
    project.journal.do(add_field(MARKUP[:40], ["furry", "flies"], tags=True))
    field, traits = project.field(1), [["flies" if name == "owl" else "furry"] for name in truth]
    field.do(tag_by_name(range(20), traits[:20]))
    auditing.start_audit(field.tag(1), 5)
    rows = audit.audits_of(field.tag(1).ledger)[0].waiting
    field.tag(1).do(actions.label(rows, (truth[rows] == "owl").astype(int)))
    field.do(actions.SetGoal(Accuracy(0.8)))
    wrong = []
    while asked := question(field):
        if asked.blind and not wrong:
            wrong, traits[asked.row] = traits[asked.row], []
        field.do(tag_by_name([asked.row], [traits[asked.row]]))
    assert main(["report", "animals", "-o", str(tmp_path / "out.html")]) == 0
    page = BeautifulSoup((tmp_path / "out.html").read_text("utf-8"), "html.parser")
    assert "the labels of the field “label” are right" in page.select_one(".claim").text
    whole, one = (each.text for each in page.select(".sentence"))
    assert whole.startswith(
        f"In the field “{MARKUP[:40]}”, at least 80% of the 60 rows are right in all"
    )
    assert "of the 40 predictions were right about the tag “flies”" in one
    classes, tags = page.select(".field")
    assert [row[0] for row in cells(classes, "counts")] == ["cat", "dog", "owl"]
    exported = Counter(tag for own in field.settled().predictions().label for tag in own)
    assert {row[0]: int(row[-1]) for row in cells(tags, "counts")} == exported
    assert cells(tags, "mistakes") == [[wrong[0], "1", "0"]]
    assert sum(int(row[1]) for row in cells(tags, "accuracy")) == 5 and not page.select("script")
