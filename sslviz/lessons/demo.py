"""A lesson is one or more views, and a view is its words, its controls and its picture.

Each control has a short list of values, so no link can ask for endless work.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

from sslviz.lessons.board import Board
from sslviz.lessons.picture import Picture
from sslviz.lessons.toys import SHAPES

Values: TypeAlias = Mapping[str, Any]
"""Each control's value, by its key."""


@dataclass(frozen=True)
class Slider:
    key: str
    label: str
    default: float
    stops: Sequence[float]
    help: str | None = None

    def read(self, text: str) -> float:
        """The stop nearest to the number in `text`."""
        try:
            number = float(text)
        except ValueError:
            return self.default
        if math.isnan(number):
            return self.default
        number = min(max(number, min(self.stops)), max(self.stops))
        return min(self.stops, key=lambda stop: abs(stop - number))


@dataclass(frozen=True)
class Choice:
    key: str
    label: str
    default: str
    titles: Mapping[str, str]

    def read(self, text: str) -> str:
        return text if text in self.titles else self.default


Control: TypeAlias = Slider | Choice

DATA = Choice("data", "Data", "moons", {name: shape.title for name, shape in SHAPES.items()})
CLASSES = Slider("classes", "Classes", 2, (2, 3, 4))
NOISE = Slider("noise", "Noise", 20, range(0, 101, 5))
LABELS = Slider("labels", "Labels each", 1, (1, 2, 3, 4, 5, 6, 8, 10, 15, 20))
DRAW = Slider("draw", "Draw", 1, range(1, 21))
NEIGHBOURS = Slider(
    "k",
    "Neighbours k",
    10,
    (1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 50, 100),
    "Each point is joined to this many of its nearest.",
)


@dataclass(frozen=True, eq=False, kw_only=True)
class Demo:
    key: str
    """Its name in a link, which must never change."""
    title: str
    tab: str = ""
    """A word or two, in a lesson that has several views."""
    text: str
    formula: str
    """In LaTeX."""
    task: str
    """Something to try."""
    failure: str
    failing: Values
    """The settings that show the failure."""
    draw: Callable[[Board, Values], Picture]
    """The board has a point with no label and, if it `needs_labels`, labels of two classes."""
    controls: Sequence[Control] = ()
    start: Values = field(default_factory=dict)
    """Its own defaults for the controls of the data."""
    size: int = 200
    most_classes: int = 4
    needs_labels: bool = True
    project_task: str | None = None
    """Something to try on the user's own data, if it needs only a graph and so can run there."""
    toy_only: Sequence[str] = ()
    """The keys of its controls that do nothing to the user's data."""
    picks: str | None = None
    """What a click does if it picks the board's `focus`, as in "A click ..."."""


class Lesson(NamedTuple):
    title: str
    demos: Sequence[Demo]
