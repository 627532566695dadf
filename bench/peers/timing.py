"""What the Python peers share: the packed ratings, and the repetition rule of ../timing.ts."""

import json
import sys
from statistics import median
from time import perf_counter

import numpy as np

MOST_RUNS = 9
BUDGET_SECONDS = 1.5


def load(path):
    return np.fromfile(path, dtype=[("user", "i4"), ("item", "i4"), ("rating", "f4")])


def timed(call, budget=BUDGET_SECONDS):
    """The median milliseconds of a call, and what it last returned."""
    start, times = perf_counter(), []
    while not times or (len(times) < MOST_RUNS and perf_counter() - start < budget):
        began = perf_counter()
        value = call()
        times.append(1000 * (perf_counter() - began))
    return median(times[1:] or times), value


def serve(jobs):
    """Runs the job named on the command line, with JSON in and out."""
    print(json.dumps(jobs[sys.argv[1]](**json.loads(sys.argv[2])), default=float))
