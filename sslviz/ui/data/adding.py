"""This module previews rows for a project, and adds them in one step that Undo takes back."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
import streamlit as st

from sslviz.data import AddOptions, Table
from sslviz.features.pretrained import Pretrained
from sslviz.log import Labeling, actions
from sslviz.phrases import counted, listed
from sslviz.progress import Progress, part
from sslviz.project import Project
from sslviz.project.adding import Addition, Fate, add_rows, plan_addition, strange_rows
from sslviz.store import Listing
from sslviz.table.class_names import placeholders
from sslviz.ui import access, acting, narration, workspace
from sslviz.ui.data import import_flow, preview, sources
from sslviz.ui.data.import_flow import bound, button
from sslviz.ui.review.items import show_item
from sslviz.ui.words import literal

STRANGE_SHOWN = 5


@dataclass
class NewRows:
    path: Path  # of the project
    source: sources.Source
    table: Table
    addition: Addition | None = None
    """This is None while the rows lack a column, their embeddings, or the project's model."""
    options: AddOptions = field(default_factory=AddOptions)
    with_labels: bool = True
    merge_cases: bool = False
    drop_placeholders: bool = False


class Added(NamedTuple):
    path: Path
    entry: actions.Entry
    strange: list[int]


@st.dialog("Add rows", width="medium")
def choose_rows(listing: Listing) -> None:
    st.markdown(
        f"Bring more rows for **{literal(listing.name)}**. They need the columns that it compares."
    )
    if source := sources.choose("more"):
        _read(listing.path, source)
        st.rerun()


def _read(path: Path, source: sources.Source) -> None:
    space = workspace.current()

    def work(progress: Progress) -> NewRows:
        project = space.opened(path)
        options = project.dataset.pipeline.reading(source.options)
        table = source._replace(options=options).read(part(progress, 0, 0.4))
        lacking, spare = _unmatched_columns(project, table)
        if len(lacking) > len(spare):
            table.find(lacking[0])  # This raises the error that lists the file's columns.
        return _planned_if_ready(project, NewRows(path, source, table), part(progress, 0.4, 1))

    import_flow.start(f"Reading {source.name}", work, _confirm)


def _planned_if_ready(project: Project, new: NewRows, progress: Progress) -> NewRows:
    if _lacks_column(project, new) or _lacks_array(project, new.table) or _missing_models(project):
        return new
    return _planned(project, new, progress)


def _planned(project: Project, new: NewRows, progress: Progress) -> NewRows:
    addition = plan_addition(project, new.table, new.options, progress=progress)
    with_labels = new.with_labels if new.addition else not addition.labels_were_left_out
    return replace(new, addition=addition, with_labels=with_labels)


def _confirm(new: NewRows) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        title, buttons = st.container(), st.container(width="content")
        import_flow.back_button()
    project = _opened(new.path)
    rows = counted(len(new.table), "row")
    title.subheader(literal(f"Add {rows} from {new.table.name} to {project.name}"), anchor=False)
    left, right = st.columns([3, 2], gap="large")
    table = new.addition.more.table if new.addition else new.table
    with left:
        preview.show_items(table, new.addition.more if new.addition else None)
        sources.edit_reading(new.source, table, partial(_read, new.path))
        if len(table.frame.columns):
            preview.show_rows(table)
    with right:
        _edit_columns(project, new)
        if _lacks_column(project, new) or (addition := _ready(project, new)) is None:
            return
        st.markdown("The new rows go at the end. Your labels and the present map stay as they are.")
        if project.dataset.answers is not None:
            st.warning(
                "The new rows have no known answers, so your accuracy can no longer be scored."
            )
        addition = replace(addition, fates=_edit_labels(new, addition))
        as_read = new.with_labels and not (new.merge_cases or new.drop_placeholders)
        preview.show_notes(addition.more.notes if as_read else table.notes)
    if buttons.button(f"Add {rows}", type="primary"):
        origin = actions.Origin("import", workspace.person())
        work = partial(_add, project, addition, new.with_labels, origin)
        import_flow.begin(f"Adding {rows}", work, _report)


def _edit_columns(project: Project, new: NewRows) -> None:
    """Ask which column holds the labels, and which stands for each one that the file lacks."""

    def choose(**changes: Any) -> None:
        changed = replace(new, options=replace(new.options, **changes))
        work = partial(_planned_if_ready, project, changed)
        import_flow.start(f"Reading {new.table.name}", work, _confirm)

    def map_column(name: str, source: str) -> None:
        others = {key: old for key, old in new.options.columns.items() if old != source}
        choose(columns=others | {name: source}, label_column=None, further_columns={})

    def take_labels(field: int, column: str) -> None:
        chosen = {project.log.first: new.options.label_column, **new.options.further_columns}
        chosen = {id: name for id, name in chosen.items() if name != column} | {field: column}
        choose(label_column=chosen.pop(project.log.first, None), further_columns=chosen)

    lacking, spare = _unmatched_columns(project, new.table)
    for name in lacking:
        source, keep = new.options.columns.get(name), partial(map_column, name)
        st.selectbox(
            literal(f"The project needs {name!r}. Which column is that?"),
            **bound(f"adding-column-{name}", source, keep, among=spare),
        )
    if new.addition and not _lacks_column(project, new):
        more, states = new.addition.more, new.addition.states
        names = [name for name in more.table.frame if name not in more.pipeline.columns]
        for id, state in states.items() if names else ():
            what = "their labels" if len(states) == 1 else f"their labels for {state.title!r}"
            column, take = more.of_field(id).label_column, partial(take_labels, id)
            st.selectbox(
                literal(f"The column with {what}"),
                placeholder="None",
                **bound(f"adding-label-{id}", column, take, among=names),
            )


def _ready(project: Project, new: NewRows) -> Addition | None:
    """Return what will be added. If that is not known yet, ask for what is missing."""
    states = {id: ledger.state for id, ledger in project.log.fields.items()}
    if _lacks_array(project, new.table):
        label = "This project compares embeddings. Add those of the new rows, as .npy or .npz"
        embedded = sources.choose_embeddings(new.table, label)
        new, go_on = replace(new, table=embedded or new.table), embedded is not None
    elif models := _missing_models(project):
        st.info(literal(f"This project needs the model {listed(models)}, which is not here."))
        go_on = access.agrees_to_download("Download it from Hugging Face")
    elif new.addition and _shape(new.addition.states) == _shape(states):
        return new.addition
    else:
        st.warning("The project's classes or rows have changed meanwhile. Nothing was added.")
        go_on = st.button("Preview again", type="primary")
    if go_on:
        import_flow.begin(f"Reading {new.table.name}", partial(_planned, project, new), _confirm)
    return None


def _edit_labels(new: NewRows, addition: Addition) -> dict[int, list[Fate]]:
    def ticked(name: str, label: str) -> bool:
        keep = partial(setattr, new, name)
        return st.checkbox(literal(label), **bound(f"adding-{name}", getattr(new, name), keep))

    fates, states = addition.fates, addition.states
    count = sum(int(pd.notna(addition.more.of_field(id).labels).sum()) for id in states)
    if not count:
        st.markdown("None of them has a label.")
        return fates
    if addition.labels_were_left_out:
        st.caption("When this project was made, the labels in its file were left out.")
    if not ticked("with_labels", f"Take their {counted(count, 'label')}"):
        return fates
    known = {(id, str(name).casefold()): name for id in states for name in states[id].by_name}
    fresh = [(id, fate.name) for id in states for fate in fates[id] if fate.is_new]
    changes: dict[tuple[int, str], Hashable] = {}
    alike = {(id, n): known[id, n.casefold()] for id, n in fresh if (id, n.casefold()) in known}
    if alike and ticked(
        "merge_cases",
        f"Put {listed([name for _, name in alike])} with the classes that differ only by case",
    ):
        changes |= alike
    doubts = list(placeholders(name for id, name in fresh if not states[id].has_tags))
    if doubts and ticked("drop_placeholders", f"Take {listed(doubts)} as no label"):
        changes |= {(id, n): None for id, n in fresh if n in doubts and not states[id].has_tags}
    fates = {
        id: [
            Fate(*f[:2], changes[id, f.name], False) if (id, f.name) in changes else f for f in own
        ]
        for id, own in fates.items()
    }
    _show_fates(fates, states)
    return fates


def _show_fates(fates: Mapping[int, list[Fate]], states: Mapping[int, Labeling]) -> None:
    lines = [
        (state.title, fate.name, fate.rows, _outcome(fate, state.has_tags))
        for id, state in states.items()
        for fate in fates[id]
    ]
    surprises_first = sorted(lines, key=lambda line: line[1] == line[3])
    table = pd.DataFrame(
        [(literal(field), literal(old), n, literal(new)) for field, old, n, new in surprises_first],
        columns=["Field", "In the file", "Rows", "Becomes"],
    )
    with st.container(height=300 if len(lines) > 9 else "content", border=False):
        st.table(table if len(states) > 1 else table.drop(columns="Field"), hide_index=True)


def _outcome(fate: Fate, is_tag: bool) -> str:
    if fate.becomes is None:
        return "no tag" if is_tag else "no label"
    new = f", a new {'tag' if is_tag else 'class'}"
    return f"{fate.becomes}{new * fate.is_new}"


def _add(
    project: Project,
    addition: Addition,
    with_labels: bool,
    origin: actions.Origin,
    progress: Progress,
) -> Added:
    entry = add_rows(project, addition, with_labels=with_labels, origin=origin, progress=progress)
    assert entry is not None
    return Added(
        project.path, entry, strange_rows(project.snapshot(), addition.seen.state.size).tolist()
    )


def _report(added: Added) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        title = st.container(horizontal=True, vertical_alignment="center")
        if st.button("Go on labeling", type="primary"):
            import_flow.go_label(added.path)
        import_flow.back_button()
    project, who = _opened(added.path), workspace.person()
    log, number = project.log, added.entry.number
    stands, latest = number in project.ledger.state.additions, log.to_undo(who)
    deed = narration.describe(log, added.entry)
    title.subheader(deed if stands else f"Undone: {deed}", anchor=False, width="content")
    if latest and latest.number == number:
        undo = partial(project.do, actions.Undo(), actions.Origin(who=who), seen=log.position)
        with title:
            button("Undo", "undo-adding", partial(acting.attempt, undo), icon=":material/undo:")
    elif stands:
        st.caption("To undo this, first undo your later changes on the Label page.")
    acting.show_refusal()
    if stands and added.strange:
        _show_strange(project, added.strange)


def _show_strange(project: Project, rows: list[int]) -> None:
    st.warning(
        f"Nothing that has a label resembles {counted(len(rows), 'new row')}. Such a row may "
        "belong to a new class, and its prediction is weak. The most unusual come first."
    )
    for row in rows[:STRANGE_SHOWN]:
        with st.container(border=True):
            st.caption(f"Row {row + 1:,}")
            show_item(project.dataset.item(row), 160)


def _opened(path: Path) -> Project:
    """Return the project, up to date. If it was deleted, the flow ends and the page says so."""
    space = workspace.current()
    if not path.is_file():
        import_flow.end()
    project = space.opened(space.path_of(path.stem))
    project.sync()
    return project


def _unmatched_columns(project: Project, table: Table) -> tuple[list[str], list[str]]:
    """Return the needed columns that `table` lacks, and those of its own that are not needed."""
    needed = project.dataset.pipeline.columns
    present = table.spelled_like(needed).frame
    return [n for n in needed if n not in present], [n for n in present if n not in needed]


def _lacks_column(project: Project, new: NewRows) -> bool:
    return len(new.options.columns) < len(_unmatched_columns(project, new.table)[0])


def _lacks_array(project: Project, table: Table) -> bool:
    return project.dataset.table.array is not None and table.array is None


def _missing_models(project: Project) -> list[str]:
    encoders = project.dataset.pipeline.encoders
    return [e.model for e in encoders if isinstance(e, Pretrained) and not e.is_downloaded]


def _shape(states: Mapping[int, Labeling]) -> object:
    """Return all that a preview depends on."""
    return [
        (id, state.additions, state.has_tags, [(each.id, each.name) for each in state.classes])
        for id, state in states.items()
    ]
