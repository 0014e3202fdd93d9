"""This module chooses the next item of a project with several fields, and what to ask about it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from sslviz.goals import Goals
from sslviz.result import Question

FINALISTS = 3
"""So many of each field's best questions are compared."""


class Offer(NamedTuple):
    """This is where one field stands, and what it would ask by itself."""

    goals: Goals
    questions: Sequence[Question]


def questions_across(offers: Mapping[int, Offer]) -> list[Question]:
    """Return the fields' questions in one order, each with the `fields` to answer.

    A goal's questions come first, since only they bring it nearer. Of the others, that one is best
    whose predictions are the most doubtful, summed over the fields.
    """
    open_ = {id: offer for id, offer in offers.items() if offer.questions}
    if len(offers) == 1:
        return [each._replace(fields=(id,)) for id in open_ for each in open_[id].questions]
    hidden = np.any([offer.goals.hidden_rows() for offer in offers.values()], axis=0)

    def asked(question: Question, own: int) -> Question:
        title = open_[own].goals.result.state.title
        question = question._replace(reason=f"{question.reason} (Field: {title})")
        unknown = (id for id in open_ if id == own or _doubt(open_[id].goals, question.row))
        return question._replace(
            fields=tuple(unknown), blind=question.blind or hidden[question.row]
        )

    def order(entry: tuple[int, Offer, Question]) -> tuple[bool, bool, float]:
        rank, offer, question = entry
        if offer.goals.leading:
            return False, False, rank
        doubt = sum(_doubt(each.goals, question.row) for each in open_.values())
        return True, rank >= FINALISTS, -doubt

    entries = [
        (rank, offer, asked(question, id))
        for id, offer in open_.items()
        for rank, question in enumerate(offer.questions)
    ]
    by_row: dict[int, Question] = {}
    for *_, question in sorted(entries, key=order):
        by_row.setdefault(question.row, question)
    return list(by_row.values())


def _doubt(goals: Goals, row: int) -> float:
    """Return the chance that the row's label is wrong. It is above 0 while an answer is wanted."""
    result = goals.result
    is_wanted = result.state.unchecked[row] if goals.leading else result.state.is_open[row]
    return max(1 - float(result.row_confidence[row]), 1e-6) if is_wanted else 0.0
