"""The peak memory of `sslviz predict` as its Parquet file grows, beside pandas reading the file."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from measuring import clusters, timed

from sslviz.data import prepare, table_from_frame
from sslviz.models import SSLMLPClassifier
from sslviz.models.field_model import FieldModel
from sslviz.models.model_file import Model, save_model

GROUP = 100_000


def run(*arguments):
    """The peak gigabytes of one Python process."""
    process = subprocess.Popen([sys.executable, *map(str, arguments)], stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, arguments
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[1_000_000, 10_000_000])
    args = parser.parse_args()

    X, truth = clusters(GROUP, 10)
    frame = pd.DataFrame(X).add_prefix("x")
    dataset = prepare(table_from_frame(frame[:1000]))
    estimator = SSLMLPClassifier(graph_weight=0, random_state=0).fit(dataset.features, truth[:1000])
    group = pa.Table.from_pandas(frame)
    with tempfile.TemporaryDirectory() as folder:
        model, source, out = (Path(folder, name) for name in ("model", "in.parquet", "out.parquet"))
        classes = tuple(np.unique(truth).astype(str))
        parts = estimator.scaling_, estimator.network_
        save_model(
            Model(dataset.pipeline, {"label": FieldModel(classes, *parts, radius=1e9)}), model
        )
        peaks = []
        for rows in args.rows:
            with pq.ParquetWriter(source, group.schema) as writer:
                for _ in range(rows // GROUP):
                    writer.write_table(group)
            seconds, peak = timed(run, "-m", "sslviz", "predict", model, source, "-o", out)
            peer = run("-c", "import sys, pandas; pandas.read_parquet(sys.argv[1])", source)
            peaks.append(peak)
            print(
                f"{pq.read_metadata(out).num_rows:>11,} rows: {seconds:.0f} s, {peak:.2f} GB, "
                f"{peak / peaks[0]:.2f} times the first; pandas.read_parquet {peer:.2f} GB"
            )


if __name__ == "__main__":
    main()
