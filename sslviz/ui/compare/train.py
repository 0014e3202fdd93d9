"""The Train tab trains a model on the whole project, and offers it for download.

Its description, losses and map are those of the chosen field or tag.
"""

from collections import deque
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import streamlit as st

from sslviz.arrays import Array
from sslviz.data import Dataset
from sslviz.experiments.methods import Overrides
from sslviz.log.one_tag import WITH, WITHOUT
from sslviz.models import Losses, Model, Update, can_train, learn_from
from sslviz.models.describing import UNTRAINED, kind_sentence, score_sentence
from sslviz.models.field_model import FieldModel
from sslviz.models.model_file import SUFFIX
from sslviz.models.teaching import usual_hidden_units
from sslviz.phrases import counted
from sslviz.progress import Progress
from sslviz.project import Project
from sslviz.project.snapshot import Snapshot
from sslviz.store import trained
from sslviz.ui import jobs, layout
from sslviz.ui.compare import figures, settings
from sslviz.ui.compare.disagreement import Disagreement
from sslviz.ui.compare.training_notes import losses_sentence
from sslviz.ui.words import literal

VALIDATION_EPOCHS = 600
"""The plot shows this many of the latest epochs of a trial."""
LOSSES_HEIGHT, MAP_HEIGHT = 135, 230
KINDS = {
    "": "Try all three, and choose",
    "ssl-mlp": "SSL-MLP, a small neural network",
    "logistic": "Logistic regression",
    "forest": "Random forest",
}


@dataclass
class LiveLosses:
    """These are the losses of a training that is under way. A field is known by its place."""

    validation: deque[Losses] = field(default_factory=lambda: deque(maxlen=VALIDATION_EPOCHS))
    final: dict[int, list[Losses]] = field(default_factory=dict)
    turn: int = 0

    def record(self, update: Update) -> None:
        if update.field != self.turn:
            self.validation.clear()
            self.turn = update.field
        if update.losses:
            kept = self.final.setdefault(self.turn, []) if update.final else self.validation
            kept.append(update.losses)


def show(project: Project) -> None:
    fields, training = project.log.fields, trained.last_training(project.store)
    ready = any(can_train(project.field(id).snapshot()) for id in fields)
    if not ready and not training:
        needs = (
            "rows that differ in their tags, and does better with a few for each tag"
            if fields[project.field_id].schema.has_tags
            else "labels in at least two classes, and does better with a few in each"
        )
        layout.need_labels(
            f"Here you can train a small model that labels new files. It needs {needs}."
        )
        return
    job = jobs.find(("train", project.path))
    running = layout.is_running(job)
    controls, plots = layout.sides()
    with controls:
        st.markdown(
            f"A model learns {'every field ' * (len(fields) > 1)}from this project, and can then "
            "label new files.",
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
            snapshot = project.snapshot()
            rows = project.id, snapshot.state.additions
            model, labels = _opened(training.model_digest, repr(rows), project, snapshot.dataset)
            name = dict(zip(training.losses, model.fields, strict=True)).get(project.field_id, "")
            own = model.fields.get(name)
            _offer(project, training, own)
    with plots:
        if job and running:
            layout.live(lambda: _show_live_losses(job.interim), running)
        elif training:
            if own and own.recipe:
                losses = training.losses[project.field_id]
                layout.plot(figures.losses_figure(losses), "losses", LOSSES_HEIGHT, toolbar=False)
                st.markdown(losses_sentence(losses, own.recipe))
            if own:
                _show_disagreement(project, snapshot, own, labels[name])
        else:
            given = sum(each.state.given for each in fields.values())
            st.info(
                f"Press **Train on my labels** to learn from "
                f"{counted(given, 'given label')} and the project's predictions. "
                "You will see the model learn, and then a map of the rows where it disagrees with "
                "the project."
            )


def _start(project: Project, kind: str | None, chosen: dict[str, Any]) -> None:
    estimator = None
    if chosen:
        classes = max(len(each.schema.classes) for each in project.log.fields.values())
        usual: dict[str, Any] = {
            "k": project.ledger.schema.settings.k,
            "hidden_units": usual_hidden_units(classes),
        }
        overrides = Overrides(**usual | chosen)
        estimator = overrides.perceptron(seed=0).set_params(metric=project.dataset.distance)
        kind = kind or "ssl-mlp"
    live = LiveLosses()

    def work(progress: Progress) -> None:
        def record(update: Update) -> None:
            progress(update.share, update.doing)
            live.record(update)

        fields = project.settled_fields()
        results, ledgers = list(fields.values()), {id: each.ledger for id, each in fields.items()}
        model = learn_from(
            results[0].dataset, *results, kind=kind, estimator=estimator, callback=record
        )
        progress(1, "Saving the model")
        losses = [live.final.get(place, []) for place in range(len(fields))]
        trained.keep_model(project.store, model, ledgers, losses)

    jobs.start(("train", project.path), work, live)


@st.cache_resource(max_entries=2, show_spinner="Asking the model about every row")
def _opened(
    digest: str, rows: str, _project: Project, _dataset: Dataset
) -> tuple[Model, dict[str, Array]]:
    """Return the stored model and by field its labels (n,). The cache ignores `_` arguments."""
    model = Model.from_bytes(trained.model_file(_project.store), "This project's model")
    found = model.predict_features(_dataset.features, _dataset.side)
    return model, {name: frame["label"].to_numpy(object) for name, frame in found.items()}


def _show_live_losses(live: LiveLosses) -> None:
    final = live.final.get(live.turn, []).copy()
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


def _offer(project: Project, training: trained.Training, model: FieldModel | None) -> None:
    """`model` is that of the chosen field, if it has one."""
    if not training.is_current(fields := project.log.fields):
        st.warning(
            "The labels or rows have changed since this model learned from "
            f"{counted(training.given, 'label')}. Train again to bring it up to date."
        )
    if len(fields) > 1 or project.tag_id is not None:
        title = literal(project.log.ledger(project.field_id).schema.title)
        st.markdown(f"**For {'all tags of ' * (project.tag_id is not None)}the field “{title}”**")
    if model:
        st.markdown(kind_sentence(model))
        st.markdown(score_sentence(model))
    else:
        st.markdown(UNTRAINED if project.field_id in training.losses else "The model lacks it.")
    if model and model.recipe:
        used = settings.in_words(model.recipe._asdict())
        st.caption(f"It was trained with {used}.", help=settings.LETTERS)
    file_name = project.path.stem.rpartition("-")[0] or project.path.stem
    layout.download(
        "Download the model",
        lambda: trained.model_file(project.store),
        file_name + SUFFIX,
    )
    st.code(f"sslviz predict {file_name}{SUFFIX} new.csv -o labeled.csv", None, wrap_lines=True)


def _show_disagreement(view: Project, snapshot: Snapshot, model: FieldModel, labels: Array) -> None:
    """Compare the model's `labels` (n,) with the project's, if they still mean the same."""
    schema, predictions = view.log.ledger(view.field_id).schema, snapshot.predictions()
    names = tuple(schema.by_id[id].name for id in sorted(schema.by_id))
    if schema.has_tags:
        is_alike = model.has_tags and model.classes == names
    else:
        is_alike = not model.has_tags and set(model.classes) <= set(names)
    if not is_alike:
        noun = "tags" if schema.has_tags else "classes"
        st.info(f"The {noun} have changed since this model learned them. Train again for the map.")
    elif snapshot.state.has_tags:
        st.markdown(Disagreement(predictions, labels).sentence())
        st.caption(
            "They disagree on a row if any of its tags differs. For a map, choose a tag at the top."
        )
    else:
        if view.tag_id is not None:
            tag = schema.by_id[view.tag_id].name
            labels = snapshot.state.names(np.where([tag in own for own in labels], WITH, WITHOUT))
        _show_map(snapshot, Disagreement(predictions, labels))


def _show_map(snapshot: Snapshot, disagreement: Disagreement) -> None:
    numbers = {each.name: each.colour for each in snapshot.state.classes}
    places = snapshot.map().layout[snapshot.graph.node_of]
    tag = snapshot.ledger.schema.tag
    about = "" if tag is None else f"**About the tag “{literal(str(tag))}”.** "
    st.markdown(about + disagreement.sentence())
    if len(disagreement.agreed) or len(disagreement.differing):
        figure = figures.disagreement_figure(disagreement, places, numbers)
        layout.plot(figure, "disagreement", MAP_HEIGHT)
    key = "They disagree on the large dots, with the project's class inside and the model's around."
    if notes := f"{key if len(disagreement.differing) else ''} {disagreement.left_out()}".strip():
        st.caption(notes)
