"""Reading a log into a matrix, and writing lists for covarec's `evaluateLists` to judge."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_matrix

COUNT = 20


def read_pairs(path):
    if path.endswith(".txt"):
        with open(path) as file:
            rows = [np.array(line.split(), np.int64) for line in file]
        return np.repeat([row[0] for row in rows], [len(row) - 1 for row in rows]), np.concatenate([row[1:] for row in rows])
    if "CustomerID" in pd.read_csv(path, nrows=0):
        orders = pd.read_csv(path, usecols=["CustomerID", "StockCode", "Quantity"], dtype={"StockCode": str})
        bought = orders[orders["CustomerID"].notna() & (orders["Quantity"] > 0)]
        return bought["CustomerID"].astype(np.int64), bought["StockCode"]
    pairs = pd.read_csv(path)
    return pairs["user"], pairs["item"]


class Log:
    """Users by items, with a 1 for each pair."""

    def __init__(self, path):
        (users, self.users), (items, self.items) = map(pd.factorize, read_pairs(path))
        self.matrix = csr_matrix((np.ones(len(users), np.float32), (users.astype(np.int32), items.astype(np.int32))))
        self.matrix.data[:] = 1

    def write_lists(self, test, path, lists_of):
        """`lists_of` takes the rows of the test set's users, and gives their items, best first."""
        rows = np.flatnonzero(np.isin(self.users, pd.read_csv(test)["user"]))
        lists = {"user": np.repeat(np.asarray(self.users)[rows], COUNT), "item": np.asarray(self.items)[lists_of(rows).ravel()]}
        pd.DataFrame(lists).to_csv(path, index=False)
