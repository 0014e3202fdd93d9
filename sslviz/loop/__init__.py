"""The labeling loop infers every row's class from a ledger, and chooses the next questions."""

from sslviz.loop.loop import Loop

__all__ = ["Loop"]
