"""Labeling clips: what plays, and when."""

from playwright.sync_api import expect

from sslviz.project import Project
from sslviz.project.starting import start_sample
from tests.browser.data_page import upload
from tests.browser.reviewing import choose, visit
from tests.browser.tab import VIEW, LabelTab
from tests.projects import given, label
from tests.recordings import tone, wav

EAVESDROP = """
window.heard = [];
const play = HTMLMediaElement.prototype.play;
HTMLMediaElement.prototype.play = async function () {
    // A browser that is driven by a program would play even before the first gesture.
    if (!window.touched) throw new DOMException("No gesture yet.", "NotAllowedError");
    await play.call(this);
    heard.push({ row: +this.src.split("/").at(-3), from: this.currentTime, length: this.duration });
};
for (const type of ["keydown", "pointerdown"])
    addEventListener(type, () => (window.touched = true), true);
window.blanks = 0;
new MutationObserver(() => {
    const shown = document.querySelectorAll(".sslviz-tab :is(.subject > .sslviz-item, .tile) img");
    blanks += [...shown].filter((image) => !image.naturalWidth).length;
}).observe(document, { childList: true, subtree: true });
"""


def hears(page, row):
    """Wait until that row's clip has begun to play, and return what is known of it."""
    page.wait_for_function(f"heard.at(-1)?.row === {row}")
    return page.evaluate("heard.splice(0).at(-1)")


def test_a_question_plays_at_once_and_all_else_on_demand(page, server):
    path = start_sample("sounds")
    page.add_init_script(EAVESDROP)
    tab, clip = LabelTab(page, server.url(project=path)), page.locator(".subject .sslviz-sound")
    expect(clip).to_contain_text("only after a click or a key")
    tab.press(".")
    assert round(hears(page, tab.row())["length"], 1) == 0.9
    expect(clip).not_to_contain_text("only after")
    for key in "bdh":
        tab.press(key)
        hears(page, tab.row())
    clip.click()
    assert hears(page, asked := tab.row())["from"] > 0.4

    page.locator(".neighbours .play").first.click()
    hears(page, page.evaluate(f"{VIEW}.turns.subject.neighbours[0].row"))
    assert tab.row() == asked and len(given(path)) == 3
    page.mouse.click(*tab.places()[7])
    expect(page.get_by_role("heading", name="The point you picked")).to_be_visible()
    hears(page, tab.row())

    tab.lasso_all()
    rows, tile = tab.grid_rows(), page.locator(".tile").last
    was_ticked = tile.get_by_role("checkbox").is_checked()
    tile.get_by_role("button").click()
    hears(page, rows[-1])
    expect(tile.get_by_role("checkbox")).to_be_checked(checked=was_ticked)
    tile.click()
    expect(tile.get_by_role("checkbox")).to_be_checked(checked=not was_ticked)
    assert page.evaluate("[blanks, heard.length]") == [0, 0]


def test_an_audit_plays_its_questions_and_the_gallery_has_players(page, server):
    project = Project(start_sample("sounds"))
    label(project, range(12), project.dataset.answers[:12])
    page.add_init_script(EAVESDROP)
    visit(page, server, project, "Quality")
    page.get_by_role("button", name="Start an audit").click()
    for key in (".", "Space"):
        hears(page, page.locator(".subject").get_attribute("data-row"))
        page.keyboard.press(key)
    hears(page, page.locator(".subject").get_attribute("data-row"))
    visit(page, server, project, "Fix labels", "All rows")
    page.wait_for_function("document.querySelector('audio')?.duration > 0.8")


def test_the_preview_cuts_a_recording_into_windows_of_the_chosen_length(page, server):
    page.goto(server.url("data"))
    upload(page, "field.wav", wav(tone(500, 70)))
    expect(page.get_by_role("heading", name="field.wav: 14 clips")).to_be_visible()
    choose(page, page.get_by_label("What is one item"), "A window of 2 s")
    expect(page.get_by_role("heading", name="field.wav: 35 clips")).to_be_visible()
    page.get_by_role("button", name="Start labeling").click()
    start = 2 * LabelTab(page).row()
    expect(page.locator(".subject dl")).to_contain_text(f"start{start}end{start + 2}")
