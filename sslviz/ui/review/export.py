"""The Export tab downloads the labeled rows and the report, and says what is proved of them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import pandas as pd
import streamlit as st

from sslviz.data import WRITE_FORMATS, Table, table_bytes
from sslviz.errors import InputError
from sslviz.goals.survey import Survey
from sslviz.io.class_folders import find_originals
from sslviz.io.excel_writer import check_fits_excel
from sslviz.io.exports import with_joined_tags
from sslviz.io.write import WITH_LISTS, format_notes, formats_for
from sslviz.phrases import counted
from sslviz.project import Project, Snapshot
from sslviz.project.export import controls_of, export_fields, found_rows, selected, unfound_rows
from sslviz.provenance import LABEL, PREFIX
from sslviz.table.cells import as_text
from sslviz.ui import goal, layout, views
from sslviz.ui.report import report_html
from sslviz.ui.review.filters import ask_selection, composition
from sslviz.ui.words import literal

FORMATS = {
    "csv": "CSV",
    "excel-csv": "CSV for Excel",
    "xlsx": "Excel",
    "parquet": "Parquet",
    "jsonl": "JSON Lines",
    "label-studio": "Label Studio",
    "ris": "RIS",
    "zip": "Class folders",
}
ABOUT = {
    "excel-csv": "This CSV is marked as UTF-8, so that Excel shows accents correctly.",
    "label-studio": "Each row is a task. A given label is its annotation.",
    "ris": "Each reference has its label, the label's source and its confidence in its notes.",
}
MOST_ZIP_BYTES = 2_000_000_000
"""A download is made in memory, and the command writes to the disk."""
PREVIEW_ROWS, PREVIEW_COLUMNS, LONGEST_CELL = 5, 12, 500


class Choice(NamedTuple):
    """This is what the controls say. It holds in the state on screen, and in any later one."""

    field: int
    predictions: Callable[[Snapshot], pd.DataFrame]
    """It returns the chosen rows' predictions in that field."""
    answers: bool
    checks: bool

    def frame(self, fields: Mapping[int, Snapshot]) -> pd.DataFrame:
        if self.field not in fields:
            raise InputError("The field by which the rows were chosen has been removed.")
        rows = self.predictions(fields[self.field]).index
        return export_fields(list(fields.values()), rows, answers=self.answers, checks=self.checks)


def show(project: Project, seen: Snapshot) -> None:
    """The filters are about the chosen field. The file holds every field, with all its tags."""
    if project.tag_id is not None:
        project = project.field(project.field_id)
        seen = project.snapshot()
    controls, rows, report = st.columns([1.1, 3, 1.1])
    with controls:
        kinds = [kind for kind in FORMATS if kind in formats_for(seen.dataset.table)]
        kind = st.radio("Format", kinds, format_func=FORMATS.__getitem__, horizontal=True)
        choice = _ask_rows(project, seen)
    with rows.container(border=True):
        _offer_rows(project, seen, choice, kind)
    with report.container(border=True):
        st.markdown("**The report**")
        st.caption(
            "It shows a colleague or a reviewer, on one page, what is proved and how, the map, "
            "the classes, and who answered when. It is about the whole project, and shows no "
            "row, except the examples in the prompt of a language model that you asked."
        )
        name = f"{project.name} report.html"
        layout.download("Download the report", lambda: report_html(project), name)


def _ask_rows(project: Project, seen: Snapshot) -> Choice:
    key = f"export-{views.key_of(project)}"
    selection, with_unfound = ask_selection(seen.state, key), False
    if unfound := int(unfound_rows(seen, selection(seen.state)).sum()):
        noun = "tag" if seen.state.has_tags else "class"
        with_unfound = st.checkbox(
            f"Add the {counted(unfound, 'row')} that may have the {noun}, but were not found",
            help="These are predictions, bulk labels or disputes. The search does not count them.",
        )
    people = {who for ledger in project.log.fields.values() for who in ledger.state.people}
    answers = len(people) > 1 and st.checkbox("Add each person's answer")
    is_drawn = any(Survey(ledger, None).draws for ledger in project.log.fields.values())
    checks = is_drawn and st.checkbox(
        "Mark the random checks",
        help="For your own analysis of the shares, this adds each row's frozen prediction, its "
        "chance of being drawn, and each check's weight.",
    )

    def predictions(now: Snapshot) -> pd.DataFrame:
        return selected(now, replace(selection(now.state), with_unfound=with_unfound))

    return Choice(project.field_id, predictions, answers, checks)


def _offer_rows(project: Project, seen: Snapshot, choice: Choice, kind: str) -> None:
    fields = {id: project.field(id).snapshot() for id in project.log.fields}
    fields[choice.field] = seen
    if len({each.state.additions for each in fields.values()}) > 1:
        st.rerun()
    chosen, frame, problem = choice.predictions(seen), choice.frame(fields), None
    try:
        notes = _notes(seen.dataset.table, frame, kind)
    except InputError as error:
        notes, problem = [], str(error)
    if len(fields) > 1:
        first = next(iter(fields.values())).state.title
        notes.append(
            f"The file has all {len(fields)} fields, and {LABEL} is {first!r}. "
            f"The filters are about {seen.state.title!r}."
        )
    with st.container(horizontal=True, vertical_alignment="center"):
        summary = composition(chosen) or "none passes the filters"
        which = f" of {literal(seen.state.title)}" if len(project.log.fields) > 1 else ""
        st.markdown(f"**The labeled rows{which}:** {summary}.", width="stretch")
        layout.download(
            f"Download {counted(len(chosen), 'row')}",
            lambda: _file(project, choice, kind),
            f"{project.name} labeled{WRITE_FORMATS[kind]}",
            type="primary",
            disabled=chosen.empty or bool(problem),
        )
    if problem:
        st.error(literal(problem))
    elif notes:
        st.caption("  \n".join(map(literal, notes)))
    _show_claims(seen, chosen)
    head = frame.head(PREVIEW_ROWS)
    _show_preview(head if kind in WITH_LISTS else with_joined_tags(head))
    st.caption(
        "These are the first rows. The file has your own columns first, and then the label, its "
        "source, how sure a prediction is, and a copy of the prediction. If you edit a label and "
        "import the file again, that copy tells sslviz what you changed."
    )


def _show_claims(seen: Snapshot, chosen: pd.DataFrame) -> None:
    """A claim is shown only beside a file that holds every row that it is about."""
    claims, found = seen.goals.claims(), found_rows(seen)
    if len(chosen) < seen.state.size:
        has_found = found is not None and found[chosen.index].sum() == found.sum()
        fitting = seen.goals.leading.claims() if has_found and seen.goals.leading else []
        if claims and not fitting:
            st.info(
                "Nothing is proved about this selection. The random checks are about the whole "
                "project, and a part of it may be less often right."
            )
        claims = fitting
    for claim in claims:
        goal.show_claim(claim)


def _show_preview(head: pd.DataFrame) -> None:
    ours = head.columns.str.startswith(PREFIX)
    head = head[[*head.columns[ours], *head.columns[~ours][:PREVIEW_COLUMNS]]]
    cells = {name: as_text(column).str[:LONGEST_CELL] for name, column in head.items()}
    st.dataframe(cells, hide_index=True, placeholder="", row_height=28)


def _notes(table: Table, frame: pd.DataFrame, kind: str) -> list[str]:
    """Say what is particular about the file, or refuse a format that cannot hold the rows."""
    if kind == "xlsx":
        check_fits_excel(frame)
    about = _about_zip(table, frame.index) if kind == "zip" else ABOUT.get(kind)
    return [*filter(None, [about]), *format_notes(frame, kind)]


def _about_zip(table: Table, rows: Sequence[int]) -> str:
    found, size = find_originals(table, rows)
    if size > MOST_ZIP_BYTES:
        raise InputError(
            f"These {table.medium.noun}s take {size / 1e9:,.1f} GB, too much for a download. "
            f"Run: sslviz export PROJECT -o {table.medium.noun}s.zip"
        )
    copies = f"the project's copies, {table.medium.quality}"
    if found == len(rows):
        holds = "It holds the original files, unless they have changed since."
    elif found:
        holds = f"It holds {counted(found, 'original file')}. The others are {copies}."
    else:
        holds = f"The originals were uploaded, cut or moved, so it holds {copies}."
    return f"The zip has a folder for each class, and this table as labels.csv. {holds}"


def _file(project: Project, choice: Choice, kind: str) -> bytes:
    """Make it at the click, from the project as it then is."""
    fields = project.settled_fields()
    frame, table = choice.frame(fields), fields[choice.field].dataset.table
    return table_bytes(frame, kind, table=table, controls=controls_of(list(fields.values())))
