"""The words that are marked in a text."""

import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binom

from sslviz.data import ImportOptions, prepare
from sslviz.project.highlights import split_at, weighty_words
from tests.projects import table_of


def test_the_words_come_in_the_order_of_a_binomial_test():
    rng = np.random.default_rng(0)
    classes = rng.integers(3, size=600)
    odds = {"refund": (0.8, 0.02), "money": (0.6, 0.15), "hello": (0.5, 0.5), "login": (0.05, 0.6)}
    holds = {w: rng.random(600) < np.where(classes == 0, *pair) for w, pair in odds.items()}
    texts = [" ".join(["a ticket:", *(w for w in odds if holds[w][row])]) for row in range(600)]
    frame = pd.DataFrame({"text": [f"{text} number{row}" for row, text in enumerate(texts)]})
    dataset, row = prepare(table_of(frame), ImportOptions()), int(np.argmax(classes == 0))
    chance = {
        word: binom.sf((held & (classes == 0)).sum() - 1, held.sum(), np.mean(classes == 0))
        for word, held in holds.items()
    }
    expected = [word for word in sorted(chance, key=chance.get) if chance[word] < 1e-3]
    assert expected == ["refund", "money"]
    assert weighty_words(dataset, classes, row, "Hello, LOGIN money refund") == expected
    assert weighty_words(dataset, np.full(600, -1), row, "refund") == []


def test_only_whole_words_are_marked_in_any_case_and_script():
    assert split_at("Card, cards, CARD", ["card"]) == ["", "Card", ", cards, ", "CARD", ""]
    assert split_at("我要退款了", ["退款"]) == ["我要", "退款", "了"]


@settings(derandomize=True, max_examples=50)
@given(st.text(), st.lists(st.text(min_size=1), max_size=3))
def test_the_pieces_make_up_the_text(text, words):
    assert "".join(split_at(text + "".join(words), words)) == text + "".join(words)
