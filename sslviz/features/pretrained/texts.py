"""This module embeds texts, with ONNX Runtime or with torch."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from joblib import cpu_count

from sslviz.arrays import Array
from sslviz.features.pretrained.files import SAFETENSORS, ModelFiles
from sslviz.features.pretrained.networks import load_torch

MOST_TOKENS = 256
"""A model that does not state its window reads this many tokens."""
POOLINGS: dict[str, Callable[[Array], Array]] = {
    "cls": lambda states: states[0],
    "lasttoken": lambda states: states[-1],
    "max": lambda states: states.max(axis=0),
    "weightedmean": lambda states: np.arange(1, len(states) + 1, dtype=np.float32) @ states,
    "mean": lambda states: states.mean(axis=0),
}
"""Each pools a text's (tokens, width) last states. The names are sentence-transformers'."""

TokenStates = Callable[[Sequence[str], int], Iterator[Array]]
"""Given texts and the most tokens to read, this yields each text's (tokens, width) last states."""


@dataclass(frozen=True)
class TextSettings:
    """These settings say how a model was trained to read a text."""

    pooling: str = "mean"
    most_tokens: int = MOST_TOKENS
    prompt: str = ""
    lower_case: bool = False

    @classmethod
    def of(cls, files: ModelFiles) -> "TextSettings":
        """Read the settings that sentence-transformers saves, where a model has them."""
        pooling = files.settings("1_Pooling/config.json")
        chosen = [key.split("_")[2] for key, on in pooling.items() if "_mode_" in key and on]
        chosen += [pooling.get("pooling_mode")]
        sentences = files.settings("sentence_bert_config.json")
        prompts = files.settings("config_sentence_transformers.json")
        most = min(
            MOST_TOKENS,
            files.settings("config.json").get("max_position_embeddings") or MOST_TOKENS,
            files.settings("tokenizer_config.json").get("model_max_length") or MOST_TOKENS,
        )
        return cls(
            pooling=next((name for name in POOLINGS if name in chosen), "mean"),
            most_tokens=sentences.get("max_seq_length") or most,
            prompt=prompts.get("prompts", {}).get(prompts.get("default_prompt_name"), ""),
            lower_case=bool(sentences.get("do_lower_case")),
        )

    def vectors(self, model: TokenStates, texts: Sequence[str]) -> Array:
        """Return the (n, width) pooled states of the texts."""
        texts = [self.prompt + text for text in texts]
        texts = [text.lower() for text in texts] if self.lower_case else texts
        return np.stack([POOLINGS[self.pooling](one) for one in model(texts, self.most_tokens)])


def load_text_model(files: ModelFiles) -> TokenStates:
    return _by_torch(files) if files.weights == SAFETENSORS else _by_onnx(files)


def _by_onnx(files: ModelFiles) -> TokenStates:
    """Load an ONNX model that runs each text alone, one to a core.

    A quantized model scales its numbers by the largest in the batch, so in a batch a text's vector
    would depend on the other texts.
    """
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime
    from tokenizers import Tokenizer

    if not (files.folder / "tokenizer.json").is_file():
        raise ValueError("It has no tokenizer.json.")
    tokenizer = Tokenizer.from_file(str(files.folder / "tokenizer.json"))
    tokenizer.no_padding()
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    path = str(files.folder / files.weights)
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    inputs, output = [one.name for one in session.get_inputs()], session.get_outputs()[0].name
    if "input_ids" not in inputs or "pixel_values" in inputs:
        raise ValueError("It is not a model of text.")

    def run(text: str) -> Array:
        ids = np.array([tokenizer.encode(text).ids or [0]], np.int64)
        known = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
            "position_ids": np.arange(ids.size, dtype=np.int64)[None],
        }
        # A model that pools by itself gives one vector, which any pooling leaves as it is.
        return np.atleast_2d(session.run([output], {name: known[name] for name in inputs})[0][0])

    def states(texts: Sequence[str], most_tokens: int) -> Iterator[Array]:
        if (tokenizer.truncation or {}).get("max_length") != most_tokens:
            tokenizer.enable_truncation(most_tokens)
        with ThreadPoolExecutor(cpu_count()) as pool:
            yield from pool.map(run, texts)

    return states


def _by_torch(files: ModelFiles) -> TokenStates:
    model, _ = load_torch(files)
    import transformers

    if model.main_input_name != "input_ids" or hasattr(model, "get_image_features"):
        raise ValueError("It is not a model of text.")
    tokenizer = transformers.AutoTokenizer.from_pretrained(files.folder, trust_remote_code=False)
    if set(tokenizer.get_vocab()) <= set(tokenizer.all_special_tokens):
        raise ValueError("It has no tokenizer, so every word would be unknown to it.")
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
    encoder = model.get_encoder() if model.config.is_encoder_decoder else model

    def states(texts: Sequence[str], most_tokens: int) -> Iterator[Array]:
        most = min(most_tokens, getattr(model.config, "max_position_embeddings", most_tokens))
        tokens = tokenizer(
            list(texts), padding=True, truncation=True, max_length=most, return_tensors="pt"
        )
        batch = encoder(**tokens).last_hidden_state.numpy()
        for one, mask in zip(batch, tokens["attention_mask"].numpy(), strict=True):
            yield one[mask == 1] if mask.any() else np.zeros_like(one)

    return states
