"""The ALS of the `implicit` library, on the CPU."""

import warnings
from functools import cache

import implicit
import numpy as np
from implicit.cpu.als import AlternatingLeastSquares
from implicit.evaluation import ndcg_at_k, train_test_split
from logs import COUNT, Log
from scipy.sparse import diags
from threadpoolctl import threadpool_limits
from timing import BUDGET_SECONDS, serve, timed

warnings.simplefilter("ignore")

GRID = {"alpha": (1, 3, 10, 30, 100), "regularization": (0.01, 1, 10, 30, 100, 300, 1000), "factors": (32, 64, 128)}
START = {"alpha": 10, "regularization": 100, "factors": 64}
INSTALLED = {"alpha": 1, "regularization": 0.01, "factors": 64}
VALIDATED_USERS = 5000


def fit(matrix, settings):
    """It has threads of its own, and asks that BLAS then have one."""
    with threadpool_limits(1, "blas"):
        model = AlternatingLeastSquares(random_state=0, **settings)
        model.fit(matrix, show_progress=False)
    return model


def recommend(model, matrix, rows, blas_threads=None):
    with threadpool_limits(blas_threads, "blas"):
        return model.recommend(rows, matrix[rows], N=COUNT)[0]


def time_lists(model, matrix):
    """Everyone's lists, with or without BLAS's threads, whichever is faster on the first users."""
    everyone = np.arange(matrix.shape[0])
    threads = min((1, None), key=lambda threads: timed(lambda: recommend(model, matrix, everyone[:1000], threads), 0.2)[0])
    return timed(lambda: recommend(model, matrix, everyone, threads))[0]


def als(train, test, lists, settings, whole=False):
    """The time of a fit, and with `whole` also those of reading and of everyone's lists."""
    read_ms, log = timed(lambda: Log(train), BUDGET_SECONDS if whole else 0)
    ms, model = timed(lambda: fit(log.matrix, settings))
    log.write_lists(test, lists, lambda rows: recommend(model, log.matrix, rows))
    return {"ms": ms, "readMs": read_ms, "listsMs": time_lists(model, log.matrix) if whole else None}


def tune(train):
    """Climbs the grid, one setting at a time, on a tenth of the training pairs. The test set is never seen."""
    matrix = Log(train).matrix
    kept, hidden = train_test_split(matrix, 0.9, random_state=0)
    sampled = np.arange(matrix.shape[0]) % -(-matrix.shape[0] // VALIDATED_USERS) == 0
    hidden = (diags(sampled.astype(np.float32)) @ hidden).tocsr()
    hidden.eliminate_zeros()

    @cache
    def score(**settings):
        return ndcg_at_k(fit(kept, settings), kept, hidden, K=COUNT, show_progress=False)

    def climb(best):
        for name, values in GRID.items():
            for step in (1, -1):
                while 0 <= (place := values.index(best[name]) + step) < len(values):
                    trial = {**best, name: values[place]}
                    if score(**trial) <= score(**best):
                        break
                    best = trial
        return best

    best = climb(START)
    if score(**INSTALLED) > score(**best):
        best = climb(INSTALLED)
    return {"settings": best, "fits": score.cache_info().currsize}


serve({"als": als, "tune": tune, "versions": lambda: {"implicit": implicit.__version__}})
