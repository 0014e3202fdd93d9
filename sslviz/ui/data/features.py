"""The choices about how rows are compared: their unit, a pretrained model, own embeddings."""

from functools import partial

import streamlit as st

from sslviz.data import PICTURE_MODEL, TEXT_MODEL, Dataset, Role, can_embed
from sslviz.data.features.pretrained import PICTURE_OFFERS, TEXT_OFFERS
from sslviz.data.vectors import holds_vectors
from sslviz.ui.data import sources
from sslviz.ui.data.fields import bound, field
from sslviz.ui.data.plan import Plan


def edit_features(plan: Plan, dataset: Dataset | None) -> None:
    if plan.table.array is not None and not plan.roles:
        return
    st.markdown("**How rows are compared**")
    numbers = plan.with_role(Role.number)
    if len(numbers) > 1:
        _unit(plan, are_pixels=dataset is not None and dataset.picture_shape is not None)
    if plan.can_use_model:
        _model(plan)
    if plan.table.array is None:
        _own_embeddings(plan)
    has_array = (plan.embedded or plan.table).array is not None
    if has_array or any(holds_vectors(plan.table.frame[name]) for name in numbers[:1]):
        _display_column(plan)


def _unit(plan: Plan, *, are_pixels: bool) -> None:
    shown = are_pixels if plan.same_unit is None else plan.same_unit
    st.toggle(
        "The numbers share one unit",
        help="Such as pixels, or readings of one sensor. They are then compared as they are. "
        "Otherwise each column is standardized, so that grams do not outweigh millimetres.",
        **bound(f"{plan.key}-unit", shown, partial(setattr, plan, "same_unit")),
    )


def _model(plan: Plan) -> None:
    of_pictures = plan.table.pictures is not None and plan.embedded is None
    plain = "colours and edges" if of_pictures else "the words that they share"
    st.toggle(
        "Use a pretrained model",
        disabled=not can_embed(pictures=of_pictures),
        **field(plan, "pretrained"),
    )
    if not plan.pretrained:
        remedy = (
            "A model usually needs fewer answers, but takes minutes to prepare."
            if can_embed(pictures=of_pictures)
            else "Pretrained models are not installed. To get them, stop sslviz and run "
            '`pip install "sslviz[embed]"`.'
        )
        st.caption(f"Without one, rows are compared by {plain}. {remedy}")
        return
    st.text_input(
        "The model's name on the Hugging Face hub, or its folder on this computer",
        placeholder=PICTURE_MODEL if of_pictures else TEXT_MODEL,
        **field(plan, "model"),
    )
    size = (PICTURE_OFFERS if of_pictures else TEXT_OFFERS)[0].megabytes
    st.caption(f"Leave it empty for the one shown: a download of {size} MB, the first time only.")


def _own_embeddings(plan: Plan) -> None:
    if plan.embedded is not None and plan.embedded.array is not None:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"By your embeddings, {plan.embedded.array[0].size:,} numbers a row.")
            st.button("Remove them", type="tertiary", on_click=plan.set_embeddings, args=[None])
        return
    with st.expander("I have my own embeddings"):
        order = "in the same order" if plan.table.pictures is None else "sorted by path"
        label = f"A .npy or .npz file with one embedding for each row, {order}"
        if embedded := sources.choose_embeddings(plan.table, label):
            plan.set_embeddings(embedded)
            st.rerun()


def _display_column(plan: Plan) -> None:
    frame = plan.table.frame
    names = plan.with_role(Role.shown, Role.text, Role.category, Role.ignored)
    if names := [name for name in names if not holds_vectors(frame[name])]:
        st.selectbox(
            "The column to display as the item",
            names,
            index=None,
            placeholder="The one with the longest sentences, if any",
            **field(plan, "display_column"),
        )
