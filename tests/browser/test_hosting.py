"""These tests cover access, teams and classrooms, on servers that listen on loopback."""

import json
import re
import signal
import sys
from unittest.mock import Mock

import pytest
from playwright.sync_api import expect
from starlette.routing import Mount
from streamlit.web.server.starlette.starlette_app import create_streamlit_routes
from websockets.exceptions import ConnectionClosed, InvalidStatus

from sslviz.data import load_sample
from sslviz.hosting.gate import MOST_BODY_BYTES
from sslviz.hosting.invitations import Invitations
from sslviz.log import actions
from sslviz.project import Project, create_project
from sslviz.store import Catalog
from sslviz.table.clips import samples_of
from sslviz.ui import routes
from sslviz.ui.cards import item_card
from sslviz.ui.component import ADDRESS
from tests.browser.driving import Server, new_page
from tests.browser.reviewing import at_rest
from tests.browser.tab import VIEW, LabelTab
from tests.browser.visiting import Visitor
from tests.projects import given, label
from tests.recordings import wav

APP = sys.executable, "-m", "sslviz", "--no-browser"
NAMES = "Guest 1", "Guest 2", "Guest 3"

ANYBODY = {"stranger", "guest", "student", "owner"}
INVITED, OWNER = ANYBODY - {"stranger"}, {"owner"}
ROLES = {
    "/join": ANYBODY,
    "/leave": ANYBODY,
    "/_stcore/health": ANYBODY,
    "/{path}": INVITED,
    f"{ADDRESS}/web/{{path}}": INVITED,
    f"{ADDRESS}/web/plotly.min.js": INVITED,
    f"{ADDRESS}/{{project}}/tabs/{{token}}/{{name:path}}": INVITED,
    f"{ADDRESS}/{{project}}/media/{{row}}/{{digest}}/{{part}}": INVITED,
    "/_stcore/stream": INVITED,
    "/_stcore/host-config": INVITED,
    "/_stcore/bidi-components/{path:path}": INVITED,
    "/media/{file_id:path}": INVITED,
    "/_stcore/upload_file/{session_id}/{file_id}": {"student", "owner"},
    "/_stcore/metrics": OWNER,
    "/_stcore/agent/interact": OWNER,
    "/_stcore/agent/mcp": OWNER,
    "/_stcore/agent/openapi.json": OWNER,
    "/component/{path:path}": OWNER,
    "/auth/login": OWNER,
    "/auth/logout": OWNER,
    "/oauth2callback": OWNER,
}


def paths_of(found, prefix=""):
    for route in found:
        if not isinstance(route, Mount):
            yield prefix + route.path
        elif route.routes:
            yield from paths_of(route.routes, prefix + route.path)
        else:
            yield f"{prefix}{route.path}/{{path}}"


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    """Start a server with four projects. It has a name, so it admits by invitation only."""
    catalog = Catalog(tmp_path_factory.mktemp("team"))
    server, invitations = Server(catalog.folder), Invitations(catalog.folder)
    server.command = *APP, "--url", f"http://labels.test:{server.port}", "--port"
    moons = load_sample("moons")
    server.shared, server.other = (create_project(moons, n, catalog=catalog) for n in "ab")
    server.links = {name: invitations.invite(name, server.shared.stem) for name in NAMES}
    server.links["elsewhere"] = invitations.invite(NAMES[0], server.other.stem)
    sounds = load_sample("sounds")
    server.of_sound = [create_project(sounds, name, catalog=catalog) for name in "cd"]
    server.links["listener"] = invitations.invite(NAMES[0], server.of_sound[0].stem)
    server.links["owner"] = invitations.admit_owner()
    with server:
        yield server


@pytest.fixture(scope="module")
def classroom(tmp_path_factory):
    home = tmp_path_factory.mktemp("host")
    create_project(load_sample("moons"), "The host's own", catalog=Catalog(home))
    with Server(home, (*APP, "--classroom", "--port")) as server:
        yield server


def test_every_route_admits_exactly_the_roles_in_the_table(team, classroom):
    served = set(paths_of([*routes.ROUTES, *create_streamlit_routes(Mock())]))
    assert served | {"/join", "/leave"} == set(ROLES)
    visitors = {
        "stranger": Visitor(team),
        "guest": Visitor(team, team.links[NAMES[0]]),
        "owner": Visitor(team, team.links["owner"]),
        "student": Visitor(classroom, ""),
    }
    for route, roles in ROLES.items():
        path = re.sub(r"\{.*?\}", "x", route)
        replies = {role: each.request("GET", path) for role, each in visitors.items()}
        refused = {role for role, reply in replies.items() if reply.getheader("x-refused-by")}
        assert ANYBODY - refused == roles, route
    for stranger in (Visitor(team), Visitor(classroom)):
        with pytest.raises(InvalidStatus):
            stranger.socket()
    assert Visitor(team).request("POST", "/join", "made up").status == 403
    stored = b"".join(path.read_bytes() for path in team.home.iterdir())
    assert not any(token.encode() in stored for token in team.links.values())


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "elsewhere.example"},
        {"Host": "192.0.2.1"},
        {"Origin": "http://elsewhere.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "iframe"},
        {"X-Forwarded-For": "192.0.2.1"},
    ],
    ids=str,
)
def test_another_sites_page_cannot_reach_a_local_server(server, headers):
    assert Visitor(server).request("GET", "/").status == 200
    assert Visitor(server).request("GET", "/", **headers).status == 403
    if "Origin" in headers:
        with pytest.raises(InvalidStatus):
            Visitor(server).socket(origin=headers["Origin"])


def test_a_guest_reaches_one_project_and_none_of_its_known_answers(team):
    guest, owner = (Visitor(team, team.links[name]) for name in (NAMES[0], "owner"))
    scene = guest.sit_down(f"project={team.other.stem}")
    assert scene["project"] == team.shared.stem and scene["curve"] is None
    assert guest.send(type="reveal", row=0, why="question")["given"] == scene["given"]
    owner.sit_down(f"project={team.shared.stem}")
    for tab in (owner.tab, guest.tab.replace(team.shared.stem, team.other.stem)):
        assert guest.request("POST", tab, "{}").status == 409
    for each in (guest, owner):
        each.open_socket.close()


def test_a_guest_fetches_the_media_of_one_project_whole_or_in_ranges(team):
    own, other = (path.stem for path in team.of_sound)
    guest, dataset = Visitor(team, team.links["listener"]), Project(team.of_sound[0]).dataset
    clip, card = wav(samples_of(dataset.item(3).sound)), item_card(own, dataset, 3)
    address, size = f"{ADDRESS}/{card['sound']['address']}", len(clip)
    for wanted, status, body, said in [
        ("", 200, clip, None),
        ("bytes=0-1", 206, clip[:2], f"bytes 0-1/{size}"),
        ("bytes=10-", 206, clip[10:], f"bytes 10-{size - 1}/{size}"),
        ("bytes=-4", 206, clip[-4:], f"bytes {size - 4}-{size - 1}/{size}"),
        ("bytes=5-9999999", 206, clip[5:], f"bytes 5-{size - 1}/{size}"),
        (f"bytes={size}-", 416, b"", f"bytes */{size}"),
        ("bytes=0-1,5-6", 200, clip, None),
    ]:
        reply = guest.request("GET", address, Range=wanted)
        assert (reply.status, reply.body, reply.getheader("content-range")) == (status, body, said)
    assert (
        guest.request("GET", f"{ADDRESS}/{card['picture']}").getheader("content-type")
        == "image/jpeg"
    )
    elsewhere = address.replace(f"/{own}/", f"/{other}/")
    assert Visitor(team, team.links["owner"]).request("GET", elsewhere).body == clip
    for wrong in (elsewhere, *(address.replace("/3/", f"/{row}/") for row in (4, 120, -1))):
        assert guest.request("GET", wrong).status == 404


def test_three_browsers_label_through_a_kill_and_nothing_is_lost_doubled_or_miscredited(
    browser, team
):
    project = Project(team.shared)
    project.do(actions.Configure({"refit": False}))
    classes, meant, tabs = project.ledger.state.classes, [], {}
    for name in NAMES:
        page = new_page(browser)
        tabs[name] = LabelTab(page, f"http://labels.test:{team.port}/join#{team.links[name]}")
        assert team.links[name] not in page.url
    expect(page.get_by_role("link", name="Data")).to_have_count(0)
    expect(page.get_by_role("button", name=re.compile("Settings|Export|for me"))).to_have_count(0)

    for turn in range(5):
        rows = [tab.row() for tab in tabs.values()]
        assert len(set(rows)) == 3
        for (name, tab), row in zip(tabs.items(), rows, strict=True):
            tab.page.evaluate(f"{VIEW}.answering.pause()")  # The keys are no typed word.
            tab.page.keyboard.press(classes[turn % 2].key)
            meant.append((name, row, classes[turn % 2].id))
            if (turn, name) == (2, NAMES[1]):
                team.kill()
        if turn == 2:
            team.start()
        for tab in tabs.values():
            tab.ready()
            # No key is taken while Streamlit's box about the lost connection is open.
            expect(tab.page.get_by_role("dialog")).to_have_count(0)
    tabs[NAMES[0]].press("Control+z")
    del meant[-3]

    logged = [
        (entry.origin.who, each.rows[0], each.values[0])
        for entry in Project(team.shared).ledger.standing()
        for each in actions.annotations_of(entry.action)
        if len(each.values)
    ]
    assert sorted(logged) == sorted(meant)
    for tab in tabs.values():
        tab.expect_given(14)
        tab.page.context.close()


def test_the_owner_invites_a_second_opinion_settles_a_dispute_and_withdraws(browser, page, server):
    project = Project(create_project(load_sample("moons")))
    first, second = project.ledger.state.classes
    label(project, [7], first.name, why="question")
    page.goto(f"{server.url('review', project.path)}&view=Team")
    token = invite(page, NAMES[0])
    page.get_by_role("combobox", name="Ask a second person about").click()
    page.get_by_role("option", name="100%").click()
    expect(page.get_by_text("Changed 1 setting")).to_be_visible()

    guest = LabelTab(new_page(browser), f"{server.url('join')}#{token}")
    assert guest.row() == 7
    expect(guest.page.locator(".prediction b, .neighbours")).to_have_count(0)
    guest.press(second.key)
    listening = Visitor(server, token)
    listening.sit_down()

    page.reload()
    page.get_by_role("button", name="Settle 1 dispute").click()
    page.locator(".st-key-case-7").get_by_role("button", name=NAMES[0]).dblclick()
    expect(page.get_by_text("You ruled")).to_be_visible()
    state = Project(project.path).ledger.state
    assert state.labels[7] == second.id and not len(state.consensus.disputed)

    page.get_by_role("tab", name="Team").click()
    page.get_by_role("button", name="Withdraw").click()
    expect(page.get_by_role("button", name="Withdraw")).to_have_count(0)
    guest.page.keyboard.press(first.key)
    expect(guest.page.get_by_text("withdrawn")).to_be_visible()
    assert Project(project.path).ledger.state.given == 1
    listening.open_socket.send(b"")
    with pytest.raises(ConnectionClosed):
        while listening.open_socket.recv(30):
            pass
    guest.page.context.close()


def invite(page, name):
    """Make a link on the Team view, and return its token."""
    page.get_by_label("Name").fill(name)
    page.get_by_role("button", name="Make a link").click()
    expect(page.get_by_text(name, exact=True)).to_be_visible()
    at_rest(page)
    return page.get_by_test_id("stCode").inner_text().strip().partition("#")[2]


def test_a_withdrawn_guests_keys_are_not_saved_under_the_next_name(browser, page, server):
    path = create_project(load_sample("moons"))
    page.goto(f"{server.url('review', path)}&view=Team")
    first, second = (invite(page, name) for name in NAMES[:2])
    guest = LabelTab(new_page(browser), f"{server.url('join')}#{first}")
    key = guest.page.locator(".classes kbd").first.inner_text()
    page.get_by_role("button", name="Withdraw").first.click()
    expect(page.get_by_role("button", name="Withdraw")).to_have_count(1)
    for _ in range(3):
        guest.row()
        guest.page.keyboard.press(key)
    expect(guest.page.locator(".alerts")).to_contain_text(
        "3 actions. Your invitation was withdrawn"
    )
    expect(guest.page.locator(".saved")).to_have_text("Not saved")

    guest.page.goto(f"{server.url('join')}#{second}")
    expect(guest.page.locator(".alerts")).to_contain_text("under another name was dropped")
    guest.ready()
    assert given(path) == {}
    row = guest.row()
    guest.press(key)
    assert list(given(path)) == [row]
    guest.page.context.close()


def test_the_owner_has_a_way_back_from_a_guests_link(browser, team):
    page, home = new_page(browser), f"http://labels.test:{team.port}"
    back = page.get_by_role("link", name="Go back to being the owner")
    LabelTab(page, f"{home}/join#{team.links['elsewhere']}")
    expect(back).to_have_count(0)
    for name in ("owner", "elsewhere"):
        LabelTab(page, f"{home}/join#{team.links[name]}")
        expect(page.get_by_text("answering as")).to_have_count(int(name != "owner"))
    address = back.get_attribute("href")
    back.click()
    expect(page.get_by_role("link", name="Data")).to_be_visible()
    page.goto(home + address)  # A second tab may still show the link.
    expect(page.get_by_role("link", name="Data")).to_be_visible()
    assert page.goto(f"{home}/leave").status == 403
    page.context.close()


def test_a_body_that_is_too_long_or_too_deep_is_refused(classroom):
    student = Visitor(classroom, "")
    student.sit_down()
    too_long = b" " * (MOST_BODY_BYTES - 1) + b"{}"
    for who, path in ((student, student.tab), (student, f"{student.tab}card"), (None, "/join")):
        request = (who or Visitor(classroom)).request
        assert request("POST", path, iter([too_long[:9], too_long[9:]])).status == 413
    for path in (student.tab, "/join", "/", "/media/x", "/_stcore/health"):
        # The body is announced and never sent, so a server that waited for it would hang.
        assert student.request("POST", path, **{"Content-Length": str(10**9)}).status == 413
    for body in ("[" * 100_000, '{"a":' * 100_000, "5", b"\xff"):
        assert student.request("POST", student.tab, body).status == 409
    three_sets_of_5_million_rows = dict.fromkeys("abc", "A" * 833_336)
    body = json.dumps(three_sets_of_5_million_rows)
    assert student.request("POST", student.tab, body).status == 200
    student.open_socket.close()


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_a_stopped_classroom_leaves_nothing_behind(stop, monkeypatch, tmp_path, capfd):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with Server(tmp_path / "home", (*APP, "--classroom", "--port")) as server:
        student = Visitor(server, "")
        student.sit_down()
        assert list(tmp_path.rglob("*.sslviz"))
        server.process.send_signal(stop)
        server.process.wait(60)
    student.open_socket.close()
    assert not list(tmp_path.iterdir())
    assert "Traceback" not in capfd.readouterr().err


def test_each_visitor_to_a_classroom_has_a_sandbox_of_their_own(page, classroom):
    tab = LabelTab(page, classroom.url())
    temporary = page.get_by_text("This sandbox is temporary")
    expect(temporary).to_be_in_viewport()
    tab.press("3")
    tab.expect_given(1)
    other = Visitor(classroom, "")
    assert other.sit_down()["given"] == 0 and other.scene["project"] not in page.url
    assert Visitor(classroom, "").request("POST", other.tab, "{}").status == 409
    other.open_socket.close()

    page.get_by_role("link", name="Data").click()
    expect(page.get_by_text("1,797 rows · 1 given label")).to_be_visible()
    expect(page.get_by_text("The host's own")).to_have_count(0)
    expect(page.get_by_role("tab", name="By path")).to_have_count(0)
    rows = b"x\n" + b"1\n" * 12_001
    upload = {"name": "long.csv", "mimeType": "text/csv", "buffer": rows}
    page.locator("input[type=file]").first.set_input_files(upload)
    expect(page.get_by_text("more than 12,000 rows")).to_be_visible()
    for name, text in (("Review", "Fix labels"), ("Compare", "Curves"), ("Learn", "Try it")):
        page.get_by_role("link", name=name).first.click()
        expect(page.get_by_text(text).first).to_be_visible()
        expect(temporary).to_be_in_viewport()
