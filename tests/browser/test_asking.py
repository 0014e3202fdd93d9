"""Asking a language model from the Data page."""

import re
from threading import Event

from playwright.sync_api import expect

from sslviz.project import Project
from tests.browser.tab import VIEW, LabelTab
from tests.llm.tickets import started, texts, tickets, topic
from tests.llm_server import mock_model
from tests.projects import label

KEY = "sk-typed-on-the-page"


def fill(page, name, text):
    page.get_by_label(name, exact=True).fill(text)
    page.get_by_label(name, exact=True).blur()


def test_a_model_is_tried_and_then_asked_while_the_person_goes_on(page, server):
    frame, truth = tickets(60)
    project, go_on = started(frame), Event()
    label(project, range(12), truth[:12])

    def reply(request):
        go_on.wait(60 * (len(mock.requests) > 10))
        return topic(request).replace("mu", "ka")

    with mock_model(reply) as mock:
        page.goto(server.url("data"))
        page.locator(f".st-key-more-{project.id}").get_by_role("button").click()
        page.get_by_text("Ask a language model").click()
        expect(page.get_by_role("button", name="Try it: send 6 rows")).to_be_disabled()
        fill(page, "Server's address", mock.url)
        fill(page, "Model", "tiny")
        expect(page.get_by_text("6 rows to 127.0.0.1 on this machine")).to_be_visible()
        page.reload()
        fill(page, "Key", KEY)
        fill(page, "Prompt", f"Be brief. {page.get_by_label('Prompt', exact=True).input_value()}")
        expect(page.get_by_text("You have edited the prompt")).to_be_visible()
        assert not mock.requests
        page.get_by_role("button", name="Try it: send 6 rows").dblclick()
        expect(page.get_by_text("It agrees on 4 of 6 labeled rows")).to_be_visible()
        page.get_by_text("Where it differs").click()
        expect(page.get_by_role("cell", name="mu", exact=True)).to_have_count(2)

        page.get_by_role("button", name="Ask: send 48 rows").click()
        expect(page.get_by_text("Asked about 4 of 48 rows")).to_be_visible()
        page.get_by_role("link", name="Go on labeling").click()
        tab = LabelTab(page)
        tab.press("k")
        tab.expect_given(13)
        moment = page.evaluate(f"{VIEW}.scene.moment")
        go_on.set()
        page.wait_for_function(f"before => {VIEW}.scene.moment !== before", arg=moment)
        page.goto(f"{server.url('review', project.path)}&view=Fix+labels&list=Doubtful+guesses")
        expect(page.get_by_text(re.compile("guesses of the model tiny"))).to_be_visible()
        page.goto(f"{server.url('data', project.path)}&view=ask")
        expect(page.get_by_text("Asked about 48 rows: 48 with a guess.")).to_be_visible()

    assert len(set(texts(mock))) == len(mock.requests) == 54
    assert all(each.prompt.startswith("Be brief. You") for each in mock.requests)
    assert {each.headers["authorization"] for each in mock.requests} == {f"Bearer {KEY}"}
    assert KEY.encode() not in project.path.read_bytes()

    page.get_by_text("What tiny has replied").click()
    page.get_by_role("button", name="Forget its replies").click()
    page.get_by_role("button", name="Forget them").click()
    expect(page.get_by_text("What tiny has replied")).to_have_count(0)
    assert not Project(project.path).settled().models.by_name
