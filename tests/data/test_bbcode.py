"""A forum's markup is read as a helpdesk's is."""

from sslviz.features.cleaning.markup import displayed, is_html
from sslviz.features.cleaning.replies import own_words

POST = '[color=#333][b]Is 1 < 2?[/b][/color]\n[quote="Support"]Your card is on its way.[/quote]'


def test_a_post_is_its_own_words():
    assert is_html([POST] * 3)
    assert own_words(displayed(POST)) == "Is 1 < 2?"


def test_brackets_in_prose_stay():
    text = "See [b] and a[i], or [/ 3]"
    assert displayed(text) == text and not is_html([text] * 3)
