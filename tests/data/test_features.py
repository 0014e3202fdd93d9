import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from sklearn.datasets import load_digits
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import pairwise_distances
from sklearn.preprocessing import normalize, scale

from sslviz.data import ImportOptions, Role, alike, followed_by, pack, prepare, read_table, unpack
from sslviz.errors import InputError
from sslviz.table.numerals import as_numbers
from tests.data.making import album, dense, saved, table_of

X = np.random.default_rng(0).normal(5, [1, 10, 100], (12, 3)).round(3)
TEXTS = ["my card is lost", "My CARD was stolen, my card", "the transfer is late", "the fee was"]


def array_table(array):
    return read_table(saved(np.save, array), name="array.npy")


@given(
    cents=st.lists(st.integers(-(10**10), 10**10), min_size=1, max_size=5),
    marks=st.sampled_from([",.", ".,", " ,", "'.", "\u202f,"]),
)
def test_numbers_in_any_country(cents, marks):
    typed = [f"{c / 100:,.2f}".translate(str.maketrans(",.", marks)) for c in cents]
    assert as_numbers(pd.Series(typed, dtype="str")).tolist() == [c / 100 for c in cents]


def test_numbers_are_standardized_unless_they_share_a_unit():
    table = table_of(a=X[:, 0], b=X[:, 1], c=X[:, 2])
    np.testing.assert_allclose(prepare(table).features, scale(X), atol=1e-5)
    np.testing.assert_array_equal(prepare(table, ImportOptions(same_unit=True)).features, X)


def test_gaps_take_the_median_and_are_reported():
    table = table_of(a=["1", "", "2", "inf", "9", "ten"], b=range(6))
    dataset = prepare(table, ImportOptions({"a": Role.number}, same_unit=True))
    assert dataset.features[:, 0].tolist() == [1, 2, 2, 2, 9, 2]
    assert "3 gaps" in dataset.notes[0]
    assert "'ten' in 'a'" in dataset.notes[1]


def test_categories_are_one_hot():
    dataset = prepare(table_of(sex=["male", "MALE ", "female", "NA"] * 3))
    assert dataset.feature_names == ["sex = female", "sex = male"]
    assert dataset.features[:4].tolist() == [[0, 1], [0, 1], [1, 0], [0, 0]]


def test_words_are_scikit_learns_tf_idf():
    dataset = prepare(table_of(text=TEXTS))
    peer = TfidfVectorizer(min_df=2, sublinear_tf=True)
    expected = peer.fit_transform(TEXTS).toarray()
    columns = [dataset.feature_names.index(word) for word in peer.get_feature_names_out()]
    np.testing.assert_allclose(normalize(dense(dataset.features)[:, columns]), expected, atol=1e-4)
    assert dataset.distance == "cosine"


@pytest.mark.parametrize("space", ["\u00a0", "\t", "\r\n", "  "])
def test_a_copy_with_other_spaces_is_a_copy(space):
    plain = prepare(table_of(text=[*TEXTS, TEXTS[2]]))
    spaced = prepare(table_of(text=[*TEXTS, TEXTS[2].replace(" ", space)]))
    assert spaced.feature_names == plain.feature_names
    np.testing.assert_array_equal(dense(spaced.features), dense(plain.features))


def test_in_a_table_a_text_does_not_drown_the_columns():
    table = table_of(text=TEXTS, x=[1e6, 5e6, 2e6, 9e6])
    features = dense(prepare(table, ImportOptions(item="table")).features)
    assert features[:, 1:].var(axis=0).sum() / features[:, 0].var() == pytest.approx(0.25, 1e-3)


@given(wild=st.floats(1e3, 1e300), sign=st.sampled_from([-1, 1]))
def test_a_wild_cell_flattens_no_column(wild, sign):
    values = np.r_[np.random.default_rng(0).normal(size=200), sign * wild]
    dataset = unpack(pack(prepare(table_of(x=values))))
    column = dataset.features[:, 0]
    assert column[:-1].std() > 0.6
    assert (np.diff(column[values.argsort()]) >= 0).all()
    np.testing.assert_array_equal(dataset.pipeline.transform(dataset.table), dataset.features)


def test_pictures_of_a_colour_are_neighbours():
    dataset = prepare(album(blue=["#0000f0", "#0a0ae0"], red=["#f00000", "#e00a0a"]))
    assert pairwise_distances(dataset.features).argsort()[:, 1].tolist() == [1, 0, 3, 2]


@pytest.mark.parametrize("as_columns", [False, True])
def test_rows_of_pixels_show_as_pictures(as_columns):
    pixels = load_digits().data[:100]
    columns = {f"p{index}": column for index, column in enumerate(pixels.T)}
    dataset = prepare(table_of(**columns) if as_columns else array_table(pixels))
    np.testing.assert_array_equal(dataset.features, pixels)
    shown = np.asarray(Image.open(io.BytesIO(dataset.item(3).picture)))
    np.testing.assert_allclose(shown, pixels[3].reshape(8, 8) * 255 / 16, atol=0.5)


def test_embeddings_of_a_square_length_are_no_pictures():
    assert prepare(array_table(np.random.default_rng(0).random((100, 64)))).item(0).picture is None


def test_own_embeddings_in_a_file_or_a_column():
    in_file = prepare(table_of(text=TEXTS), ImportOptions(embeddings=array_table(X[:4])))
    in_column = prepare(table_of(text=TEXTS, vector=X[:4].tolist()))
    for dataset in (in_file, in_column):
        np.testing.assert_allclose(dataset.features, X[:4], rtol=1e-6)
        assert (dataset.distance, dataset.item(2).text) == ("cosine", TEXTS[2])
    with pytest.raises(InputError, match=r"12 rows and data\.csv has 4"):
        prepare(table_of(text=TEXTS), ImportOptions(embeddings=array_table(X)))


def test_added_rows_are_measured_like_the_first():
    first = prepare(table_of(x=[1, 3, 1, 3], town=list("abab"), label=["cat", "", "", ""]))
    both = followed_by(
        first, alike(first, table_of(Town=["b", "new"], x=[5, None], label=["", "dog"]))
    )
    np.testing.assert_array_equal(both.features, [*first.features, [3, 0, 1], [0, 0, 0]])
    assert both.labels.tolist() == ["cat", None, None, None, None, "dog"]
    assert both.table.frame["town"].tolist() == [*"ababb", "new"]
    with pytest.raises(InputError, match="no column 'town'"):
        followed_by(first, alike(first, table_of(x=[1, 2])))
