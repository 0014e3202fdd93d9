"""This package predicts tags. Several learners score each pair of a node and a tag."""

from sslviz.learners.tags.evidence import TagEvidence
from sslviz.learners.tags.hints import TagGuess, Vocabulary, WeakTags
from sslviz.learners.tags.model import TagBeliefs, TagModel

__all__ = ["TagBeliefs", "TagEvidence", "TagGuess", "TagModel", "Vocabulary", "WeakTags"]
