"""This module makes a `Dataset` from a table and the user's choices."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np

from sslviz.arrays import Matrix
from sslviz.data.dataset import Dataset
from sslviz.data.labels import Labels, read_confidences, read_labels
from sslviz.errors import InputError, check_choice
from sslviz.features.acoustics import fit_acoustics
from sslviz.features.appearance import fit_appearance
from sslviz.features.categories import Categories, fit_categories
from sslviz.features.encoder import Fitted
from sslviz.features.numbers import Numbers, fit_numbers
from sslviz.features.pipeline import Pipeline
from sslviz.features.pixels import picture_shape_of
from sslviz.features.pretrained import Pretrained, fit_pretrained
from sslviz.features.vectors import Vectors, fit_vectors
from sslviz.features.words import Words, fit_words
from sslviz.io.class_list import as_classes
from sslviz.io.read import READ_SUFFIXES, read_table, with_embeddings
from sslviz.io.references.duplicates import stand_ins
from sslviz.io.roles import Role, detect_roles, pair_confidences
from sslviz.phrases import listed
from sslviz.progress import Progress, part, silent
from sslviz.table.assumptions import ReadOptions
from sslviz.table.cells import as_text, is_text, spread
from sslviz.table.table import Table
from sslviz.table.thumbnails import widest_levels
from sslviz.table.vectors import holds_vectors

SIDE_SHARE = 0.25
"""Numbers and categories together get this share of the variance of text, pictures or an array."""


@dataclass(frozen=True)
class ImportOptions:
    roles: Mapping[str, Role] = field(default_factory=dict)  # these replace the detected ones
    label_column: str | None = None
    same_unit: bool | None = None  # leave numbers unscaled; None does so only for pixels
    embed: str | None = None  # a model's name or folder, or `DEFAULT_MODEL`
    embeddings: Path | Table | None = None  # the user's own, one row for each of the table's
    display_column: str | None = None  # shown as the item's text
    guess_columns: Sequence[str] = ()
    confidence_columns: Mapping[str, str] = field(default_factory=dict)  # by column of guesses
    classes: Mapping[str, str] | Sequence[str] = ()  # names, or names with descriptions
    unlabeled: Sequence[str] = ()  # the values that mean no label, in labels and in guesses
    reading: ReadOptions | None = None  # for `load`


def load(
    path: Path | Sequence[Path],
    options: ImportOptions | None = None,
    *,
    progress: Progress = silent,
) -> Dataset:
    options = options or ImportOptions()
    table = read_table(path, options=options.reading, progress=part(progress, 0, 0.4))
    return prepare(table, options, progress=part(progress, 0.4, 1))


def choose_roles(table: Table, options: ImportOptions) -> dict[str, Role]:
    """Return the detected roles, with the user's choices in their place."""
    for role in options.roles.values():
        check_choice("role", role, list(Role))
    chosen = {table.find(name): Role(role) for name, role in options.roles.items()}
    confidences = options.confidence_columns
    chosen |= dict.fromkeys(map(table.find, [*options.guess_columns, *confidences]), Role.guess)
    for name in map(table.find, confidences.values()):
        if chosen.get(name) == Role.guess:
            raise InputError(f"{name!r} cannot hold both guesses and their confidence.")
        chosen[name] = Role.confidence
    if options.label_column is not None:
        if chosen.get(table.find(options.label_column)) == Role.guess:
            raise InputError(f"{options.label_column!r} cannot hold both labels and guesses.")
        chosen[table.find(options.label_column)] = Role.label
    labels = [name for name, role in chosen.items() if role == Role.label]
    if len(labels) > 1:
        raise InputError(f"{listed(labels)} are all marked as the label. Choose one.")
    roles = detect_roles(table, next(iter(labels), None)) | chosen
    return roles | dict.fromkeys(pair_confidences(roles, chosen).values(), Role.confidence)


def choose_confidences(
    table: Table, roles: Mapping[str, Role], options: ImportOptions
) -> dict[str, str]:
    """Map each column of guesses that has a stated confidence to the column of that."""
    given = {table.find(a): table.find(b) for a, b in options.confidence_columns.items()}
    rest = {name: role for name, role in roles.items() if name not in {*given, *given.values()}}
    pairs = pair_confidences(rest, [n for n in rest if rest[n] != Role.confidence]) | given
    for name, role in roles.items():
        if role == Role.confidence and name not in pairs.values():
            raise InputError(
                f"{name!r} is marked as a confidence, but no column of guesses is left for it. "
                "Mark its guesses too, or give it another role."
            )
    return pairs


def choose_labels(table: Table, roles: Mapping[str, Role], options: ImportOptions) -> Labels:
    """Return the labels that the rows start with, and what was assumed about them."""
    return read_labels(
        table,
        next((name for name, role in roles.items() if role == Role.label), None),
        unlabeled=options.unlabeled,
        known=as_classes(options.classes),
    )


def prepare(
    table: Table, options: ImportOptions | None = None, *, progress: Progress = silent
) -> Dataset:
    options = options or ImportOptions()
    if (own := options.embeddings) is not None:
        table = with_embeddings(table, own if isinstance(own, Table) else read_table(own))
    progress(0.0, "Looking at the columns")
    roles = choose_roles(table, options)
    labels = choose_labels(table, roles, options)
    confidences = choose_confidences(table, roles, options)
    display = None if options.display_column is None else table.find(options.display_column)
    steps = _encoder_steps(table, roles, options)
    fitted = [
        step(part(progress, index / len(steps), (index + 1) / len(steps)))
        for index, step in enumerate(steps)
    ]
    notes = [*table.notes, *(note for block in fitted for note in block.notes)]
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
    encoders = tuple(block.encoder for block in fitted)
    pipeline = Pipeline(
        encoders, _weights(fitted), widest_levels(table.pictures or ()), table.window
    )
    features = pipeline.join([block.features for block in fitted])
    name = Path(table.name)
    return Dataset(
        name=name.stem if name.suffix.lower() in READ_SUFFIXES else table.name,
        table=table,
        roles=roles,
        pipeline=pipeline,
        features=features if (rows := stand_ins(table)) is None else features[rows],
        distance="cosine" if all(_is_direction(b, options) for b in fitted) else "euclidean",
        labels=labels.names,
        picture_shape=None if own is not None else _picture_shape(table, fitted),
        display_column=display or _longest_text(table, roles),
        notes=notes + labels.notes,
        classes=as_classes(options.classes),
        unlabeled=tuple(options.unlabeled),
        confidences=confidences,
    )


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


def _weights(fitted: list[Fitted]) -> tuple[float, ...]:
    """Weigh text, pictures and arrays alike, so that a few columns beside them do not dominate."""
    is_side = [isinstance(block.encoder, Numbers | Categories) for block in fitted]
    if len(fitted) == 1 or all(is_side):
        return (1.0,) * len(fitted)
    variances = np.array([_variance(block.features) for block in fitted])
    variances[is_side] = variances[is_side].sum() / SIDE_SHARE
    return tuple(float(variance**-0.5) if variance > 1e-12 else 1.0 for variance in variances)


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
