import pytest
from hypothesis import given
from hypothesis import strategies as st

from sslviz.llm.reading import ReplyReader
from sslviz.log.classes import LabelClass
from sslviz.log.schema import Schema
from sslviz.log.settings import Settings

NAMES = ["spam", "not spam", "card_lost", "hid", "hId", "1", "-1", "a, b", "?"]


def read(reply, has_tags=False):
    classes = {id: LabelClass(id, name, "Ads." * (id == 0)) for id, name in enumerate(NAMES)}
    ids = ReplyReader(Schema(1, Settings(), classes, has_tags=has_tags)).ids(reply)
    return None if ids is None else [NAMES[id] for id in ids]


@pytest.mark.parametrize(
    ("reply", "name"),
    [
        *((name, name) for name in NAMES),
        (' "Spam". ', "spam"),
        ("**Not spam**", "not spam"),
        ("Card lost", "card_lost"),
        ("**Label:** spam", "spam"),
        ("- spam: Ads.", "spam"),
        ('```json\n{"label": "not spam"}\n```', "not spam"),
        ('{"class": -1}', "-1"),
        ("spam\n\nIt sells pills.", "spam"),
        ("<think>\nspam\n</think>\nnot spam", "not spam"),
        ("The message is not spam.", "not spam"),
        ('The best label is: "spam"', "spam"),
        ("This is certainly no spam", None),
        ("It is not card_lost", None),
        ("I doubt that this is spam", None),
        ("<think>\nspam\n", None),
        ("spam\nnot spam", None),
        ('["spam", "hid"]', None),
        ("HID", None),
        ("ham", None),
        ("", None),
        pytest.param("[" * 100_000, None, id="deep"),
    ],
)
def test_a_reply_names_one_class_or_none(reply, name):
    assert read(reply) == (name and [name])


@pytest.mark.parametrize(
    ("reply", "names"),
    [
        ('["Card lost", "spam", "made up"]', ["spam", "card_lost"]),
        ("spam; hid", ["spam", "hid"]),
        ("Tags:\n- a, b\n- spam", ["spam", "a, b"]),
        ('{"tags": []}', []),
        ("[]", []),
        ("None.", []),
        ('["made up"]', None),
        ("I cannot help with that.", None),
        ("", None),
    ],
)
def test_a_reply_names_tags_or_says_that_none_applies(reply, names):
    assert read(reply, has_tags=True) == names


@given(st.text('spam not[]{}":,\n1<>/think`'), st.booleans())
def test_whatever_is_read_is_spelled_in_the_reply(reply, has_tags):
    assert all(name in reply.casefold() for name in read(reply, has_tags) or ())
