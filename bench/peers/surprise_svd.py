"""Surprise's SVD. Building its training set is off the clock, as reading is for covarec."""

from collections import defaultdict

import numpy as np
import surprise
from timing import load, serve, timed


def to_trainset(ratings):
    by_user, by_item = defaultdict(list), defaultdict(list)
    for user, item, rating in ratings.tolist():
        by_user[user].append((item, rating))
        by_item[item].append((user, rating))
    users, items = (int(ratings[side].max()) + 1 for side in ("user", "item"))
    scale = (ratings["rating"].min(), ratings["rating"].max())
    same = {code: code for code in range(max(users, items))}
    return surprise.Trainset(by_user, by_item, users, items, len(ratings), scale, same, same)


def svd(train, test, settings):
    trainset = to_trainset(load(train))
    ms, model = timed(lambda: surprise.SVD(random_state=0, **settings).fit(trainset))
    errors = [model.predict(user, item).est - rating for user, item, rating in load(test).tolist()]
    return {"ms": ms, "accuracy": np.sqrt(np.mean(np.square(errors)))}


serve({"svd": svd, "versions": lambda: {"scikit-surprise": surprise.__version__}})
