"""The Learn page without its screen: `methods` computes, and `course` says what to show."""

from sslviz.lessons.board import Board
from sslviz.lessons.course import LESSONS, VIEWS
from sslviz.lessons.excerpt import MOST_POINTS, excerpt
from sslviz.lessons.link import Link, failing, opening
from sslviz.lessons.picture import Picture, Plane
from sslviz.lessons.view import Choice, Control, View

__all__ = [
    "LESSONS",
    "MOST_POINTS",
    "VIEWS",
    "Board",
    "Choice",
    "Control",
    "Link",
    "Picture",
    "Plane",
    "View",
    "excerpt",
    "failing",
    "opening",
]
