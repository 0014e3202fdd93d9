"""This module writes how a field's labels were made, as a paragraph for a paper's methods."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from sslviz.data import Dataset
from sslviz.features.acoustics import Acoustics
from sslviz.features.appearance import Appearance
from sslviz.features.categories import Categories
from sslviz.features.encoder import Encoder
from sslviz.features.numbers import Numbers
from sslviz.features.pretrained import Pretrained
from sslviz.features.words import Words
from sslviz.goals import Claim
from sslviz.llm.record import RunRecord, counts_in_words
from sslviz.log import Ledger
from sslviz.log.annotations import OWNER
from sslviz.phrases import counted, in_a_row
from sslviz.project import Snapshot
from sslviz.review.team import people, shared_answers
from sslviz.stats.agreement import agreement
from sslviz.ui.report.references import cited_in
from sslviz.version import VERSION

LEARNERS = {
    "harmonic": "harmonic label propagation (Zhu, Ghahramani and Lafferty 2003)",
    "tilted": "label propagation that also weighs the columns beside the item",
    "forest": "a random forest (Breiman 2001)",
    "kernel-ridge": "kernel ridge regression",
    "guesses": "the guesses",
    "guess-patterns": "ridge regression on the guesses of other rows",
    "neighbours-guesses": "the guesses of similar rows",
    "names": "the similarity of each text to the names of the classes",
}
SOURCES = {
    "human": "answered by people",
    "bulk": "labeled in bulk without being shown",
    "imported": "imported with their label",
    "sample": "labeled from the sample's known answers",
    "partial": "partly given and partly predicted",
    "propagated": "predicted",
    "unreached": "left without a label",
}
LEAST_WEIGHT = 0.005


class Methods(NamedTuple):
    paragraph: str
    references: list[str]
    runs: Sequence[RunRecord]
    """Their prompts are shown below the paragraph."""


def methods(snapshot: Snapshot, claims: Sequence[Claim], runs: Sequence[RunRecord] = ()) -> Methods:
    sentences = [
        *_task(snapshot),
        *_features(snapshot.dataset),
        *_guesses(snapshot),
        *_language_models(runs),
        *_people(snapshot.ledger),
        *_learners(snapshot),
        _sources(snapshot),
        *_checks(claims),
    ]
    paragraph = " ".join(sentences)
    return Methods(paragraph, cited_in(paragraph), runs)


def _task(snapshot: Snapshot) -> Iterator[str]:
    state = snapshot.state
    kind = ("any of", "tag") if state.has_tags else ("one of", "class")
    yield (
        f"We labeled {counted(state.size, 'row')} with {kind[0]} "
        f"{counted(len(state.classes), kind[1])}, using sslviz {VERSION}."
    )
    if state.question:
        yield f"The question was “{state.question}”."


def _features(dataset: Dataset) -> Iterator[str]:
    pipeline = dataset.pipeline
    yield f"Each row was represented by {in_a_row([*map(_encoder, pipeline.encoders)])}."
    if pipeline.cleanings:
        yield "Markup, quoted replies and boilerplate were first removed from the texts."


def _encoder(encoder: Encoder) -> str:
    match encoder:
        case Pretrained(model=model, revision=revision):
            pinned = f"revision {revision}" if revision else "revision not recorded"
            return f"an embedding from the model {model} ({pinned})"
        case Words():
            return "the TF-IDF weights of its words and character trigrams"
        case Numbers(columns=columns, scale=scale):
            return counted(len(columns), f"{'standardized ' if scale else ''}numeric column")
        case Categories(columns=columns):
            return counted(len(columns), "one-hot encoded column")
        case Appearance():
            return "histograms of its picture's colours, edges and texture"
        case Acoustics():
            return "statistics of its sound's mel spectrum"
    return f"a supplied vector of {counted(len(encoder.names), 'number')}"


def _guesses(snapshot: Snapshot) -> Iterator[str]:
    if columns := [f"“{name}”" for name in snapshot.dataset.guesses]:
        yield (
            f"Guesses came from the file's {'columns' if columns[1:] else 'column'} "
            f"{in_a_row(columns)}. They informed the predictions, and never counted as answers."
        )
    for name, own in snapshot.models.by_name.items():
        yield (
            f"The language model “{name}” gave guesses for {counted(len(own.rows), 'row')}. "
            "They informed the predictions, and never counted as answers."
        )


def _language_models(runs: Sequence[RunRecord]) -> Iterator[str]:
    for number, run in enumerate(runs, 1):
        served = f" (served as {run.served_as})" if run.served_as not in ("", run.model) else ""
        days = " to ".join(dict.fromkeys(f"{day:%Y-%m-%d}" for day in (run.first, run.last)))
        heat = "the server's default" if run.temperature is None else f"{run.temperature:g}"
        yield (
            f"The language model {run.model}{served} was given prompt {number} (temperature "
            f"{heat}, {days}) for {counts_in_words(run.kinds)}."
        )
    if runs:
        yield "Its replies informed the predictions, and never counted as answers."


def _people(ledger: Ledger) -> Iterator[str]:
    state = ledger.state
    counts = people(ledger)["answers"] if state.people else {}
    answered = {who: count for who, count in dict(counts).items() if count}
    if len(answered) == 1:
        yield f"One person answered {counted(sum(answered.values()), 'row')}."
    elif answered:
        each = [f"{'the owner' if who == OWNER else who} {n:,}" for who, n in answered.items()]
        yield f"{len(answered)} people gave answers: {in_a_row(each)}."
    if found := len(answered) > 1 and agreement(shared_answers(state)):
        about = " for whole sets of tags" if state.has_tags else ""
        yield (
            f"On the {counted(found.rows, 'row')} that several of them answered, Krippendorff's α"
            f"{about} was {found.alpha:.2f} (95% interval {found.low:.2f} to {found.high:.2f}; "
            "Krippendorff 2004). Where they differed and the owner gave no ruling, votes were "
            "weighted by each person's estimated accuracy (Dawid and Skene 1979)."
        )
    elif len(answered) > 1:
        yield "Too few rows had several answers to measure their agreement."


def _learners(snapshot: Snapshot) -> Iterator[str]:
    setup, settings = snapshot.setup, snapshot.state.settings
    weights = {name: weight for name, weight in setup.weights.items() if weight >= LEAST_WEIGHT}
    if not weights or not len(snapshot.inferred_rows):
        return
    ranked = sorted(weights, key=weights.__getitem__, reverse=True)
    if len(ranked) == 1:
        yield f"The other rows were predicted by {LEARNERS[ranked[0]]}."
    else:
        parts = [f"{weights[name]:.2f} for {LEARNERS[name]}" for name in ranked]
        yield (
            "The other rows were predicted by stacking several learners on held-out answers "
            f"(Wolpert 1992), whose last weights were {in_a_row(parts)}."
        )
    if priors := [LEARNERS[name] for name, trust in setup.trusts.items() if trust >= LEAST_WEIGHT]:
        yield f"Their prior came from {in_a_row(priors)}."
    if snapshot.fit and snapshot.fit.helpful:
        yield f"They also saw {in_a_row([f'“{name}”' for name in snapshot.fit.helpful])}."
    if "harmonic" in weights:
        yield f"The graph linked each row to its {settings.k} nearest neighbours."
    if snapshot.freezes:
        yield "The predictions were frozen before they were checked, so later answers changed none."


def _sources(snapshot: Snapshot) -> str:
    counts = snapshot.predictions()["source"].value_counts()
    parts = [f"{counts[name]:,} {words}" for name, words in SOURCES.items() if name in counts]
    return f"The result has {counted(int(np.sum(counts)), 'row')}: {in_a_row(parts)}."


def _checks(claims: Sequence[Claim]) -> Iterator[str]:
    if all(claim.shares for claim in claims):
        yield "The accuracy of the labels was not measured."
    for claim in claims:
        yield from filter(None, [*claim.method, claim.sentence, claim.assumption, claim.caveat])
