"""Where a row's label came from, and the columns of an export that say so."""

LABEL, SOURCE, CONFIDENCE = "sslviz_label", "sslviz_source", "sslviz_confidence"
PREFIX = "sslviz_"
"""Every column that an export adds begins so."""

GIVEN = ("human", "imported", "sample")
"""The sources of a label that somebody gave."""
INFERRED = ("propagated", "model")
UNREACHED = "unreached"
