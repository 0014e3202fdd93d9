from unittest.mock import Mock

import pytest

from sslviz.data import load_sample
from sslviz.errors import InputError
from sslviz.features.pretrained import files
from sslviz.hosting import doors
from sslviz.hosting.gate import Site
from sslviz.progress import silent
from sslviz.store import Catalog
from sslviz.table import limits
from sslviz.table.originals import Original, fetch


@pytest.mark.parametrize(
    ("address", "url", "locked"),
    [
        ("127.0.0.1", None, False),
        ("::1", None, False),
        ("127.0.0.1", "https://labels.example", True),
        ("0.0.0.0", None, True),
        ("", None, True),
        ("192.0.2.1", None, True),
    ],
)
def test_only_plain_loopback_lets_a_stranger_in(address, url, locked):
    assert (Site.at(address, url).visitor({}) is None) == locked


def test_the_owners_link_works_once_and_its_cookie_outlives_a_restart():
    door = doors.TeamDoor(Catalog(), locked=True)
    link = door.owner_link()
    cookie = door.admit(link)
    assert door.admit(link) is None and door.visitor(link) is None
    assert doors.TeamDoor(Catalog(), locked=True).visitor(cookie).role == doors.Role.owner


@pytest.mark.parametrize("name", ["Owner", " ", "guest  1", "x" * 41])
def test_nobody_is_invited_under_the_name_of_another(name):
    invitations = doors.TeamDoor(Catalog(), locked=True).invitations
    invitations.invite("Guest 1", "a project")
    with pytest.raises(InputError):
        invitations.invite(name, "a project")


def test_sandboxes_are_limited_in_number_jobs_and_size_and_expire(monkeypatch):
    monkeypatch.setattr(doors, "MOST_SANDBOXES", 1)
    classroom = doors.Classroom()
    token = classroom.admit(None)
    with pytest.raises(InputError, match="full"):
        classroom.admit(None)

    sandbox, jobs = classroom.visitor(token).workspace, [Mock(running=True) for _ in range(3)]
    with pytest.raises(InputError, match="running already"):
        for job in jobs:
            sandbox.enlist(job)
    jobs[0].running = False
    sandbox.catalog.folder.mkdir()
    with (sandbox.catalog.folder / "large.sslviz").open("wb") as file:
        file.truncate(doors.SANDBOX_BYTES + 1)
    with pytest.raises(InputError, match="Delete a project"):
        sandbox.enlist(jobs[2])

    sandbox.seen -= doors.IDLE_SECONDS + 1
    assert classroom.visitor(token) is None and classroom.admit(None)
    assert jobs[1].cancel.called and not sandbox.catalog.folder.exists()


def test_a_classroom_reads_no_path_and_downloads_nothing(monkeypatch, tmp_path):
    (tmp_path / "private").write_bytes(b"private")
    original = Original.of(b"private", tmp_path / "private")
    assert list(fetch([original])) == [b"private"]
    monkeypatch.setattr(limits, "CONFINED", True)
    assert list(fetch([original])) == [None]
    with pytest.raises(InputError, match="sandbox cannot"):
        files.obtain(str(tmp_path), ["model.onnx"], silent)
    with pytest.raises(InputError, match="sandbox cannot"):
        load_sample("mnist")
