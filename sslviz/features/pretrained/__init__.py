"""This package runs pretrained models. One that has an ONNX file needs no torch."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sklearn.preprocessing import normalize

from sslviz.arrays import Array
from sslviz.errors import InputError, check_choice
from sslviz.features.acoustics import clips_of
from sslviz.features.appearance import pictures_of
from sslviz.features.encoder import Fitted
from sslviz.features.pretrained.files import (
    ONNX,
    PROCESSOR,
    SAFETENSORS,
    VISION_ONNX,
    ModelFiles,
    find,
    obtain,
)
from sslviz.features.pretrained.pictures import load_picture_model
from sslviz.features.pretrained.sounds import load_sound_model
from sslviz.features.pretrained.texts import TextSettings, load_text_model
from sslviz.features.words import texts_of
from sslviz.phrases import counted
from sslviz.progress import Progress, part, silent
from sslviz.table.cells import spread
from sslviz.table.media import SOUNDS
from sslviz.table.table import Table

TEXT_MODEL = "Xenova/all-MiniLM-L6-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
PICTURE_MODEL = "facebook/dinov2-small"
SOUND_MODEL = "openai/whisper-tiny"
DEFAULT_MODEL = "default"
"""This stands for the model that `default_model` picks for the data."""
FOREIGN_LETTERS = 0.01
"""English has next to no letters outside ASCII, and German or Spanish about twice this share."""
BATCH_CHARACTERS = 40_000
"""A batch of texts ends once it is this long, so that progress is reported every second or so."""


class Offer(NamedTuple):
    """An offer is a model that the app suggests."""

    model: str
    title: str
    megabytes: int  # of its download


TEXT_OFFERS = (Offer(TEXT_MODEL, "English", 24), Offer(MULTILINGUAL_MODEL, "50 languages", 128))
PICTURE_OFFERS = (Offer(PICTURE_MODEL, "Photos", 88),)
SOUND_OFFERS = (Offer(SOUND_MODEL, "Speech and other sounds", 151),)


def default_model(table: Table, columns: list[str]) -> str:
    """Return the model for the language of these columns, or with no columns that for the media."""
    if not columns:
        return SOUND_MODEL if table.medium == SOUNDS else PICTURE_MODEL
    letters = "".join(text[:1000] for text in texts_of(language_sample(table), columns))
    foreign = [not letter.isascii() for letter in letters if letter.isalpha()]
    return MULTILINGUAL_MODEL if sum(foreign) > FOREIGN_LETTERS * len(foreign) else TEXT_MODEL


def language_sample(table: Table) -> Table:
    """Return the rows by which the language is told."""
    return Table(table.name, table.frame.iloc[spread(len(table), 100)])


def is_downloaded(model: str, *, pictures: bool = False) -> bool:
    """Say whether using the model would make no request. Asking makes none either."""
    model = _full_name(model)
    return Path(model).is_dir() or find(model, _weights_for(pictures)) is not None


@dataclass(frozen=True)
class Pretrained:
    """This encoder embeds the text in `columns`, or with no columns the media, at length 1.

    It records how the model was run, so that later rows get vectors that match. The defaults are
    those of the stored encoders that do not say.
    """

    columns: list[str]
    model: str
    width: int
    weights: str = SAFETENSORS
    reading: dict[str, Any] = field(default_factory=dict)  # of text: the fields of a `TextSettings`
    own_processor: bool = False  # of pictures
    revision: str | None = None  # the commit on the hub, unless the model is a folder
    of_sound: bool = False

    def __post_init__(self) -> None:
        check_choice("file of weights", self.weights, _weights_for(pictures=True))
        if self.revision is not None and not re.fullmatch("[0-9a-f]{40}", self.revision):
            raise InputError(f"The revision {self.revision!r} is no commit.")

    @property
    def names(self) -> list[str]:
        return [f"embedding {index}" for index in range(self.width)]

    @property
    def is_downloaded(self) -> bool:
        return find(self.model, [self.weights], self.revision) is not None

    def transform(self, table: Table, progress: Progress) -> Array:
        files = obtain(self.model, [self.weights], part(progress, 0, 0.2), self.revision)
        return self._checked(self.embed(files, self.items(table), part(progress, 0.2, 1)))

    def encode_texts(self, texts: Sequence[str]) -> Array | None:
        """Embed the texts. Return None if that would need a download, or torch to be installed."""
        files = find(self.model, [self.weights], self.revision)
        if files is None:
            return None
        return self._checked(self.embed(files, texts, silent))

    def items(self, table: Table) -> Sequence[str] | Sequence[bytes]:
        if self.of_sound:
            return clips_of(table)
        return texts_of(table, self.columns) if self.columns else pictures_of(table)

    def embed(self, files: ModelFiles, items: Sequence[Any], progress: Progress) -> Array:
        if not len(items):
            return np.empty((0, self.width), np.float32)
        progress(0.0, "Loading the model")
        with _explaining_errors(self.model):
            run = _load(
                files,
                for_text=bool(self.columns),
                own_processor=self.own_processor,
                of_sound=self.of_sound,
            )
            if self.columns:
                run = partial(TextSettings(**self.reading).vectors, run)
        X = _in_batches(
            items, _explaining_errors(self.model)(run), 32 if self.columns else 8, progress
        )
        X[[not item for item in items]] = 0  # An empty text is like nothing.
        return X

    def _checked(self, X: Array) -> Array:
        if X.shape[1] != self.width:
            raise InputError(f"{self.model} is no longer the model that made the first features.")
        return X


def fit_pretrained(table: Table, columns: list[str], model: str, progress: Progress) -> Fitted:
    pictures, of_sound = not columns, not columns and table.medium == SOUNDS
    is_default = model == DEFAULT_MODEL
    model = default_model(table, columns) if is_default else _full_name(model)
    fetching = 0.0 if is_downloaded(model, pictures=pictures) else 0.3
    weights = (SAFETENSORS,) if of_sound else _weights_for(pictures)
    files = obtain(model, weights, part(progress, 0, fetching))
    encoder = Pretrained(
        columns, model, 0, files.weights, revision=files.revision, of_sound=of_sound
    )
    with _explaining_errors(model):
        if pictures:
            has_processor = bool(files.settings(PROCESSOR))
            encoder = replace(encoder, own_processor=has_processor)
        else:
            encoder = replace(encoder, reading=asdict(TextSettings.of(files)))
    items = encoder.items(table)
    X = encoder.embed(files, items, part(progress, fetching, 1))
    notes = [] if pictures else _partly_read(encoder, files, items)
    if is_default and model == MULTILINGUAL_MODEL:
        notes.append(
            f"The text does not look like English, so {model} reads it. To choose another model, "
            "give its name after --embed."
        )
    return Fitted(replace(encoder, width=X.shape[1]), X, notes)


def _partly_read(encoder: Pretrained, files: ModelFiles, texts: Sequence[Any]) -> list[str]:
    """Return a note on the texts that are past the limit, if there are any."""
    settings = TextSettings(**encoder.reading)
    model = _load(files, for_text=True, own_processor=False, of_sound=False)
    if not (count := sum(not settings.is_read_whole(model, text) for text in texts)):
        return []
    return [
        f"The model reads at most {settings.most_pieces * settings.most_tokens:,} tokens of a "
        f"text. In {counted(count, 'longer text')}, it read {settings.most_pieces} pieces that are "
        "evenly spaced from the start to the end."
    ]


def _full_name(model: str) -> str:
    folder = Path(model).expanduser()
    return str(folder.resolve()) if folder.is_dir() else model


def _weights_for(pictures: bool) -> tuple[str, ...]:
    """Return the files of weights, the best first.

    Pictures take torch if it is there, since a classifier's ONNX file gives only its class scores.
    """
    return (SAFETENSORS, *VISION_ONNX, *ONNX) if pictures else (*ONNX, SAFETENSORS)


@lru_cache(maxsize=2)
def _load(files: ModelFiles, *, for_text: bool, own_processor: bool, of_sound: bool) -> Any:
    if of_sound:
        return load_sound_model(files)
    if for_text:
        return load_text_model(files)
    return load_picture_model(files, own_processor=own_processor)


@contextmanager
def _explaining_errors(model: str) -> Iterator[None]:
    """Turn any failure of a model's weights, tokenizer or processor into one clear error."""
    try:
        yield
    except Exception as error:
        reason = str(error).strip().partition("\n")[0][:200]
        raise InputError(f"Cannot load the model {model!r}. {reason}") from error


def _in_batches(
    items: Sequence[Any], embed: Callable[[list[Any]], Array], size: int, progress: Progress
) -> Array:
    """Embed each distinct item once, in order of length so that batches need little padding."""
    distinct = sorted(dict.fromkeys(items), key=len)
    lengths = np.cumsum([0, *(len(item) if isinstance(item, str) else 1 for item in distinct)])
    batches, start = [], 0
    while start < len(distinct):
        progress(lengths[start] / max(lengths[-1], 1), "Running the model")
        end = min(start + size, int(np.searchsorted(lengths, lengths[start] + BATCH_CHARACTERS)))
        batches.append(embed(distinct[start:end]))
        start = end
    place = {item: index for index, item in enumerate(distinct)}
    return normalize(np.vstack(batches))[[place[item] for item in items]]
