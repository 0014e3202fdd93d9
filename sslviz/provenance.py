"""These names say where a row's label came from, and in which columns of an export."""

LABEL, SOURCE, CONFIDENCE = "sslviz_label", "sslviz_source", "sslviz_confidence"
PREDICTED = "sslviz_predicted"
"""This column repeats the label of each inferred row, so that an edited label can be seen."""
DECIDED = "sslviz_decided"
"""A field of tags has this column too. It lists the tags that are given in a `partial` row."""
FIELD_COLUMNS = LABEL, SOURCE, CONFIDENCE, PREDICTED, DECIDED
DISPUTED, ANSWER = "sslviz_disputed", "sslviz_answer_"
"""On request, an export has the first, and the second followed by each person's name."""
CHECK, FROZEN = "sslviz_check", "sslviz_check_prediction"
"""On request, an export has these and further columns about the random checks of the shares."""
PREFIX = "sslviz_"
"""Every column that an export adds begins so."""

GIVEN = ("human", "imported", "sample", "bulk")
"""These are the sources of a label that somebody gave."""
PARTIAL = "partial"
"""Some of the row's tags are given, and the others are predicted."""
INFERRED = ("propagated", "model", PARTIAL)
UNREACHED = "unreached"


def field_column(column: str, field: str | None) -> str:
    """Return a column's name for a further field, such as `sslviz_label_urgency`.

    The first field is given as None, and keeps the plain name.
    """
    return column if field is None else f"{column}_{field}"
