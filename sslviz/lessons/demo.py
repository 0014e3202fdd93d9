"""A lesson has one or more demos, each with its own text, controls and picture.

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
"""This maps each control's key to its value."""


@dataclass(frozen=True)
class Slider:
    key: str
    label: str
    default: float
    stops: Sequence[float]
    help: str | None = None

    def read(self, text: str) -> float:
        """Return the stop nearest to the number in `text`, or the default if it holds none."""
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
LABELS = Slider("labels", "Labels per class", 1, (1, 2, 3, 4, 5, 6, 8, 10, 15, 20))
DRAW = Slider("draw", "Draw", 1, range(1, 21), "Each draw has other random points and labels.")
NEIGHBOURS = Slider(
    "k",
    "Neighbours k",
    10,
    (1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 50, 100),
    "Each point is joined to this many of its nearest points.",
)


@dataclass(frozen=True, eq=False, kw_only=True)
class Demo:
    key: str
    """Links name the demo by this key, so it must never change."""
    title: str
    tab: str = ""
    """This word or two names its tab, in a lesson that has several demos."""
    text: str
    """The text must hold for any data."""
    example: str = ""
    """This follows the text until a control is changed."""
    formula: str
    """The formula is written in LaTeX."""
    letters: str
    """These sentences define every letter of the formula."""
    task: str
    """The task gives the student something to try."""
    failure: str
    failing: Values
    """These settings show the failure."""
    draw: Callable[[Board, Values], Picture]
    """This gets a board with an unlabeled point and, if it `needs_labels`, two labeled classes."""
    controls: Sequence[Control] = ()
    start: Values = field(default_factory=dict)
    """These replace the defaults of the controls that choose the data."""
    size: int = 200
    most_classes: int = 4
    needs_labels: bool = True
    project_task: str | None = None
    """A demo that needs only a graph can run on the user's own data, and then sets this task."""
    toy_only: Sequence[str] = ()
    """These keys name the controls that have no effect on the user's data."""
    picks: str | None = None
    """If a click sets the board's `focus`, this completes the sentence "A click ..."."""


class Lesson(NamedTuple):
    title: str
    demos: Sequence[Demo]
