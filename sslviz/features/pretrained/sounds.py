"""This module embeds clips with a model of speech or sound, which needs torch."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from sslviz.arrays import Array
from sslviz.features.pretrained.files import PROCESSOR, ModelFiles
from sslviz.features.pretrained.networks import load_torch
from sslviz.table.clips import RATE, samples_of

PIECE = 10 * RATE
"""A longer clip is heard in pieces, since some models take no more than this at once."""
PAUSE = RATE // 2
"""So much silence follows each piece, which gives the shortest one enough frames for any model."""


def load_sound_model(files: ModelFiles) -> Callable[[Sequence[bytes]], Array]:
    """Return a function from a project's clips to the (n, width) means of the model's states."""
    if (rate := files.settings(PROCESSOR).get("sampling_rate")) != RATE:
        raise ValueError(f"It is not a model of sound{f' at {RATE} Hz' if rate else ''}.")
    model, _ = load_torch(files)
    import transformers

    extractor = transformers.AutoFeatureExtractor.from_pretrained(
        files.folder, trust_remote_code=False
    )
    run = _whisper_states if model.config.model_type == "whisper" else _states
    states = partial(run, model, partial(extractor, sampling_rate=RATE, return_tensors="pt"))

    def vector(clip: bytes) -> Array:
        samples = samples_of(clip) if clip else np.zeros(0, np.float32)
        samples = samples / (2 * np.abs(samples).max(initial=1e-6))  # Whatever the volume was.
        pieces = np.array_split(samples, max(-(-len(samples) // PIECE), 1))
        return np.mean([states(np.pad(piece, (0, PAUSE))).mean(axis=0) for piece in pieces], axis=0)

    return lambda clips: np.stack([vector(clip) for clip in clips])


def _states(model: Any, extract: Any, samples: Array) -> Array:
    """Return the (frames, width) mean over the layers, since the last knows only its own task."""
    encoder = model.get_encoder() if model.config.is_encoder_decoder else model
    layers = encoder(**extract(samples), output_hidden_states=True).hidden_states
    return np.mean([layer[0].numpy() for layer in layers], axis=0)


def _whisper_states(model: Any, extract: Any, samples: Array) -> Array:
    """Return the encoder's (frames, width) last states, without those of the closing pause.

    The encoder's own `forward` insists on 30 seconds, which would make a word cost as much.
    """
    from torch.nn.functional import gelu

    encoder, spectra = model.encoder, extract(samples, padding="longest").input_features
    states = gelu(encoder.conv2(gelu(encoder.conv1(spectra)))).transpose(1, 2)
    states = states + encoder.embed_positions.weight[: states.shape[1]]
    for layer in encoder.layers:
        states = layer(states, None)
        states = states[0] if isinstance(states, tuple) else states
    heard = max(round(states.shape[1] * (1 - PAUSE / len(samples))), 1)
    return encoder.layer_norm(states)[0, :heard].numpy()
