import hashlib
import io
import tarfile
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

from sslviz import paths
from sslviz.data import SAMPLES, load_sample
from sslviz.errors import InputError
from sslviz.io import downloads
from sslviz.progress import Cancelled
from sslviz.table.tag_cells import names_in
from tests.data.making import saved

PIXELS = np.random.default_rng(0).integers(0, 256, (5, 28, 28), np.uint8)
MNIST = saved(np.savez, x_train=PIXELS[:3], y_train=[5, 0, 4], x_test=PIXELS[3:], y_test=[7, 2])


@pytest.fixture
def serve(tmp_path, monkeypatch):
    """Put a stand-in for a download on a local server, and return the file that it serves."""
    monkeypatch.setattr(paths, "cache", lambda: tmp_path / "cache")
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    def serve(name, content):
        url = f"http://127.0.0.1:{server.server_port}/{name}"
        remote = downloads.Remote(name, url, hashlib.sha256(content).hexdigest())
        monkeypatch.setattr(downloads, name, remote)
        (tmp_path / name).write_bytes(content)
        return tmp_path / name

    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield serve
        server.shutdown()


@pytest.mark.parametrize("name", [name for name in SAMPLES if not SAMPLES[name].downloads])
def test_a_bundled_sample_hides_its_answers_and_has_its_own_map(name):
    sample = load_sample(name)
    assert SAMPLES[name].description.startswith(f"{len(sample):,} ")
    assert set(sample.labels) == {None}
    assert not {"label", "tags"} & set(sample.table.frame)
    # A layout of other rows, or in another order, would score as chance does.
    answers = np.array([str(names_in(answer)[:1]) for answer in sample.answers])
    nearest = KNeighborsClassifier(1).fit(sample.layout[::2], answers[::2])
    assert nearest.score(sample.layout[1::2], answers[1::2]) > (0.4 if sample.has_tags else 0.55)


def test_mnist_is_downloaded_once(serve):
    served = serve("MNIST", MNIST)
    load_sample("mnist")
    served.unlink()
    sample = load_sample("mnist")
    np.testing.assert_array_equal(sample.features, PIXELS.reshape(5, 784))
    assert (sample.answers.tolist(), sample.picture_shape) == (list("50472"), (28, 28))


def test_pc_vs_mac_keeps_two_groups_and_no_address(serve):
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode="w:gz") as archive:
        for group in ("comp.sys.ibm.pc.hardware", "comp.sys.mac.hardware", "sci.space"):
            post = f"From: Ada\nSubject: {group}\nLines: 1\n\nOlé ada@example.org".encode("latin-1")
            member = tarfile.TarInfo(f"20news-bydate-train/{group}/1")
            member.size = len(post)
            archive.addfile(member, io.BytesIO(post))
    serve("NEWSGROUPS", file.getvalue())
    sample = load_sample("pc-vs-mac")
    assert {sample.answers[row]: sample.item(row).text for row in range(len(sample))} == {
        "pc": "Subject: comp.sys.ibm.pc.hardware\n\nOlé",
        "mac": "Subject: comp.sys.mac.hardware\n\nOlé",
    }


def test_a_failed_download_keeps_nothing(serve, tmp_path):
    def cancel(share, doing):
        if share:
            raise Cancelled

    served = serve("MNIST", MNIST)
    with pytest.raises(Cancelled):
        load_sample("mnist", progress=cancel)
    served.write_bytes(MNIST[:-1])
    with pytest.raises(InputError, match="not the file expected"):
        load_sample("mnist")
    served.unlink()
    with pytest.raises(InputError, match=r"Cannot download .* or save http"):
        load_sample("mnist")
    assert not any(path.is_file() for path in (tmp_path / "cache").rglob("*"))
