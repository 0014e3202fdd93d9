"""This module finds a model's files in a folder or the Hugging Face cache, or downloads them.

Weights are read only as ONNX or safetensors, and a model's own code is never run, since a project
file can name any model.

Other programs share the cache, and each fetches only the files that it needs. So a file that is
not there counts as absent only if the cache has marked it so.
"""

import importlib.util
import json
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple

from sslviz.errors import InputError
from sslviz.extras import install_hint
from sslviz.features.pretrained import hub
from sslviz.progress import Progress, part
from sslviz.table import limits

ONNX = ("onnx/model_quantized.onnx", "onnx/model_quint8_avx2.onnx", "onnx/model.onnx", "model.onnx")
VISION_ONNX = ("onnx/vision_model_quantized.onnx", "onnx/vision_model.onnx")
"""A model of both pictures and text, such as CLIP, has its half for pictures in one of these."""
SAFETENSORS = "model.safetensors"
"""This name stands also for the shards that `SHARDS` lists."""
SHARDS = "model.safetensors.index.json"
CONFIG, TOKENIZER, PROCESSOR = "config.json", "tokenizer.json", "preprocessor_config.json"
SETTINGS = (
    "modules.json",
    "1_Pooling/config.json",
    "sentence_bert_config.json",
    "config_sentence_transformers.json",
    "tokenizer_config.json",
    "special_tokens_map.json",
    TOKENIZER,
    PROCESSOR,
)
VOCABULARIES = ("vocab.txt", "vocab.json", "merges.txt", "spiece.model", "sentencepiece.bpe.model")
"""Older models have these in place of `tokenizer.json`."""
MAIN = "main"
NEEDS_TORCH = install_hint("embed")


def has_torch() -> bool:
    """Say whether the `embed` extra is installed."""
    return all(importlib.util.find_spec(package) for package in ("torch", "transformers"))


class ModelFiles(NamedTuple):
    folder: Path
    weights: str  # an ONNX file, or `SAFETENSORS`
    revision: str | None = None  # the hub's commit, unless the folder is the user's own

    def settings(self, name: str) -> Any:
        """Return the content of a JSON file, or nothing if the model has no such file."""
        path = self.folder / name
        return json.loads(path.read_bytes()) if path.is_file() else {}


def find(model: str, choices: Sequence[str], revision: str | None = MAIN) -> ModelFiles | None:
    """Return the model with the first of these weights that is on disk and can run here.

    It makes no request. A `revision` of None is that of a stored encoder which recorded none. Such
    an encoder has its own settings, and takes the cache's main revision as it is.
    """
    if limits.CONFINED:
        return None
    if Path(model).is_dir():
        folder, commit = Path(model), None
    elif (cached := _cached_folder(model, revision)) and _has_settings(cached, revision):
        folder, commit = cached, cached.name
    else:
        return None
    found = (ModelFiles(folder, weights, commit) for weights in choices if _can_run(weights))
    return next(filter(_has_weights, found), None)


def obtain(
    model: str, choices: Sequence[str], progress: Progress, revision: str | None = MAIN
) -> ModelFiles:
    """Return the model with the first of these weights that it has, downloading what is missing."""
    limits.check_unconfined("use a pretrained model")
    if files := find(model, choices, revision):
        return files
    if Path(model).is_dir():
        has_safetensors = _has_weights(ModelFiles(Path(model), SAFETENSORS))
    elif files := _download(model, choices, progress, revision):
        return files
    else:
        has_safetensors = not has_torch()  # Without torch they were not looked for.
    if has_safetensors and SAFETENSORS in choices:
        reason = "has no ONNX file, so it needs" if len(choices) > 1 else "needs"
        raise InputError(f"The model {model!r} {reason} torch. {NEEDS_TORCH}")
    kinds = "ONNX or safetensors" if len(choices) > 1 else choices[0]
    raise InputError(
        f"The model {model!r} has no {kinds} weights, and no others are opened. "
        "Choose another model."
    )


def _can_run(weights: str) -> bool:
    return weights != SAFETENSORS or has_torch()


def _cached_folder(model: str, revision: str | None) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    try:
        path = try_to_load_from_cache(model, CONFIG, revision=revision)
    except ValueError:  # No name that the hub could have.
        return None
    return Path(path).parent if isinstance(path, str) else None


def _absence_mark(folder: Path, name: str) -> Path:
    """Return the empty file by which the cache records that a revision has no such file."""
    return folder.parents[1] / ".no_exist" / folder.name / name


def _is_known(folder: Path, name: str) -> bool:
    return (folder / name).is_file() or _absence_mark(folder, name).is_file()


def _vocabularies(folder: Path) -> Sequence[str]:
    return () if (folder / TOKENIZER).is_file() else VOCABULARIES


def _has_settings(folder: Path, revision: str | None) -> bool:
    """Say whether the cache has all but the weights. `HF_HUB_OFFLINE` says to trust it."""
    from huggingface_hub import constants

    if all(_is_known(folder, name) for name in (*SETTINGS, *_vocabularies(folder))):
        return True
    reads_input = any((folder / name).is_file() for name in (TOKENIZER, PROCESSOR, *VOCABULARIES))
    return reads_input and (revision is None or constants.HF_HUB_OFFLINE)


def _has_weights(files: ModelFiles) -> bool:
    return all((files.folder / name).is_file() for name in _parts(files))


def _parts(files: ModelFiles) -> list[str]:
    """Return the files that hold the weights, as far as those on disk tell."""
    if files.weights == SAFETENSORS:
        return sorted(set(files.settings(SHARDS).get("weight_map", {}).values())) or [SAFETENSORS]
    path = files.folder / files.weights
    beside = _external_data(path, path.stat().st_mtime_ns) if path.is_file() else []
    return [files.weights, *((Path(files.weights).parent / name).as_posix() for name in beside)]


@lru_cache
def _external_data(path: Path, modified: int) -> list[str]:
    """Return the files in which an ONNX graph keeps its weights, such as `model.onnx_data`.

    The graph names each in a protobuf entry with the key "location" and a value of stated length.
    """
    graph = path.read_bytes()
    entries = re.finditer(rb"\x0a\x08location\x12([\x01-\x7f])", graph)
    names = {graph[entry.end() : entry.end() + ord(entry[1])] for entry in entries}
    return sorted(name.decode(errors="replace") for name in names)


def _download(
    model: str, choices: Sequence[str], progress: Progress, revision: str | None
) -> ModelFiles | None:
    """Fetch what the cache lacks, all from one commit. Return None if it has no such weights."""
    folder = _open_revision(model, revision, part(progress, 0, 0))

    def has(name: str, stage: Progress) -> bool:
        if ".." in PureWindowsPath(name).parts or PureWindowsPath(name).anchor:
            raise InputError(f"The model {model!r} names weights outside its folder: {name!r}.")
        if not _is_known(folder, name) and not hub.fetch(model, name, folder.name, stage):
            with suppress(OSError):  # The client marks it only if the hub is no mirror.
                _absence_mark(folder, name).parent.mkdir(parents=True, exist_ok=True)
                _absence_mark(folder, name).touch()
        return (folder / name).is_file()

    for name in SETTINGS:
        has(name, part(progress, 0, 0))
    for name in _vocabularies(folder):
        has(name, part(progress, 0, 0))
    candidates = [ModelFiles(folder, one, folder.name) for one in choices if _can_run(one)]
    for files in sorted(candidates, key=_has_weights, reverse=True):  # Those on disk go first.
        if not has(files.weights, progress) and files.weights == SAFETENSORS:
            has(SHARDS, progress)
        names = _parts(files)
        stages = (part(progress, i / len(names), (i + 1) / len(names)) for i in range(len(names)))
        if all(map(has, names, stages)):
            return files
    return None


def _open_revision(model: str, revision: str | None, progress: Progress) -> Path:
    """Return the cache's folder for the revision, once the hub has said that it serves it.

    A commit that the cache has begun is completed, since stored features may come from it.
    """
    cached = _cached_folder(model, revision)
    begun = [cached.name] if cached else []
    try:
        for each in dict.fromkeys([*begun, revision or MAIN]):
            if config := hub.fetch(model, CONFIG, each, progress):
                return config.parent
    except hub.Unreachable as error:
        if cached is None:
            raise
        raise InputError(f"{error} The folder {cached} may hold only a part of it.") from error
    if revision in (MAIN, None):
        raise InputError(hub.UNKNOWN.format(model))
    raise InputError(
        f"The first features came from revision {revision} of {model!r}, which the Hugging Face "
        "hub does not give out. Copy the model from the Hugging Face cache of the computer that "
        "made them, or import all the rows anew."
    )
