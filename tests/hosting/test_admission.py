from unittest.mock import Mock

import pytest

from sslviz.data import load_sample
from sslviz.errors import InputError
from sslviz.features.pretrained import files
from sslviz.hosting import classroom as sandboxes
from sslviz.hosting.admission import Role, Team
from sslviz.hosting.gate import Site
from sslviz.progress import silent
from sslviz.store import Catalog
from sslviz.table import limits
from sslviz.table.originals import Original, fetch


@pytest.mark.parametrize(
    ("address", "url", "needs_link"),
    [
        ("127.0.0.1", None, False),
        ("::1", None, False),
        ("127.0.0.1", "https://labels.example", True),
        ("0.0.0.0", None, True),
        ("", None, True),
        ("192.0.2.1", None, True),
    ],
)
def test_only_plain_loopback_lets_a_stranger_in(address, url, needs_link):
    assert (Site.at(address, url).visitor({}) is None) == needs_link


def test_the_owners_link_works_once_and_its_cookie_outlives_a_restart():
    team = Team(Catalog(), needs_link=True)
    link = team.owner_link()
    cookie = team.admit(link)
    assert team.admit(link) is None and team.visitor(link) is None
    assert Team(Catalog(), needs_link=True).visitor(cookie).role == Role.owner


@pytest.mark.parametrize("name", ["Owner", " ", "guest  1", "x" * 41])
def test_nobody_is_invited_under_the_name_of_another(name):
    invitations = Team(Catalog(), needs_link=True).invitations
    invitations.invite("Guest 1", "a project")
    with pytest.raises(InputError):
        invitations.invite(name, "a project")


def test_sandboxes_are_limited_in_number_jobs_and_size_and_expire(monkeypatch):
    monkeypatch.setattr(sandboxes, "MOST_SANDBOXES", 1)
    classroom = sandboxes.Classroom()
    token = classroom.admit(None)
    with pytest.raises(InputError, match="full"):
        classroom.admit(None)

    sandbox, jobs = classroom.visitor(token).workspace, [Mock(running=True) for _ in range(3)]
    with pytest.raises(InputError, match="running already"):
        for job in jobs:
            sandbox.register_job(job)
    jobs[0].running = False
    sandbox.catalog.folder.mkdir()
    with (sandbox.catalog.folder / "large.sslviz").open("wb") as file:
        file.truncate(sandboxes.SANDBOX_BYTES + 1)
    with pytest.raises(InputError, match="Delete a project"):
        sandbox.register_job(jobs[2])

    sandbox.last_seen -= sandboxes.IDLE_SECONDS + 1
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
