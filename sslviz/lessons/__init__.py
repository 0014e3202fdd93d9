"""This package computes the Learn page: `methods` has the mathematics, and `course` the lessons."""

from sslviz.lessons.board import Board
from sslviz.lessons.course import DEMOS, LESSONS
from sslviz.lessons.demo import Choice, Control, Demo
from sslviz.lessons.excerpt import MOST_POINTS, excerpt
from sslviz.lessons.link import Link, failing, opening
from sslviz.lessons.picture import Picture, Plane

__all__ = [
    "DEMOS",
    "LESSONS",
    "MOST_POINTS",
    "Board",
    "Choice",
    "Control",
    "Demo",
    "Link",
    "Picture",
    "Plane",
    "excerpt",
    "failing",
    "opening",
]
