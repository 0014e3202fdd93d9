"""This simulation runs to an estimate of the shares, with known answers as the person."""

from dataclasses import replace
from typing import NamedTuple

from sslviz.experiments.fields import Simulation
from sslviz.goals.estimate import Estimate
from sslviz.goals.shares import SharesGoal
from sslviz.goals.survey import Survey
from sslviz.log import actions


class EstimateRun(NamedTuple):
    answers: int
    """It counts those for learning and the random checks."""
    estimate: Estimate


def simulate_estimate(person: Simulation, goal: actions.SetGoal) -> EstimateRun:
    """After the draw no prediction has a say in the questions, so the learners can rest."""
    [loop] = person.loops
    loop.apply(goal)
    while not Survey.of(result := loop.catch_up()).draws:
        person.read()
    answers, ledger = person.readings, result.ledger
    while questions := (now := SharesGoal(replace(result, ledger=ledger))).questions(1):
        answers, ledger = answers + 1, ledger.doing(person.answer(0, questions[0].row))
    if look := now.survey.next_look():
        ledger = ledger.doing(look)
    estimate = Estimate.latest(Survey(ledger, result.dataset))
    assert estimate
    return EstimateRun(answers, estimate)
