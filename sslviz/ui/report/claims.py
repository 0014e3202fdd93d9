"""All that random samples show about a project: its proofs and its latest audit."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from scipy.stats import binomtest

from sslviz.loop.finding import Finding, finding_of
from sslviz.loop.statement import Statement, statement_of
from sslviz.phrases import counted, percent
from sslviz.project import Snapshot
from sslviz.review import audit
from sslviz.stats.recall import Curve


class ClassAccuracy(NamedTuple):
    name: Hashable
    right: int
    checked: int
    low: float
    high: float


@dataclass(frozen=True)
class Claim:
    title: str
    sentence: str
    assumption: str
    method: list[str]
    caveat: str | None = None
    """Why it is not the finish: it is out of date, or short of its goal."""
    checks: Sequence[tuple[Hashable, Hashable]] = ()
    """Each random row's guess and answer, by name. An answer of None is "cannot tell"."""
    curve: Curve | None = None

    @property
    def by_class(self) -> list[ClassAccuracy]:
        """By the class guessed, the least often right first, with Clopper and Pearson's interval.

        "Cannot tell" counts as wrong for the low end, and as right for the high end.
        """
        answers = defaultdict(list)
        for guess, answer in self.checks:
            answers[guess].append(answer)
        rows = []
        for guess, given in answers.items():
            unsure = given.count(None)
            right = 0 if guess is None else given.count(guess)
            low = binomtest(right, len(given)).proportion_ci().low
            high = binomtest(right + unsure, len(given)).proportion_ci().high
            rows.append(ClassAccuracy(guess, right, len(given), low, high))
        return sorted(rows, key=lambda row: (row.right / row.checked, -row.checked, str(row.name)))

    @property
    def confusions(self) -> list[tuple[Hashable, Hashable, int]]:
        wrong = Counter(pair for pair in self.checks if pair[1] not in (pair[0], None))
        return [(guess, answer, count) for (guess, answer), count in wrong.most_common()]


def claims_of(snapshot: Snapshot) -> list[Claim]:
    """Those with no caveat come first."""
    ledger, claims = snapshot.ledger, []
    if statement := statement_of(ledger):
        claims.append(_accuracy(statement))
    if (finding := finding_of(ledger)) and finding.search.found:
        claims.append(_recall(finding))
    if (latest := audit.latest_audit(ledger)) and not latest.waiting:
        claims.append(_audit(latest, snapshot))
    return sorted(claims, key=lambda claim: claim.caveat is not None)


def _accuracy(statement: Statement) -> Claim:
    stale, checks = statement.stale, statement.checks
    names = statement.attempt.state.names
    return Claim(
        "Proof of accuracy",
        statement.sentence,
        statement.assumption,
        statement.method,
        stale and f"Out of date: this is not about today's labels. {stale}",
        list(zip(names(checks.guesses), names(checks.answers), strict=True)),
    )


def _recall(finding: Finding) -> Claim:
    short = f"The search is not finished: its goal of {percent(finding.goal.target)} is not proved."
    return Claim(
        "Proof of recall",
        finding.sentence,
        finding.assumption,
        finding.method,
        None if finding.search.proved else short,
        curve=finding.search.curve(),
    )


def _audit(latest: audit.Audit, snapshot: Snapshot) -> Claim:
    verdict, stale = latest.verdict(snapshot.ledger), audit.why_stale(latest, snapshot)
    low, high = math.floor(1000 * verdict.low) / 1000, math.ceil(1000 * verdict.high) / 1000
    inferred = counted(latest.draw.population, "inferred label")
    unsure = f" In {verdict.unsure:,} nobody could tell, and the interval allows for either."
    return Claim(
        "Audit",
        f"From {low:.1%} to {high:.1%} of the {inferred} were right, with 95% confidence.",
        "This is about the guesses when the audit began, and says nothing of the given labels.",
        [
            f"Of the {inferred}, {latest.count:,} were drawn at random and asked about with the "
            "guess hidden.",
            f"The guess was right in {verdict.right:,} and wrong in {verdict.wrong:,}."
            + (unsure if verdict.unsure else ""),
            "The interval is Clopper and Pearson's, for a finite population. It assumes that the "
            "size of the sample was not chosen by its result.",
        ],
        stale and f"Out of date: this is not about today's labels. {stale} since.",
        latest.checks(snapshot.ledger),
    )
