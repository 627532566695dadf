"""The jobs of SciPy, scikit-learn, NumPy and pandas. Each returns its time and its accuracy."""

import os
import warnings

import covariance
import numpy as np
import pandas as pd
import scipy.linalg
from logs import Log
from scipy.sparse import diags
from scipy.sparse.linalg import svds
from timing import load, serve, timed

warnings.simplefilter("ignore")

# Above this share of filled cells, a Gram matrix is quicker from dense rows.
DENSE_SHARE = 0.02

# Each solver's settings, from the loosest to the strictest.
SVD_SETTINGS = [
    [{"solver": "arpack", "tol": tol} for tol in (0.5, 0.3, 0.1, 0.01)],
    [{"solver": "propack", "tol": tol} for tol in (0.5, 0.3, 0.1, 0.01)],
    [{"solver": "lobpcg", "maxiter": steps} for steps in (4, 8, 16)],
]


def load_matrix(packed):
    ratings = load(packed)
    return covariance.to_matrix(ratings["user"], ratings["item"])


def explained(matrix, basis):
    """The share of the variance in the span of a basis, from the data and not from the solver's own estimate."""
    basis, mean = np.linalg.qr(basis.astype(float))[0], covariance.mean_column(matrix).astype(float)
    return np.sum((matrix.T @ basis - mean @ basis) ** 2) / (matrix.nnz - matrix.shape[1] * mean @ mean)


def mean_score(scores):
    return scores[np.isfinite(scores)].mean(dtype=float)


def accurate_settings(packed, rank, tolerance):
    """The exact share of the variance, and each solver's loosest settings that come within the tolerance of it."""
    matrix = load_matrix(packed)
    exact = explained(matrix, covariance.pca(matrix, rank, {})[0])

    def is_accurate(settings):
        try:
            return explained(matrix, covariance.pca(matrix, rank, settings)[0]) >= exact * (1 - tolerance)
        except np.linalg.LinAlgError:
            return False

    loosest = (next(filter(is_accurate, ladder), None) for ladder in SVD_SETTINGS)
    return {"exact": exact, "candidates": list(filter(None, loosest))}


def fastest_settings(packed, rank, candidates):
    matrix = load_matrix(packed)
    return min(candidates, key=lambda settings: timed(lambda: covariance.pca(matrix, rank, settings), budget=0.3)[0])


def pca(packed, rank, settings):
    matrix = load_matrix(packed)
    ms, (basis, _, _) = timed(lambda: covariance.pca(matrix, rank, settings))
    return {"ms": ms, "accuracy": explained(matrix, basis)}


def nmf(packed, rank, init, iterations):
    from sklearn.decomposition import NMF

    matrix = load_matrix(packed)
    ms, model = timed(lambda: NMF(rank, init=init, solver="cd", max_iter=iterations, tol=0, random_state=0).fit(matrix))
    return {"ms": ms, "accuracy": model.reconstruction_err_ / np.sqrt(matrix.nnz)}


def write_lists(log, test, lists, score):
    """`score` takes rows of the matrix."""

    def lists_of(rows):
        histories = log.matrix[rows]
        return covariance.top_lists(histories, lambda start, end: score(histories[start:end]))[0]

    log.write_lists(test, lists, lists_of)


def low_rank(train, test, lists, rank, solver, iterations=None):
    """The projection on the leading components of the matrix, with rows and columns divided by the roots of their counts."""
    from sklearn.utils.extmath import randomized_svd

    log = Log(train)

    def fit():
        users, items = (np.asarray(log.matrix.sum(axis)).ravel() ** np.float32(-0.5) for axis in (1, 0))
        scaled = diags(users) @ log.matrix @ diags(items)
        if solver == "randomized":
            right = randomized_svd(scaled, rank, n_iter=iterations, random_state=0)[2]
        else:
            right = svds(scaled, rank, solver=solver, tol=0.1, rng=0, return_singular_vectors="vh")[2]
        return np.ascontiguousarray((right * items).T), right / items

    ms, (inward, outward) = timed(fit)
    write_lists(log, test, lists, lambda histories: (histories @ inward) @ outward)
    return {"ms": ms}


def top(packed, rank, settings):
    matrix = load_matrix(packed)
    vectors = covariance.fit(matrix, rank, settings)
    ms, (_, scores) = timed(lambda: covariance.recommend(matrix, *vectors))
    return {"ms": ms, "accuracy": mean_score(scores)}


def ease(train, test, lists, regularization):
    """By a Cholesky inverse in float32."""
    log = Log(train)
    matrix = log.matrix
    is_dense = matrix.nnz > DENSE_SHARE * np.prod(matrix.shape)

    def fit():
        rows = matrix.toarray() if is_dense else matrix
        gram = rows.T @ rows if is_dense else (rows.T @ rows).toarray()
        gram[np.diag_indices_from(gram)] += regularization
        weights = scipy.linalg.inv(gram, True, False, assume_a="pos")
        weights /= -np.diag(weights)
        np.fill_diagonal(weights, 0)
        return weights

    ms, weights = timed(fit)
    weights = np.ascontiguousarray(weights)
    write_lists(log, test, lists, lambda histories: histories @ weights)
    return {"ms": ms}


def to_parquet(csv, parquet):
    import polars

    polars.read_csv(csv).write_parquet(parquet)


def read_parquet(file):
    import polars

    def run():
        frame = polars.read_parquet(file)
        return [pd.factorize(frame[side].to_numpy()) for side in ("user", "item")]

    ms, ((users, _), _) = timed(run)
    return {"ms": ms, "accuracy": len(users)}


def read_csv(file):
    ms, ((users, _), _) = timed(lambda: covariance.read(file))
    return {"ms": ms, "accuracy": len(users)}


def pipeline(csv, rank, settings):
    ms, (*_, scores) = timed(lambda: covariance.file_to_lists(csv, rank, settings))
    return {"ms": ms, "accuracy": mean_score(scores)}


def script(csv, rank, settings):
    """What `covarec recommend` does. The caller times the whole process."""
    user_ids, item_ids, best, scores = covariance.file_to_lists(csv, rank, settings)
    lists = {
        "user": user_ids.repeat(covariance.COUNT),
        "rank": np.tile(np.arange(1, covariance.COUNT + 1), len(user_ids)),
        "item": item_ids[best.ravel()],
        "score": scores.ravel(),
    }
    pd.DataFrame(lists).to_csv(os.devnull, index=False)
    return {"accuracy": mean_score(scores)}


def versions():
    from importlib.metadata import version

    return {name: version(name) for name in ("numpy", "scipy", "scikit-learn", "pandas")}


JOBS = (accurate_settings, fastest_settings, pca, nmf, low_rank, top, ease, read_csv, to_parquet, read_parquet, pipeline, script, versions)
serve({job.__name__: job for job in JOBS})
