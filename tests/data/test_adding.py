"""Added rows bring their labels and guesses, whatever the files before them held."""

import pytest

from sslviz.data import AddOptions, Field, ImportOptions, alike, followed_by, pack, prepare, unpack
from sslviz.errors import InputError
from tests.data.making import album, table_of

TEXTS = ["my card is lost", "my loan is late"]


def with_added(dataset, *tables, **options):
    """Add each table as a project does, which stores it and reads it back."""
    for table in tables:
        dataset = followed_by(dataset, unpack(pack(alike(dataset, table, **options))))
    return dataset


def test_every_added_file_brings_its_labels():
    files = [table_of(text=TEXTS, label=["card", ""]), table_of(text=TEXTS, Label=["", "loan"])]
    files += [table_of(text=TEXTS, label=["a", "b"]), table_of(text=TEXTS, target=["c", "d"])]
    labels = with_added(prepare(table_of(text=TEXTS)), *files).labels
    assert labels.tolist() == [None, None, "card", None, None, "loan", *"abcd"]


def test_every_added_album_brings_its_labels():
    first = prepare(album(all=["navy", "pink"]))
    albums = album(a=["red"], b=["blue"]), album(a=["tan"], b=["peru"]), album(c=["green"])
    assert with_added(first, *albums).labels.tolist() == [None, None, *"ababc"]


def test_a_column_that_was_ignored_gives_labels_only_if_it_is_chosen():
    table = table_of(text=TEXTS, label=["card", "loan"])
    first = prepare(table, ImportOptions({"label": "ignored"}))
    assert alike(first, table).labels.tolist() == [None, None]
    chosen = alike(first, table, options=AddOptions(label_column="label"))
    assert chosen.labels.tolist() == ["card", "loan"]


def test_a_needed_column_may_have_another_name():
    first = prepare(table_of(x=[1, 3], y=[0, 2], label=["cat", ""]))
    table = table_of(width=[3, 5], y=[0, 0], kind=["", "dog"])
    both = with_added(first, table, options=AddOptions({"x": "width"}, "kind"))
    assert both.features[2:].tolist() == [[1, -1], [3, -1]]
    assert both.labels.tolist() == ["cat", None, None, "dog"]
    assert list(both.table.frame) == ["x", "y", "label", "kind"]
    with pytest.raises(InputError, match="a column of its own"):
        alike(first, table, options=AddOptions({"x": "width", "y": "width"}))


def test_added_guesses_name_new_classes_and_keep_the_spelling_of_old_ones():
    first = prepare(table_of(x=[1, 2], llm=["Ox", "cat"], label=["", "Cat"]))
    table = table_of(x=range(7), LLM=["ox", "ox", "CAT.", "yak", "yak", "Yak.", "emu"], gpt="elk")
    right = ["Ox", "Ox", "Cat", "yak", "yak", "yak", "Emu"]
    gained = {0: Field("", classes=["Emu"])}
    more = alike(first, table, fields=gained)
    assert (more.guesses["llm"].tolist(), set(more.guesses["gpt"])) == (right, {"elk"})
    both = with_added(first, table, fields=gained)
    assert both.guesses["llm"].tolist() == ["Ox", "Cat", *right]
    assert both.guesses["gpt"].tolist() == [None] * 2 + ["elk"] * 7
