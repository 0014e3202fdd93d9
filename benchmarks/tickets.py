"""Accuracy on real tickets as helpdesks export them, beside the same tickets as plain text.

    python benchmarks/tickets.py DATA/everyday/banking77.csv --every 6 [--embed]
    python benchmarks/tickets.py DATA/everyday/clinc150.csv --every 12 [--embed]

The file has the columns `text` and `label`, and `--every 6` takes every sixth class. The wrappings
are made up, and drawn at random. `--typed` compares the whole cells.
"""

import argparse
import html
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd

from sslviz.data import DEFAULT_MODEL, ImportOptions, prepare, table_from_frame
from sslviz.experiments.simulate import blank_labeler, simulate
from sslviz.features.pretrained import Pretrained

MARKUP = [
    "<p>{}</p>",
    '<div dir="ltr"><div class="mail_default" style="font-family:arial">{}</div><br></div>',
    '<table width="100%" cellpadding="0"><tbody><tr><td valign="top">{}</td></tr></tbody></table>',
    '<html><head><style>p {{margin: 0}}</style></head><body lang="EN-GB"><p class="MsoNormal">'
    '<span style="font-size:11.0pt">{}<o:p>&nbsp;</o:p></span></p></body></html>',
]
QUOTES = [
    "{}\n\nOn Mon, 3 Mar 2025, Support wrote:\n> {}",
    "{}\n\nAm 03.03.2025 um 09:14 schrieb Support <help@example.com>:\n> {}",
    "{}\n\n-----Original Message-----\nFrom: Support\nSent: 3 March 2025 09:14\nSubject: Hi\n\n{}",
]
FOOTERS = [
    "This message is confidential and meant only for its addressee. If that is not you, delete it.",
    "Sent from my phone",
    "Please think of the environment before you print this message.",
    "Kind regards,\nThe accounts team\nExample Ltd, 1 High Street",
]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--every", type=int, default=6)
    parser.add_argument("--embed", action="store_const", const=DEFAULT_MODEL)
    parser.add_argument("--typed", dest="text", action="store_const", const="typed")
    parser.add_argument("--budgets", type=int, nargs="+", default=[20, 50])
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--forms", nargs="+", help="by default, all")
    args = parser.parse_args()
    tickets = pd.read_csv(args.file)
    tickets = tickets[tickets.label.isin(sorted(set(tickets.label))[:: args.every])]
    scores = []
    with embedding_once():
        for seed in range(args.seeds):
            for name, columns in forms(tickets, np.random.default_rng(seed)).items():
                if name in (args.forms or [name]):
                    frame = tickets[["text", "label"]].assign(**columns)
                    scores += [(name, *point) for point in run(frame, args, seed)]
    table = pd.DataFrame(scores, columns=["form", "answers", "accuracy"])
    print(table.pivot_table("accuracy", "form", "answers", sort=False).round(1))


def forms(tickets, rng):
    """The columns that make each form of the export. A quoted mail is another of the tickets."""
    texts, classes, count = list(tickets.text), pd.factorize(tickets.label)[0], len(tickets)
    unrelated = {"priority": rng.choice(["Low", "Normal", "High"], count)}
    teams = np.where(rng.random(count) < 0.9, classes % 4, rng.integers(4, size=count))
    return {
        "plain": {},
        "in markup": {"text": [rng.choice(MARKUP).format(html.escape(text)) for text in texts]},
        "above quotes": {
            "text": [rng.choice(QUOTES).format(t, rng.choice(texts).strip()) for t in texts]
        },
        "above footers": {"text": [f"{text}\n\n{rng.choice(FOOTERS)}" for text in texts]},
        "unrelated column": unrelated,
        "five unrelated": unrelated | {f"x{i}": rng.lognormal(size=count) for i in range(4)},
        "telling column": {"team": np.array(["North", "East", "South", "West"])[teams]},
    }


def run(frame, args, seed):
    options = ImportOptions(label_column="label", embed=args.embed, text=args.text)
    data = prepare(table_from_frame(frame), options)
    for point in simulate(blank_labeler(data, seed), data.labels, args.budgets):
        yield point.budget, 100 * point.accuracy


def embedding_once():
    """Spare the model the lists of texts that it has seen."""
    embed, seen = Pretrained.embed, {}

    def remembered(encoder, files, items, progress):
        if (key := tuple(items)) not in seen:
            seen[key] = embed(encoder, files, items, progress)
        return seen[key].copy()

    return patch.object(Pretrained, "embed", remembered)


if __name__ == "__main__":
    main()
