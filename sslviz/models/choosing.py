"""This module chooses the kind of model: each is tried without some rows, and judged on those."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sslviz.arrays import Array
from sslviz.data import Dataset
from sslviz.errors import InputError, check_choice
from sslviz.models.field_model import KINDS, TITLES, FieldModel
from sslviz.models.model_file import Model
from sslviz.models.score import Checks, Score, Stratum, random_checks, score_of
from sslviz.models.ssl_mlp import Callback, SSLMLPClassifier, Update
from sslviz.models.teaching import MOST_RIVAL_ROWS, Teacher
from sslviz.models.teaching_tags import TagTeacher
from sslviz.result import Result
from sslviz.table.cells import spread
from sslviz.tag_result import TagResult

KEPT_OUT = 0.2
LEAD = 0.005
"""Another kind replaces SSL-MLP if it is ahead by this share of the rows, and a standard error."""
TRIAL_SHARE = 0.6
"""The trials take about this share of the time."""


class _Trial(NamedTuple):
    agrees: Array
    """This tells for each row that was kept out whether the model gives it the project's label."""
    score: Score | None


def can_train(result: Result) -> bool:
    return len(np.unique(result.row_classes[result.row_classes >= 0])) > 1


def learn_from(
    dataset: Dataset,
    *results: Result,
    kind: str | None = None,
    estimator: SSLMLPClassifier | None = None,
    callback: Callback | None = None,
) -> Model:
    """Return the best kind of model, or that `kind`, for each field's result.

    The same project makes the same model. `estimator` replaces SSL-MLP's default settings.
    """
    if not (trainable := [result for result in results if can_train(result)]):
        raise InputError(f"A model needs {_what_it_needs(results[0])}. Label a few more items.")
    if kind:
        check_choice("kind of model", kind, KINDS)
    dataset = _as_modelled(dataset, uses_side=any(each.setup.features.helpful for each in results))
    fields: dict[str, FieldModel | None] = {each.ledger.schema.title: None for each in results}
    for turn, result in enumerate(trainable):
        name = result.ledger.schema.title
        whose = f" for {name!r}" * (len(results) > 1)
        tell = _turn(callback, turn, len(trainable), whose, results.index(result))
        teacher = (
            TagTeacher(dataset, result, estimator)
            if isinstance(result, TagResult)
            else Teacher(dataset, result, estimator)
        )
        fields[name] = _learn_field(teacher, kind, tell)
    return Model(dataset.pipeline, fields)


def _what_it_needs(result: Result) -> str:
    return (
        "rows that differ in their tags"
        if result.state.has_tags
        else "labels of two classes or more"
    )


def _learn_field(teacher: Teacher, kind: str | None, tell: Callback) -> FieldModel:
    result = teacher.result
    checks = random_checks(result)
    trials = (
        _try(teacher, [kind] if kind else list(KINDS), checks, tell) if checks or not kind else {}
    )
    best = kind or _best(trials)
    lesson = teacher.lesson(result.row_classes < 0)
    final = _part(tell, TRIAL_SHARE, 1 - TRIAL_SHARE, f"Training {TITLES[best]}", final=True)
    agreements = {name: float(trial.agrees.mean()) for name, trial in trials.items()}
    score = trials[best].score if trials else None
    return replace(teacher.teach(best, lesson, final), agreements=agreements, score=score)


def _as_modelled(dataset: Dataset, *, uses_side: bool) -> Dataset:
    """A model reads the side columns, and needs them in new rows, only if they have helped."""
    pipeline = dataset.pipeline if uses_side else replace(dataset.pipeline, side=None)
    features = pipeline.with_side(dataset.features, dataset.side)
    return replace(dataset, pipeline=pipeline, features=features)


def _try(
    teacher: Teacher, kinds: list[str], checks: Checks | None, tell: Callback
) -> dict[str, _Trial]:
    """Train each kind without the checks and some random rows. Too few rows give no trial."""
    result, node_of = teacher.result, teacher.result.graph.node_of
    hidden = (np.random.default_rng(0).random(result.graph.size) < KEPT_OUT)[node_of]
    if checks:
        hidden |= np.isin(node_of, node_of[checks.rows])
        tell(Update(0, "Learning again without the random checks"))
    lesson = teacher.lesson(hidden, anew=checks is not None)
    judged = np.flatnonzero(hidden & (result.row_classes >= 0))
    if not len(judged) or not lesson.is_varied:
        return {}
    judged = judged[spread(len(judged), MOST_RIVAL_ROWS)]

    def trial(place: int, kind: str) -> _Trial:
        share = TRIAL_SHARE / len(kinds)
        model = teacher.teach(
            kind, lesson, _part(tell, place * share, share, f"Trying {TITLES[kind]}")
        )

        def right(rows: Array, truth: Array) -> Array:
            if not len(rows):
                return np.zeros(0, bool)
            return np.asarray(teacher.labels_by(model, rows) == truth)

        score = None
        if checks:
            chosen = checks.answered[hidden[checks.answered]]
            score = score_of(
                Stratum.of(checks.population, right(checks.rows, checks.answers)),
                Stratum.of(len(checks.answered), right(chosen, result.state.labels[chosen])),
            )
        return _Trial(right(judged, result.row_classes[judged]), score)

    return {kind: trial(place, kind) for place, kind in enumerate(kinds)}


def _best(trials: dict[str, _Trial]) -> str:
    if not trials:
        return "ssl-mlp"
    best = max(trials, key=lambda kind: trials[kind].agrees.mean())
    gains = trials[best].agrees.astype(float) - trials["ssl-mlp"].agrees
    return best if gains.mean() > max(LEAD, gains.std() / np.sqrt(len(gains))) else "ssl-mlp"


def _turn(callback: Callback | None, turn: int, turns: int, whose: str, field: int) -> Callback:
    """Return the callback for one field, which has its `turn` among so many."""

    def tell(update: Update) -> None:
        if callback:
            share = (turn + update.share) / turns
            callback(update._replace(share=share, doing=update.doing + whose, field=field))

    return tell


def _part(tell: Callback, start: float, share: float, doing: str, final: bool = False) -> Callback:
    return lambda update: tell(Update(start + share * update.share, doing, update.losses, final))
