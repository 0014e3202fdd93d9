"""This module reads Prodigy's answers. Its `label` is the question, and `answer` the reply."""

from dataclasses import replace

from sslviz.phrases import counted
from sslviz.table.assumptions import Assumption
from sslviz.table.cells import trimmed
from sslviz.table.table import Table

ASKED = "prodigy_label"
"""This column keeps the label that each row was asked about, whatever the reply."""
_MARKS = ("_input_hash", "_task_hash", "_view_id")
_RECORD = ("answer", "accept", "options", "config", "score", "priority", ASKED)
"""These columns, and those that begin with an underscore, are about the annotation."""


def with_accepted_labels(table: Table) -> Table:
    """Leave in `label` only what a person accepted."""
    frame = table.frame
    if "answer" not in frame or not any(mark in frame for mark in _MARKS):
        return table
    record = [name for name in [*frame, ASKED] if name in _RECORD or name.startswith("_")]
    table = replace(table, roles={**table.roles, **dict.fromkeys(record, "ignored")})
    answers = trimmed(frame["answer"])
    if "label" not in frame and "accept" in frame:  # A choice among options.
        chosen = trimmed(frame["accept"]).where(answers == "accept", "")
        return replace(table, frame=frame.assign(label=chosen))
    if "label" not in frame or ASKED in frame:
        return table

    asked = trimmed(frame["label"]).str.normalize("NFC")
    labels, is_rejected = asked.where(answers == "accept", ""), answers == "reject"
    names, assumptions = set(asked) - {""}, table.assumptions
    if len(names) == 1 and is_rejected.any():  # One question of yes or no.
        opposite, taken = f"not {names.pop()}", table.options.rejected or "class"
        ways = {"class": f"The class {opposite[:60]!r}", "unlabeled": "No label"}
        assumptions += (Assumption("rejected", "What is a rejected label?", ways, taken),)
        labels = labels.mask(is_rejected, opposite if taken == "class" else "")
    left_out = int(((asked != "") & (labels == "")).sum())
    note = f"Left out {counted(left_out, 'label')} that nobody accepted. They are in {ASKED!r}."
    return replace(
        table,
        frame=frame.assign(**{"label": labels, ASKED: asked}),
        notes=table.notes + (note,) * bool(left_out),
        assumptions=assumptions,
    )
