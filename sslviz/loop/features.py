"""This module reads from a data set what the learners may know: features, names and guesses."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import cast

import numpy as np
from scipy import sparse

from sslviz.arrays import Array, Matrix, Sparse
from sslviz.data import Dataset
from sslviz.features.pretrained import Pretrained
from sslviz.features.words import Words, fit_words
from sslviz.graph import Graph
from sslviz.learners import Features, Side, WeakLabels
from sslviz.learners.tags import Vocabulary, WeakTags
from sslviz.log.classes import GONE
from sslviz.log.model_guesses import NO_MODELS, Models
from sslviz.log.schema import Schema
from sslviz.loop.guesses import guessed_classes, guessed_tags
from sslviz.progress import silent
from sslviz.table.tag_cells import distinct_names

Encode = Callable[[Sequence[str]], list[Array | None]]
"""It gives each text's vector among the rows' text features, or None where it has no way to."""

NOTHING = WeakLabels()


class FeatureReader:
    """It gives the same `Features` for as long as the graph and the weak labels are the same."""

    def __init__(self, dataset: Dataset | None, rows: Matrix | None, encode: Encode | None) -> None:
        self._dataset, self._encode = dataset, encode
        self._rows = rows if dataset is None else dataset.features
        self._schema: Schema | None = None
        self._models = NO_MODELS
        self._latest: Features | None = None

    def read(self, schema: Schema, graph: Graph, models: Models = NO_MODELS) -> Features:
        latest = self._latest
        if latest is None or latest.graph is not graph:
            self._vocabulary = cache(partial(_vocabulary, self._dataset, graph))
            words = partial(_words, self._dataset, self._vocabulary)
            usual = (
                self._dataset.labeling_distance
                if self._dataset is not None
                else schema.settings.distance
            )
            is_table = usual == "euclidean"
            settings, side = schema.settings.graph, _side(self._dataset)
            latest = Features(graph, settings, NOTHING, self._rows, words, is_table, side)
        elif schema is self._schema and models is self._models:
            return latest
        self._models = models
        if (weak := self._weak_labels(schema, latest)) is not latest.weak:
            latest = replace(latest, weak=weak, zero_shot={})
        self._schema, self._latest = schema, latest
        return latest

    def _weak_labels(self, schema: Schema, latest: Features) -> WeakLabels:
        if (dataset := self._dataset) is None or schema.settings.is_textbook:
            return NOTHING
        if schema.has_tags:
            return self._weak_tags(dataset, schema, latest.weak)
        wordings = _wordings(schema) if dataset.pipeline.text_block else []
        guessed = guessed_classes(dataset, schema, self._models)
        digest = hashlib.sha256((json.dumps(wordings) + self._models.key).encode())
        digest.update(np.array([each.ids for each in guessed.values()]).tobytes())
        key = digest.hexdigest()[:16] if wordings or guessed else None
        if key == latest.weak.key:
            return latest.weak
        names = _vectors(wordings, self._encode or partial(encode_texts, dataset))
        texts = _text_features(dataset, dataset.features)[latest.graph.first_row] if names else None
        guesses = {str(source): each for source, each in guessed.items()}
        return WeakLabels(texts, names, guesses, key)

    def _weak_tags(self, dataset: Dataset, schema: Schema, latest: WeakLabels) -> WeakLabels:
        """A tag that was only typed counts by its name too, since it has so few answers."""
        wordings = {id: each.wording or str(each.first_name) for id, each in schema.by_id.items()}
        bare = {id: text.partition(": ")[0].replace("_", " ") for id, text in wordings.items()}
        has_text = bool(dataset.pipeline.text_block)
        bare = {id: name for id, name in bare.items() if has_text and any(map(str.isalpha, name))}
        meanings = (dataset.guesses or self._models.key) and (schema.guess_meanings, schema.heirs)
        key = repr([wordings, meanings, self._models.key])
        if key == latest.key:
            return latest
        texts = [text for id in bare for text in (wordings[id], bare[id])]
        vectors = (self._encode or partial(encode_texts, dataset))(texts) if texts else []
        pairs = zip(bare, vectors[::2], vectors[1::2], strict=True)
        names = {id: np.array(own) for id, *own in pairs if all(v is not None for v in own)}
        guessed = tuple(guessed_tags(dataset, schema, self._models).values())
        spellings = {id: (name, schema.by_id[id].description) for id, name in bare.items()}
        return WeakTags(None, names, {}, key, spellings, self._vocabulary, guessed)


def _side(dataset: Dataset | None) -> Side | None:
    if dataset is None or dataset.side is None or dataset.pipeline.side is None:
        return None
    return Side(dataset.side, dataset.pipeline.side.feature_columns)


def _vocabulary(dataset: Dataset | None, graph: Graph) -> Vocabulary:
    assert dataset is not None and dataset.pipeline.text_block
    encoder, texts = dataset.pipeline.text_block[0], _text_features(dataset, dataset.features)
    terms = texts = texts if graph.size == len(dataset) else texts[graph.first_row]
    if isinstance(encoder, Pretrained):
        fitted = fit_words(dataset.clean_table, list(encoder.columns), silent)
        encoder, terms = cast(Words, fitted.encoder), fitted.features[graph.first_row]
    return Vocabulary(encoder, sparse.csr_array(terms), texts)


def _words(dataset: Dataset | None, vocabulary: Callable[[], Vocabulary]) -> Sparse | None:
    """Return the words of each node's text, unless the features are those words already."""
    if dataset is None or not (block := dataset.pipeline.text_block):
        return None
    return vocabulary().terms if isinstance(block[0], Pretrained) else None


def brought_classes(dataset: Dataset) -> dict[str, str]:
    """Return the listed classes with their descriptions, then any others that a column guesses."""
    guessed = {name for column in dataset.guesses.values() for name in distinct_names(column)}
    return dataset.classes | dict.fromkeys(sorted(guessed - set(dataset.classes)), "")


def encode_texts(dataset: Dataset, texts: Sequence[str]) -> list[Array | None]:
    if (features := dataset.encode_texts(texts)) is None:
        return [None] * len(texts)
    return list(sparse.csr_array(_text_features(dataset, features)).toarray())


def _wordings(schema: Schema) -> list[tuple[int, str]]:
    """A class stands for the wordings of all that were merged into it."""
    pairs = ((schema.successor(id), each.wording) for id, each in schema.every_class.items())
    return [(id, wording) for id, wording in pairs if wording and id != GONE]


def _vectors(wordings: list[tuple[int, str]], encode: Encode) -> dict[int, Array]:
    """A name says something only beside that of another class."""
    if len(dict(wordings)) < 2:
        return {}
    vectors = defaultdict(list)
    for (id, _), vector in zip(wordings, encode([text for _, text in wordings]), strict=True):
        if vector is not None and vector.any():
            vectors[id].append(vector)
    return {id: np.array(each) for id, each in vectors.items()} if len(vectors) > 1 else {}


def _text_features(dataset: Dataset, features: Matrix) -> Matrix:
    assert dataset.pipeline.text_block
    return features[:, dataset.pipeline.text_block[1]]
