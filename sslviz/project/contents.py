"""A project's contents are its rows, and what is made of them alone: the graph and the map."""

from collections.abc import Sequence
from functools import partial
from threading import Event, Lock, Thread
from typing import Any

import numpy as np
import pandas as pd

from sslviz import arrays
from sslviz.arrays import Array
from sslviz.data import Dataset, followed_by, pack, unpack
from sslviz.errors import InputError, StorageError
from sslviz.graph import Graph, GraphSettings, build_graph
from sslviz.graph.growing import grow_graph
from sslviz.graph.layout import pca_layout, umap_layout
from sslviz.log import Labeling
from sslviz.log.classes import LabelClass
from sslviz.log.tag_values import as_set
from sslviz.loop.features import encode_texts
from sslviz.progress import Cancelled, until
from sslviz.project.index import with_index
from sslviz.result import Result
from sslviz.store import Store, records
from sslviz.table.tag_cells import distinct_names, names_in

NICENESS = 10
"""Labeling goes on while UMAP runs, and matters more."""


class KnownAnswers:
    """A sample knows its answers. It starts with their classes or tags in order, which sets IDs.

    If a field of classes was turned into tags, each row's class is its only tag.
    """

    def __init__(self, answers: Array, names: Sequence[str] | None = None) -> None:
        self.names = sorted(distinct_names(answers)) if names is None else list(names)
        ids = {name: id for id, name in enumerate(self.names)}
        self._places, distinct = pd.factorize(answers)
        self._sets = [[ids[name] for name in names_in(each)] for each in distinct]

    def of(self, row: int, state: Labeling) -> Any:
        """Return the name that the row's class now has, or its first if the class was deleted.

        In a field of tags, return a list of names, without those that were deleted.
        """
        ids = self._sets[self._places[row]]
        if state.has_tags:
            return list(dict.fromkeys(now.name for id in ids if (now := self._now(id, state))))
        now = state.by_id.get(state.successor(ids[0]))
        return now.name if now else self.names[ids[0]]

    def accuracy(self, result: Result) -> float:
        """Return the share of the rows that are right, which with tags means right in all."""
        state = result.state
        now = [getattr(self._now(id, state), "id", -2) for id in range(len(self.names))]
        if state.has_tags:
            sets = (as_set(now[id] for id in ids if now[id] >= 0) for ids in self._sets)
            right = np.fromiter(sets, object)
        else:
            right = np.array([now[ids[0]] for ids in self._sets])
        return float(np.mean(right[self._places] == result.row_classes))

    def of_tag(self, tag: int, state: Labeling) -> "KnownAnswers | None":
        """Return the answers in the view of one tag, unless a person has added that tag."""
        own = {id for id in range(len(self.names)) if self._now(id, state) is state.by_id[tag]}
        applies = np.array([int(not own.isdisjoint(ids)) for ids in self._sets])
        names = [f"not {state.by_id[tag].name}", str(state.by_id[tag].name)]
        return KnownAnswers(np.array(names, object)[applies[self._places]], names) if own else None

    def _now(self, id: int, state: Labeling) -> LabelClass | None:
        return state.by_id.get(state.successor(id)) or state.by_name.get(self.names[id])


class Contents:
    """The first rows are followed by those that the entries numbered `additions` brought.

    Each addition has its own folders in the file, so undoing it finds everything as it was.
    """

    def __init__(self, store: Store, first: Dataset, additions: tuple[int, ...]) -> None:
        self.store, self.additions = store, additions
        self._latest = max(additions, default=0)
        self.dataset, self._sizes = first, {0: len(first)}
        for number in additions:
            self.dataset = followed_by(self.dataset, stored_dataset(store, number))
            self._sizes[number] = len(self.dataset)
        self._fields: dict[int, tuple[Dataset, KnownAnswers | None]] = {}
        self._map: Map | None = None
        self._graph: tuple[GraphSettings, Graph] | None = None
        self._building, self._mapping, self.stopping = Lock(), Lock(), Event()

    def of_field(self, field: int) -> tuple[Dataset, KnownAnswers | None]:
        """Return the rows with what they bring to this field, and a sample's answers to it."""
        if field not in self._fields:
            dataset = self.dataset.of_field(field)
            known = None if dataset.answers is None else KnownAnswers(dataset.answers)
            self._fields.setdefault(field, (dataset, known))
        return self._fields[field]

    @property
    def has_map(self) -> bool:
        with self.store.reading() as file:
            return file.holds(_folder("map", self._latest)) or self.dataset.layout is not None

    def graph(self, settings: GraphSettings) -> Graph:
        with self._building:
            if not self._graph or self._graph[0] != settings:
                self._graph = settings, self._graph_up_to(list(self._sizes), settings)
            return self._graph[1]

    def _graph_up_to(self, additions: list[int], settings: GraphSettings) -> Graph:
        """Added rows are inserted, so the points of earlier ones are the same whatever follows."""
        folder, rows = _folder("graph", additions[-1]), slice(self._sizes[additions[-1]])
        features = self.dataset.features
        features = features if rows.stop == features.shape[0] else features[rows]
        with self.store.decoding():
            graph = records.decode_graph(self.store.parts(folder), features, settings)
        if graph:
            return graph
        if earlier := additions[:-1]:
            before = self._graph_up_to(earlier, settings)
            graph = grow_graph(before, features, settings, empty=self.dataset.empty[rows])
        else:
            empty, progress = self.dataset.empty[rows], until(self.stopping)
            graph = build_graph(features, settings, empty=empty, progress=progress)
        self.store.write(folders={folder: records.encode_graph(graph, settings)})
        return graph

    def encode(self, texts: Sequence[str]) -> list[Array | None]:
        """Return the vectors of class names. A model's are kept, so reopening needs no model."""
        if not isinstance(self.dataset.features, np.ndarray):
            return encode_texts(self.dataset, texts)
        with self.store.decoding():
            stored = self.store.parts("names")
            kept = {text: arrays.from_bytes(part)["vector"] for text, part in stored.items()}
        missing = [text for text in texts if text not in kept]
        made = zip(missing, encode_texts(self.dataset, missing) if missing else [], strict=True)
        if new := {text: vector for text, vector in made if vector is not None}:
            parts = {text: arrays.to_bytes({"vector": vector}) for text, vector in new.items()}
            with self.store.writing() as file:
                file.put(folders={"names": file.parts("names") | parts})
        return [kept.get(text, new.get(text)) for text in texts]

    def map(self, graph: Graph) -> "Map":
        with self._mapping, self.store.decoding():
            folder = _folder("map", self._latest)
            shipped = self.dataset.layout
            self._map = self._map or StoredMap(self.store, folder, graph, shipped, self.stopping)
            return self._map


class Shelf:
    """It holds the contents that belong to the project's present rows, for all its fields."""

    def __init__(self, store: Store, first: Dataset, additions: tuple[int, ...]) -> None:
        self._store, self._first, self._opening = store, first, Lock()
        self._contents = Contents(store, first, additions)

    def contents(self, additions: tuple[int, ...]) -> Contents:
        with self._opening:
            if additions != self._contents.additions:
                self._contents.stopping.set()
                self._contents = Contents(self._store, self._first, additions)
            return self._contents

    def stop(self) -> None:
        self._contents.stopping.set()


class Map:
    def __init__(self, layout: Array) -> None:
        self.layout = layout  # (m, 2) by node
        self.problem: str | None = None

    @property
    def drawing(self) -> bool:
        return False

    def redraw(self, graph: Graph) -> None:
        """A fixed map stays as it is."""


class StoredMap(Map):
    """It has the stored layout, else that which came with the data, else PCA until UMAP is done."""

    def __init__(
        self, store: Store, folder: str, graph: Graph, shipped: Array | None, stop: Event
    ) -> None:
        self._store, self._folder, self._stop = store, folder, stop
        self._drawing: Thread | None = None
        self.problem = None
        stored = store.parts(folder)
        layout = arrays.from_bytes(stored["arrays"])["layout"] if stored else None
        if layout is not None and len(layout) == graph.size:
            self.layout = layout
        elif shipped is not None:
            self.layout = shipped[graph.first_row]
        else:
            self.layout = pca_layout(graph)
            self.redraw(graph)

    @property
    def drawing(self) -> bool:
        return self._drawing is not None and self._drawing.is_alive()

    def redraw(self, graph: Graph) -> None:
        """Lay out `graph` with UMAP in the background, unless that is already under way."""
        if not self.drawing:
            self.problem = None
            self._drawing = Thread(target=self._draw, args=[graph], daemon=True)
            self._drawing.start()

    def _draw(self, graph: Graph) -> None:
        try:
            self.layout = umap_layout(graph, progress=until(self._stop), niceness=NICENESS)
            self._store.write(folders={self._folder: packed_layout(self.layout)})
        except Cancelled:
            pass
        except (RuntimeError, InputError, StorageError) as error:
            self.problem = str(error)


def packed(
    dataset: Dataset, graph: Graph | None, settings: GraphSettings
) -> dict[str, dict[str, bytes]]:
    """Pack some rows and the graph of all rows so far, by the kind of folder that each goes in."""
    return {"data": pack(dataset), "graph": records.encode_graph(graph, settings) if graph else {}}


def packed_layout(layout: Array) -> dict[str, bytes]:
    return {"arrays": arrays.to_bytes({"layout": layout})}


def stored_dataset(store: Store, addition: int = 0) -> Dataset:
    """Its pictures stay in the file until they are shown."""
    folder = _folder("data", addition)
    with store.reading() as file:
        parts = file.parts(folder, without="pictures")
    dataset = unpack(parts, partial(store.stretch, folder, "pictures"))
    return dataset if addition else with_index(dataset, store)


def in_folders(parts: dict[str, dict[str, bytes]], addition: int) -> dict[str, dict[str, bytes]]:
    return {_folder(kind, addition): each for kind, each in parts.items()}


def _folder(kind: str, addition: int) -> str:
    return f"{kind}/{addition}" if addition else kind
