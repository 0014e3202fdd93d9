"""The time to read a large CSV, beside `pandas.read_csv`.

The file has a running number, an ID, a category, a quoted text, a sparse label, and numbers in all
other columns. pandas parses numbers as it reads, and we keep each cell as it was typed, so we are
timed twice: to the table, and on to the numbers. Exits 1 if either takes over twice pandas' time.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from sslviz.data import read_table

MOST_RATIO = 2.0


def write(path, rows, columns):
    rng = np.random.default_rng(0)
    remarks = [f'Order {n} came late, and was "fine"' for n in range(1000)]
    cells = {
        "row": np.arange(rows),
        "id": np.char.mod("C%07d", rng.permutation(rows)),
        "town": rng.choice(["Köln", "Nice", "York"], rows),
        "remark": pa.array(remarks).take(rng.integers(len(remarks), size=rows)),
        "label": rng.choice(["", "cat", "dog"], rows, p=[0.98, 0.01, 0.01]),
    }
    for index in range(columns - len(cells)):
        values = rng.standard_normal(rows).round(5)
        cells[f"x{index}"] = pa.array(values, mask=rng.random(rows) < 0.01 * (index % 2))
    csv.write_csv(pa.table(cells), path)


def on_one_thread(path):
    """From 3.1 on, pandas reads a path on several threads, and an open file as it did before."""
    with path.open("rb") as file:
        return pd.read_csv(file)


def with_numbers(path):
    table = read_table(path)
    return [table.numbers(name) for name in table.frame if name == "row" or name.startswith("x")]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--columns", type=int, default=30)
    parser.add_argument(
        "--cpu", action="store_true", help="count processor time, on a busy machine"
    )
    args = parser.parse_args()
    clock = time.process_time if args.cpu else time.perf_counter
    readers = {"pandas.read_csv": pd.read_csv, "on one thread": on_one_thread}
    readers |= {"the table": read_table, "and numbers": with_numbers}
    seconds = dict.fromkeys(readers, np.inf)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "large.csv")
        write(path, args.rows, args.columns)
        print(f"{args.rows:,} rows, {args.columns} columns, {path.stat().st_size / 1e6:.0f} MB")
        for _ in range(3):
            for name, read in readers.items():
                start = clock()
                read(path)
                seconds[name] = min(seconds[name], clock() - start)
    ratios = {name: taken / seconds["pandas.read_csv"] for name, taken in seconds.items()}
    for name in readers:
        print(f"{name:17}{seconds[name]:6.2f} s{ratios[name]:6.2f} ×")
    return int(max(ratios["the table"], ratios["and numbers"]) > MOST_RATIO)


if __name__ == "__main__":
    sys.exit(main())
