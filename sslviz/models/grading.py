"""This module scores a model's labels against a column of true ones, piece by piece."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from sslviz.errors import InputError
from sslviz.models.model_file import Model
from sslviz.models.score import Score, Stratum, score_of
from sslviz.phrases import counted, listed
from sslviz.table.class_names import read_class_names
from sslviz.table.tag_cells import distinct_names, read_tags


@dataclass
class Grade:
    """A grade counts how often the labels of a field of classes agree with a column."""

    field_name: str
    column: str
    known: list[str]
    """These are the model's classes."""
    unlabeled: Sequence[str]
    labeled: int = 0
    right: int = 0
    strange: dict[str, None] = field(default_factory=dict)
    """These classes of the column are none of the model's."""

    def add(self, cells: pd.Series, predicted: pd.Series) -> None:
        truth = read_class_names(cells, unlabeled=self.unlabeled, known=self.known).names
        names = predicted.map(str, na_action="ignore").to_numpy(object)
        self.labeled += int(pd.notna(truth).sum())
        self.right += int(np.sum(names == truth, where=pd.notna(truth)))
        self.strange |= dict.fromkeys(n for n in pd.unique(truth) if n and n not in self.known)

    @property
    def verdict(self) -> str:
        if not self.labeled:
            return "The label column is empty, so there is no score."
        strange = f" The model does not know {listed(list(self.strange))}, so those count as wrong."
        said = self._figures(score_of(Stratum(1, self.right, self.labeled)))
        return said + strange * bool(self.strange)

    def _figures(self, accuracy: Score) -> str:
        return f"Right on {accuracy}."


@dataclass
class TagGrade(Grade):
    """A row is right if all its tags are. Micro-F1 counts the pairs of a row and a tag."""

    shared_pairs: int = 0
    pairs: int = 0
    """This is the number of true pairs plus that of predicted ones."""
    blank: int = 0

    def add(self, cells: pd.Series, predicted: pd.Series) -> None:
        truth = read_tags(cells, unlabeled=self.unlabeled, known=self.known)
        for true, found in zip(truth, predicted, strict=True):
            if true is None:
                self.blank += 1
                continue
            shared = len(set(true).intersection(map(str, found or ())))
            self.labeled += 1
            self.right += found is not None and shared == len(true) == len(found)
            self.shared_pairs += shared
            self.pairs += len(true) + len(found or ())
        self.strange |= dict.fromkeys(
            name for name in distinct_names(truth) if name not in self.known
        )

    def _figures(self, accuracy: Score) -> str:
        f1 = f"Micro-F1 is {2 * self.shared_pairs / self.pairs:.1%}. " if self.pairs else ""
        blank = f" Left out {counted(self.blank, 'row')} with no label. Write [] for no tag."
        return f"{f1}All of a row's tags are right on {accuracy}." + blank * bool(self.blank)


def grade_for(model: Model, flag: str, unlabeled: Sequence[str]) -> Grade:
    """`flag` is FIELD=COLUMN, or a column. That scores the field of its name, or else the first."""
    named = [name for name in model.fields if flag.startswith(f"{name}=")]
    name = max(named, key=len, default=flag if flag in model.fields else next(iter(model.fields)))
    if (own := model.fields[name]) is None:
        raise InputError(f"The model has not learned the field {name!r}, so it cannot be scored.")
    column = flag.removeprefix(f"{name}=")
    kind = TagGrade if own.has_tags else Grade
    return kind(name, column, [str(each) for each in own.classes], unlabeled)
