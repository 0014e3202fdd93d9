"""This module loads a network's weights, into ONNX Runtime or into torch."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from joblib import cpu_count

from sslviz.arrays import Array
from sslviz.features.pretrained.files import ModelFiles

Item = TypeVar("Item")


def load_onnx(files: ModelFiles) -> Any:
    """Return a session that takes one core for a run, to be used through `each_alone`."""
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    path = str(files.folder / files.weights)
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


def each_alone(run: Callable[[Item], Array], items: Iterable[Item]) -> list[Array]:
    """Run each item by itself, one to a core.

    A quantized model scales its numbers by the largest in the batch, so in a batch an item's vector
    would depend on the other items.
    """
    with ThreadPoolExecutor(cpu_count()) as pool:
        return list(pool.map(run, items))


def load_torch(files: ModelFiles) -> tuple[Any, set[str]]:
    """Return the network, and the names of its weights that the files lack, which are random."""
    import transformers

    transformers.logging.disable_progress_bar()
    transformers.logging.set_verbosity_error()
    model, report = transformers.AutoModel.from_pretrained(
        files.folder, use_safetensors=True, trust_remote_code=False, output_loading_info=True
    )
    return model.float().eval().requires_grad_(False), set(report["missing_keys"])
