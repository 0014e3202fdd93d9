"""Finding and downloading models, from a hub on loopback."""

import hashlib
import json
import shutil
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import numpy as np
import onnx
import pytest
from huggingface_hub import constants, hf_hub_download
from tokenizers import Tokenizer, models, pre_tokenizers

from sslviz.data import DEFAULT_MODEL, ImportOptions, pack, prepare, unpack
from sslviz.errors import InputError
from sslviz.features import pretrained
from sslviz.progress import Cancelled, silent
from tests.data.making import table_of

MODEL, FIRST, SECOND = "some/model", "a" * 40, "b" * 40
TABLE = table_of(text=["my card is lost", "lost is my card"])
FIRST_WORDS = np.eye(4, dtype=np.float32)[[0, 3]]
"""These are the table's features under a model that pools by the first token."""


def model_files(vectors, external=None):
    """A model in which each word has a fixed vector."""
    words = {"my": 0, "card": 1, "is": 2, "lost": 3}
    tokenizer = Tokenizer(models.WordLevel(words, unk_token="is"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    table, beside = onnx.numpy_helper.from_array(np.float32(vectors), "table"), {}
    if external:
        beside = {f"onnx/{external}": table.raw_data}
        onnx.external_data_helper.set_external_data(table, external)
        table.ClearField("raw_data")
    graph = onnx.helper.make_graph(
        [onnx.helper.make_node("Gather", ["table", "input_ids"], ["states"])],
        "words",
        [onnx.helper.make_tensor_value_info("input_ids", onnx.TensorProto.INT64, [1, "n"])],
        [onnx.helper.make_tensor_value_info("states", onnx.TensorProto.FLOAT, [1, "n", 4])],
        [table],
    )
    opsets = [onnx.helper.make_opsetid("", 17)]
    network = onnx.helper.make_model(graph, ir_version=8, opset_imports=opsets)
    return beside | {
        "config.json": b"{}",
        "tokenizer.json": tokenizer.to_str().encode(),
        "1_Pooling/config.json": json.dumps({"pooling_mode_cls_token": True}).encode(),
        "onnx/model.onnx": network.SerializeToString(),
        "model.safetensors": b"unused",
    }


class Hub(BaseHTTPRequestHandler):
    """Serves `server.commits`, the last as main. Like a mirror, it does not explain a 404."""

    def do_HEAD(self):
        self.server.asked.append(self.path)
        revision, _, name = self.path.partition("/resolve/")[2].partition("/")
        commit = list(self.server.commits)[-1] if revision == "main" else revision
        content = self.server.commits.get(commit, {}).get(name)
        failures = self.server.failures.get((self.command, name))
        status = failures.pop() if failures else 200 if content else 404
        self.send_response(status)
        self.send_header("Content-Length", str(len(content) if status == 200 else 0))
        if status == 200:
            self.send_header("X-Repo-Commit", commit)
            self.send_header("ETag", hashlib.sha256(content).hexdigest())
            self.send_header("X-Xet-Hash", "c" * 64)
            self.send_header("X-Xet-Refresh-Route", f"{constants.ENDPOINT}/xet")
        self.end_headers()
        return content if status == 200 else b""

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(monkeypatch, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.asked, server.failures = [], {}
        server.commits = {FIRST: model_files(np.eye(4))}
        Thread(target=server.serve_forever, args=[0.01]).start()
        address = f"http://127.0.0.1:{server.server_port}"
        files = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", files)
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_XET", True)
        monkeypatch.setattr(pretrained.hub, "WAITS", (0, 0))
        yield server
        server.shutdown()


def embedded(model=MODEL, table=TABLE, progress=silent):
    return prepare(table, ImportOptions(embed=model), progress=progress)


def cache(*names):
    """Fill the cache as another program would."""
    for name in names:
        hf_hub_download(MODEL, name)


@pytest.mark.parametrize(
    "cached",
    [
        [],
        ["config.json", "tokenizer.json", "model.safetensors"],
        ["config.json", "tokenizer.json", "onnx/model.onnx"],
        ["config.json", "onnx/model.onnx"],
        ["onnx/model.onnx"],
    ],
)
def test_what_the_cache_lacks_is_fetched_once(cached, hub, monkeypatch):
    monkeypatch.setattr(pretrained.files, "has_torch", lambda: False)
    cache(*cached)
    assert not pretrained.is_downloaded(MODEL)
    np.testing.assert_array_equal(embedded().features, FIRST_WORDS)
    hub.asked.clear()
    assert pretrained.is_downloaded(MODEL)
    np.testing.assert_array_equal(embedded().features, FIRST_WORDS)
    assert not hub.asked


def test_with_no_hub_a_cache_that_may_be_partial_is_used_only_on_request(hub, monkeypatch):
    cache(*hub.commits[FIRST])
    hub.failures["HEAD", "config.json"] = [503] * 3
    with pytest.raises(InputError, match="may hold only a part"):
        embedded()
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    np.testing.assert_array_equal(embedded().features, FIRST_WORDS)


def test_later_rows_come_from_the_stored_revision(hub):
    stored = unpack(pack(embedded())).pipeline
    assert stored.encoders[0].revision == FIRST
    hub.commits[SECOND] = model_files(np.eye(4)[::-1])
    shutil.rmtree(constants.HF_HUB_CACHE)
    np.testing.assert_array_equal(embedded().features, FIRST_WORDS[::-1])
    assert not stored.encoders[0].is_downloaded
    np.testing.assert_array_equal(stored.transform(TABLE), FIRST_WORDS)
    del hub.commits[FIRST]
    shutil.rmtree(constants.HF_HUB_CACHE)
    with pytest.raises(InputError, match=f"revision {FIRST}"):
        stored.transform(TABLE)


def test_features_stored_with_no_revision_keep_the_one_in_the_cache(hub):
    encoder = replace(embedded().pipeline.encoders[0], revision=None)
    shutil.rmtree(constants.HF_HUB_CACHE)
    cache("config.json", "tokenizer.json", "onnx/model.onnx")
    hub.commits[SECOND] = model_files(np.eye(4)[::-1])
    hub.asked.clear()
    np.testing.assert_array_equal(encoder.transform(TABLE, silent), FIRST_WORDS)
    assert not hub.asked
    embedded()
    np.testing.assert_array_equal(encoder.transform(TABLE, silent), FIRST_WORDS)


def test_a_begun_revision_that_is_gone_gives_way_to_the_present_one(hub):
    cache("config.json")
    hub.commits = {SECOND: hub.commits[FIRST]}
    assert embedded().pipeline.encoders[0].revision == SECOND


@pytest.mark.parametrize("name", ["model.onnx_data", "table.bin"])
def test_weights_beside_an_onnx_file_are_fetched(name, hub):
    hub.commits[FIRST] = model_files(np.eye(4), external=name)
    np.testing.assert_array_equal(embedded().features, FIRST_WORDS)
    pretrained.files.find(MODEL, ["onnx/model.onnx"]).folder.joinpath("onnx", name).unlink()
    assert not pretrained.is_downloaded(MODEL)


def test_weights_outside_the_models_folder_are_refused(hub):
    hub.commits[FIRST] = model_files(np.eye(4), external="../../table.bin")
    with pytest.raises(InputError, match="outside its folder"):
        embedded()


def test_a_busy_hub_is_asked_again_and_then_named_as_the_cause(hub):
    hub.failures["HEAD", "1_Pooling/config.json"] = [429] * 3
    with pytest.raises(InputError, match=r"busy or down \(status 429\)"):
        embedded()
    hub.failures = {("HEAD", "config.json"): [429, 503], ("GET", "onnx/model.onnx"): [503]}
    np.testing.assert_array_equal(embedded().features, FIRST_WORDS)


@pytest.mark.parametrize("status", [401, 403, 404])
def test_a_model_that_is_not_given_out_is_asked_for_once(status, hub):
    hub.failures["HEAD", "config.json"] = [status]
    with pytest.raises(InputError, match="Check the name"):
        embedded()


def test_a_download_stops_midway_though_the_hub_offers_xet(hub, monkeypatch):
    def stop_midway(share, doing):
        if 0 < share < 1:
            raise Cancelled

    monkeypatch.setattr(constants, "HF_HUB_DISABLE_XET", False)
    monkeypatch.setattr(constants, "DOWNLOAD_CHUNK_SIZE", 16)
    with pytest.raises(Cancelled):
        pretrained.files.obtain(MODEL, ["onnx/model.onnx"], stop_midway)
    assert not pretrained.is_downloaded(MODEL)
    assert "/xet" not in hub.asked
    assert not constants.HF_HUB_DISABLE_XET


def test_pickled_weights_are_neither_fetched_nor_sent_for_conversion(hub):
    hub.commits[FIRST] = {"config.json": b"{}", "pytorch_model.bin": b"x"}
    with pytest.raises(InputError, match="no ONNX or safetensors weights"):
        embedded()
    asked = [path for path in hub.asked if MODEL in path]
    assert asked
    assert all(path.startswith(f"/{MODEL}/resolve/") for path in asked)
    assert not any(path.endswith(".bin") for path in asked)


def test_offline_it_says_so(hub, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(InputError, match="Go online for one download"):
        embedded()


def test_encoding_texts_never_downloads(hub):
    dataset = embedded()
    shutil.rmtree(constants.HF_HUB_CACHE)
    hub.asked.clear()
    assert dataset.encode_texts(["card"]) is None
    assert not hub.asked


@pytest.mark.parametrize(
    ("text", "model"),
    [
        ("my card was lost on day", pretrained.TEXT_MODEL),
        ("meine Karte wurde für ungültig erklärt am Tag", pretrained.MULTILINGUAL_MODEL),
        ("ยังไม่ได้รับเงินคืนกรุณาคืนเงิน", pretrained.MULTILINGUAL_MODEL),
    ],
)
def test_the_default_model_is_the_one_for_the_language(text, model, hub):
    dataset = embedded(DEFAULT_MODEL, table_of(text=[f"{text} {day}" for day in range(20)]))
    assert dataset.pipeline.encoders[0].model == model
    assert any(model in note for note in dataset.notes) == (model != pretrained.TEXT_MODEL)
