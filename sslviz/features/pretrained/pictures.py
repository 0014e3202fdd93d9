"""This module embeds pictures, with torch or with ONNX Runtime."""

import io
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from PIL import Image, ImageOps

from sslviz.arrays import Array
from sslviz.features.pretrained.files import PROCESSOR, SAFETENSORS, ModelFiles
from sslviz.features.pretrained.networks import each_alone, load_onnx, load_torch

SIDE = 224
# The statistics of ImageNet, by which most vision models scale their input.
MEAN, DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
OUTPUTS = ("image_embeds", "pooler_output", "last_hidden_state")
"""The first of these that an ONNX model has describes a picture, or else its first output."""
UNCROPPED_FROM = 384
"""From this side on, ConvNeXt's processor squeezes the whole picture into a square."""

PictureVectors = Callable[[Sequence[bytes]], Array]


def load_picture_model(files: ModelFiles, *, own_processor: bool) -> PictureVectors:
    if files.weights == SAFETENSORS:
        return _by_torch(files, own_processor=own_processor)
    return _by_onnx(files, files.settings(PROCESSOR) if own_processor else {})


def processed(picture: Image.Image, processor: dict[str, Any]) -> Array:
    """Return the (3, height, width) input that a `preprocessor_config.json` describes."""
    size = _sides(processor.get("size", SIDE))
    crop = _sides(processor.get("crop_size", size)) if processor.get("do_center_crop") else None
    if share := processor.get("crop_pct"):
        side = min(size.values())
        crop = _sides(side)
        size = {"shortest_edge": int(side / share)} if side < UNCROPPED_FROM else crop
    elif crop and isinstance(processor.get("size"), int):
        size = {"shortest_edge": processor["size"]}
    if processor.get("do_resize", True):
        if edge := size.get("shortest_edge"):
            width, height = (edge * each // min(picture.size) for each in picture.size)
        else:
            width, height = size["width"], size["height"]
        resample = processor.get("resample", Image.Resampling.BILINEAR)
        picture = picture.resize((width, height), resample)
    if crop:
        left, top = (picture.width - crop["width"]) // 2, (picture.height - crop["height"]) // 2
        picture = picture.crop((left, top, left + crop["width"], top + crop["height"]))
    pixels: Array = np.asarray(picture, np.float32)
    if processor.get("do_rescale", True):
        pixels = pixels * processor.get("rescale_factor", 1 / 255)
    is_mobilevit = "do_flip_channel_order" in processor  # It names a mean that it does not use.
    if processor.get("do_normalize", not is_mobilevit):
        pixels = pixels - processor.get("image_mean", MEAN)
        pixels = pixels / processor.get("image_std", DEVIATION)
    if processor.get("do_flip_channel_order"):
        pixels = pixels[..., ::-1]
    return pixels.astype(np.float32).transpose(2, 0, 1)


def _sides(size: int | dict[str, Any]) -> dict[str, int]:
    if isinstance(size, int):
        return {"width": size, "height": size}
    return {name: side for name, side in size.items() if side}


def _by_onnx(files: ModelFiles, processor: dict[str, Any]) -> PictureVectors:
    session = load_onnx(files)
    if [one.name for one in session.get_inputs()] != ["pixel_values"]:
        raise ValueError("It is not a model of pictures.")
    outputs = [one.name for one in session.get_outputs()]
    output = next((name for name in OUTPUTS if name in outputs), outputs[0])
    width = session.get_inputs()[0].shape[-1]  # It is a name if any width will do.
    side = width if isinstance(width, int) else SIDE

    def run(picture: Image.Image) -> Array:
        pixels = processed(picture, processor)[None] if processor else _cropped([picture], side)
        states = session.run([output], {"pixel_values": pixels})[0][0]
        if states.ndim != 2:  # It is a vector already, or a map for each channel.
            return states.reshape(len(states), -1).mean(axis=1)
        # The patches fill a square, so any other number of tokens has a class token in front.
        return states.mean(axis=0) if math.isqrt(len(states)) ** 2 == len(states) else states[0]

    return lambda pictures: np.stack(each_alone(run, _opened(pictures)))


def _by_torch(files: ModelFiles, *, own_processor: bool) -> PictureVectors:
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
