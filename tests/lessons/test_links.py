"""A link decides a picture, keeps its meaning, and cannot break the page."""

import json
import re
from pathlib import Path
from urllib.parse import parse_qsl

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sslviz.lessons import DEMOS, LESSONS, Choice, Link, opening
from sslviz.lessons.link import MOST_ADDED
from sslviz.ui.learn.frames import frames

GUIDE = Path(__file__).parents[2] / "docs" / "teaching.md"
VERSION_1 = (
    "v=1&lesson=energy&data=rings&classes=3&noise=10&labels=2&draw=7&k=5&sigma=0.2"
    "&given=20.1_0.-1&added=-50.25&focus=3&step=4"
)

point = st.integers(0, 70)
clicks = st.lists(
    st.fixed_dictionaries({"label": st.tuples(point, st.integers(-1, 4))})
    | st.fixed_dictionaries({"add": st.tuples(st.integers(-110, 110), st.integers(-110, 110))})
    | st.fixed_dictionaries({"focus": point | st.just(9999)})
    | st.fixed_dictionaries({"step": st.none() | point})
    | st.just({"clear": True}),
    max_size=8,
)


@st.composite
def links(draw, lesson):
    link, values = opening(DEMOS[lesson]), {}
    for control in link.but(data="moons").controls():
        stops = (
            control.titles.keys() - {"project"} if isinstance(control, Choice) else control.stops
        )
        values[control.key] = draw(st.sampled_from(sorted(stops)))
    return link.but(**values).after(draw(clicks))


def read(query):
    return Link.read(dict(parse_qsl(query)))


def test_a_link_of_version_1_opens_the_same_points():
    link = read(VERSION_1)
    assert link.parameters() == dict(parse_qsl(VERSION_1)) | {"v": "2"}
    board = link.board()
    np.testing.assert_allclose(board.places[[0, -1]], [[-0.6364, 0.7029], [-0.5, 0.25]], atol=1e-4)
    assert {point: number for point, number in enumerate(board.given) if number >= 0} == {
        1: 1,
        2: 0,
        3: 2,
        4: 1,
        8: 0,
        20: 1,
    }


def test_the_lessons_keep_their_names():
    assert len(LESSONS) == 11
    assert " ".join(DEMOS) == (
        "unlabeled energy walks rules what-if race scales spectrum kernels ssl-mlp "
        "em tsvm co-training triangle proof forest"
    )


@given(links("energy"), clicks)
def test_a_link_survives_its_address_and_a_repeat_of_its_clicks(link, more):
    assert Link.read(link.parameters()) == link
    assert link.after(more).after(more) == link.after(more)


@pytest.mark.parametrize("text", ["", "nan", "x", "<b>", "1.2.3", "_", "-", "5.y_-1.x"])
def test_nonsense_is_left_at_its_default(text):
    keys = dict(parse_qsl(VERSION_1))
    assert Link.read(dict.fromkeys(keys, text)) == opening(DEMOS["unlabeled"])


def test_a_link_cannot_ask_for_endless_work():
    added = "_".join(f"{x}.{y}" for x in range(40) for y in range(40))
    link = read(f"lesson=energy&k=1e99&sigma=-inf&labels=inf&added={added}")
    assert [link.values[key] for key in ("k", "sigma", "labels")] == [100, 0.02, 20]
    assert len(link.added) == MOST_ADDED


def test_clicks_outlive_a_change_of_noise_but_not_of_the_data():
    link = read(VERSION_1)
    assert link.but(noise=50).labels == {20: 1, 0: -1}
    assert not link.but(draw=2).labels


@pytest.mark.parametrize("lesson", DEMOS)
@settings(max_examples=3)
@given(st.data())
def test_any_link_gives_frames_that_a_browser_can_read(lesson, data):
    link = data.draw(links(lesson))
    board = link.board()
    sent = frames(link.demo, board, link.picture(board))
    json.dumps({k: v for k, v in sent.items() if not isinstance(v, np.ndarray)}, allow_nan=False)
    assert max(map(len, sent["films"])) == len(sent["captions"])
    assert {len(sent[plane["best"]]) for film in sent["films"] for plane in film} == {
        len(board.places)
    }


def test_too_few_labels_or_too_many_say_what_to_do():
    for labels, advice in [
        ({0: -1}, "Label points of two"),
        (dict.fromkeys(range(1, 12), 1), "Take"),
    ]:
        link = opening(DEMOS["what-if"]).after({"label": pair} for pair in labels.items())
        assert link.picture(link.board()).films[0][0].title.startswith(advice)


def test_the_guide_links_to_every_lesson_and_each_link_is_taken_as_written():
    queries = re.findall(r"/learn\?([^)\s]+)\)", GUIDE.read_text(encoding="utf-8"))
    assert {read(query).demo.key for query in queries} == set(DEMOS)
    for query in queries:
        assert read(query).parameters() == dict(parse_qsl(query))


@pytest.mark.parametrize("demo", DEMOS.values(), ids=DEMOS)
def test_each_letter_of_a_formula_is_defined(demo):
    def letters(latex):
        bare = re.sub(r"\\(text|mathrm|begin|end)\{.*?\}|e\^", "", latex)
        greek = re.findall(r"\\(gamma|kappa|lambda|theta|sigma|phi|xi)(?![a-z])", bare)
        return {*greek, *re.findall("[A-Za-z]", re.sub(r"\\[A-Za-z]+", "", bare))}

    defined = letters(" ".join(re.findall(r"\$(.*?)\$", demo.letters)))
    assert letters(demo.formula) <= defined


@pytest.mark.parametrize("demo", DEMOS.values(), ids=DEMOS)
def test_an_example_is_told_only_of_its_own_data(demo):
    assert opening(demo).text.endswith(demo.example)
    other = opening(demo).but(data="project" if demo.project_task else "rings")
    assert not re.search("Here|moon|spiral|stripe|chessboard", other.text)
