"""How given labels spread over the graph, and the rules that weigh the classes' fields."""

from sslviz.propagation.field import LEAK, Field, Prior
from sslviz.propagation.leave_one_out import leave_one_out
from sslviz.propagation.rules import RULES
from sslviz.propagation.textbook import harmonic

__all__ = ["LEAK", "RULES", "Field", "Prior", "harmonic", "leave_one_out"]
