"""This module draws the choices of how rows are compared: their unit, a model, or embeddings."""

from functools import partial

import streamlit as st

from sslviz.data import Assumption, Dataset, Role
from sslviz.features.pretrained import (
    PICTURE_OFFERS,
    SOUND_OFFERS,
    TEXT_OFFERS,
    Offer,
    is_downloaded,
)
from sslviz.features.pretrained.files import NEEDS_TORCH, has_torch
from sslviz.table import limits
from sslviz.table.media import SOUNDS
from sslviz.table.vectors import holds_vectors
from sslviz.ui import access
from sslviz.ui.data import sources
from sslviz.ui.data.import_flow import bound, button
from sslviz.ui.data.plan import ImportPlan
from sslviz.ui.words import literal

PLAIN, OTHER = "no model", "another model"
HELP = {
    "item": "If it is the text, another column counts once your answers show that it helps, and a "
    "row with no text gets no prediction. In a table, rows are compared by all their columns.",
    "text": "Markup, quoted mail and sentences that many rows share would make unrelated texts "
    "look alike. The original stays a click away, and an export keeps the whole cell.",
}


def chosen_model(plan: ImportPlan) -> str | None:
    """Return the chosen model's name or folder. It is empty while that has yet to be typed."""
    choice, typed = _choice(plan), plan.other_model.strip("\"' ")
    if choice != OTHER:
        return None if choice == PLAIN else choice
    return str(folder) if typed and (folder := access.server_path(typed)).is_dir() else typed


def needs_download(plan: ImportPlan) -> str | None:
    """Return what must be downloaded before starting, in a word or two, or None."""
    model = chosen_model(plan)
    if not model or is_downloaded(model, pictures=_of_media(plan)):
        return None
    sizes = (f"{offer.megabytes} MB" for offer in _offers(plan) if offer.model == model)
    return next(sizes, "the model")


def edit_features(plan: ImportPlan, dataset: Dataset | None) -> None:
    if plan.table.array is not None and not plan.roles:
        return
    st.markdown("**How rows are compared**")
    for assumption in dataset.assumptions if dataset else ():
        _assumption(plan, assumption)
    numbers = plan.with_role(Role.number)
    if len(numbers) > 1:
        _unit(plan, are_pixels=dataset is not None and dataset.picture_shape is not None)
    if _can_choose(plan):
        _model(plan)
    if plan.table.array is None:
        _own_embeddings(plan)
    has_array = (plan.embedded or plan.table).array is not None
    if has_array or any(holds_vectors(plan.table.frame[name]) for name in numbers[:1]):
        _display_column(plan)


def _assumption(plan: ImportPlan, assumption: Assumption) -> None:
    option, question, answers, taken = assumption
    st.selectbox(
        question,
        format_func=answers.__getitem__,
        help=HELP[option],
        **bound(f"{plan.key}-{option}", taken, partial(plan.answer, option), among=answers),
    )


def _unit(plan: ImportPlan, *, are_pixels: bool) -> None:
    shown = are_pixels if plan.same_unit is None else plan.same_unit
    st.toggle(
        "The numbers share one unit",
        help="Turn this on for pixels, or for the readings of one sensor, to compare them as they "
        "are. Otherwise each column is standardized, so that grams do not outweigh millimetres.",
        **bound(f"{plan.key}-unit", shown, partial(setattr, plan, "same_unit")),
    )


def _model(plan: ImportPlan) -> None:
    pictures, is_sound = _of_media(plan), _of_media(plan) and plan.table.medium == SOUNDS
    titles = {offer.model: f"Pretrained model: {offer.title}" for offer in _offers(plan)}
    plain = "Colours and edges" if pictures else "Shared words"
    titles[PLAIN] = "Its spectrum over time" if is_sound else plain
    titles[OTHER] = "Another model"
    captions = [
        "It is already on this computer."
        if is_downloaded(offer.model, pictures=pictures)
        else f"It downloads {offer.megabytes} MB from Hugging Face. Your data stays here."
        for offer in _offers(plan)
    ]
    st.radio(
        "What describes an item",
        format_func=titles.__getitem__,
        captions=[
            *captions,
            "This needs no download and starts sooner, but takes more answers.",
            "",
        ],
        label_visibility="collapsed",
        **bound(f"{plan.key}-model", _choice(plan), partial(setattr, plan, "model"), among=titles),
    )
    if _choice(plan) == OTHER:
        label = "The model's name on the Hugging Face hub, or its folder on this computer"
        st.text_input(label, **plan.field("other_model"))
    if not _offers(plan):
        st.caption(
            "A pretrained model usually needs fewer answers. One that has an ONNX file runs as it "
            f"is. Those for photos and sound need torch. {literal(NEEDS_TORCH)}"
        )


def _choice(plan: ImportPlan) -> str:
    """Return the user's choice. By default, text gets its language's model and media none."""
    if not _can_choose(plan):
        return PLAIN
    if plan.model and plan.model in (PLAIN, OTHER, *(each.model for each in _offers(plan))):
        return plan.model
    return PLAIN if _of_media(plan) else plan.text_model()


def _can_choose(plan: ImportPlan) -> bool:
    return not limits.CONFINED and (_of_media(plan) or bool(plan.with_role(Role.text)))


def _offers(plan: ImportPlan) -> tuple[Offer, ...]:
    if not _of_media(plan):
        return TEXT_OFFERS
    offers = SOUND_OFFERS if plan.table.medium == SOUNDS else PICTURE_OFFERS
    return offers if has_torch() else ()


def _of_media(plan: ImportPlan) -> bool:
    return plan.table.media is not None and plan.embedded is None


def _own_embeddings(plan: ImportPlan) -> None:
    if plan.embedded is not None and plan.embedded.array is not None:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(
                f"Your embeddings are used, with {plan.embedded.array[0].size:,} numbers a row."
            )
            button(
                "Remove them", "no-embeddings", partial(plan.set_embeddings, None), type="tertiary"
            )
        return
    with st.expander("I have my own embeddings"):
        order = "in the same order" if plan.table.media is None else "sorted by path"
        label = f"A .npy or .npz file with one embedding for each row, {order}"
        if embedded := sources.choose_embeddings(plan.table, label):
            plan.set_embeddings(embedded)
            st.rerun()


def _display_column(plan: ImportPlan) -> None:
    frame = plan.table.frame
    names = plan.with_role(Role.shown, Role.text, Role.category, Role.ignored)
    if names := [name for name in names if not holds_vectors(frame[name])]:
        st.selectbox(
            "The column to display as the item",
            placeholder="The one with the longest sentences, if any",
            **plan.field("display_column", names),
        )
