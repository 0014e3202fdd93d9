"""This module turns Label Studio's classification tasks into rows, and back.

A task is {"data": {...}, "annotations": [...], "predictions": [...]}. Each annotation or prediction
has a "result": for each control, the choices made and the object that they are about. A row keeps
all of its task, so that an export only adds to what came in.
"""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd

from sslviz import provenance
from sslviz.errors import InputError
from sslviz.phrases import counted, listed
from sslviz.table.cells import trimmed
from sslviz.table.table import Table

TASK, CONTROL, OBJECT = "label_studio_id", "label_studio_from_name", "label_studio_to_name"
"""These columns hold the task's ID, and the control and the object that its label belongs to."""
CONTROLS, REST = "label_studio_controls", "label_studio_task"
"""These hold, as JSON, all controls of the file, and all of the task but its data and its ID."""
PREDICTION = "label_studio_prediction"
DEFAULT_CONTROL, MODEL = "label", "sslviz"
ANSWERS = ("annotations", "completions", "predictions")
PEOPLES_ANSWERS = provenance.DISPUTED, provenance.ANSWER
"""Columns that begin so go in a task's `meta`, since its `data` would come back as features."""
BOOKKEEPING = ("annotation_id", "annotator", "lead_time", "created_at", "updated_at", "agreement")
"""Label Studio adds these columns to an export in CSV or JSON-MIN."""
KINDS, STEP = ("choices", "taxonomy"), " > "
"""A nested choice is named by its path, such as `animal > cat`."""

Record = dict[str, Any]


class Control(NamedTuple):
    to_name: str  # the object that it is about
    kind: str = "choices"
    is_nested: bool = False


class Label(NamedTuple):
    """This is what an export says about one control of one task."""

    choices: list[str]
    is_given: bool
    confidence: float | None = None


def are_tasks(records: list[Record]) -> bool:
    has_answers = any(key in record for record in records for key in ANSWERS)
    is_bare = all(record.keys() <= {"id", "data", "meta"} for record in records)
    return (has_answers or is_bare) and all(isinstance(r.get("data"), dict) for r in records)


def as_rows(tasks: list[Record], name: str) -> tuple[list[Record], dict[str, str], tuple[str, ...]]:
    """Return the rows, the roles of the columns that are no data, and notes."""
    controls = _controls(tasks, name)
    fields = {key for task in tasks for key in task["data"]}
    columns = {control: _column(control, fields) for control in controls}
    first, described = next(iter(controls), None), json.dumps(controls, ensure_ascii=False)
    guesses = {c: PREDICTION if c == first else _prediction_of(columns[c]) for c in controls}
    rows, disputed, multiple = [], dict.fromkeys(controls, 0), _with_several_choices(tasks)
    for task in tasks:
        row = dict(task["data"])
        for control, column in columns.items():
            said = _said(task, control)
            disputed[control] += len(said) > 1
            row[column] = _cell(said.pop(), control in multiple) if len(said) == 1 else None
            if predicted := list(_choices(_predictions(task), control)):
                row[guesses[control]] = _cell(predicted[-1], control in multiple)
        if first is not None:
            row |= {CONTROL: first, OBJECT: controls[first].to_name, CONTROLS: described}
        if "id" in task:
            row[TASK] = task["id"]
        rest = {key: value for key, value in task.items() if key not in ("id", "data")}
        rows.append(row | {REST: json.dumps(rest, ensure_ascii=False)})
    kept = [*columns.values(), *guesses.values(), TASK, CONTROL, OBJECT, CONTROLS, REST]
    roles = dict.fromkeys(kept, "ignored")
    roles |= dict.fromkeys([PREDICTION, *guesses.values()], "guess")
    roles |= {columns[name]: "tags" if name in multiple else "label" for name in controls}
    notes = tuple(
        f"The annotations of {counted(count, 'task')} disagree on {control[:60]!r}, so they give "
        "no label."
        for control, count in disputed.items()
        if count
    )
    return rows, roles, notes


def without_bookkeeping(table: Table) -> Table:
    """Ignore who annotated a row and how long they took, which a flat export has as columns."""
    if sum(name in table.frame for name in BOOKKEEPING[:3]) < 2:
        return table
    return replace(table, roles={**table.roles, **dict.fromkeys(BOOKKEEPING, "ignored")})


def roles_beside(fields: Collection[str], roles: Mapping[str, str]) -> Mapping[str, str]:
    """Return the roles in which only the predictions of the controls `fields` are guesses."""
    controls = [name for name, role in roles.items() if role in ("label", "tags")]
    if CONTROLS not in roles or not any(name in fields for name in controls):
        further = (name for name in roles if name.startswith(_prediction_of("")))
        return {**roles, **dict.fromkeys(further, "ignored")}
    guesses = {name: _prediction_of(name) for name in controls} | {controls[0]: PREDICTION}
    return {**roles, **{guesses[name]: "ignored" for name in controls if name not in fields}}


def control_of_column(frame: pd.DataFrame, column: str | None) -> str | None:
    """Return the control whose choices a column holds, if the rows came as tasks."""
    return next((name for name in _controls_in(frame) if column == _own_column(name, frame)), None)


def about_control(frame: pd.DataFrame, label_column: str | None) -> pd.DataFrame:
    """Record in rows that came as tasks which control an export's first field belongs to."""
    if CONTROL not in frame or (name := control_of_column(frame, label_column)) is None:
        return frame
    return frame.assign(**{CONTROL: name, OBJECT: _controls_in(frame)[name].to_name})


def control_of_labels(frame: pd.DataFrame) -> str:
    """Return the control that is recorded, unless only another one has the labels as choices."""
    recorded = next(filter(None, trimmed(frame[CONTROL])), None) if CONTROL in frame else None
    if recorded is None or CONTROLS not in frame or provenance.LABEL not in frame:
        return recorded or DEFAULT_CONTROL
    labels = set(trimmed(frame[provenance.LABEL])) - {""}
    for name in (recorded, *_controls_in(frame)):
        column = _own_column(name, frame)
        if column in frame and trimmed(frame[column]).isin(labels).any():
            return name
    return recorded


def as_tasks(
    rows: Iterable[Record], shown: str, controls: Mapping[str | None, str]
) -> Iterator[Record]:
    """Yield an export's given labels as annotations, and its inferred ones as predictions.

    `controls` names the control of each field, by the field's name as `field_column` takes it.
    `shown` is the object of a control that the rows did not come with.
    """
    names = provenance.LABEL, provenance.SOURCE, provenance.CONFIDENCE
    columns = {
        control: [provenance.field_column(name, field) for name in names]
        for field, control in controls.items()
    }
    for row in rows:
        labels = {}
        for control, own in columns.items():
            label, source, confidence = map(row.get, own)
            if label not in (None, ""):
                choices = label if isinstance(label, list) else [label]
                labels[control] = Label(choices, source in provenance.GIVEN, confidence)
        yield as_task(row, labels, shown)


def as_task(row: Record, labels: Mapping[str, Label], shown: str) -> Record:
    """Return the task that a row came as, with `labels` added under the controls' names."""
    usual = Control(row.get(OBJECT) or shown)
    controls = {row[CONTROL]: usual} if row.get(CONTROL) else {}
    controls |= _described([row.get(CONTROLS)])
    own = {_own_column(name, row) for name in controls}
    task: Record = {} if row.get(TASK) is None else {"id": row[TASK]}
    task["data"] = {
        key: "" if value is None else value
        for key, value in row.items()
        if key not in own and not key.startswith((provenance.PREFIX, "label_studio_"))
    }
    task |= _stored(row.get(REST) or "{}")
    completions = task.pop("completions", None)
    task["annotations"] = task.get("annotations") or completions or []
    task["predictions"] = [p for p in _predictions(task) if p.get("model_version") != MODEL]
    answers = {key: row[key] for key in row if key.startswith(PEOPLES_ANSWERS)}
    answers |= {key: row[key] for key in row if key.startswith(provenance.DECIDED) and row[key]}
    if answers:
        task["meta"] = (task.get("meta") or {}) | answers
    results = {n: _result(n, controls.get(n, usual), each.choices) for n, each in labels.items()}
    new = [n for n, (c, given, _) in labels.items() if given and _said(task, n) != {_sorted(c)}]
    if new:
        _annotate(task, {name: results[name] for name in new})
    if inferred := [name for name, label in labels.items() if not label.is_given]:
        scores = [score for name in inferred if (score := labels[name].confidence) is not None]
        prediction = {"model_version": MODEL, "score": min(scores, default=None)}
        task["predictions"].append(prediction | {"result": [results[name] for name in inferred]})
    return task


def _annotate(task: Record, results: Mapping[str, Record]) -> None:
    """Add an annotation. If it contradicts an earlier one, it becomes the task's ground truth."""
    annotation: Record = {"result": list(results.values())}
    if any(_said(task, control) for control in results):
        annotation["ground_truth"] = True
        for earlier in (each for each in _annotations(task) if each.get("ground_truth")):
            earlier["ground_truth"] = False
            annotation["result"] += [
                r for r in earlier["result"] if r.get("from_name") not in results
            ]
    task["annotations"].append(annotation)


def _result(name: str, control: Control, choices: list[str]) -> Record:
    values = [choice.split(STEP) for choice in choices] if control.is_nested else choices
    about = {"from_name": name, "to_name": control.to_name, "type": control.kind}
    return about | {"value": {control.kind: values}}


def _controls(tasks: list[Record], name: str) -> dict[str, Control]:
    """Return the controls that classify whole tasks, in the order of their first use."""
    answers = (each for task in tasks for each in _annotations(task) + _predictions(task))
    results = [result for answer in answers for result in answer["result"]]
    controls: dict[str, Control] = {}
    for result in filter(_classifies_task, results):
        kind, known = result["type"], controls.get(result["from_name"])
        is_nested = any(isinstance(choice, list) for choice in result["value"][kind])
        is_nested |= known is not None and known.is_nested
        controls[result["from_name"]] = Control(result.get("to_name"), kind, is_nested)
    if results and not controls:
        kinds = listed(sorted({str(result.get("type")) for result in results}))
        raise InputError(
            f"The annotations in {name} are {kinds}, and none is about a whole task. Only a "
            "classification with Choices or a Taxonomy is read."
        )
    return controls


def _with_several_choices(tasks: list[Record]) -> set[str]:
    """Return the controls in which some task has more than one choice, and which so hold tags."""
    answers = (each for task in tasks for each in _annotations(task) + _predictions(task))
    results = filter(_classifies_task, (result for each in answers for result in each["result"]))
    return {result["from_name"] for result in results if len(result["value"][result["type"]]) > 1}


def _controls_in(frame: pd.DataFrame) -> dict[str, Control]:
    return _described(frame[CONTROLS].dropna() if CONTROLS in frame else ())


def _described(cells: Iterable[str | None]) -> dict[str, Control]:
    described = (_stored(cell) for cell in dict.fromkeys(cells) if cell)
    return {name: Control(*about) for each in described for name, about in each.items()}


def _stored(cell: str) -> Record:
    """Parse a cell of `CONTROLS` or `REST`, which a spreadsheet may have cut short."""
    try:
        return dict(json.loads(cell))
    except (ValueError, TypeError) as error:
        raise InputError(
            f"A cell in {REST!r} or {CONTROLS!r} was changed, and is no longer JSON: "
            f"{str(cell)[:40]!r}. Empty that cell, or import the tasks again."
        ) from error


def _classifies_task(result: Record) -> bool:
    """Say whether a result is a choice about the task. One about a region also says where."""
    return result.get("type") in KINDS and set(result.get("value") or ()) == {result["type"]}


def _annotations(task: Record) -> list[Record]:
    """Return the annotations that were not skipped. Old versions call them completions."""
    annotations = task.get("annotations") or task.get("completions") or []
    return [each for each in annotations if each.get("result") and not each.get("was_cancelled")]


def _predictions(task: Record) -> list[Record]:
    """Return the predictions that have a result. An export may give one by its number alone."""
    predictions = task.get("predictions") or []
    return [each for each in predictions if isinstance(each, dict) and each.get("result")]


def _said(task: Record, control: str) -> set[tuple[str, ...]]:
    """Return the choices of the task's ground truth, or else of each of its annotations."""
    annotations = _annotations(task)
    truths = [each for each in annotations if each.get("ground_truth")]
    return set(_choices(truths, control)) or set(_choices(annotations, control))


def _choices(answers: list[Record], control: str) -> Iterator[tuple[str, ...]]:
    for answer in answers:
        for result in answer["result"]:
            if result.get("from_name") == control and _classifies_task(result):
                chosen = result["value"][result["type"]]
                yield _sorted(STEP.join(c) if isinstance(c, list) else c for c in chosen)


def _sorted(choices: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(choices))


def _cell(choices: tuple[str, ...], is_multiple: bool) -> str | list[str] | None:
    return list(choices) if is_multiple else next(iter(choices), None)


def _column(control: str, fields: set[str]) -> str:
    return _annotated(control) if control in fields else control


def _own_column(control: str, columns: Record | pd.DataFrame) -> str:
    return _annotated(control) if _annotated(control) in columns else control


def _annotated(control: str) -> str:
    return f"{control} (annotation)"


def _prediction_of(column: str) -> str:
    return f"{PREDICTION}_{column}"
