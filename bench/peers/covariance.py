"""The covariance model (item formulation, PCA, alpha 1) in pandas, SciPy and NumPy, on every core."""

import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator, svds
from threadpoolctl import ThreadpoolController

COUNT = 20
SCORES_A_BLOCK = 1 << 20
THIN_ITEM_FLOPS = 25_000
BLAS = ThreadpoolController()


def in_blocks(work, rows, block):
    """NumPy releases the interpreter's lock, so threads give work that is not BLAS every core too."""
    with BLAS.limit(limits=1), ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(lambda start: work(start, min(rows, start + block)), range(0, rows, block)))


def read(csv):
    frame = pd.read_csv(csv, usecols=["user", "item", "rating"], dtype={"rating": np.float32})
    return pd.factorize(frame["user"]), pd.factorize(frame["item"])


def to_matrix(users, items):
    return csr_array((np.ones(len(users), np.float32), (users.astype(np.int32), items.astype(np.int32))))


def mean_column(matrix):
    return (np.diff(matrix.indptr) / matrix.shape[1]).astype(np.float32)


def pca(matrix, rank, settings):
    """The truncated SVD of the matrix less its mean column, which is never formed."""
    mean, transposed = mean_column(matrix), matrix.T

    def times(x):
        return matrix @ x - np.multiply.outer(mean, x.sum(axis=0))

    def transposed_times(y):
        return transposed @ y - mean @ y

    centered = LinearOperator(matrix.shape, times, transposed_times, times, np.float32, transposed_times)
    return svds(centered, rank, rng=0, **settings)


def fit(matrix, rank, settings):
    """User and item vectors whose products are the scores."""
    basis, singular, _ = pca(matrix, rank, settings)
    basis, mean, columns = np.ascontiguousarray(basis, np.float32), mean_column(matrix), matrix.tocsc()
    items = matrix.shape[1]
    prior = np.diag((items - 1) / singular**2).astype(np.float32)
    right = columns.T @ (basis * (1 - mean)[:, None])
    vectors = np.ones((items, rank + 1), np.float32)

    # With few raters an item, one sparse product with the users' outer products beats a BLAS call for each item.
    is_thin = matrix.nnz / items * rank**2 < THIN_ITEM_FLOPS
    outer = np.einsum("ur,us->urs", basis, basis).reshape(len(basis), -1) if is_thin else None

    def grams(start, end):
        if is_thin:
            return (columns[:, start:end].T @ outer).reshape(-1, rank, rank)
        rows = (basis.take(columns.indices[columns.indptr[j] : columns.indptr[j + 1]], axis=0) for j in range(start, end))
        return np.array([known.T @ known for known in rows])

    def solve(start, end):
        vectors[start:end, :rank] = np.linalg.solve(grams(start, end) + prior, right[start:end, :, None])[..., 0]

    in_blocks(solve, items, 256)
    return np.column_stack([basis, mean]), vectors


def top_lists(matrix, score_rows):
    """Each user's best unrated items and their scores, best first."""
    users, items = matrix.shape
    best, best_scores = np.empty((users, COUNT), np.int32), np.empty((users, COUNT), np.float32)

    def select(start, end):
        scores, bounds = score_rows(start, end), matrix.indptr[start : end + 1]
        scores[np.repeat(np.arange(end - start), np.diff(bounds)), matrix.indices[bounds[0] : bounds[-1]]] = -np.inf
        chosen = np.argpartition(scores, -COUNT, axis=1)[:, -COUNT:]
        values = np.take_along_axis(scores, chosen, axis=1)
        order = np.argsort(-values, axis=1)
        best[start:end] = np.take_along_axis(chosen, order, axis=1)
        best_scores[start:end] = np.take_along_axis(values, order, axis=1)

    in_blocks(select, users, max(16, SCORES_A_BLOCK // items))
    return best, best_scores


def recommend(matrix, user_vectors, item_vectors):
    across = np.ascontiguousarray(item_vectors.T)
    return top_lists(matrix, lambda start, end: user_vectors[start:end] @ across)


def file_to_lists(csv, rank, settings):
    (users, user_ids), (items, item_ids) = read(csv)
    matrix = to_matrix(users, items)
    return user_ids, item_ids, *recommend(matrix, *fit(matrix, rank, settings))
