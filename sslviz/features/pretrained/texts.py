"""This module embeds texts, with ONNX Runtime or with torch. A long text is read in pieces."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sslviz.arrays import Array
from sslviz.features.pretrained.files import SAFETENSORS, TOKENIZER, ModelFiles
from sslviz.features.pretrained.networks import each_alone, load_onnx, load_torch

MOST_TOKENS = 256
"""A model that does not state its window reads this many tokens at a time."""
MOST_PIECES = 32
"""Of a text that fills more windows than this, so many are read, evenly spaced."""
BATCH = 32
POOLINGS: dict[str, Callable[[Array], Array]] = {
    "cls": lambda states: states[0],
    "lasttoken": lambda states: states[-1],
    "max": lambda states: states.max(axis=0),
    "weightedmean": lambda states: np.arange(1, len(states) + 1, dtype=np.float32) @ states,
    "mean": lambda states: states.mean(axis=0),
}
"""Each pools a text's (tokens, width) last states. The names are sentence-transformers'."""


class TextModel(NamedTuple):
    states: Callable[[Sequence[str], int], Iterable[Array]]
    """Given texts and the most tokens to read, this yields their (tokens, width) last states."""
    token_starts: Callable[[str], Sequence[int]]
    """This returns the place in a text at which each of its tokens starts."""
    special_tokens: int
    """The tokenizer adds this many tokens to every text."""


class Piece(NamedTuple):
    text: str
    tokens: int


@dataclass(frozen=True)
class TextSettings:
    """These settings say how a model was trained to read a text, and how much of one it reads.

    The defaults are those of the stored encoders that do not say.
    """

    pooling: str = "mean"
    most_tokens: int = MOST_TOKENS
    prompt: str = ""
    lower_case: bool = False
    most_pieces: int = 1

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
            most_pieces=MOST_PIECES,
        )

    def vectors(self, model: TextModel, texts: Sequence[str]) -> Array:
        """Return (n, width) the mean of each text's pooled pieces, weighted by their tokens."""
        read = [self._chosen_pieces(model, text) for text in texts]
        distinct = sorted({piece.text for pieces in read for piece in pieces}, key=_by_length)
        pooled: dict[str, Array] = {}
        for start in range(0, len(distinct), BATCH):
            batch = distinct[start : start + BATCH]
            states = model.states([self._cased(self.prompt + t) for t in batch], self.most_tokens)
            pooled |= zip(batch, map(POOLINGS[self.pooling], states), strict=True)
        means = [
            np.average([pooled[p.text] for p in pieces], 0, [p.tokens for p in pieces])
            for pieces in read
        ]
        return np.array(means, np.float32)

    def pieces(self, model: TextModel, text: str) -> list[Piece]:
        """Cut a text into pieces that each fill the window, between words where it has spaces."""
        text = self._cased(text)
        starts, prompt = model.token_starts(text), model.token_starts(self._cased(self.prompt))
        room = max(1, self.most_tokens - model.special_tokens - len(prompt))
        pieces, first, place = [], 0, 0
        while len(starts) - first > room:
            late = range(first + room, first + room - room // 4, -1)
            # A tokenizer counts the space either to the word that follows it or to none.
            gaps = (i for i in late if any(map(str.isspace, text[starts[i] - 1 : starts[i] + 1])))
            cut = next(gaps, first + room)
            pieces.append(Piece(text[place : starts[cut]].strip(), cut - first))
            first, place = cut, starts[cut]
        return [*pieces, Piece(text[place:].strip(), max(1, len(starts) - first))]

    def is_read_whole(self, model: TextModel, text: str) -> bool:
        surely = len(text) < self.most_pieces * self.most_tokens // 4
        return surely or len(self.pieces(model, text)) <= self.most_pieces

    def _chosen_pieces(self, model: TextModel, text: str) -> list[Piece]:
        if self.most_pieces == 1:
            return [Piece(text, 1)]  # The model cuts it off at the end of its window.
        pieces = self.pieces(model, text)
        places = np.linspace(0, len(pieces) - 1, min(len(pieces), self.most_pieces))
        return [pieces[round(place)] for place in places]

    def _cased(self, text: str) -> str:
        return text.lower() if self.lower_case else text


def _by_length(text: str) -> tuple[int, str]:
    return len(text), text


def load_text_model(files: ModelFiles) -> TextModel:
    return _by_torch(files) if files.weights == SAFETENSORS else _by_onnx(files)


def _by_onnx(files: ModelFiles) -> TextModel:
    from tokenizers import Tokenizer

    session = load_onnx(files)
    inputs, output = [one.name for one in session.get_inputs()], session.get_outputs()[0].name
    if "input_ids" not in inputs or "pixel_values" in inputs:
        raise ValueError("It is not a model of text.")
    if not (files.folder / TOKENIZER).is_file():
        raise ValueError(f"It has no {TOKENIZER}.")
    tokenizer = Tokenizer.from_file(str(files.folder / TOKENIZER))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    special_tokens = tokenizer.num_special_tokens_to_add(is_pair=False)

    def run(text: str, most_tokens: int) -> Array:
        tokens = tokenizer.encode(text, add_special_tokens=False)
        tokens.truncate(most_tokens - special_tokens)
        ids = np.array([tokenizer.post_process(tokens).ids or [0]], np.int64)
        known = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
            "position_ids": np.arange(ids.size, dtype=np.int64)[None],
        }
        # A model that pools by itself gives one vector, which any pooling leaves as it is.
        return np.atleast_2d(session.run([output], {name: known[name] for name in inputs})[0][0])

    def states(texts: Sequence[str], most_tokens: int) -> list[Array]:
        return each_alone(lambda text: run(text, most_tokens), texts)

    def token_starts(text: str) -> list[int]:
        return [start for start, _ in tokenizer.encode(text, add_special_tokens=False).offsets]

    return TextModel(states, token_starts, special_tokens)


def _by_torch(files: ModelFiles) -> TextModel:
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

    def token_starts(text: str) -> list[int]:
        if not tokenizer.is_fast:  # It gives no places, so its tokens are taken as equally long.
            count = len(tokenizer.tokenize(text))
            return [len(text) * index // count for index in range(count)]
        tokens = tokenizer(text, add_special_tokens=False, return_offsets_mapping=True)
        return [start for start, _ in tokens["offset_mapping"]]

    return TextModel(states, token_starts, tokenizer.num_special_tokens_to_add())
