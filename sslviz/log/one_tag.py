"""This module shows one tag as a field of two classes, so that all that serves classes serves it.

Each entry of the field becomes one entry of that view, so undo and redo keep their meaning.
The entries tell what was read when. The labels are the field's own, from `Tagging.of_tag`.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sslviz.errors import InputError
from sslviz.log import actions
from sslviz.log.annotations import LABELS, Annotation, Kind
from sslviz.log.classes import LabelClass
from sslviz.log.schema import Schema
from sslviz.log.tag_values import as_set, unpack
from sslviz.log.targets import AboutTag, Elsewhere

WITHOUT, WITH = 0, 1
"""These are the IDs of the view's two classes."""
_NOTHING = actions.DescribeClasses((), ())


def start_of_view(start: Schema, tag: LabelClass, merged_at: int) -> Schema:
    """Return the schema with which the view of a field that began as `start` begins.

    The entry `merged_at` last merged a tag into this one, which moves rows as a split does.
    """
    other = LabelClass(WITHOUT, f"not {tag.name}", key="n", colour=-1)
    own = LabelClass(WITH, tag.name, tag.description, "y", tag.colour, tag.wording)
    classes = {WITHOUT: other, WITH: own}
    view = replace(start, every_class=classes, split_at=dict.fromkeys(classes, merged_at))
    return replace(view, tag=tag.name, exists=True, has_tags=False)


def viewed(action: actions.Action, tag: int, merged: list[int]) -> actions.Action | None:
    """Return what an action of the field means for the tag, into which others were `merged`."""
    match action:
        case actions.Annotate(annotations):
            return actions.Annotate(_viewed(annotations, tag, merged))
        case actions.AddRows(first, count, annotations):
            return actions.AddRows(first, count, _viewed(annotations, tag, merged))
        case actions.SetGoal(AboutTag(_, id, target)) if id == tag:
            return actions.SetGoal(target)
        case actions.SetGoal(target):
            return actions.SetGoal(target and Elsewhere(target.share))
        case actions.OfTag(id, step):
            return step if id == tag else None
        case actions.Freeze():
            return actions.OfTag(tag, frozen_of_tag(action, tag))
        case actions.Configure() | actions.DescribeField():
            return action
    if isinstance(action, actions.Edit):
        return _NOTHING
    return None if isinstance(action, actions.SamplingStep) else action


def frozen_of_tag(freeze: actions.Freeze, tag: int) -> actions.Freeze:
    """Return what a freeze of whole rows holds of one tag."""
    return replace(freeze, labels=unpack(freeze.labels, [tag])[:, 0].astype(int))


def lifted(action: actions.Action, tag: int) -> actions.Action:
    """Return the field's action for one in the view of a tag."""
    if actions.new_classes_of(action):
        raise InputError("A tag either applies or does not. Choose one of those two.")
    match action:
        case actions.Annotate(annotations) if all(a.kind != Kind.removal for a in annotations):
            return actions.Annotate([_lifted(each, tag) for each in annotations])
        case actions.SetGoal(target):
            return actions.SetGoal(target and AboutTag(target.share, tag, target))
        case actions.DescribeClasses([1], descriptions):
            return actions.DescribeClasses([tag], descriptions)
        case actions.Configure() | actions.Undo() | actions.Redo():
            return action
    if isinstance(action, actions.SamplingStep):
        return actions.OfTag(tag, action)
    raise InputError("That cannot be done for one tag alone. Choose all tags first.")


def _viewed(annotations: Sequence[Annotation], tag: int, merged: list[int]) -> list[Annotation]:
    found, group = [], as_set([tag, *merged])
    for each in annotations:
        if each.kind not in LABELS:
            found.append(each)
            continue
        applies = np.array([int(tags) & group > 0 for tags in each.tags], bool)
        decided = applies | bool(each.about >> tag & 1)
        rows, values = np.asarray(each.rows, np.intp)[decided], applies[decided].astype(int)
        found += [replace(each, rows=rows, values=values, tags=(), about=0)] * bool(len(rows))
    return found


def _lifted(annotation: Annotation, tag: int) -> Annotation:
    if annotation.kind not in LABELS:
        return annotation
    sets = [int(value == WITH) << tag for value in annotation.values]
    return replace(annotation, values=(), tags=sets, about=1 << tag)
