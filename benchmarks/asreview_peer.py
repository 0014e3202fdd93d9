"""ASReview's default model on one review. `finding.py` runs this with ASReview's own Python.

Reads {"file", "hits", "starts", "needed"} as JSON, and prints for each start how many rows had
been read at each of the first `needed` hits.
"""

import json
import sys

import numpy as np
import pandas as pd
from asreview import ActiveLearningCycle
from asreview.models.models import get_ai_config


def main():
    task = json.load(sys.stdin)
    records = pd.read_csv(task["file"], keep_default_na=False)[["title", "abstract"]]
    is_hit = np.isin(np.arange(len(records)), task["hits"]).astype(int)
    cycle = ActiveLearningCycle.from_meta(get_ai_config("elas_u4")["value"])
    X = cycle.transform(records)
    reads = []
    for read in task["starts"]:
        while is_hit[read].sum() < task["needed"]:
            unread = np.setdiff1d(np.arange(len(records)), read)
            cycle.fit(X[read], is_hit[read])
            read.append(unread[cycle.rank(X[unread])[0]])
        reads.append((np.flatnonzero(is_hit[read]) + 1).tolist())
    print(json.dumps(reads))


if __name__ == "__main__":
    main()
