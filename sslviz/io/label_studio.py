"""This module turns Label Studio's classification tasks into rows, and back.

A task is {"data": {...}, "annotations": [...], "predictions": [...]}. Each annotation or prediction
has a "result": for each control, the choices made and the object that they are about.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from sslviz import provenance
from sslviz.errors import InputError
from sslviz.phrases import counted, listed

TASK, CONTROL, OBJECT = "label_studio_id", "label_studio_from_name", "label_studio_to_name"
"""These columns keep what is needed to write the tasks again."""
PREDICTION = "label_studio_prediction"
DEFAULT_CONTROL = "label"
ANSWERS = ("annotations", "completions", "predictions")
PEOPLES_ANSWERS = provenance.DISPUTED, provenance.ANSWER
"""Columns that begin so go in a task's `meta`, since its `data` would come back as features."""

Record = dict[str, Any]


def are_tasks(records: list[Record]) -> bool:
    has_answers = any(key in record for record in records for key in ANSWERS)
    is_bare = all(record.keys() <= {"id", "data"} for record in records)
    return (has_answers or is_bare) and all(isinstance(r.get("data"), dict) for r in records)


def as_rows(tasks: list[Record], name: str) -> tuple[list[Record], dict[str, str], tuple[str, ...]]:
    """Return the rows, the roles of the columns that are no data, and notes."""
    results = [
        result
        for task in tasks
        for answer in _annotations(task) + _predictions(task)
        for result in answer["result"]
    ]
    objects = {r["from_name"]: r.get("to_name") for r in results if r.get("type") == "choices"}
    if results and not objects:
        kinds = listed(sorted({str(result.get("type")) for result in results}))
        raise InputError(
            f"The annotations in {name} are {kinds}. Only a classification with Choices is read."
        )
    fields = {key for task in tasks for key in task["data"]}
    columns = {control: _column(control, fields) for control in objects}
    first = next(iter(objects), None)
    rows, disputed = [], 0
    for task in tasks:
        row = dict(task["data"])
        annotations = _annotations(task)
        annotations = [each for each in annotations if each.get("ground_truth")] or annotations
        for control, column in columns.items():
            said = set(_choices(annotations, control))
            disputed += len(said) > 1 and control == first
            row[column] = _cell(*said) if len(said) == 1 else None
        if first is not None:
            if predicted := list(_choices(_predictions(task), first)):
                row[PREDICTION] = _cell(predicted[-1])
            row |= {CONTROL: first, OBJECT: objects[first]}
        if "id" in task:
            row[TASK] = task["id"]
        rows.append(row)
    roles = dict.fromkeys([*columns.values(), TASK, CONTROL, OBJECT], "ignored")
    roles |= {PREDICTION: "guess"} | ({} if first is None else {columns[first]: "label"})
    note = f"The annotations of {counted(disputed, 'task')} disagree, so they give no label."
    return rows, roles, (note,) * bool(disputed)


def as_tasks(rows: Iterable[Record], shown: str) -> Iterator[Record]:
    """Yield an export's given labels as annotations, and its inferred ones as predictions.

    `shown` is the object that the choices are about, unless the rows came with one.
    """
    for row in rows:
        control = row.get(CONTROL) or DEFAULT_CONTROL
        label, source = row.get(provenance.LABEL), row.get(provenance.SOURCE)
        column = _annotated(control) if _annotated(control) in row else control
        own = {column} if CONTROL in row else set()
        data = {
            key: "" if value is None else value
            for key, value in row.items()
            if key not in own and not key.startswith(("sslviz_", "label_studio_"))
        }
        task: Record = {} if row.get(TASK) is None else {"id": row[TASK]}
        task |= {"data": data, "annotations": [], "predictions": []}
        if answers := {key: row[key] for key in row if key.startswith(PEOPLES_ANSWERS)}:
            task["meta"] = answers
        choice = {"from_name": control, "to_name": row.get(OBJECT) or shown, "type": "choices"}
        answer = {"result": [choice | {"value": {"choices": [label]}}]}
        if label and source in provenance.GIVEN:
            task["annotations"].append(answer)
        elif label:
            score = row.get(provenance.CONFIDENCE)
            task["predictions"].append({"model_version": "sslviz", "score": score} | answer)
        yield task


def _annotations(task: Record) -> list[Record]:
    """Return the annotations that were not skipped. Old versions call them completions."""
    annotations = task.get("annotations") or task.get("completions") or []
    return [each for each in annotations if each.get("result") and not each.get("was_cancelled")]


def _predictions(task: Record) -> list[Record]:
    """Return the predictions that have a result. An export may give one by its number alone."""
    predictions = task.get("predictions") or []
    return [each for each in predictions if isinstance(each, dict) and each.get("result")]


def _choices(answers: list[Record], control: str) -> Iterator[tuple[str, ...]]:
    for answer in answers:
        for result in answer["result"]:
            if result.get("from_name") == control and result.get("type") == "choices":
                yield tuple(sorted(result["value"]["choices"]))


def _cell(choices: tuple[str, ...]) -> str | list[str]:
    return choices[0] if len(choices) == 1 else list(choices)


def _column(control: str, fields: set[str]) -> str:
    return _annotated(control) if control in fields else control


def _annotated(control: str) -> str:
    return f"{control} (annotation)"
