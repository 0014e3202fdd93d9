import numpy as np
import pandas as pd

import sslviz
from sslviz.review.learners import carried_by, column_shares, telling_words, weights_by_answers
from tests.learners.learning import by_one_column


def settled(frame, truth, count, **options):
    session = sslviz.open(frame, **options)
    for row in range(count):
        session.label(row, str(truth[row]))
    return session._project.settled()


def test_the_deciding_column_and_its_learner_come_first_and_the_history_ends_at_the_fit():
    X, truth = by_one_column(300, 8)
    frame = pd.DataFrame(X).add_prefix("x").assign(town=np.resize(["Köln", "Nice"], 300))
    snapshot = settled(frame, truth, 50)
    shares = column_shares(snapshot)
    assert shares.index[0] == "x3" and shares.iloc[0] > 0.6 and "town" in shares
    assert carried_by(snapshot.setup).startswith("Predictions are based mainly on rules on columns")
    weights, _ = weights_by_answers(snapshot)
    assert weights.index.tolist() == [7, 9, 12, 17, 24, 33, 47]
    assert np.allclose(
        weights.iloc[-1][list(snapshot.fit.weights)], list(snapshot.fit.weights.values())
    )


def test_a_keyword_leads_the_words_of_its_class():
    rng = np.random.default_rng(0)
    truth, filler = np.arange(200) % 2, [f"word{letter}" for letter in "abcdefghijklmnop"]
    texts = [" ".join([*rng.choice(filler, 4), "stolen" * each]) for each in truth]
    snapshot = settled(pd.DataFrame({"text": texts}), truth, 40)
    assert telling_words(snapshot)[snapshot.state.by_name["1"].id][0] == "stolen"
    assert column_shares(snapshot).empty
