"""This module loads the networks that need torch: all for pictures, and some for text."""

import io
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from PIL import Image, ImageOps

from sslviz.arrays import Array
from sslviz.features.pretrained import files as model_files
from sslviz.features.pretrained.files import NEEDS_TORCH, ModelFiles

SIDE = 224
# The statistics of ImageNet, by which most vision models scale their input.
MEAN, DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)

PictureVectors = Callable[[Sequence[bytes]], Array]


def load_torch(files: ModelFiles) -> tuple[Any, set[str]]:
    """Return the network, and the names of its weights that the files lack, which are random."""
    if not model_files.has_torch():
        raise ValueError(f"It needs torch. {NEEDS_TORCH}")
    import transformers

    transformers.logging.disable_progress_bar()
    transformers.logging.set_verbosity_error()
    model, report = transformers.AutoModel.from_pretrained(
        files.folder, use_safetensors=True, trust_remote_code=False, output_loading_info=True
    )
    return model.float().eval().requires_grad_(False), set(report["missing_keys"])


def load_picture_model(files: ModelFiles, *, own_processor: bool) -> PictureVectors:
    """Load a model with its own processor and pooling, or ImageNet's crop and a class token.

    Stored features depend on the second way, so it stays as it is.
    """
    model, untrained = load_torch(files)
    import torch
    from transformers.models.auto.image_processing_auto import AutoImageProcessor

    is_paired = own_processor and hasattr(model, "get_image_features")  # With text, as CLIP is.
    if model.main_input_name != "pixel_values" and not is_paired:
        raise ValueError("It is not a model of pictures.")
    if not own_processor:
        side = min(SIDE, getattr(model.config, "image_size", SIDE))
        return lambda pictures: _class_token(
            model(pixel_values=torch.from_numpy(_cropped(_opened(pictures), side)))
        )
    processor = AutoImageProcessor.from_pretrained(files.folder, trust_remote_code=False)
    has_pooler = not any("pooler" in name for name in untrained)

    def vectors(pictures: Sequence[bytes]) -> Array:
        inputs = processor(images=_opened(pictures), return_tensors="pt")
        output = (model.get_image_features if is_paired else model)(**inputs)
        if has_pooler and output.get("pooler_output") is not None:
            return output.pooler_output.flatten(1).numpy()
        return _class_token(output)

    return vectors


def _opened(pictures: Sequence[bytes]) -> list[Image.Image]:
    return [Image.open(io.BytesIO(stored)).convert("RGB") for stored in pictures]


def _cropped(pictures: list[Image.Image], side: int) -> Array:
    """Return the cropped and standardized pixels, of shape (n, 3, side, side)."""
    pixels = np.stack([np.asarray(ImageOps.fit(picture, (side, side))) for picture in pictures])
    return ((pixels / 255 - MEAN) / DEVIATION).astype(np.float32).transpose(0, 3, 1, 2)


def _class_token(output: Any) -> Array:
    """Return a transformer's class token, or the mean of a convolutional network's last map."""
    states = output.last_hidden_state
    return (states[:, 0] if states.ndim == 3 else states.mean((2, 3))).numpy()
