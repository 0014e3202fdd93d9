"""Pretrained features, with tiny untrained models in folders, and the default model of text."""

import io
import json
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import numpy as np
import pytest
import torch
import transformers
from PIL import Image
from scipy import sparse
from sklearn.preprocessing import normalize

from sslviz.data import DEFAULT_MODEL, ImportOptions, Pipeline, pack, prepare, unpack
from sslviz.errors import InputError
from sslviz.features import pretrained
from sslviz.progress import Cancelled
from tests.data.making import album, table_of

SIZES = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 2}
TOKENS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "my", "card", "is", "lost"]
TEXTS = ["I lost my card", "my card was stolen", "what is the exchange rate", "rates for euros?"]


def saved(kind, config, folder):
    torch.manual_seed(0)
    model = kind(config).eval().requires_grad_(False)
    model.save_pretrained(folder)
    return model


def embedded(table, folder):
    return prepare(table, ImportOptions(embed=str(folder)))


def as_first_stored(columns, folder):
    step = {"kind": "pretrained", "weight": 1, "columns": columns, "model": str(folder), "width": 8}
    return Pipeline.from_bytes(json.dumps({"version": 1, "encoders": [step]}).encode())


@pytest.fixture
def bert(tmp_path):
    config = transformers.BertConfig(vocab_size=len(TOKENS), intermediate_size=8, **SIZES)
    (tmp_path / "vocab.txt").write_text("\n".join(TOKENS))
    model = saved(transformers.BertModel, config, tmp_path)
    return lambda *ids: model(torch.tensor([ids])).last_hidden_state[0].numpy()


def test_a_text_is_the_mean_of_its_tokens_whatever_its_batch(bert, tmp_path):
    texts = ["my card is lost", "card", "", "card", "lost " * 600]
    dataset = embedded(table_of(id=range(5), text=texts), tmp_path)
    alone = [bert(2, 5, 6, 7, 8, 3).mean(0), bert(2, 6, 3).mean(0)]
    np.testing.assert_allclose(dataset.features[:2], normalize(alone), atol=1e-5)
    assert not dataset.features[2].any()
    assert dataset.distance == "cosine"
    added = unpack(pack(dataset)).pipeline.transform(table_of(text=["card"]))
    np.testing.assert_allclose(added[0], dataset.features[3], atol=1e-5)


def test_a_model_reads_as_its_files_say_unless_the_stored_features_did_not(bert, tmp_path):
    (tmp_path / "1_Pooling").mkdir()
    for name, settings in {
        "1_Pooling/config": {"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False},
        "sentence_bert_config": {"max_seq_length": 4},
        "config_sentence_transformers": {"prompts": {"a": "my "}, "default_prompt_name": "a"},
    }.items():
        (tmp_path / f"{name}.json").write_text(json.dumps(settings))
    table = table_of(text=["card is lost", "my lost card"])
    own, first = embedded(table, tmp_path).features, as_first_stored(["text"], tmp_path)
    expected = normalize([bert(2, 5, 6, 3)[0], bert(2, 6, 7, 8, 3).mean(0)])
    np.testing.assert_allclose([own[0], first.transform(table)[0]], expected, atol=1e-5)


def test_a_picture_with_no_processor_and_as_first_stored_is_its_class_token(tmp_path):
    config = transformers.Dinov2Config(image_size=28, patch_size=14, **SIZES)
    model = saved(transformers.Dinov2Model, config, tmp_path)
    table = album(a=["blue"], b=["red"])
    colours = torch.tensor([[-2.1179, -2.0357, 2.64], [2.2489, -2.0357, -1.8044]])
    expected = normalize(model(colours[:, :, None, None].expand(2, 3, 28, 28)).pooler_output)
    np.testing.assert_allclose(embedded(table, tmp_path).features, expected, atol=1e-4)
    processor_of(14, tmp_path)
    np.testing.assert_allclose(as_first_stored([], tmp_path).transform(table), expected, atol=1e-4)


def processor_of(side, folder):
    settings = {"size": side, "image_mean": [0.5] * 3, "image_std": [0.5] * 3}
    settings["image_processor_type"] = "ViTImageProcessor"
    (folder / "preprocessor_config.json").write_text(json.dumps(settings))


PICTURE_MODELS = {
    "a large ViT whose checkpoint has no pooler": (
        transformers.ViTForImageClassification,
        transformers.ViTConfig(image_size=384, patch_size=96, intermediate_size=8, **SIZES),
        384,
        lambda model, pixels: model.vit(pixels).last_hidden_state[:, 0],
    ),
    "Swin": (
        transformers.SwinModel,
        transformers.SwinConfig(
            image_size=32, embed_dim=8, depths=[1], num_heads=[2], window_size=4
        ),
        32,
        lambda model, pixels: model(pixels).last_hidden_state.mean(1),
    ),
    "CLIP": (
        transformers.CLIPModel,
        transformers.CLIPConfig(
            text_config=SIZES | {"intermediate_size": 8},
            vision_config=SIZES | {"image_size": 32, "patch_size": 16, "intermediate_size": 8},
        ),
        32,
        lambda model, pixels: model.visual_projection(model.vision_model(pixels).pooler_output),
    ),
}


@pytest.mark.parametrize("name", PICTURE_MODELS)
def test_a_picture_model_has_its_own_processor_and_pooling(name, tmp_path):
    kind, config, side, pooled = PICTURE_MODELS[name]
    model = saved(kind, config, tmp_path)
    processor_of(side, tmp_path)
    table = album(a=["blue"], b=["red"])
    table.pictures[0] = io.BytesIO()
    Image.linear_gradient("L").convert("RGB").save(table.pictures[0], "PNG")
    table.pictures[0] = table.pictures[0].getvalue()
    opened = [Image.open(io.BytesIO(one)).convert("RGB") for one in table.pictures]
    pixels = np.stack([one.resize((side, side), Image.Resampling.BILINEAR) for one in opened])
    expected = pooled(model, torch.tensor(pixels / 127.5 - 1).float().permute(0, 3, 1, 2))
    np.testing.assert_allclose(embedded(table, tmp_path).features, normalize(expected), atol=1e-3)


def test_a_model_must_suit_the_data(bert, tmp_path):
    with pytest.raises(InputError, match="not a model of pictures"):
        embedded(album(a=["blue", "red"]), tmp_path)
    with pytest.raises(InputError, match="needs text or pictures"):
        embedded(table_of(x=[1.5, 2.5]), tmp_path)


def test_a_folder_with_no_tokenizer_is_refused(bert, tmp_path):
    (tmp_path / "vocab.txt").unlink()
    with pytest.raises(InputError, match="no tokenizer"):
        embedded(table_of(text=TEXTS), tmp_path)


def test_without_torch_it_says_how_to_install(bert, monkeypatch, tmp_path):
    monkeypatch.setattr(pretrained.files, "has_torch", lambda: False)
    with pytest.raises(InputError, match=r"\.\[embed\]"):
        embedded(table_of(text=TEXTS), tmp_path)


class Hub(BaseHTTPRequestHandler):
    """Serves one model, whose weights are pickled."""

    def do_HEAD(self):
        self.server.asked.append(self.path)
        content = {"config.json": b"{}", "pytorch_model.bin": b"x"}.get(self.path.split("/")[-1])
        self.send_response(200 if content else 404)
        self.send_header("X-Repo-Commit", "a" * 40)
        self.send_header("Content-Length", str(len(content or b"")))
        self.send_header(*(("ETag", "b" * 40) if content else ("X-Error-Code", "EntryNotFound")))
        self.end_headers()
        return content

    def do_GET(self):
        self.wfile.write(self.do_HEAD() or b"")

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(monkeypatch, tmp_path):
    from huggingface_hub import constants

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.asked, address = [], f"http://127.0.0.1:{server.server_port}"
        Thread(target=server.serve_forever, args=[0.01]).start()
        files = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", files)
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
        yield server
        server.shutdown()


def test_pickled_weights_are_neither_fetched_nor_sent_for_conversion(hub):
    with pytest.raises(InputError, match="no ONNX or safetensors weights"):
        embedded(table_of(text=TEXTS), "some/model")
    asked = [path for path in hub.asked if "some/model" in path]
    assert asked
    assert all(path.startswith("/some/model/resolve/main/") for path in asked)
    assert not any(path.endswith(".bin") for path in asked)


def test_a_download_reports_progress_and_can_be_stopped(hub):
    def stop_at_the_first_bytes(share, doing):
        if share == 1:
            raise Cancelled

    with pytest.raises(Cancelled):
        pretrained.files._fetch("some/model", "config.json", stop_at_the_first_bytes)
    assert not pretrained.is_downloaded("some/model")


def test_offline_it_says_so(hub, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(InputError, match="is not on this computer"):
        embedded(table_of(text=TEXTS), DEFAULT_MODEL)


@pytest.fixture(scope="module")
def tickets():
    return embedded(table_of(text=TEXTS, amount=[1.5, 2.5, 3.5, 8.5]), DEFAULT_MODEL)


def test_the_default_model_gives_a_text_one_vector_and_knows_meanings(tickets):
    encoder, where = tickets.pipeline.text_block
    np.testing.assert_array_equal(
        encoder.encode_texts(TEXTS[:1])[0], encoder.encode_texts(TEXTS)[0]
    )
    names = tickets.encode_texts(["theft", "currency"])
    assert (tickets.features[:, where] @ names[:, where].T).argmax(axis=1).tolist() == [0, 0, 1, 1]


def test_a_model_on_disk_needs_neither_a_request_nor_torch(tickets):
    script = (
        "import sys, pandas; from sslviz.data import *;"
        "sys.addaudithook(lambda event, _: event.startswith('socket.getaddr') and print(event));"
        f"table = Table('t', pandas.DataFrame({{'text': {TEXTS}}}));"
        "prepare(table, ImportOptions(embed='default'));"
        "print('torch' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"


def test_encoding_texts_never_downloads(tickets, hub):
    assert tickets.encode_texts(["theft"]) is None
    assert not pretrained.is_downloaded(DEFAULT_MODEL)
    assert not hub.asked


def test_texts_are_encoded_as_rows_that_are_average_in_all_else():
    dataset = prepare(table_of(text=TEXTS, amount=[1.5, 2.5, 3.5, 8.5]))
    average = dataset.pipeline.transform(table_of(text=["my card", ""], amount=[4.0, 4.0]))
    encoded = dataset.encode_texts([" my card", ""])
    assert sparse.issparse(encoded)
    np.testing.assert_allclose(encoded.toarray(), average.toarray(), atol=1e-6)
    assert dataset.encode_texts([]).shape == (0, dataset.features.shape[1])
    assert prepare(table_of(x=[1.5, 2.5])).encode_texts(["card"]) is None
