"""These tests use the Learn page as a teacher and a student do."""

import re
import sys

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from sslviz.data import load_sample
from sslviz.lessons import DEMOS, excerpt, opening
from sslviz.lessons.picture import EXTENT
from sslviz.project import Project, create_project
from tests.browser.driving import Server
from tests.browser.tab import small_project
from tests.projects import label


def visit(page, server, lesson, more=""):
    page.goto(f"{server.url('learn')}?v=2&lesson={lesson}{more}")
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


def shown_labels(page):
    """Return the class number of each labeled row of the picture."""
    return dict(
        page.evaluate(f"""() => {{
            const {{ data }} = {STAGE};
            const given = Array.from(data[data.films[0][0].given], (n, at) => [data.ids[at], n]);
            return given.filter(([, number]) => number >= 0);
        }}""")
    )


def click_row(page, project, row):
    board = excerpt(project.snapshot(), project.map.layout)
    page.mouse.click(*pixel(page, board.places[board.point_of(row)]))


STAGE = "document.querySelector('.sslviz-stage').parentElement.view"
PIXELS = "() => [...document.querySelectorAll('figure canvas')].map(c => c.toDataURL()).join()"


def test_each_lesson_opens_from_its_link_fits_the_screen_and_answers_a_control(page, server):
    page.set_viewport_size({"width": 1366, "height": 650})
    for lesson, demo in DEMOS.items():
        visit(page, server, lesson)
        expect(page.get_by_role("heading", name=demo.title)).to_be_visible()
        expect(page.locator(".katex-display")).to_be_visible()
        expect(page.get_by_test_id("stCaptionContainer").locator(".katex").first).to_be_visible()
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


def test_a_first_visit_to_a_classroom_opens_the_link(page, tmp_path):
    command = sys.executable, "-m", "sslviz", "--no-browser", "--classroom", "--port"
    with Server(tmp_path, command) as classroom:
        visit(page, classroom, "energy", "&k=2&step=1")
        expect(page.locator(".caption")).to_have_text("Rounds of averaging: 1")
        expect(page).to_have_url(re.compile("lesson=energy&k=2&step=1$"))

        page.context.clear_cookies()
        visit(page, classroom, "rules", "&data=project&given=5.1&project=digits-teacher")
        expect(page.get_by_text("The link's project is not here")).to_be_visible()

        page.context.clear_cookies()
        page.goto(f"{classroom.url()}?project=digits-expired")
        expect(page.locator(".map[data-painted]")).to_be_visible()
        page.wait_for_function("() => !!window.Plotly")  # Stopping the server would cut it off.


@pytest.fixture
def own_server(tmp_path, monkeypatch):
    """The shared one remembers the project that another test has opened."""
    monkeypatch.setenv("SSLVIZ_HOME", str(tmp_path))
    with Server(tmp_path) as server:
        yield server


def test_another_persons_link_opens_my_project_and_its_picture_can_be_handed_in(page, own_server):
    mine = small_project(["cat", "dog"])
    label(mine, [0, 59], ["cat", "dog"])
    visit(page, own_server, "rules", "&data=project&given=5.1&project=theirs-123456")
    expect(page.get_by_text("The link's project is not here")).to_be_visible()
    expect(page).to_have_url(re.compile(f"data=project&project={mine.id}$"))
    assert shown_labels(page) == {0: 0, 59: 1}

    with page.expect_download() as download:
        press(page, "Save picture")
    assert download.value.suggested_filename == "sslviz-rules.png"
    saved = np.array(Image.open(download.value.path()).convert("RGB"))
    for third in np.array_split(saved, 3, axis=1):
        for colour in ((0x00, 0x72, 0xB2), (0xE6, 0x9F, 0x00)):
            assert (third == colour).all(axis=2).sum() > 100


def test_a_saved_link_keeps_its_clicks_on_their_rows_after_another_answer(page, server):
    project = small_project(["cat", "dog"])
    label(project, [0, 59], ["cat", "dog"])
    visit(page, server, "rules", f"&data=project&project={project.id}")
    click_row(page, project, 40)
    expect(page).to_have_url(re.compile("given=40.0&"))
    saved = page.url

    # The last release named a point by its place among those shown.
    place = excerpt(project.snapshot(), project.map.layout).point_of(40)
    page.goto(saved.replace("v=2", "v=1").replace("given=40", f"given={place}"))
    expect(page).to_have_url(saved)

    label(project, [20], "dog")
    page.goto(saved)
    expect(page.locator("figure")).to_have_count(3)
    assert shown_labels(page) == {0: 0, 20: 1, 40: 0, 59: 1}


def test_a_project_with_no_class_can_be_labeled_by_clicks_and_nothing_speaks_of_toys(page, server):
    project = small_project()
    visit(page, server, "spectrum", f"&data=project&project={project.id}")
    expect(page.get_by_test_id("stMain")).not_to_contain_text("moons")
    visit(page, server, "what-if", f"&data=project&project={project.id}")
    expect(page.get_by_test_id("stMain")).not_to_contain_text("lone point")
    click_row(page, project, 0)
    press(page, "labels B")
    click_row(page, project, 59)
    expect(page.locator(".caption")).to_contain_text("Errors expected")
    assert not Project(project.path).ledger.state.classes


def test_77_classes_are_offered_in_a_list_and_fit_a_small_screen(page, server):
    project = small_project([f"a class with a long name, number {n}" for n in range(77)])
    page.set_viewport_size({"width": 1366, "height": 650})
    visit(page, server, "what-if", f"&data=project&project={project.id}")
    for row, number in ((0, 76), (59, 30)):
        page.get_by_label("Class", exact=True).select_option(str(number))
        click_row(page, project, row)
        expect(page).to_have_url(re.compile(f"[=_]{row}.{number}&"))
    expect(page.locator("figure")).to_have_count(3)
    assert shown_labels(page) == {0: 76, 59: 30}
    for part in (page.get_by_test_id("stMain"), page.locator(".tools")):
        assert part.evaluate("e => e.scrollWidth <= e.clientWidth")
        assert part.evaluate("e => e.scrollHeight <= e.clientHeight")


def test_the_notes_of_neighbouring_points_do_not_overprint(page, server):
    visit(page, server, "what-if")
    heights = page.evaluate(f"""() => {{
        const stage = {STAGE}, heights = [];
        const context = document.querySelector("figure canvas").getContext("2d");
        context.fillText = (words, x, y) => words.length > 1 && heights.push(y);
        const tags = [[3, "most uncertain"], [6, "best question"], [9, "asked"]];
        stage.data.films[0][0] = {{ ...stage.data.films[0][0], tags }};
        stage.draw();
        return heights;
    }}""")
    assert len(heights) == 3 and np.diff(sorted(heights)).min() > 15


def test_the_walkers_lesson_asks_before_it_answers_and_again_for_each_new_start(page, server):
    visit(page, server, "walks")
    caption = page.locator(".caption")
    expect(caption).to_have_text("Step 0. What share will stop at A?")
    page.get_by_role("slider", name="Frame").press("End")
    expect(caption).to_contain_text("Harmonic value at the start: 0.")
    expect(page).to_have_url(re.compile("step="))
    page.mouse.click(*pixel(page, opening(DEMOS["walks"]).board().places[20]))
    expect(caption).to_have_text("Step 0. What share will stop at A?")
