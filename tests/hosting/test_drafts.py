"""These tests kill a process in the middle of its saves, and look at what stays behind."""

import subprocess
import sys
import tempfile

from sslviz.hosting.admission import Team
from sslviz.hosting.classroom import Classroom
from sslviz.io.saving import replacing
from sslviz.store import Catalog

SAVING = """
import sys
from pathlib import Path
from sslviz.hosting.classroom import Classroom
from sslviz.io.saving import replacing
from sslviz.store import Catalog

classroom = Classroom()
classroom.visitor(classroom.admit(None)).workspace.catalog.folder.mkdir()
with Catalog().draft() as project, replacing(Path(sys.argv[1], "labels.csv")) as export:
    project.touch()
    Path(f"{project}-journal").touch()
    print(flush=True)
    input()
"""


def test_drafts_are_removed_once_their_process_is_dead(home, tmp_path, monkeypatch):
    (exports := tmp_path / "exports").mkdir()
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))

    def files_after_more_work():
        Team(Catalog(), needs_link=False)
        Classroom()
        with replacing(exports / "labels.csv") as file:
            file.write(b"whole")
        return set(tmp_path.rglob("*"))

    command = [sys.executable, "-c", SAVING, exports]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        other.stdout.readline()
        before = set(tmp_path.rglob("*"))
        assert len(list(tmp_path.glob("*/*.part"))) == 3
        assert files_after_more_work() == before | {exports / "labels.csv"}
        other.kill()
    assert files_after_more_work() == {home, temporary, exports, exports / "labels.csv"}


def test_two_saves_in_one_process_leave_each_other_alone(tmp_path):
    with replacing(tmp_path / "a") as a, replacing(tmp_path / "b") as b:
        a.write(b"a")
        b.write(b"b")
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"a": "a", "b": "b"}


def test_a_private_file_stays_private_even_as_a_draft(tmp_path):
    (path := tmp_path / "labels.csv").touch(0o600)
    with replacing(path):
        (draft,) = tmp_path.glob("*.part")
        assert draft.stat().st_mode & 0o777 == 0o600
    assert path.stat().st_mode & 0o777 == 0o600
