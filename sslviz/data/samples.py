"""This module has the samples, which are data with known answers to try sslviz on."""

from dataclasses import dataclass, replace

import numpy as np

from sslviz import paths
from sslviz.data.choices import ImportOptions
from sslviz.data.dataset import Dataset
from sslviz.data.prepare import prepare
from sslviz.errors import check_choice
from sslviz.io import downloads
from sslviz.io.class_list import read_classes
from sslviz.io.read import read_table
from sslviz.io.roles import Role
from sslviz.progress import Progress, part, silent

FOLDER = paths.BUNDLED / "sample_data"


@dataclass(frozen=True)
class Sample:
    title: str
    description: str
    credit: str
    downloads: bool = False
    tags: str = ""
    """A sample with tags lists them in this file."""


SAMPLES = {
    "digits": Sample(
        "Handwritten digits",
        "1,797 small pictures of the digits 0 to 9.",
        "Alpaydin and Kaynak, UCI Machine Learning Repository",
    ),
    "pendigits": Sample(
        "Pendigits",
        "10,992 digits written on a tablet, each as eight points along the pen's path.",
        "Alpaydin and Alimoglu, UCI Machine Learning Repository",
    ),
    "vehicle": Sample(
        "Vehicle silhouettes",
        "846 outlines of four vehicles, by 18 measures of shape. The classes overlap.",
        "Turing Institute, Glasgow, UCI Machine Learning Repository",
    ),
    "japanese-vowels": Sample(
        "Japanese Vowels",
        "640 moments of speech, each from one of nine speakers.",
        "Kudo, Toyama and Shimbo, UCI Machine Learning Repository",
    ),
    "penguins": Sample(
        "Penguins",
        "344 penguins of three species, in a table with categories and gaps.",
        "Gorman and Palmer Station LTER; packaged by Horst, Hill and Gorman",
    ),
    "moons": Sample(
        "Two moons",
        "600 points on two interlocking arcs, which two labels can tell apart.",
        "Generated with scikit-learn",
    ),
    "sounds": Sample(
        "Six sounds",
        "120 short clips of bells, birds, drums, horns, plucked strings and sirens.",
        "Synthesized by sslviz",
    ),
    "messages": Sample(
        "Support messages",
        "400 messages to an online shop, each with any number of ten tags.",
        "Written and labelled by a language model, for sslviz",
        tags="messages-tags.txt",
    ),
    "mnist": Sample(
        "MNIST digits",
        "70,000 pictures of handwritten digits. An 11 MB download.",
        "LeCun, Cortes and Burges",
        downloads=True,
    ),
    "pc-vs-mac": Sample(
        "PC vs Mac",
        "1,945 newsgroup posts about PC or Mac hardware. A 14 MB download.",
        "Ken Lang's 20 Newsgroups",
        downloads=True,
    ),
}

_FILES = {"digits": "digits.npz", "sounds": "sounds.zip"}
_DOWNLOADED = {"mnist": downloads.mnist, "pc-vs-mac": downloads.pc_vs_mac}


def load_sample(name: str, *, progress: Progress = silent) -> Dataset:
    """Load a sample with no labels yet. Its answers are kept apart, and are no column of it."""
    check_choice("sample", name, SAMPLES)
    if name in _DOWNLOADED:
        table = _DOWNLOADED[name](part(progress, 0, 0.8))
    else:
        table = read_table(FOLDER / _FILES.get(name, f"{name}.csv"))
    # The papers compare whole posts, and in a newsgroup the quotations carry the topic.
    options, column = ImportOptions(label_column="label", text="typed"), "label"
    if tags := SAMPLES[name].tags:
        column, classes = "tags", read_classes(FOLDER / tags)
        options = ImportOptions(fields={column: Role.tags}, classes=classes, text="typed")
    dataset = prepare(table, options, progress=part(progress, 0.8, 1))
    layout = FOLDER / "layouts" / f"{name}.npy"
    return replace(
        dataset,
        name=SAMPLES[name].title,
        table=replace(table, frame=table.frame.drop(columns=column), originals=None),
        roles={other: role for other, role in dataset.roles.items() if other != column},
        labels=np.full(len(table), None, object),
        answers=dataset.labels,
        layout=np.load(layout) if layout.exists() else None,
    )
