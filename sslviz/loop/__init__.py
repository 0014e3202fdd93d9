"""The labeling loop infers every row's class from a ledger, and chooses the next questions."""

from sslviz.log import Ledger
from sslviz.loop.loop import Loop
from sslviz.loop.tags import TagLoop

__all__ = ["Loop", "TagLoop", "kind_of_loop"]


def kind_of_loop(ledger: Ledger) -> type[Loop]:
    return TagLoop if ledger.schema.has_tags else Loop
