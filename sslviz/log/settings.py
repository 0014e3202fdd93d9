"""The settings are all that a user can choose about the labeling loop."""

import math
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from numbers import Real

from sslviz.errors import InputError, check_choice
from sslviz.graph import GraphSettings
from sslviz.propagation import RULES
from sslviz.queries import STRATEGIES


@dataclass(frozen=True)
class Settings:
    k: int = GraphSettings.k
    distance: str = GraphSettings.distance
    weights: str = GraphSettings.weights
    strategy: str = "expected-error"
    rule: str = "centred"
    priors: Mapping[Hashable, float] | None = None
    """The rule "class-mass" expects these sizes of the classes, in any unit."""
    refit: bool = True
    second_share: float = 0.0
    """In a team, a second person is asked about this share of the answered items."""

    def __post_init__(self) -> None:
        _ = self.graph
        check_choice("strategy", self.strategy, STRATEGIES)
        check_choice("rule", self.rule, RULES)
        if not 0 <= self.second_share <= 1:
            raise InputError(f"The share is {self.second_share!r}. Use a number from 0 to 1.")
        for name, prior in (self.priors or {}).items():
            if not isinstance(prior, Real) or not 0 < float(prior) < math.inf:
                raise InputError(f"The prior of {name!r} is {prior!r}. Use a number above 0.")

    @property
    def is_textbook(self) -> bool:
        """The plain rule shows the harmonic function itself: no leak, no prior, nothing learned."""
        return self.rule == "plain"

    @property
    def graph(self) -> GraphSettings:
        return GraphSettings(self.k, self.distance, self.weights)
