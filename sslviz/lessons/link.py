"""This module reads and writes a lesson's link, whose parameters decide the whole picture.

Teachers hand these out, so a key or a value that once had a meaning keeps it. A parameter that
makes no sense is left at its default.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from sslviz.lessons.board import EXAMPLE, Board, example_board, toy_board, with_labels, with_points
from sslviz.lessons.course import DEMOS, LESSONS
from sslviz.lessons.demo import CLASSES, DATA, DRAW, LABELS, NOISE, Control, Demo, Values
from sslviz.lessons.methods.labels import one_hot
from sslviz.lessons.picture import Picture, Plane
from sslviz.lessons.toys import SHAPES

VERSION = 2
"""Every link carries this. Version 1 named a project's points by their places, and not by row."""
PROJECT = "project"
MOST_ADDED = 150
MOST_RELABELED = 200
RESHUFFLING = ("data", "classes", "draw")
"""A change to one of these controls makes new points, so old point numbers are dropped."""


@dataclass(frozen=True)
class Link:
    demo: Demo
    values: Values
    labels: Mapping[int, int] = field(default_factory=dict)
    """This maps the `ids` of points to class numbers, and to -1 where a label was taken away."""
    added: tuple[tuple[int, int], ...] = ()
    """These are the places of the points that the user added, in hundredths."""
    focus: int | None = None
    step: int | None = None

    @classmethod
    def read(cls, parameters: Mapping[str, str]) -> Self:
        demo = DEMOS.get(parameters.get("lesson", ""), LESSONS[0].demos[0])
        values = {each.key: each.read(parameters.get(each.key, "")) for each in _controls(demo)}
        labels = _pairs(parameters.get("given", ""))[-MOST_RELABELED:]
        added = _pairs(parameters.get("added", ""))[:MOST_ADDED]
        return cls(
            demo,
            values,
            {point: number for point, number in labels if point >= 0 and number >= -1},
            tuple((x, y) for x, y in added if max(abs(x), abs(y)) <= 100),
            _count(parameters.get("focus", "")),
            _count(parameters.get("step", "")),
        )

    def parameters(self) -> dict[str, str]:
        """Return the parameters that name the demo and all that is not at its default."""
        changed = {
            control.key: self.values[control.key]
            for control in _controls(self.demo)
            if self.values[control.key] != control.default
        }
        clicks = {
            "given": "_".join(f"{point}.{number}" for point, number in self.labels.items()) or None,
            "added": "_".join(f"{x}.{y}" for x, y in self.added) or None,
            "focus": self.focus,
            "step": self.step,
        }
        everything = {"v": VERSION, "lesson": self.demo.key, **changed, **clicks}
        return {key: str(value) for key, value in everything.items() if value is not None}

    def but(self, **values: Any) -> Self:
        """Return this link with other values of the controls."""
        base = type(self)(self.demo, self.values) if set(values) & set(RESHUFFLING) else self
        return self.read(base.parameters() | {key: str(value) for key, value in values.items()})

    def after(self, clicks: Iterable[Mapping[str, Any]]) -> Self:
        """Return this link after `clicks` on the picture. Repeating them changes nothing."""
        link = self
        for click in clicks:
            match click:
                case {"label": [point, number]}:
                    link = replace(link, labels={**link.labels, point: number})
                case {"add": [x, y]} if (x, y) not in link.added:
                    link = replace(link, added=(*link.added, (x, y)))
                case {"focus": point}:
                    link = replace(link, focus=point, step=None)
                case {"step": step}:
                    link = replace(link, step=step)
                case {"clear": True}:
                    link = replace(link, labels={}, added=(), focus=None)
        return self.read(link.parameters())

    def by_row(self, project: Board) -> Self:
        """Return a link of version 1 with the rows that it showed on this board."""
        rows: dict[int | None, int] = dict(enumerate(project.ids.tolist()))
        labels = {rows[point]: number for point, number in self.labels.items() if point in rows}
        return replace(self, labels=labels, focus=rows.get(self.focus))

    @property
    def clicked(self) -> list[int]:
        """Return the `ids` of the points that were labeled or picked."""
        return [*self.labels, *([] if self.focus is None else [self.focus])]

    @property
    def on_project(self) -> bool:
        return self.values["data"] == PROJECT

    @property
    def points(self) -> str:
        """Return a key that two links share if their point numbers mean the same points."""
        return " ".join([self.demo.key, *(str(self.values[key]) for key in RESHUFFLING)])

    @property
    def text(self) -> str:
        """Return the text, with its example only while the controls are as the demo opens."""
        suits = self.values == opening(self.demo).values
        return f"{self.demo.text} {self.demo.example if suits else ''}".strip()

    @property
    def task(self) -> str:
        """Return the task that suits the data that is chosen."""
        return (self.on_project and self.demo.project_task) or self.demo.task

    def controls(self) -> list[Control]:
        """List the controls that have an effect on the data that is chosen."""
        data, classes, noise, labels, draw, *own = _controls(self.demo)
        if self.values["data"] not in SHAPES:
            return [data, *(each for each in own if each.key not in self.demo.toy_only)]
        most = min(SHAPES[self.values["data"]].most_classes, self.demo.most_classes)
        classes = [replace(classes, stops=range(2, most + 1))] if most > 2 else []
        return [data, *classes, noise, *([labels] if self.demo.needs_labels else []), draw, *own]

    def board(self, project: Board | None = None) -> Board:
        """Return the data with the clicks applied. Pass `project` for the user's own data."""
        values, demo = self.values, self.demo
        if project:
            board = project
        elif values["data"] == EXAMPLE:
            board = example_board()
        else:
            classes, noise = min(values["classes"], demo.most_classes), values["noise"] / 100
            board = toy_board(
                values["data"], demo.size, classes, noise, values["labels"], values["draw"]
            )
        board = with_points(board, [(x / 100, y / 100) for x, y in self.added])
        return replace(with_labels(board, self.labels), focus=board.point_of(self.focus))

    def picture(self, board: Board) -> Picture:
        """Draw the demo's picture, or else the bare points with a note on what they lack."""
        if self.demo.needs_labels and len(set(board.given) - {-1}) < 2:
            lack = "Label points of two classes"
            advice = "Choose a class above the picture and click a point. Then do so for another."
        elif board.given.min() >= 0:
            lack = "Take some labels away"
            advice = "Choose a point's class above the picture, and click the point."
        else:
            return self.demo.draw(board, self.values)
        plane = Plane(lack, one_hot(board.given, len(board.names)))
        return Picture([[plane]], [advice], legend="", needs_clicks=True)


def opening(demo: Demo) -> Link:
    return Link.read({"lesson": demo.key})


def failing(demo: Demo) -> Link:
    return opening(demo).but(**demo.failing)


def _controls(demo: Demo) -> list[Any]:
    """List the controls that choose the data, with this demo's defaults, and then its own."""
    titles = {
        **({EXAMPLE: "a or B"} if demo.start.get("data") == EXAMPLE else {}),
        **DATA.titles,
        **({PROJECT: "My project"} if demo.project_task else {}),
    }
    shared: list[Any] = [replace(DATA, titles=titles), CLASSES, NOISE, LABELS, DRAW]
    defaults = [replace(each, default=demo.start.get(each.key, each.default)) for each in shared]
    return [*defaults, *demo.controls]


def _pairs(text: str) -> list[tuple[int, int]]:
    found = (re.fullmatch(r"(-?\d{1,9})\.(-?\d{1,4})", pair) for pair in text.split("_"))
    return [(int(pair[1]), int(pair[2])) for pair in found if pair]


def _count(text: str) -> int | None:
    return int(text) if re.fullmatch(r"\d{1,9}", text) else None
