"""Pretrained features, with tiny untrained models in folders, and the default model of text."""

import io
import json
import subprocess
import sys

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
from sslviz.features.pretrained.pictures import processed
from sslviz.features.pretrained.texts import TextSettings, load_text_model
from tests.data.making import album, table_of
from tests.data.making import saved as saved_bytes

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


def as_first_stored(columns, folder, **more):
    step = {"kind": "pretrained", "weight": 1, "columns": columns, "model": str(folder), "width": 8}
    return Pipeline.from_bytes(json.dumps({"version": 1, "encoders": [step | more]}).encode())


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
    pieces = sum(bert(2, 5, word, 3)[0] for word in (6, 7, 8))
    expected = normalize([pieces, bert(2, 6, 7, 8, 3).mean(0)])
    np.testing.assert_allclose([own[0], first.transform(table)[0]], expected, atol=1e-5)


def test_a_long_text_is_the_mean_of_its_pieces_unless_the_stored_features_cut_it(bert, tmp_path):
    (tmp_path / "sentence_bert_config.json").write_text('{"max_seq_length": 5}')
    table = table_of(text=["my card is lost", "my lost card"])
    first, rest = bert(2, 5, 6, 7, 3).mean(0), bert(2, 8, 3).mean(0)
    whole = unpack(pack(embedded(table, tmp_path))).pipeline
    reading = {"pooling": "mean", "most_tokens": 5, "prompt": "", "lower_case": False}
    cut = as_first_stored(["text"], tmp_path, reading=reading)
    found = [whole.transform(table)[0], cut.transform(table)[0]]
    np.testing.assert_allclose(found, normalize([3 * first + rest, first]), atol=1e-5)


def test_past_the_limit_pieces_from_start_to_end_are_read_and_a_note_says_so(bert, tmp_path):
    (tmp_path / "sentence_bert_config.json").write_text('{"max_seq_length": 3}')
    dataset = embedded(table_of(text=["my card " * 31 + "lost", "my lost card"]), tmp_path)
    expected = 31 * bert(2, 5, 3).mean(0) + bert(2, 8, 3).mean(0)
    np.testing.assert_allclose(dataset.features[:1], normalize([expected]), atol=1e-5)
    assert any("at most 96 tokens" in note and "1 longer text," in note for note in dataset.notes)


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


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", list(PICTURE_MODELS)[:2])
def test_a_picture_model_with_an_onnx_file_needs_no_torch(name, monkeypatch, tmp_path):
    kind, config, side, _ = PICTURE_MODELS[name]
    network = saved(kind, config, tmp_path).base_model
    processor_of(side, tmp_path)
    table = album(a=["blue"], b=["red"])
    table.pictures[0] = saved_bytes(noise(50, 70).save, "PNG")
    expected = embedded(table, tmp_path).features
    states = torch.nn.Sequential(network)
    states.register_forward_hook(lambda _, __, output: output.last_hidden_state)
    names = {"input_names": ["pixel_values"], "output_names": ["last_hidden_state"]}
    example = (torch.zeros(1, 3, side, side),)
    torch.onnx.export(states.eval(), example, tmp_path / "model.onnx", dynamo=False, **names)
    monkeypatch.setattr(pretrained.files, "has_torch", lambda: False)
    for package in ("torch", "transformers"):
        monkeypatch.setitem(sys.modules, package, None)
    dataset = embedded(table, tmp_path)
    np.testing.assert_allclose(dataset.features, expected, atol=1e-4)
    np.testing.assert_array_equal(unpack(pack(dataset)).pipeline.transform(table), dataset.features)
    with pytest.raises(InputError, match="not a model of text"):
        embedded(table_of(text=TEXTS), tmp_path)


def noise(width, height):
    return Image.fromarray(np.random.default_rng(0).integers(0, 256, (height, width, 3), np.uint8))


@pytest.mark.parametrize("shape", [(301, 517), (90, 41)])
@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        ("Bit", {"size": {"shortest_edge": 256}}),  # DINOv2's
        ("CLIP", {"size": 224, "crop_size": 224}),
        ("ConvNext", {"size": 224}),  # ResNet's
        ("ConvNext", {"size": {"shortest_edge": 384}}),
        ("DeiT", {}),
        ("MobileViT", {}),
        ("Siglip", {}),
        ("ViT", {"size": 32}),
    ],
)
def test_a_picture_is_prepared_for_onnx_as_transformers_prepares_it(kind, settings, shape):
    theirs = getattr(transformers, f"{kind}ImageProcessorPil")(**settings)
    expected = theirs(images=noise(*shape), return_tensors="np")["pixel_values"][0]
    found = processed(noise(*shape), json.loads(theirs.to_json_string()) | settings)
    np.testing.assert_allclose(found, expected, atol=1e-4)


def test_a_model_must_suit_the_data(bert, tmp_path):
    with pytest.raises(InputError, match="not a model of pictures"):
        embedded(album(a=["blue", "red"]), tmp_path)
    with pytest.raises(InputError, match="needs text, pictures or sound"):
        embedded(table_of(x=[1.5, 2.5]), tmp_path)


def test_a_folder_with_no_tokenizer_is_refused(bert, tmp_path):
    (tmp_path / "vocab.txt").unlink()
    with pytest.raises(InputError, match="no tokenizer"):
        embedded(table_of(text=TEXTS), tmp_path)


def test_without_torch_it_says_how_to_install(bert, monkeypatch, tmp_path):
    monkeypatch.setattr(pretrained.files, "has_torch", lambda: False)
    with pytest.raises(InputError, match='pip install "torch>='):
        embedded(table_of(text=TEXTS), tmp_path)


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


def test_pieces_fit_the_window_and_hold_every_word_once(tickets):
    encoder = tickets.pipeline.text_block[0]
    model = load_text_model(pretrained.files.find(encoder.model, [encoder.weights]))
    rng = np.random.default_rng(0)
    for _ in range(20):
        words = rng.choice(["a", "naïvely", "risperidone", "p<0.5", "卡", "card."], 99).tolist()
        pieces = TextSettings(most_tokens=32).pieces(model, " ".join(words))
        assert [word for piece in pieces for word in piece.text.split()] == words
        assert all(len(model.token_starts(text)) == tokens <= 30 for text, tokens in pieces)


def test_the_end_of_a_long_text_counts():
    notice = "This record is confidential, and is meant for the named reader alone. " * 25
    X = embedded(table_of(text=[notice + text for text in TEXTS]), DEFAULT_MODEL).features
    assert (X @ X.T - np.eye(4)).argmax(axis=1).tolist() == [1, 0, 3, 2]


def test_texts_are_encoded_as_rows_that_are_average_in_all_else():
    dataset = prepare(table_of(text=TEXTS, amount=[1.5, 2.5, 3.5, 8.5]))
    average = dataset.pipeline.transform(table_of(text=["my card", ""], amount=[4.0, 4.0]))
    encoded = dataset.encode_texts([" my card", ""])
    assert sparse.issparse(encoded)
    np.testing.assert_allclose(encoded.toarray(), average.toarray(), atol=1e-6)
    assert dataset.encode_texts([]).shape == (0, dataset.features.shape[1])
    assert prepare(table_of(x=[1.5, 2.5])).encode_texts(["card"]) is None
