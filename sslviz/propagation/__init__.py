"""This package spreads labels over the graph, and has the rules that then choose a class."""

from sslviz.propagation.leave_one_out import leave_one_out
from sslviz.propagation.rules import RULES
from sslviz.propagation.solution import LEAK, HarmonicSolution, Prior
from sslviz.propagation.textbook import harmonic

__all__ = ["LEAK", "RULES", "HarmonicSolution", "Prior", "harmonic", "leave_one_out"]
