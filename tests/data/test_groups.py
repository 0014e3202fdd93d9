import pandas as pd
import pytest

from sslviz.data import ImportOptions, Role, prepare
from sslviz.data.groups import grouping_column, groups_of
from sslviz.errors import InputError
from tests.projects import table_of


def dataset_of(cells):
    frame = pd.DataFrame({"x": [row**0.5 for row in range(len(cells))], "when": cells})
    return prepare(table_of(frame), ImportOptions(roles={"when": Role.group}))


@pytest.mark.parametrize(
    "cells",
    [
        ["2024-03-31", "2023-12-01", None, "2024-03-02"],
        ["2024-03-31T23:30:00-05:00", "2023/12/1", None, "2024-03-02 08:00"],
        ["31.03.2024", "1.12.2023", None, "02.03.2024"],
        ["3/31/24 9:00", "12/1/23", None, "3/2/24"],
        ["31 March 2024", "Dec 1, 2023", None, "02-Mar-2024"],
    ],
)
def test_dates_are_grouped_by_month(cells):
    names, places, problem = groups_of(dataset_of(cells), "when")
    assert (names, places.tolist()) == (["2023-12", "2024-03", "(blank)"], [1, 0, 2, 1])
    assert problem is None


def test_other_values_are_groups_in_their_order_and_no_features():
    dataset = dataset_of(["10", "web", "9", " web", "App"])
    assert groups_of(dataset, "when").names == ["9", "10", "App", "web"]
    assert dataset.feature_names == ["x"] and grouping_column(dataset, "When") == "when"


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["03/04/2024", "05/04/2024", "01/01/2024"], "whether the day or the month"),
        (["13/04/2024", "04/13/2024", "01/01/2024"], "whether the day or the month"),
        ([f"shop {number}" for number in range(101)], "101 groups"),
    ],
)
def test_a_column_that_gives_no_groups_is_refused(cells, message):
    with pytest.raises(InputError, match=message):
        grouping_column(dataset_of(cells), "when")
