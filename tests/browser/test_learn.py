"""These tests use the Learn page as a teacher and a student do."""

import re

from playwright.sync_api import expect

from sslviz.data import load_sample
from sslviz.lessons import DEMOS, opening
from sslviz.lessons.picture import EXTENT
from sslviz.project import Project, create_project


def visit(page, server, lesson, more=""):
    page.goto(f"{server.url('learn')}?v=1&lesson={lesson}{more}")
    expect(page.locator(f".sslviz-stage[data-lesson={lesson}] figure").first).to_be_visible()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def pixels(page):
    return page.evaluate(PIXELS)


def pixel(page, place):
    box = page.locator("figure canvas").first.bounding_box()
    x, y = ((1 + part / EXTENT) * box["width"] / 2 for part in (place[0], -place[1]))
    return box["x"] + x, box["y"] + y


def expect_new_picture(page, before):
    page.wait_for_function(f"before => ({PIXELS})() !== before", arg=before, polling=100)


PIXELS = "() => [...document.querySelectorAll('figure canvas')].map(c => c.toDataURL()).join()"


def test_each_lesson_opens_from_its_link_fits_the_screen_and_answers_a_control(page, server):
    for lesson, demo in DEMOS.items():
        visit(page, server, lesson)
        expect(page.get_by_role("heading", name=demo.title)).to_be_visible()
        expect(page.locator(".katex-display")).to_be_visible()
        for part in (page.get_by_test_id("stMain"), page.locator(".katex-display")):
            assert part.evaluate("e => e.scrollWidth <= e.clientWidth"), lesson
        assert page.get_by_test_id("stMain").evaluate("e => e.scrollHeight <= e.clientHeight")
        before = pixels(page)
        if lesson == "what-if":
            page.mouse.click(*pixel(page, opening(demo).board().places[2]))
            expect(page.locator(".caption")).to_contain_text("this point: 2.9")
        else:
            page.get_by_role("slider", name="Noise").press("ArrowRight")
            expect(page).to_have_url(re.compile(f"noise={opening(demo).values['noise'] + 5}"))
        expect_new_picture(page, before)


def test_quick_clicks_and_a_step_reach_a_student_through_the_link(page, server):
    visit(page, server, "energy")
    places = opening(DEMOS["energy"]).board().places
    press(page, "labels B")
    for point in (20, 21, 22):
        page.mouse.click(*pixel(page, places[point]))
    press(page, "adds points")
    page.mouse.move(*pixel(page, (-0.5, -0.8)))
    page.mouse.down()
    page.mouse.move(*pixel(page, (0.5, -0.8)), steps=10)
    page.mouse.up()
    press(page, "Reset")
    press(page, "Step")
    expect(page).to_have_url(re.compile(r"given=20.1_21.1_22.1&added=([^_&]+_){10}[^_&]+&step=1$"))
    expect(page.locator(".caption")).to_have_text("Rounds of averaging: 1")

    student = page.context.new_page()
    student.goto(page.url)
    expect(student.locator(".caption")).to_have_text("Rounds of averaging: 1")
    for each in (student, page):
        expect(each.locator(".note").first).not_to_be_empty()
    expect(page.locator("figcaption")).to_have_text(
        student.locator("figcaption").all_text_contents()
    )

    press(page, "Clear my clicks")
    expect(page).to_have_url(re.compile("lesson=energy&step=1$"))


def test_play_the_failure_the_back_button_and_the_tabs(page, server):
    visit(page, server, "unlabeled")
    press(page, "Play")
    expect(page.locator(".caption")).to_have_text(re.compile(r": \d\d$"))
    press(page, "Pause")
    expect(page).to_have_url(re.compile("step="))

    press(page, "Show the failure")
    expect(page.get_by_role("combobox")).to_have_value("Crosscut")
    expect(page.locator(".caption")).to_have_text("Unlabeled points: 198")
    page.go_back()
    expect(page.get_by_role("combobox")).to_have_value("Moons")

    page.get_by_text("9 Other families").click()
    page.get_by_text("TSVM").click()
    expect(page.locator("figure .title").last).to_have_text("Transductive SVM")


def test_a_lesson_runs_on_the_project_and_leaves_it_alone(page, server):
    path = create_project(load_sample("penguins"))
    given = Project(path).ledger.state.given
    visit(page, server, "rules", f"&data=project&project={path.stem}")
    before = pixels(page)
    page.get_by_role("button", name="labels Gentoo").click()
    page.mouse.click(*pixel(page, (0, 0)))
    expect(page).to_have_url(re.compile(f"given=.*project={path.stem}"))
    expect_new_picture(page, before)
    assert Project(path).ledger.state.given == given
