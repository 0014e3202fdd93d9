"""This is the server's half of `web/explore/`: the rows of a lasso, a search or a class.

A set of rows or nodes comes as a bit for each, and a list goes as 32-bit numbers, both in base 64.
No reply holds a row that a blind question is waiting for, and no event labels one.
"""

import base64
from typing import Any

import numpy as np

from sslviz.arrays import Array
from sslviz.data import Dataset
from sslviz.errors import InputError
from sslviz.features.words import Words
from sslviz.log import Ledger, Log, actions
from sslviz.log.annotations import Annotation, Kind
from sslviz.log.conflicts import ROWS_CHANGED, Conflict
from sslviz.log.tag_values import as_set
from sslviz.project import Snapshot, search, topics
from sslviz.project.splitting import propose_parts, split_class
from sslviz.table.cells import spread
from sslviz.ui.cards import item_card
from sslviz.ui.exchange import OUTDATED, Event, chosen_class, index
from sslviz.ui.label.solved import Solved

Request = dict[str, Any]

SHORT_TEXT = 120
"""Where most texts have more characters, a page holds fewer."""
PART_WORDS = 5


def searching(solved: Solved, log: Log) -> dict[str, Any]:
    """Say by what, beside its words, a text can be found."""
    block = solved.snapshot.dataset.pipeline.text_block
    return {"findsBy": block and ("wording" if isinstance(block[0], Words) else "meaning")}


def group(solved: Solved, request: Request) -> dict[str, Any]:
    """Return a group's nodes, least sure first and given last, and their rows node by node."""
    snapshot, hidden = _current(solved, request), _hidden(solved)
    graph, rows = snapshot.graph, _found(snapshot, request, hidden)
    rows = rows[graph.node_of[rows] < len(solved.layout)]
    held, rows = int(np.count_nonzero(hidden[rows])), rows[~hidden[rows]]
    sure = snapshot.row_confidence[graph.first_row].astype(float)
    sure[graph.node_of[snapshot.state.labels >= 0]] = np.inf
    nodes, first, place, copies = np.unique(
        graph.node_of[rows], return_index=True, return_inverse=True, return_counts=True
    )
    order = np.lexsort([first, sure[nodes]])
    return {
        "nodes": _encoded(nodes[order]),
        "copies": _encoded(copies[order]),
        "rows": _encoded(rows[np.argsort(np.argsort(order)[place], kind="stable")]),
        # To count those of a class would tell which class is predicted for them.
        "held": 0 if "class" in request else held,
        "look": _look(snapshot.dataset, rows),
    }


def items(solved: Solved, request: Request) -> list[dict[str, Any] | None]:
    """Return cards, and None for a row that a blind question has begun to wait for."""
    dataset, hidden = _current(solved, request).dataset, _hidden(solved)
    rows = [index(row, len(hidden)) for row in request["rows"]]
    return [None if hidden[row] else item_card(solved.project.id, dataset, row) for row in rows]


def regions(solved: Solved, request: Request) -> list[dict[str, Any]]:
    snapshot = _current(solved, request)
    found = topics.topics(snapshot.dataset, snapshot.graph, solved.layout)
    return [topic._asdict() for topic in found]


def parts(solved: Solved, request: Request) -> dict[str, Any]:
    """Propose to split the `class` into `count`. Each part names its rows with a given label."""
    snapshot, id = _current(solved, request), request["class"]
    snapshot.state.find(id)
    if snapshot.state.has_tags or snapshot.state.tag is not None:
        raise InputError("A tag cannot be split. Add a narrower tag to some of its rows instead.")
    return _proposal(solved, snapshot.row_classes == id, request["count"])


def themes(solved: Solved, request: Request) -> dict[str, Any]:
    """Propose `count` themes among the rows that have no given label."""
    snapshot = _current(solved, request)
    graph = snapshot.graph
    free = ~graph.empty & (np.arange(graph.size) < len(solved.layout))
    free[graph.node_of[snapshot.state.labels >= 0]] = False
    return _proposal(solved, free[graph.node_of], request["count"])


def _proposal(solved: Solved, among: Array, count: int) -> dict[str, Any]:
    snapshot = solved.snapshot
    graph, dataset, labels = snapshot.graph, snapshot.dataset, snapshot.state.labels
    rows = np.flatnonzero(among & ~_hidden(solved))
    # A row with a given label stands for its copies.
    rows = rows[np.argsort(labels[rows] < 0, kind="stable")]
    nodes, first = np.unique(graph.node_of[rows], return_index=True)
    sampled = spread(len(nodes), topics.MOST_TEXTS)
    words = topics.WordCounts.of(dataset, rows[first[sampled]])

    def described(part: Array, examples: Array) -> dict[str, Any]:
        own = rows[np.isin(graph.node_of[rows], part)]
        shown = rows[first[np.searchsorted(nodes, examples)]]
        texts = np.flatnonzero(np.isin(nodes[sampled], part))
        return {
            "nodes": _encoded(part),
            "size": len(own),
            "given": _encoded(own[labels[own] >= 0]),
            "words": words.typical(texts, PART_WORDS) if words else [],
            "examples": [
                item_card(solved.project.id, dataset, row) | {"row": int(row)} for row in shown
            ],
        }

    proposed = propose_parts(snapshot, nodes, count)
    return {"parts": [described(*part) for part in proposed], "look": _look(dataset, rows)}


def label_ticked(solved: Solved, event: Event, ledger: Ledger) -> actions.Annotate:
    """Of the `rows`, one with a given label keeps it unless it is among those to `replace`.

    Those that were `shown` get an answer, and the others a bulk label. A tag is added, or taken
    away if `removing`, and nothing is said of the rows' other tags.
    """
    labels, size = ledger.state.labels, _size(solved, event, ledger)
    free = (labels < 0) | _bits(event["replace"], size)
    if not len(rows := np.flatnonzero(_bits(event["rows"], size) & free & ~_hidden(solved))):
        raise InputError("Nothing was changed: all of these were labeled or held back meanwhile.")
    (id, new), shown = chosen_class(event, ledger), _bits(event["shown"], size)[rows]
    by_kind = {Kind.answer: rows[shown], Kind.bulk: rows[~shown]}
    annotations = [
        _one_class(ledger, kind, some, id, removing=bool(event.get("removing")))
        for kind, some in by_kind.items()
        if len(some)
    ]
    return actions.Annotate(annotations, new)


def _one_class(ledger: Ledger, kind: Kind, rows: Array, id: int, removing: bool) -> Annotation:
    if not ledger.schema.has_tags:
        return Annotation(kind, rows, np.full(len(rows), id), overrules=True)
    sets = [0 if removing else as_set([id])] * len(rows)
    return Annotation(kind, rows, overrules=True, tags=sets, about=as_set([id]))


def split(solved: Solved, event: Event, ledger: Ledger) -> actions.Action | None:
    rows = _examples(solved, event, ledger)
    opened = np.flatnonzero(_bits(event["opened"], ledger.state.size))
    return split_class(event["class"], rows, event["names"], opened)(ledger)


def name_themes(solved: Solved, event: Event, ledger: Ledger) -> actions.Action | None:
    rows, (ids, new) = np.array(_examples(solved, event, ledger)), ledger.class_ids(event["names"])
    named = (_one_class(ledger, Kind.answer, rows[np.equal(ids, id)], id, False) for id in set(ids))
    return actions.Annotate(list(named), new)


def _examples(solved: Solved, event: Event, ledger: Ledger) -> list[int]:
    size = _size(solved, event, ledger)
    rows = [index(row, size) for row in event["rows"]]
    if len(rows) != len(event["names"]) or not all(isinstance(n, str) for n in event["names"]):
        raise InputError(OUTDATED)
    if _hidden(solved)[rows].any():
        raise Conflict("One of these examples is now held back for a random check.")
    return rows


def _found(snapshot: Snapshot, request: Request, hidden: Array) -> Array:
    """Return the rows that were asked for. Of those that are ranked, the closest come first."""
    graph = snapshot.graph
    if "class" in request:
        return np.flatnonzero(snapshot.has_class(request["class"]))
    if "words" in request:
        return np.flatnonzero(search.search(snapshot.dataset, request["words"]))
    if "lasso" in request:
        return np.flatnonzero(_bits(request["lasso"], graph.size)[graph.node_of])
    if "meaning" in request:
        nodes = search.by_meaning(snapshot.dataset, graph, request["meaning"], request["count"])
    elif hidden[index(request["like"], len(hidden))]:
        raise InputError(
            "This item is held back for a random check. Its neighbours would give it away."
        )
    else:
        nodes = search.like(graph, int(graph.node_of[request["like"]]), request["count"])
    rank = np.full(graph.size, -1)
    rank[nodes] = np.arange(len(nodes))
    rows = np.flatnonzero(rank[graph.node_of] >= 0)
    return rows[np.argsort(rank[graph.node_of[rows]], kind="stable")]


def _hidden(solved: Solved) -> Array:
    node_of = solved.snapshot.graph.node_of
    blind = [question.row for question in solved.questions if question.blind]
    hidden = [each.goals.hidden_rows() for each in solved.fields.values()]
    return np.any([*hidden, np.isin(node_of, node_of[blind])], axis=0)


def _look(dataset: Dataset, rows: Array) -> str:
    some = [dataset.item(row) for row in rows[spread(len(rows), 9)]]
    if any(item.picture or item.sound is not None for item in some):
        return "pictures"
    short = sum(item.text is not None and len(item.text) <= SHORT_TEXT for item in some)
    return "lines" if 2 * short > len(some) else "passages"


def _current(solved: Solved, request: Request) -> Snapshot:
    if request["points"] != solved.points:
        raise Conflict(ROWS_CHANGED)
    return solved.snapshot


def _size(solved: Solved, event: Event, ledger: Ledger) -> int:
    if _current(solved, event).state.additions != ledger.state.additions:
        raise Conflict(ROWS_CHANGED)
    return ledger.state.size


def _bits(text: str, count: int) -> Array:
    bits = np.frombuffer(base64.b64decode(text), np.uint8)
    return np.unpackbits(bits, count=count).astype(bool) if len(bits) else np.zeros(count, bool)


def _encoded(numbers: Array) -> str:
    return base64.b64encode(numbers.astype("<u4").tobytes()).decode()
