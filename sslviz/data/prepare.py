"""This module makes a `Dataset` from a table and the user's choices."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from sslviz.arrays import Array, Matrix
from sslviz.data.choices import (
    ITEMS,
    TEXTS,
    ImportOptions,
    choose_confidences,
    choose_fields,
    choose_roles,
)
from sslviz.data.dataset import Dataset
from sslviz.data.labels import read_confidences
from sslviz.errors import InputError, check_choice
from sslviz.features.acoustics import fit_acoustics
from sslviz.features.appearance import fit_appearance
from sslviz.features.categories import Categories, fit_categories
from sslviz.features.cleaning import Cleaning, cleaned, fit_cleanings
from sslviz.features.encoder import Fitted
from sslviz.features.numbers import Numbers, fit_numbers
from sslviz.features.pipeline import Pipeline
from sslviz.features.pixels import picture_shape_of
from sslviz.features.pretrained import Pretrained, fit_pretrained
from sslviz.features.vectors import Vectors, fit_vectors
from sslviz.features.words import Words, fit_words
from sslviz.io.items import text_is_item
from sslviz.io.read import READ_SUFFIXES, read_table, with_embeddings
from sslviz.io.references.duplicates import stand_ins
from sslviz.io.roles import Role, remarks
from sslviz.phrases import listed
from sslviz.progress import Progress, part, silent
from sslviz.table.assumptions import Assumption
from sslviz.table.cells import as_text, is_text, spread
from sslviz.table.table import Table
from sslviz.table.thumbnails import widest_levels
from sslviz.table.vectors import holds_vectors

SIDE_SHARE = 0.25
"""A table's text gets this share of the variance of its columns. In a trained model, the columns
beside a text or a picture get this share of its variance."""


def load(
    path: Path | Sequence[Path],
    options: ImportOptions | None = None,
    *,
    progress: Progress = silent,
) -> Dataset:
    options = options or ImportOptions()
    table = read_table(path, options=options.reading, progress=part(progress, 0, 0.4))
    return prepare(table, options, progress=part(progress, 0.4, 1))


def prepare(
    table: Table, options: ImportOptions | None = None, *, progress: Progress = silent
) -> Dataset:
    options = options or ImportOptions()
    for what, value, choices in (("item", options.item, ITEMS), ("text", options.text, TEXTS)):
        check_choice(what, value or choices[0], choices)
    if (own := options.embeddings) is not None:
        table = with_embeddings(table, own if isinstance(own, Table) else read_table(own))
    progress(0.0, "Looking at the columns")
    roles = choose_roles(table, options)
    fields, labels = choose_fields(table, roles, options)
    confidences = choose_confidences(table, roles, options)
    display = None if options.display_column is None else table.find(options.display_column)
    found = fit_cleanings(table, [name for name in roles if roles[name] == Role.text])
    cleanings = {} if options.text == "typed" else found
    steps = _encoder_steps(cleaned(table, cleanings), roles, options)
    fitted = [
        step(part(progress, index / len(steps), (index + 1) / len(steps)))
        for index, step in enumerate(steps)
    ]
    notes = [*table.notes, *(cleaning.note(name) for name, cleaning in cleanings.items())]
    notes += [note for block in fitted for note in block.notes]
    notes += [
        f"{name!r} holds neither numbers nor low, medium and high, so all guesses count alike."
        for name in confidences.values()
        if np.isnan(read_confidences(table, name)).all()
    ]
    fitted = [block for block in fitted if block.features.shape[1]]
    if not fitted:
        raise InputError(
            f"{table.name} has no column by which to compare its rows. Give one that differs "
            "between rows the role number, category or text."
        )
    item = _item(table, roles, fitted, fields[0].labels, options.item)
    fitted, beside = _item_and_side(fitted, is_table=item is not None and item.taken == "table")
    weights = _weights(fitted)
    side, side_features = _side(beside, fitted, weights)
    encoders = tuple(block.encoder for block in fitted)
    levels = widest_levels(table.pictures or ())
    pipeline = Pipeline(encoders, weights, levels, table.window, cleanings, side)
    features = pipeline.join([block.features for block in fitted])
    name = Path(table.name)
    return Dataset(
        name=name.stem if name.suffix.lower() in READ_SUFFIXES else table.name,
        table=table,
        roles=roles,
        pipeline=pipeline,
        features=features if (rows := stand_ins(table)) is None else features[rows],
        distance="cosine" if all(_is_direction(b, options) for b in fitted) else "euclidean",
        labels=fields[0].labels,
        picture_shape=None if own is not None else _picture_shape(table, fitted),
        display_column=display or _longest_text(table, roles),
        notes=notes + [note for each in labels for note in each.notes],
        unlabeled=tuple(options.unlabeled),
        confidences=confidences,
        side=side_features,
        assumptions=tuple(filter(None, [item, _text(found, options)])),
    ).with_fields(dict(enumerate(fields)))


def _encoder_steps(
    table: Table, roles: dict[str, Role], options: ImportOptions
) -> list[Callable[[Progress], Fitted]]:
    numbers, categories, texts = (
        [name for name in roles if roles[name] == role]
        for role in (Role.number, Role.category, Role.text)
    )
    embedded = [name for name in numbers if holds_vectors(table.frame[name])]
    numbers = [name for name in numbers if name not in embedded]
    media = table.media is not None and table.array is None and not embedded
    if options.embed and not (texts or media):
        raise InputError(
            f"A pretrained model needs text, pictures or sound, and {table.name} uses none. "
            "Give a column the role text, or do without the model."
        )
    steps: list[Callable[[Progress], Fitted]] = []
    if table.array is not None:
        steps.append(partial(fit_vectors, table, []))
    steps += [partial(fit_vectors, table, [name]) for name in embedded]
    if numbers:
        steps.append(partial(fit_numbers, table, numbers, options.same_unit))
    if categories:
        steps.append(partial(fit_categories, table, categories))
    if media and options.embed:
        steps.append(partial(fit_pretrained, table, [], options.embed))
    elif media:
        steps.append(partial(fit_acoustics if table.pictures is None else fit_appearance, table))
    if texts and options.embed and not media:
        steps.append(partial(fit_pretrained, table, texts, options.embed))
    elif texts:
        steps.append(partial(fit_words, table, texts))
    return steps


def _item(
    table: Table,
    roles: dict[str, Role],
    fitted: list[Fitted],
    labels: Array,
    chosen: str | None,
) -> Assumption | None:
    """Say what the items were taken to be, if the file has both writing and other columns."""
    others = sum(len(block.encoder.columns) for block in fitted if _is_columns(block))
    if not others or not all(block.encoder.columns for block in fitted):
        return None
    texts = [name for name in roles if roles[name] == Role.text]
    if not (written := texts or remarks(table, roles)):
        return None
    is_text = bool(texts) and text_is_item(table, texts, others, labels)
    answers: dict[str | int, str] = {
        "text": f"The text in {listed(written, 2)}",
        "table": "A row of the table",
    }
    taken = chosen or ("text" if is_text else "table")
    return Assumption("item", "What is an item?", answers, taken)


def _text(found: Mapping[str, Cleaning], options: ImportOptions) -> Assumption | None:
    answers: dict[str | int, str] = {"clean": "What the writer says", "typed": "The whole cell"}
    taken = options.text or "clean"
    return Assumption("text", "Which text counts?", answers, taken) if found else None


def _item_and_side(fitted: list[Fitted], *, is_table: bool) -> tuple[list[Fitted], list[Fitted]]:
    """Set the numbers and categories aside, if the item is a text, a picture or an array."""
    item = [block for block in fitted if not _is_columns(block)]
    if is_table or not item:
        return fitted, []
    return item, list(filter(_is_columns, fitted))


def _weights(fitted: list[Fitted]) -> tuple[float, ...]:
    """Weigh text, pictures and arrays alike. In a table, a text must not drown the columns."""
    is_columns = np.array([*map(_is_columns, fitted)])
    if len(fitted) == 1 or is_columns.all():
        return (1.0,) * len(fitted)
    variances = np.array([_variance(block.features) for block in fitted])
    wanted = SIDE_SHARE * variances[is_columns].sum() or 1.0
    return tuple(
        1.0 if plain or variance < 1e-12 else float((wanted / variance) ** 0.5)
        for plain, variance in zip(is_columns, variances, strict=True)
    )


def _side(
    beside: list[Fitted], item: list[Fitted], weights: tuple[float, ...]
) -> tuple[Pipeline | None, Array | None]:
    """Return the pipeline of the columns beside the item, and their features."""
    if not beside:
        return None, None
    whole = sum(w**2 * _variance(block.features) for block, w in zip(item, weights, strict=True))
    own = sum(_variance(block.features) for block in beside)
    weight = (SIDE_SHARE * whole / own) ** 0.5 if min(whole, own) > 1e-12 else 1.0
    side = Pipeline(tuple(block.encoder for block in beside), (weight,) * len(beside))
    return side, np.asarray(side.join([block.features for block in beside]))


def _is_columns(block: Fitted) -> bool:
    return isinstance(block.encoder, Numbers | Categories)


def _variance(X: Matrix) -> float:
    """Return the variance, summed over the features."""
    sample = X[spread(X.shape[0], 2000)].astype(np.float64)
    return float((sample * sample).sum() / sample.shape[0] - (sample.mean(axis=0) ** 2).sum())


def _is_direction(block: Fitted, options: ImportOptions) -> bool:
    """Say whether features are compared by their angle, as words and embeddings are."""
    if isinstance(block.encoder, Vectors):
        return bool(block.encoder.columns) or options.embeddings is not None
    return isinstance(block.encoder, Words | Pretrained)


def _picture_shape(table: Table, fitted: list[Fitted]) -> tuple[int, ...] | None:
    """Return the shape of each row's picture, if the features are pixels and nothing else."""
    encoder, features, _ = fitted[0]
    if len(fitted) == 1 and isinstance(encoder, Vectors) and table.array is not None:
        return picture_shape_of(table.array)
    if len(fitted) == 1 and isinstance(encoder, Numbers) and encoder.scale is None:
        return picture_shape_of(features)
    return None


def _longest_text(table: Table, roles: dict[str, Role]) -> str | None:
    """Return the shown column of sentences that the embeddings most likely stand for."""
    if Role.text in roles.values() or table.media is not None:
        return None
    if table.array is None and not any(holds_vectors(table.frame[name]) for name in roles):
        return None
    shown = [name for name in roles if roles[name] == Role.shown and is_text(table.frame[name])]
    spaces = {name: as_text(table.frame[name].head(200)).str.count(" ").mean() for name in shown}
    return max((name for name in spaces if spaces[name] >= 2), key=spaces.__getitem__, default=None)
