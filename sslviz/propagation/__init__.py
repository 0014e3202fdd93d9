"""How given labels spread over the graph, and the rules that weigh the classes' fields."""

from sslviz.propagation.leave_one_out import leave_one_out
from sslviz.propagation.rules import RULES
from sslviz.propagation.solution import LEAK, HarmonicSolution, Prior
from sslviz.propagation.textbook import harmonic

__all__ = ["LEAK", "RULES", "HarmonicSolution", "Prior", "harmonic", "leave_one_out"]
