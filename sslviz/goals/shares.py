"""The goal of shares learns for a while, freezes the predictions as strata, and checks at random.

The estimates stay hidden until the intervals are narrow enough, or until somebody stops early.
"""

import math
from collections.abc import Callable
from functools import cached_property

import numpy as np

from sslviz.data import Dataset
from sslviz.data.groups import grouping_column, groups_of
from sslviz.errors import InputError
from sslviz.goals.estimate import Estimate
from sslviz.goals.forecast import rounded
from sslviz.goals.goal import Claim, Stage, Status
from sslviz.goals.survey import Survey
from sslviz.log import Intent, Ledger, actions
from sslviz.log.targets import Shares
from sslviz.phrases import counted, percent, points
from sslviz.result import Question, Result
from sslviz.stats.sequential import ALPHA
from sslviz.stats.shares import plain_size
from sslviz.stats.strata import KNOWN, stratify

TITLE = "Estimate of the shares"
LEARNING = 0.08
"""It learns from this share of what a plain sample takes, so learning in vain costs little."""

RANDOM = "A random check, so its label is hidden"
AGAIN = "The shares need an answer about this row again"
ENDING = "The shares are ready", "The Review page has their table and plot."


def start_estimate(
    dataset: Dataset | None, margin: float, by: str | None = None, per_group: bool = False
) -> actions.SetGoal:
    if by is not None:
        if dataset is None:
            raise InputError("Bare features have no column to group by. Use sslviz.open.")
        by = grouping_column(dataset, by)
    return actions.SetGoal(Shares(margin, by, bool(per_group)))


def show_shares(dataset: Dataset | None) -> Intent:
    """End the hiding of the estimates. Before the goal is reached, that is stopping early."""

    def intent(ledger: Ledger) -> actions.ShowShares | None:
        return Survey(ledger, dataset).checked().next_look()

    return intent


def plain_checks(result: Result, target: Shares) -> int:
    """Return how many checks the target takes at most if the predictions are of no use."""
    sizes = [result.state.size]
    if target.margin_by is not None and result.dataset:
        sizes = np.bincount(groups_of(result.dataset, target.margin_by).places).tolist()
    return sum(plain_size(size, target.share, ALPHA) for size in sizes)


class SharesGoal:
    def __init__(self, result: Result) -> None:
        self._result, self._state = result, result.state
        self.leads = isinstance(result.state.target, Shares)
        self.survey = Survey.of(result)

    def status(self) -> Status | None:
        survey, target = self.survey, self.survey.target
        title = f"Goal: each share to within {points(target.share)}"
        if not self._is_drawn:
            most = rounded(plain_checks(self._result, target))
            headline = f"Learning from your answers. Up to {most:,} random checks follow."
            return Status(title, target.share, Stage.learning, None, headline)
        if survey.is_finished and not self._asked:
            assert self._estimate
            skips = self._state.skipped[self._estimate.unanswered].any()
            note = self._shortfall or self._assumption
            remedy = "unskip" if skips and self._shortfall else None
            said = self._sentence, note, remedy
            return Status(title, target.share, Stage.proved, 0, *said, ending=ENDING)
        left = len(self._wanting)
        left += 0 if survey.is_finished else sum(count for _, count in survey.unfinished)
        headline = f"Checking at random. About {counted(rounded(max(left, 1)), 'answer')} to go."
        note = "The estimates stay hidden until then. To stop early, go to the Review page."
        return Status(title, target.share, Stage.checking, left, headline, note)

    def questions(self, count: int) -> list[Question] | None:
        """Only one random check is open at a time."""
        return self._asked[:count] if self._is_drawn else None

    def beliefs(self) -> None:
        return None

    def blind_rows(self) -> list[int]:
        return [each.row for each in self._asked] if self.leads and self._is_drawn else []

    def due_step(self, seed: Callable[[], int]) -> actions.SamplingStep | None:
        survey = self.survey
        if not self._is_drawn:
            return self._draw(seed) if survey.draws or self._has_learned else None
        return None if self._asked else survey.next_look()

    def claims(self) -> list[Claim]:
        if not self._estimate:
            return []
        said = self._sentence, self._assumption, self._method(), self._shortfall
        return [Claim(TITLE, *said, shares=self._estimate)]

    @property
    def _is_drawn(self) -> bool:
        return self.survey.size == self._state.size

    @cached_property
    def _estimate(self) -> Estimate | None:
        return Estimate.latest(self.survey)

    @cached_property
    def _wanting(self) -> list[int]:
        survey = self.survey
        if survey.is_finished and self._estimate:
            return survey.wanting_answers(self._estimate.members).tolist()
        members = np.concatenate([each.members for each in survey.running])
        return survey.wanting_answers(members).tolist()

    @cached_property
    def _asked(self) -> list[Question]:
        if self._wanting:
            return [Question(row, AGAIN, blind=True) for row in self._wanting[:1]]
        samples = [] if self.survey.is_finished else self.survey.unfinished[:1]
        return [Question(s.waiting, RANDOM, True) for s, _ in samples if s.waiting is not None]

    @property
    def _has_learned(self) -> bool:
        """Guesses about most rows make good strata as they are."""
        result, state, graph = self._result, self._state, self._result.graph
        guesses = result.setup.features.weak.guesses.values()
        if not state.has_tags and any(np.mean(each.ids >= 0) > 0.5 for each in guesses):
            return True
        is_open = ~graph.empty
        is_open[graph.node_of[~state.is_open]] = False
        enough = LEARNING * plain_checks(result, self.survey.target)
        return state.given >= enough or not is_open.any()

    def _draw(self, seed: Callable[[], int]) -> actions.DrawSample:
        """Added rows use the first seed, so that to add them again draws nothing new."""
        result, first, draws = self._result, self.survey.size, self.survey.draws
        unknown = ~self.survey.answered[first:]
        chances = result.probabilities().to_numpy()[first:][unknown]
        strata = np.full(len(unknown), KNOWN, np.int8)
        strata[unknown], rates = stratify(np.nan_to_num(chances))
        kept = draws[0][1].seed if draws else seed()
        return actions.DrawSample(result.row_classes[first:], strata, rates, kept, first)

    @property
    def _shown(self) -> Estimate:
        assert self._estimate
        return self._estimate

    @property
    def _noun(self) -> str:
        return "tag" if self._state.has_tags else "class"

    @property
    def _sentence(self) -> str:
        look, reach = self._shown.look, math.ceil(1000 * self._shown.reach - 1e-9) / 1000
        rows = f"the {'first ' * (look.size < self._state.size)}{counted(look.size, 'row')}"
        if by := look.target.margin_by:
            rows = f"each group by “{by}” of {rows}"
        if not reach:
            return f"Each {self._noun}'s share of {rows} is known exactly."
        return (
            f"Each {self._noun}'s share of {rows} is estimated to within {points(reach)}, "
            f"with {percent(1 - ALPHA)} confidence."
        )

    @property
    def _assumption(self) -> str:
        answers = len(self._shown.members) - len(self._shown.unanswered)
        return (
            f"This assumes that the answers about {counted(answers, 'row')} are right. "
            "It does not assume that any prediction is."
        )

    @property
    def _shortfall(self) -> str | None:
        estimate, look = self._shown, self._shown.look
        if added := self._state.size - look.size:
            return f"The estimate does not cover {counted(added, 'added row')} yet."
        goal = f"the goal of {points(look.target.share)}"
        if not look.finished:
            return f"The checks were stopped early, before {goal} was reached."
        if estimate.reach > look.target.share and (count := len(estimate.unanswered)):
            rows = counted(count, "row")
            return f"With no answer about {rows}, the intervals are wider than {goal}."
        return None

    def _method(self) -> list[str]:
        estimate, look = self._shown, self._shown.look
        checks, unanswered = len(estimate.checks), len(estimate.unanswered)
        known = len(estimate.members) - checks
        strata = np.count_nonzero(np.unique(self.survey.design.strata[: look.size]) != KNOWN)
        ending = (
            "The estimates were hidden, and the checks ended by the width of the intervals."
            if look.alpha == ALPHA
            else "This end was not planned before the estimates were first shown. To allow for "
            f"that, the intervals are widened to the level of {100 * (1 - look.alpha):.4g}%."
        )
        sentences = [
            known
            and f"The answers about {counted(known, 'row')} came first, and count as they are.",
            f"The predictions of the {'other ' * bool(known)}{counted(look.size - known, 'row')} "
            f"were frozen, and sorted them into {strata} {'stratum' if strata == 1 else 'strata'}.",
            f"A stratified random sample of {checks:,} of them was checked, by questions that "
            "hid the prediction. Doubtful strata were sampled at a higher rate (Neyman 1934).",
            unanswered
            and f"Of the rows used, {unanswered:,} had no answer, or a disputed one. An interval's "
            f"low end counts none of them toward the {self._noun}, and its high end all.",
            "Each share is the weighted mean over the strata, with a score interval (Gart and Nam "
            "1990) that is corrected for continuity and for sampling without replacement. Each "
            "interval holds by itself, and is about these rows alone.",
            ending,
        ]
        return [sentence for sentence in sentences if isinstance(sentence, str)]
