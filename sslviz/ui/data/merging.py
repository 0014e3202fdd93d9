"""This module merges a project with copies of it that other people have labeled."""

import tempfile
from functools import partial
from pathlib import Path

import streamlit as st

from sslviz.phrases import counted
from sslviz.progress import Progress, part
from sslviz.project import Project, add_project_file
from sslviz.project.merging import given_and_disputed, merge_projects
from sslviz.store import Catalog, Listing
from sslviz.ui import shell, views, workspace
from sslviz.ui.data import import_flow
from sslviz.ui.review import fix
from sslviz.ui.words import literal


@st.dialog("Merge copies", width="medium")
def choose_copies(listing: Listing) -> None:
    st.markdown(
        f"Download **{literal(listing.name)}**, have others label copies, and drop those here. "
        "You get a new project with everybody's answers. This one stays as it is."
    )
    uploads = st.file_uploader("Project files", accept_multiple_files=True)
    title = f"Merge with {len(uploads)} {'copy' if len(uploads) == 1 else 'copies'}"
    if st.button(title, type="primary", disabled=not uploads):
        files = [(upload.getvalue(), upload.name) for upload in uploads]
        import_flow.begin(f"Merging {listing.name}", partial(_merge, listing, files), _report)


def _merge(listing: Listing, files: list[tuple[bytes, str]], progress: Progress) -> Path:
    space = workspace.current()
    (mine := space.opened(listing.path)).sync()
    with tempfile.TemporaryDirectory() as folder:
        scratch, reading = Catalog(Path(folder)), part(progress, 0, 0.5)
        copies = [Project(add_project_file(*f, catalog=scratch, progress=reading)) for f in files]
        merging = part(progress, 0.5, 1)
        return merge_projects(
            [mine, *copies], listing.name, catalog=space.catalog, progress=merging
        )


def _report(path: Path) -> None:
    merged = workspace.current().opened(path)
    given, disputed = given_and_disputed(merged.log)
    st.subheader(f"Merged into {literal(merged.name)}", anchor=False)
    verb = "is" if disputed == 1 else "are"
    st.markdown(f"It has {counted(given, 'given label')}, of which {disputed:,} {verb} disputed.")
    with st.container(horizontal=True):
        if disputed and st.button("Settle the disputes", type="primary"):
            import_flow.end()
            workspace.switch_to(path)
            fields = merged.log.fields.items()
            views.keep(merged.field(next(n for n, f in fields if len(f.state.consensus.disputed))))
            st.switch_page(shell.page("review"), query_params={"view": fix.TITLE})
        if st.button("Go on labeling"):
            import_flow.go_label(path)
