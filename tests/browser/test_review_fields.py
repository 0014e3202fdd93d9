"""The Review page of a project with several fields, one of which takes tags."""

import pytest
from playwright.sync_api import expect

from sslviz.log import actions, tag_by_name
from sslviz.log.fields import add_field
from sslviz.log.targets import AboutTag
from sslviz.project import Project
from tests.browser.reviewing import at_rest, cells, choose, download, visit
from tests.browser.tab import small_project
from tests.projects import label


@pytest.fixture
def field():
    """Rows below 30 are `low`, and the others `high`. Row 4 lacks its tag, and 58 is disputed."""
    project = small_project(["cat", "dog"])
    label(project, [0, 1, 2, 3, 56, 57, 58, 59], ["cat", "dog", "cat", "cat", *["dog"] * 4])
    project.journal.do(add_field("topics", ["low", "high"], tags=True))
    field, rows = project.field(1), [*range(0, 24, 2), *range(36, 60, 2)]
    field.do(actions.DescribeField("Where is it?", "Look at x."))
    field.do(tag_by_name(rows, [["low"] * (row != 4) if row < 30 else ["high"] for row in rows]))
    field.do(tag_by_name([0, 58], [["low"], ["low", "high"]]), actions.Origin(who="Ann"))
    return field


def tags_of(field, row):
    return Project(field.path).field(1).settled().predictions().label[row]


def pick(page, box, option):
    at_rest(page)
    choose(page, page.get_by_role("combobox", name=box).first, option)
    at_rest(page)


def test_pairs_are_settled_among_all_tags_and_no_case_is_carried_over(page, server, field):
    visit(page, server, field, "Fix labels")
    expect(page.locator(".st-key-case-1")).to_contain_text("Its label is dog")
    pick(page, "Field", "topics")
    expect(page.locator(".st-key-case-1")).to_have_count(0)
    page.locator(".st-key-case-4-0").get_by_role("button", name="Change to low").click()
    expect(page.get_by_text("It is settled as low")).to_be_visible()
    assert tags_of(field, 4) == ["low"]

    page.get_by_role("tab", name="Team").click()
    expect(page.get_by_text("Agreement on whole rows")).to_be_visible()
    page.get_by_role("button", name="Settle 1 dispute").click()
    page.get_by_role("button", name="not low, as owner said").click()
    expect(page.get_by_text("You ruled that it is not low")).to_be_visible()
    assert tags_of(field, 58) == ["high"]

    page.get_by_text("All rows").click()
    expect(cells(page, 2).first).to_have_text("low")
    pick(page, "Tag", "high")
    expect(cells(page, 2).first).to_have_text("not high")
    page.get_by_role("tab", name="Export").click()
    page.get_by_text("Add each person's answer").click()
    expect(page.get_by_role("checkbox", name="Add each person's answer")).to_be_checked()
    assert "low" in download(page, "Download 60 rows").read_text()


def test_one_tag_is_searched_for_and_audited(page, server, field):
    visit(page, server, field, "Quality")
    pick(page, "Field", "topics")
    page.get_by_text("Find a tag").click()
    page.get_by_role("button", name="Set the goal").click()
    expect(page.get_by_text("Choose the tag to find first.")).to_be_visible()
    page.get_by_text("Rows with each tag").click()
    at_rest(page)
    page.get_by_label("The tag to find").fill("high")
    page.keyboard.press("Enter")
    at_rest(page)
    page.get_by_role("button", name="Set the goal").click()
    expect(page.get_by_text("Find 95% of “high”")).to_be_visible()
    target = Project(field.path).field(1).ledger.schema.target
    assert isinstance(target, AboutTag) and target.tag == 1

    pick(page, "Tag", "low")
    expect(page.get_by_role("button", name="Replace the goal")).to_be_visible()
    page.get_by_text("What the predictions rest on").click()
    expect(page.get_by_text("The columns that the learners rely on")).to_be_visible()
    page.get_by_label("Rows to check").fill("2")
    page.get_by_role("button", name="Start an audit").click()
    for number in (1, 2):
        title = f"Does the tag “low” apply? {number} of 2"
        expect(page.get_by_role("heading", name=title)).to_be_visible()
        expect(page.locator(".instructions")).to_have_text("Where is it? Look at x.")
        page.keyboard.press(
            "y" if int(page.locator(".subject").get_attribute("data-row")) < 30 else "n"
        )
        if number == 1:
            expect(page.get_by_role("heading", name="2 of 2")).to_be_visible()
            page.reload()
    expect(page.get_by_text("predictions were right about the tag “low”")).to_be_visible()


def test_every_tab_serves_a_field_that_has_no_tags_yet(page, server):
    project = small_project()
    project.journal.do(add_field("topics", tags=True))
    page.goto(f"{server.url('review', project.path)}&field=1&tag=7")
    page.get_by_text("Rows with each tag").click()
    expect(page.get_by_text("There are no tags yet.")).to_be_visible()
    page.get_by_role("tab", name="Fix labels").click()
    expect(page.get_by_text("once some rows have a tag")).to_be_visible()
    page.get_by_text("All rows").click()
    expect(page.get_by_text("add or remove a tag")).to_be_visible()
    page.get_by_role("tab", name="Team").click()
    expect(page.get_by_text("Nobody has answered yet.")).to_be_visible()
    page.get_by_role("tab", name="Export").click()
    assert "Field “<bdi>topics" in download(page, "Download the report").read_text("utf-8")
