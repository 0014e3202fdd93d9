"""Is the confidence a probability? The expected calibration error, and the reliability diagram.

    python benchmarks/calibration.py DATA/suite/*.npz DATA/everyday/banking77.csv -o diagram.svg

Texts are embedded. The error is over the inferred rows, in ten bins of equal width.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from knowledge import load_labeled

from sslviz.experiments.simulate import blank_labeler, simulate

BINS, FEWEST_ROWS = 10, 30
SIDE, MARGIN = 300, 45


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--answers", type=int, default=100)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("-o", "--output", type=Path, help="an SVG file for the diagram")
    args = parser.parse_args()
    tables = []
    for path in args.files:
        data = load_labeled(path)
        data = load_labeled(path, embed=True) if data.pipeline.text_block else data
        for seed in range(args.seeds):
            labeler = blank_labeler(data, seed)
            list(simulate(labeler, data.labels, [args.answers]))
            tables.append(
                judged(labeler.predictions(), data.labels).assign(data=path.stem, seed=seed)
            )
    report(pd.concat(tables), args.output)


def judged(predictions, truth):
    rows = predictions.assign(right=predictions.label == truth)[predictions.source == "propagated"]
    return rows.assign(bin=np.minimum(rows.confidence * BINS // 1, BINS - 1))


def report(rows, output):
    runs = ["data", "seed"]
    gaps = (rows.confidence - rows.right).groupby([rows.data, rows.seed, rows.bin]).sum().abs()
    table = rows.groupby(runs)[["confidence", "right"]].mean()
    table["error"] = gaps.groupby(runs).sum() / rows.groupby(runs).size()
    table = table.groupby("data").mean()
    table.loc["mean"] = table.mean()
    print(table.to_string(float_format="%.3f"))
    if output:
        output.write_text(diagram(rows))


def diagram(rows):
    """A faint line for each data set, and a strong one for all their rows."""
    marks = [f'<rect width="{SIDE + 60}" height="{SIDE + 60}" fill="white"/>']
    marks.append(line([(0, 1), (0, 0), (1, 0)], 'stroke="#444"'))
    marks.append(line([(0, 0), (1, 1)], 'stroke="#444" stroke-dasharray="4"'))
    marks += [line(curve(each), 'stroke="#b8c4d6"') for _, each in rows.groupby("data")]
    marks.append(line(curve(rows), 'stroke="#1f5fbf" stroke-width="3"'))
    for tick in (0, 0.5, 1):
        x, y = place(tick, tick)
        marks += [text(x, SIDE + 31, f"{tick:g}"), text(MARGIN - 14, y + 4, f"{tick:g}")]
    marks.append(text(MARGIN + SIDE / 2, SIDE + 50, "Confidence"))
    marks.append(
        f'<g transform="rotate(-90)">{text(-15 - SIDE / 2, 14, "Share that is right")}</g>'
    )
    size = f'width="{SIDE + 60}" height="{SIDE + 60}"'
    style = 'font-family="sans-serif" font-size="13" text-anchor="middle"'
    return "\n".join(
        [f'<svg xmlns="http://www.w3.org/2000/svg" {size} {style}>', *marks, "</svg>\n"]
    )


def curve(rows):
    bins = rows.groupby("bin")
    return bins[["confidence", "right"]].mean()[bins.size() >= FEWEST_ROWS].to_numpy()


def place(x, y):
    return round(MARGIN + SIDE * x), round(15 + SIDE * (1 - y))


def line(points, style):
    places = " ".join("{},{}".format(*place(*point)) for point in points)
    return f'<polyline points="{places}" fill="none" {style}/>'


def text(x, y, words):
    return f'<text x="{x:g}" y="{y:g}">{words}</text>'


if __name__ == "__main__":
    main()
