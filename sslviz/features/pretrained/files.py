"""This module finds a model's files in a folder or the Hugging Face cache, or downloads them.

Weights are read only as ONNX or safetensors, and a model's own code is never run, since a project
file can name any model.
"""

import importlib.util
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from sslviz.errors import InputError
from sslviz.progress import Cancelled, Progress, part, silent
from sslviz.table import limits

ONNX = ("onnx/model_quantized.onnx", "onnx/model_quint8_avx2.onnx", "onnx/model.onnx", "model.onnx")
SAFETENSORS = "model.safetensors"
"""This name stands also for the shards that `SHARDS` lists."""
SHARDS = "model.safetensors.index.json"
SETTINGS = (
    "config.json",
    "modules.json",
    "1_Pooling/config.json",
    "sentence_bert_config.json",
    "config_sentence_transformers.json",
    "preprocessor_config.json",
    "tokenizer_config.json",
    "special_tokens_map.json",
    "tokenizer.json",
)
VOCABULARIES = ("vocab.txt", "vocab.json", "merges.txt", "spiece.model", "sentencepiece.bpe.model")
"""Older models have these in place of `tokenizer.json`."""
NEEDS_TORCH = "Run pip install '.[embed]' in the folder of sslviz's source."
UNKNOWN = (
    "Cannot load the model {!r}: it is no folder here, and the Hugging Face hub did not give it "
    "out. Check the name, and that the model is open to you."
)


def has_torch() -> bool:
    """Say whether the `embed` extra is installed."""
    return all(importlib.util.find_spec(package) for package in ("torch", "transformers"))


class ModelFiles(NamedTuple):
    folder: Path
    weights: str  # one of `ONNX`, or `SAFETENSORS`

    def settings(self, name: str) -> Any:
        """Return the content of a JSON file, or nothing if the model has no such file."""
        path = self.folder / name
        return json.loads(path.read_bytes()) if path.is_file() else {}


def find(model: str, choices: Sequence[str]) -> ModelFiles | None:
    """Return the model with the first of these weights that is on disk. It makes no request."""
    if limits.CONFINED:
        return None
    folder = Path(model) if Path(model).is_dir() else _cached_folder(model)
    if folder is None:
        return None
    return next(filter(_is_whole, (ModelFiles(folder, weights) for weights in choices)), None)


def obtain(model: str, choices: Sequence[str], progress: Progress) -> ModelFiles:
    """Return the model with the first of these weights that it has, downloading it if need be."""
    limits.check_unconfined("use a pretrained model")
    if (files := find(model, choices)) is None and not Path(model).is_dir():
        _download(model, choices, progress)
        files = find(model, choices)
    if files is None:
        kinds = "ONNX or safetensors" if len(choices) > 1 else choices[0]
        raise InputError(
            f"The model {model!r} has no {kinds} weights, and no others are opened. "
            "Choose another model."
        )
    return files


def _cached_folder(model: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    try:
        path = try_to_load_from_cache(model, "config.json")
    except ValueError:  # No name that the hub could have.
        return None
    return Path(path).parent if isinstance(path, str) else None


def _shards(files: ModelFiles) -> list[str]:
    listed = files.settings(SHARDS).get("weight_map", {}) if files.weights == SAFETENSORS else {}
    return sorted(set(listed.values())) or [files.weights]


def _is_whole(files: ModelFiles) -> bool:
    return all((files.folder / name).is_file() for name in _shards(files))


def _download(model: str, choices: Sequence[str], progress: Progress) -> None:
    """Download the weights last, so that a model whose weights are on disk is complete."""
    progress(0.0, "Downloading the model")
    if (config := _fetch(model, SETTINGS[0], silent)) is None:
        raise InputError(UNKNOWN.format(model))
    found = {name for name in SETTINGS[1:] if _fetch(model, name, part(progress, 0, 0))}
    for name in () if "tokenizer.json" in found else VOCABULARIES:
        _fetch(model, name, part(progress, 0, 0))
    for weights in choices:
        if weights == SAFETENSORS:
            if not has_torch():
                raise InputError(f"The model {model!r} needs torch. {NEEDS_TORCH}")
            _fetch(model, SHARDS, silent)
        names = _shards(ModelFiles(config.parent, weights))
        stages = (part(progress, i / len(names), (i + 1) / len(names)) for i in range(len(names)))
        if all(_fetch(model, name, stage) for name, stage in zip(names, stages, strict=True)):
            return


def _fetch(model: str, name: str, progress: Progress) -> Path | None:
    """Download one file from the hub. Return None if the model has no such file."""
    from huggingface_hub import errors, get_hf_file_metadata, hf_hub_download, hf_hub_url, utils

    class Bar(utils.tqdm):
        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"disable": True})

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            progress(min(self.n / (self.total or float("inf")), 1.0), "Downloading the model")

    try:
        if name == SETTINGS[0]:  # Offline, this fails at once, where a download tries for 20 s.
            get_hf_file_metadata(hf_hub_url(model, name))
        return Path(hf_hub_download(model, name, tqdm_class=Bar))
    except Cancelled:
        raise
    except Exception as error:  # Those of the hub's HTTP client differ between its versions.
        wrapped = isinstance(error, errors.LocalEntryNotFoundError)
        cause = (error.__cause__ or error) if wrapped else error
        # By the status, since a mirror of the hub may not say which kind of 404 it is.
        if isinstance(cause, errors.HfHubHTTPError) and cause.response.status_code == 404:
            return None
        if isinstance(cause, errors.HfHubHTTPError | errors.HFValidationError):
            raise InputError(UNKNOWN.format(model)) from error
        raise InputError(
            f"The model {model!r} is not on this computer, and could not be downloaded: "
            f"{str(cause)[:100].rstrip('.')}. Go online for one download, give a model's folder, "
            "or do without a pretrained model."
        ) from error
