"""This module reads the decisions of a screening as labels, and writes them for ASReview.

A table has them in a column such as `included`. ASReview and Rayyan put them in the notes.
"""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import replace

import pandas as pd

from sslviz import provenance
from sslviz.io.references.columns import are_papers, cells_of
from sslviz.phrases import counted, listed
from sslviz.table.cells import cell_text, texts, trimmed
from sslviz.table.table import Table

RELEVANT, IRRELEVANT = "relevant", "irrelevant"
FROM_NOTES = ASREVIEW, DECISION = "asreview_label", "screening_decision"
"""The decisions are gathered in the first column if ASReview made any, and else in the second."""

_MEANINGS = dict.fromkeys([RELEVANT, "included", "include", "yes", "y", "true", "1"], RELEVANT)
_MEANINGS |= dict.fromkeys([IRRELEVANT, "not relevant", "excluded", "exclude"], IRRELEVANT)
_MEANINGS |= dict.fromkeys(["no", "n", "false", "0"], IRRELEVANT)
_UNDECIDED = {"-1", "maybe", "undecided", "unsure", "?", "na", "n/a"}
_COLUMN = re.compile(
    r"((final|label)[ _])?included?([ _](label|final|flag))?|relevant|(screening[ _])?decision"
    r"|asreview_label",
    re.IGNORECASE,
)
_ASREVIEW = re.compile(r"ASReview_((?:ir)?relevant|not_seen)")
_RAYYAN = re.compile(r"RAYYAN-INCLUSION:\s*\{([^}]*)\}")
_VOTE = re.compile(r"(?:=>|:)\s*\"?(\w+)")


def with_decisions(table: Table) -> Table:
    """Give the role of the label to the decisions about papers, so that none is a feature."""
    frame = table.frame
    if not are_papers(frame):
        return table
    named = [name for name in frame if _COLUMN.fullmatch(name) and _holds_decisions(frame[name])]
    notes = cells_of(frame, "notes")
    votes = [_votes(note) for note in notes]
    is_plain = not any(votes) and (not named or _is_yes_or_no(frame[named[0]]))
    if is_plain or any(name in frame for name in FROM_NOTES):
        if not named:
            return table
        roles = dict.fromkeys(named, "ignored")
        if "label" not in map(str.lower, frame) or "label" in table.roles:
            roles[next((name for name in named if name in FROM_NOTES), named[0])] = "label"
        return replace(table, roles={**table.roles, **roles})

    if named:
        cells = trimmed(frame[named[0]])
        votes = [v or [cell] * bool(cell) for v, cell in zip(votes, cells, strict=True)]
    meant = [{meaning(vote) for vote in row} for row in votes]
    decisions = [next(iter(row)) if len(row) == 1 else None for row in meant]
    name = ASREVIEW if notes.str.contains("ASReview_").any() else DECISION
    said = f"Put the {counted(sum(map(bool, decisions)), 'screening decision')} in {name!r}."
    if undecided := sum(map(bool, votes)) - sum(map(bool, decisions)):
        said += f" Left {counted(undecided, 'undecided or disputed reference')} with no label."
    return replace(
        table,
        frame=frame.assign(**{name: texts([each or "" for each in decisions])}),
        roles={**table.roles, **dict.fromkeys([*named, "notes"], "ignored"), name: "label"},
        notes=(*table.notes, said),
    )


def meaning(word: object) -> str | None:
    """Return `RELEVANT` or `IRRELEVANT` for a word that says so, and None for any other."""
    return _MEANINGS.get(_word(word))


def notes_for_asreview(notes: list[str], label: str | None, source: str | None) -> list[str]:
    """Return a reference's notes with its given label in place of what ASReview had said.

    ASReview takes each label for a person's decision, so a prediction counts as not seen.
    """
    decision = meaning(label) if source in provenance.GIVEN else None
    others = (_ASREVIEW.sub("", note) for note in notes if not note.startswith(f"{ASREVIEW}:"))
    kept = [note for note in others if note.strip() not in ("", "<p></p>")]
    return [*kept, f"ASReview_{decision or 'not_seen'}"]


def unknown_to_asreview(labels: Iterable[str]) -> list[str]:
    """Say so if some classes cannot be told to be relevant or irrelevant."""
    unknown = [label for label in dict.fromkeys(labels) if label and not meaning(label)]
    note = (
        f"ASReview will show the references of {listed(unknown)} as not seen. For it to read "
        f"your answers, call the classes {RELEVANT!r} and {IRRELEVANT!r}."
    )
    return [note] * bool(unknown)


def _votes(notes: str) -> list[str]:
    """Return what ASReview decided, or else what each of Rayyan's reviewers did."""
    if found := _ASREVIEW.search(notes):
        return [found[1]] * (found[1] != "not_seen")
    return [vote for votes in _RAYYAN.findall(notes) for vote in _VOTE.findall(votes)]


def _holds_decisions(column: pd.Series) -> bool:
    """Say whether most filled cells are decisions. A stray remark must not make them a feature."""
    counts = _filled(column).value_counts()
    known = [_word(cell) in _MEANINGS or _word(cell) in _UNDECIDED for cell in counts.index]
    return bool(2 * counts[known].sum() >= counts.sum())


def _is_yes_or_no(column: pd.Series) -> bool:
    """Say whether the cells can be the classes as they are: each decision is spelled one way."""
    meanings = [meaning(cell) for cell in _filled(column).unique()]
    return None not in meanings and len(set(meanings)) == len(meanings)


def _filled(column: pd.Series) -> pd.Series:
    cells = trimmed(column)
    return cells[cells != ""]


def _word(cell: object) -> str:
    word = unicodedata.normalize("NFKC", cell_text(cell)).strip().lower()
    return re.sub(r"[.,]0*(e\+?0+)?$", "", word)
