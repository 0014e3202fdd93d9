"""A vote turns several people's answers into one label. Each counts by their track record.

Person p is right with the chance a_p, and else names any other of the K classes (the one-coin form
of Dawid and Skene 1979). A vote then weighs log((K - 1) a_p / (1 - a_p)). The a_p are found by EM
from the rows that have several answers, and from the owner's rulings.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from sslviz.arrays import Array

RIGHT, WRONG = 4.5, 0.5
"""Everybody starts with this record, which a few shared rows outweigh."""
ROUNDS = 50


class Tally(NamedTuple):
    winners: Array  # (rows,)
    right: Array
    """(people,) So many of each person's answers to these rows are expected to be right."""
    answered: Array  # (people,)


def tally(answers: Array, rulings: Array, classes: int) -> Tally:
    """Count `answers` (people, rows) of class IDs or -1, given the `rulings` (rows,).

    Of equal votes, that of the person who comes first wins.
    """
    voted = answers >= 0
    # A row's candidates are its answers. `same[p, q]` is whether p's answer is candidate q.
    same = (answers[:, None] == answers[None]) & voted[:, None]
    repeats = np.maximum(same.sum(axis=0), 1)
    unnamed = np.maximum(classes - (voted / repeats).sum(axis=0).round(), 1e-300)
    answered, right = voted.sum(axis=1), np.zeros(len(answers))
    accuracy = np.full(len(answers), RIGHT / (RIGHT + WRONG))
    for _ in range(ROUNDS):
        weights = np.log(max(classes - 1, 1) * accuracy / (1 - accuracy))
        scores = np.where(voted, np.tensordot(weights, same, 1), -np.inf)
        shares = softmax(np.vstack([scores - np.log(repeats), np.log(unnamed)]), axis=0)
        right = np.where(rulings >= 0, answers == rulings, shares[:-1] * repeats).sum(axis=1)
        before, accuracy = accuracy, (right + RIGHT) / (answered + RIGHT + WRONG)
        if np.allclose(before, accuracy, atol=1e-4):
            break
    winners = answers[scores.round(9).argmax(axis=0), np.arange(answers.shape[1])]
    return Tally(np.where(rulings >= 0, rulings, winners), right, answered)
