"""This module downloads the samples that are too large to ship, and checks their hashes."""

import hashlib
import http.client
import io
import re
import tarfile
import urllib.request
from pathlib import PurePosixPath
from typing import NamedTuple

import numpy as np
import pandas as pd

from sslviz import paths
from sslviz.errors import InputError
from sslviz.io.saving import replacing
from sslviz.progress import Progress
from sslviz.table import limits
from sslviz.table.table import Table

MOST_BYTES = 50_000_000
TIMEOUT_SECONDS = 30
"""A download is given up after this much silence."""


class Remote(NamedTuple):
    file: str
    url: str
    sha256: str


MNIST = Remote(
    "mnist.npz",
    "https://storage.googleapis.com/tensorflow/tf-keras-datasets/mnist.npz",
    "731c5ac602752760c8e48fbffcf8c3b850d9dc2a2aedcf2cc48468fc17b673d1",
)
NEWSGROUPS = Remote(
    "20news-bydate.tar.gz",
    "https://ndownloader.figshare.com/files/5975967",
    "8f1b2514ca22a5ade8fbb9cfa5727df95fa587f4c87b786e15c759fa66d95610",
)

_GROUPS = {"comp.sys.ibm.pc.hardware": "pc", "comp.sys.mac.hardware": "mac"}
_ADDRESS = re.compile(r"[^\s@]+@\S+")


def mnist(progress: Progress) -> Table:
    with np.load(io.BytesIO(fetch(MNIST, progress)), allow_pickle=False) as arrays:
        X, y = (np.concatenate([arrays[f"{a}_train"], arrays[f"{a}_test"]]) for a in "xy")
    return Table("mnist", pd.DataFrame({"label": y}), X)


def pc_vs_mac(progress: Progress) -> Table:
    posts = {}
    with tarfile.open(fileobj=io.BytesIO(fetch(NEWSGROUPS, progress))) as archive:
        for member in archive:
            label = _GROUPS.get(PurePosixPath(member.name).parent.name)
            if label and member.isfile() and (file := archive.extractfile(member)):
                progress(1.0, "Unpacking")
                posts[member.name] = _anonymous(file.read().decode("latin-1")), label
    # The archive is sorted by group, and a row's number must not give its answer away.
    names = np.random.default_rng(0).permutation(sorted(posts))
    return Table("pc-vs-mac", pd.DataFrame([posts[n] for n in names], columns=["text", "label"]))


def _anonymous(post: str) -> str:
    """Return the subject and the body, without the other headers or any e-mail address."""
    headers, _, body = post.partition("\n\n")
    subject = [line for line in headers.split("\n") if line.startswith("Subject:")]
    return _ADDRESS.sub("", "\n\n".join([*subject, body])).strip()


def fetch(remote: Remote, progress: Progress) -> bytes:
    limits.check_unconfined("download a sample")
    path = paths.cache() / "samples" / remote.file
    if path.is_file() and _is_whole(content := path.read_bytes(), remote):
        return content
    remedy = f"Try again, or save {remote.url} as {path}."
    try:
        content = _download(remote.url, progress)
        path.parent.mkdir(parents=True, exist_ok=True)
    except (OSError, http.client.HTTPException) as error:
        raise InputError(f"Cannot download {remote.file}: {error}. {remedy}") from error
    if not _is_whole(content, remote):
        raise InputError(f"The download of {remote.file} is not the file expected. {remedy}")
    with replacing(path) as file:
        file.write(content)
    return content


def _download(url: str, progress: Progress) -> bytes:
    progress(0.0, "Downloading")
    content = bytearray()
    with urllib.request.urlopen(url, timeout=TIMEOUT_SECONDS) as response:
        size = response.length or MOST_BYTES
        while len(content) <= MOST_BYTES and (block := response.read(1 << 16)):
            content += block
            progress(min(1.0, len(content) / size), "Downloading")
    return bytes(content)


def _is_whole(content: bytes, remote: Remote) -> bool:
    return hashlib.sha256(content).hexdigest() == remote.sha256
