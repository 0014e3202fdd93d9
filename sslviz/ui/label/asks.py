"""A card asks about one item. It has an ask for each field, with what is predicted there."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from sslviz.log.one_tag import WITH
from sslviz.log.targets import AboutTag
from sslviz.loop.guesses import guesses_of_row
from sslviz.project import Snapshot
from sslviz.project.highlights import split_at, weighty_words
from sslviz.result import Result
from sslviz.tag_result import TagResult
from sslviz.ui import cards
from sslviz.ui.label.solved import Solved

LIKELIEST, LIKELIEST_TAGS = 5, 9

Card = dict[str, Any]


def asking_card(solved: Solved, row: int, fields: Iterable[int], *, blind: bool = False) -> Card:
    """Nothing in a blind card hints at a label."""
    if blind:
        asks = [_subject(id, solved.fields[id]) for id in fields]
        return cards.blind_card(solved.project.id, solved.snapshot.dataset, row) | {"asks": asks}
    card = cards.card(solved.project.id, solved.snapshot, row)
    return card | {"asks": [_ask(id, solved.fields[id], row, card["text"]) for id in fields]}


def _subject(field: int, snapshot: Snapshot) -> Card:
    """While the goal is about one tag, only that is asked."""
    target = snapshot.state.target
    return {"field": field, "only": target.tag if isinstance(target, AboutTag) else None}


def _ask(field: int, snapshot: Snapshot, row: int, text: str | None) -> Card:
    state = snapshot.state
    is_given = bool(state.labels[row] >= 0)
    ask = _subject(field, snapshot) | {"disputed": row in state.consensus.disputed}
    if text and not is_given:
        words = weighty_words(snapshot.dataset, snapshot.leading_classes, row, text)
        ask["pieces"] = split_at(text, words)
    if isinstance(snapshot, TagResult) and (tag := ask["only"]) is not None:
        both = _likeliest(snapshot.of_tag(tag), row)
        likeliest = [each | {"id": tag if each["id"] == WITH else -1} for each in both]
        return ask | {"likeliest": likeliest, "given": None, "guesses": []}
    if isinstance(snapshot, TagResult):
        return ask | _tags(snapshot, row) | {"given": is_given, "guesses": _guesses(snapshot, row)}
    copies = state.labels[snapshot.graph.node_of == snapshot.graph.node_of[row]]
    given = state.labels[row] if is_given else copies.max()
    said = {"likeliest": _likeliest(snapshot, row), "guesses": _guesses(snapshot, row)}
    return ask | said | {"given": None if given < 0 else int(given)}


def _tags(result: TagResult, row: int) -> Card:
    """The ticked tags come first among the likeliest."""
    ids, held, chances = result.state.tags, result.row_tags[row], result.row_chances[row]
    order = np.lexsort([-chances, ~held])[: LIKELIEST_TAGS * bool(result.reached[row])]
    likeliest = [{"id": int(ids[at]), "probability": float(chances[at])} for at in order]
    return {"likeliest": likeliest, "ticked": ids[held].tolist()}


def _likeliest(snapshot: Result, row: int) -> list[dict[str, Any]]:
    """The row's class comes first, even if a proof holds it against the model's later opinion."""
    if (first := int(snapshot.row_classes[row])) < 0:
        return []
    chances = {first: float(snapshot.row_confidence[row])}
    for id, chance in snapshot.beliefs.likeliest(snapshot.graph.node_of[row], LIKELIEST):
        chances.setdefault(id, chance)
    return [{"id": id, "probability": chance} for id, chance in chances.items()][:LIKELIEST]


def _guesses(snapshot: Snapshot, row: int) -> list[dict[str, Any]]:
    """Return the class, or the tags, that each column and each language model has guessed."""
    found = guesses_of_row(snapshot.dataset, snapshot.state, snapshot.models, row)
    return [{"by": str(who), "ids": ids} for who, ids in found.items()]
