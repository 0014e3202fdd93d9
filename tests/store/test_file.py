from pathlib import PurePosixPath, PureWindowsPath

import pytest

from sslviz.store import file


def test_a_part_longer_than_a_cell_comes_back_whole(tmp_path, monkeypatch):
    monkeypatch.setattr(file, "PIECE_BYTES", 7)
    parts = {"long": bytes(range(100)), "empty": b""}
    store = file.Store.create(tmp_path / "a ?#% ö")
    store.write(folders={"folder": parts})
    assert store.parts("folder") == parts
    for start, end in [(0, 100), (3, 5), (6, 22), (98, 100), (14, 14)]:
        assert store.stretch("folder", "long", start, end) == parts["long"][start:end]


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (PureWindowsPath(r"\\server\share\a b"), "file:////server/share/a%20b"),
        (PureWindowsPath(r"C:\a?"), "file:///C:/a%3F"),
        (PurePosixPath("/a#"), "file:///a%23"),
    ],
)
def test_a_uri_names_no_host(path, uri):
    assert file.uri(path) == uri
