import sqlite3
from contextlib import closing

import pytest

from sslviz.errors import InputError
from sslviz.project import Project
from sslviz.project.starting import add_project_file, restart_sample, start_sample
from sslviz.store import Catalog
from tests.projects import given, label, labeled_project


def names():
    return sorted(listing.name for listing in Catalog().listings())


def test_a_project_is_named_found_renamed_and_deleted():
    first, second = labeled_project()[0].path, labeled_project()[0].path
    assert names() == ["animals", "animals 2"]
    with pytest.raises(InputError, match="already a project"):
        Catalog().rename(second, "animals")
    Catalog().rename(second, "../Zoo *")
    assert Catalog().find("../zoo *") == Catalog().find(second) == second
    Catalog().delete(first)
    assert names() == ["../Zoo *"]


def test_a_downloaded_project_opens_elsewhere(tmp_path, monkeypatch):
    project, _ = labeled_project()
    monkeypatch.setenv("SSLVIZ_HOME", str(tmp_path / "elsewhere"))
    copy = add_project_file(project.store.to_bytes(), "animals.sslviz")
    assert copy.parent.name == "elsewhere"
    assert Project(copy).settled().predictions().label.equals(project.settled().predictions().label)


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        ("PRAGMA user_version = 99", "newer sslviz"),
        ("UPDATE log SET kind = 'Teleport'", "newer sslviz"),
        ("""UPDATE log SET fields = '{"colour": 1}'""", "newer sslviz"),
        ("UPDATE log SET fields = '{'", "damaged"),
        ("UPDATE parts SET content = x'00'", "damaged"),
        ("DROP TABLE log", "damaged"),
        (lambda content: content[: len(content) // 2], "damaged"),
        (lambda content: b"name,age\n", "damaged"),
        (lambda content: b"", "damaged"),
    ],
)
def test_a_damaged_or_newer_file_is_refused_and_left_untouched(harm, message):
    path = labeled_project()[0].path
    if callable(harm):
        path.write_bytes(harm(path.read_bytes()))
    else:
        with closing(sqlite3.connect(path, isolation_level=None)) as database:
            database.execute(harm)
    harmed = path.read_bytes()
    with pytest.raises(InputError, match=message):
        Project(path).settled().predictions()
    with pytest.raises(InputError, match=message):
        add_project_file(harmed, "mine.sslviz")
    assert path.read_bytes() == harmed
    assert [each for each in path.parent.iterdir() if each.name != ".identity"] == [path]


def test_restarting_a_sample_drops_its_labels_and_keeps_its_name():
    path = start_sample("moons")
    Catalog().rename(path, "Lecture")
    label(Project(path), [0], "upper")
    assert given(restart_sample(path)) == {}
    assert names() == ["Lecture"]
