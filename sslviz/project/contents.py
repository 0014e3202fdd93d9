"""A project's rows, and what is made of them alone: the graph and the map."""

from collections.abc import Sequence
from functools import partial
from threading import Event, Lock, Thread

import numpy as np

from sslviz import arrays
from sslviz.arrays import Array
from sslviz.data import Dataset, pack, unpack
from sslviz.errors import InputError, StorageError
from sslviz.graph import Graph, GraphSettings, build_graph
from sslviz.graph.growing import grow_graph
from sslviz.graph.layout import pca_layout, umap_layout
from sslviz.loop import Result
from sslviz.loop.knowledge import encode_texts
from sslviz.progress import Cancelled, until
from sslviz.project.snapshot import KnownAnswers, Snapshot
from sslviz.store import Store, records

NICENESS = 10
"""Labeling goes on while UMAP runs, and matters more."""


class Contents:
    """The first rows, followed by those that the entries numbered `additions` brought.

    Each addition has its own folders in the file, so undoing it finds everything as it was.
    """

    def __init__(self, store: Store, first: Dataset, additions: tuple[int, ...]) -> None:
        self._store, self.additions = store, additions
        self._latest = max(additions, default=0)
        self.dataset, self._sizes = first, {0: len(first)}
        for number in additions:
            self.dataset = self.dataset.followed_by(stored_dataset(store, number))
            self._sizes[number] = len(self.dataset)
        known = self.dataset.answers
        self.answers = None if known is None else KnownAnswers(known)
        self._map: Map | None = None
        self._mapping, self.stopping = Lock(), Event()

    @property
    def has_graph(self) -> bool:
        with self._store.reading() as file:
            return file.holds(_folder("graph", self._latest))

    def snapshot(self, result: Result) -> Snapshot:
        solved = result.ledger, result.graph, result.setup, result.beliefs
        return Snapshot(*solved, self.dataset, self.answers)

    def graph(self, settings: GraphSettings) -> Graph:
        return self._graph_up_to(list(self._sizes), settings)

    def _graph_up_to(self, additions: list[int], settings: GraphSettings) -> Graph:
        """Added rows are inserted, so the points of earlier ones are the same whatever follows."""
        folder, rows = _folder("graph", additions[-1]), slice(self._sizes[additions[-1]])
        features = self.dataset.features
        features = features if rows.stop == features.shape[0] else features[rows]
        with self._store.decoding():
            graph = records.decode_graph(self._store.parts(folder), features, settings)
        if graph:
            return graph
        if earlier := additions[:-1]:
            before = self._graph_up_to(earlier, settings)
            graph = grow_graph(before, features, settings, empty=self.dataset.empty[rows])
        else:
            empty, progress = self.dataset.empty[rows], until(self.stopping)
            graph = build_graph(features, settings, empty=empty, progress=progress)
        self._store.write(folders={folder: records.encode_graph(graph, settings)})
        return graph

    def encode(self, texts: Sequence[str]) -> list[Array | None]:
        """The vectors of class names. A model's are kept, so that reopening needs no model."""
        if not isinstance(self.dataset.features, np.ndarray):
            return encode_texts(self.dataset, texts)
        with self._store.decoding():
            stored = self._store.parts("names")
            kept = {text: arrays.from_bytes(part)["vector"] for text, part in stored.items()}
        missing = [text for text in texts if text not in kept]
        made = zip(missing, encode_texts(self.dataset, missing) if missing else [], strict=True)
        if new := {text: vector for text, vector in made if vector is not None}:
            parts = {text: arrays.to_bytes({"vector": vector}) for text, vector in new.items()}
            with self._store.writing() as file:
                file.put(folders={"names": file.parts("names") | parts})
        return [kept.get(text, new.get(text)) for text in texts]

    def map(self, graph: Graph) -> "Map":
        with self._mapping, self._store.decoding():
            folder = _folder("map", self._latest)
            shipped = self.dataset.layout
            self._map = self._map or Map(self._store, folder, graph, shipped, self.stopping)
            return self._map

    def close(self) -> None:
        """Stop the work in the background."""
        self.stopping.set()


class Map:
    """The stored layout, else the one that came with the data, else PCA until UMAP is done."""

    layout: Array  # (m, 2) by node

    def __init__(
        self, store: Store, folder: str, graph: Graph, shipped: Array | None, stop: Event
    ) -> None:
        self._store, self._folder, self._stop = store, folder, stop
        self._drawing: Thread | None = None
        self.problem: str | None = None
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
    """Some rows and the graph of all rows so far, by the kind of folder that each goes in."""
    return {"data": pack(dataset), "graph": records.encode_graph(graph, settings) if graph else {}}


def packed_layout(layout: Array) -> dict[str, bytes]:
    return {"arrays": arrays.to_bytes({"layout": layout})}


def stored_dataset(store: Store, addition: int = 0) -> Dataset:
    """Its pictures stay in the file until they are shown."""
    folder = _folder("data", addition)
    with store.reading() as file:
        parts = file.parts(folder, without="pictures")
    return unpack(parts, partial(store.stretch, folder, "pictures"))


def in_folders(parts: dict[str, dict[str, bytes]], addition: int) -> dict[str, dict[str, bytes]]:
    return {_folder(kind, addition): each for kind, each in parts.items()}


def _folder(kind: str, addition: int) -> str:
    return f"{kind}/{addition}" if addition else kind
