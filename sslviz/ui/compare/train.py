"""The Train tab trains a model on the project, plots its losses and offers it for download."""

from collections import deque
from typing import Any, NamedTuple

import streamlit as st

from sslviz.arrays import Array
from sslviz.data import Dataset
from sslviz.experiments.methods import Overrides
from sslviz.models import Losses, Model, Update, can_train, learn_from
from sslviz.models.describing import kind_sentence, score_sentence
from sslviz.models.model_file import SUFFIX
from sslviz.models.teaching import usual_hidden_units
from sslviz.phrases import counted
from sslviz.progress import Progress
from sslviz.project import Project
from sslviz.store import trained
from sslviz.ui import jobs, layout
from sslviz.ui.compare import figures, settings
from sslviz.ui.compare.disagreement import Disagreement
from sslviz.ui.compare.training_notes import losses_sentence

VALIDATION_EPOCHS = 600
"""The plot shows this many of the latest epochs of a trial."""
LOSSES_HEIGHT, MAP_HEIGHT = 135, 230
KINDS = {
    "": "Try all three, and choose",
    "ssl-mlp": "SSL-MLP, a small neural network",
    "logistic": "Logistic regression",
    "forest": "Random forest",
}


class LiveLosses(NamedTuple):
    """These are the losses of a training that is under way."""

    validation: deque[Losses]
    final: list[Losses]


def show(project: Project) -> None:
    snapshot = project.snapshot()
    dataset, predictions, labels = snapshot.dataset, snapshot.predictions(), snapshot.given_names()
    training = trained.last_training(project.store)
    ready = can_train(snapshot)
    if not ready and not training:
        layout.need_labels(
            "Here you can train a small model that labels new files. It needs labels in at least "
            "two classes, and does better with a few in each."
        )
        return
    job = jobs.find(("train", project.path))
    running = layout.is_running(job)
    controls, plots = layout.sides()
    with controls:
        st.markdown(
            "A model learns from this project, and can then label new files.",
            help="SSL-MLP is a small neural network. It learns from the given labels, from the "
            "predictions for the other rows, and from which rows are neighbours.",
        )
        kind = st.selectbox(
            "Kind of model", KINDS, format_func=KINDS.__getitem__, key=f"kind-{project.id}"
        )
        chosen = {}
        if kind in ("", "ssl-mlp"):
            chosen = settings.ask_settings(f"train-{project.id}")
        if st.button("Train on my labels", type="primary", disabled=running or not ready):
            _start(project, kind or None, chosen)
            st.rerun()
        layout.follow(job, "train", "Training was cancelled. Nothing has changed.")
        if running:
            st.caption("You can go on labeling meanwhile, and come back.")
        elif training:
            rows = project.id, snapshot.state.additions
            model, by_model = _opened(training.model_digest, repr(rows), project, dataset)
            _offer(project, training, model, labels)
    with plots:
        if job and running:
            layout.live(lambda: _show_live_losses(job.interim), running)
        elif training:
            if model.recipe:
                figure = figures.losses_figure(training.losses)
                layout.plot(figure, "losses", LOSSES_HEIGHT, toolbar=False)
                st.markdown(losses_sentence(training.losses, model.recipe))
            _show_map(project, model, Disagreement(predictions, by_model))
        else:
            st.info(
                f"Press **Train on my labels** to learn from "
                f"{counted(snapshot.state.given, 'given label')} and the project's predictions. "
                "You will see the model learn, and then a map of the rows where it disagrees with "
                "the project."
            )


def _start(project: Project, kind: str | None, chosen: dict[str, Any]) -> None:
    estimator = None
    if chosen:
        state = project.ledger.state
        usual: dict[str, Any] = {
            "k": state.settings.k,
            "hidden_units": usual_hidden_units(len(state.classes)),
        }
        overrides = Overrides(**usual | chosen)
        estimator = overrides.perceptron(seed=0).set_params(metric=project.dataset.distance)
        kind = kind or "ssl-mlp"
    live = LiveLosses(deque(maxlen=VALIDATION_EPOCHS), [])

    def work(progress: Progress) -> None:
        def record(update: Update) -> None:
            progress(update.share, update.doing)
            if update.losses:
                (live.final if update.final else live.validation).append(update.losses)

        snapshot = project.settled()
        model = learn_from(
            snapshot.dataset, snapshot, kind=kind, estimator=estimator, callback=record
        )
        progress(1, "Saving the model")
        trained.keep_model(project.store, model, snapshot.given_names(), live.final)

    jobs.start(("train", project.path), work, live)


@st.cache_resource(max_entries=2, show_spinner="Asking the model about every row")
def _opened(digest: str, rows: str, _project: Project, _dataset: Dataset) -> tuple[Model, Array]:
    """Return the stored model and its class (n,) for each row. The cache ignores `_` arguments."""
    model = Model.from_bytes(trained.model_file(_project.store), "This project's model")
    return model, model.predict_features(_dataset.features)["label"].to_numpy(object)


def _show_live_losses(live: LiveLosses) -> None:
    final = live.final.copy()
    if not (losses := final or list(live.validation.copy())):
        return
    figure = figures.losses_figure(losses, validating=not final)
    layout.plot(figure, "live-losses", 2 * LOSSES_HEIGHT, toolbar=False)
    if final:
        st.markdown("The network learns by lowering the sum of these four terms.")
    else:
        st.markdown(
            "This is a trial, in which some rows are kept from the network. Those rows will show "
            "which kind of model is best."
        )


def _offer(project: Project, training: trained.Training, model: Model, labels: Array) -> None:
    if not training.is_current(labels):
        st.warning(
            "The labels or rows have changed since this model learned from "
            f"{counted(training.given, 'label')}. Train again to bring it up to date."
        )
    st.markdown(kind_sentence(model))
    st.markdown(score_sentence(model))
    if model.recipe:
        used = settings.in_words(model.recipe._asdict())
        st.caption(f"It was trained with {used}.", help=settings.LETTERS)
    file_name = project.path.stem.rpartition("-")[0] or project.path.stem
    layout.download(
        "Download the model",
        lambda: trained.model_file(project.store),
        file_name + SUFFIX,
    )
    st.code(f"sslviz predict {file_name}{SUFFIX} new.csv -o labeled.csv", None, wrap_lines=True)


def _show_map(project: Project, model: Model, disagreement: Disagreement) -> None:
    snapshot = project.snapshot()
    numbers = {each.name: each.colour for each in snapshot.state.classes}
    places = project.map.layout[snapshot.graph.node_of]
    if not {*model.classes, *disagreement.predictions["label"].dropna().unique()} <= set(numbers):
        st.info("The classes have changed since this model learned them. Train again for the map.")
        return
    st.markdown(disagreement.sentence())
    if len(disagreement.agreed) or len(disagreement.differing):
        figure = figures.disagreement_figure(disagreement, places, numbers)
        layout.plot(figure, "disagreement", MAP_HEIGHT)
    key = "They disagree on the large dots, with the project's class inside and the model's around."
    if notes := f"{key if len(disagreement.differing) else ''} {disagreement.left_out()}".strip():
        st.caption(notes)
