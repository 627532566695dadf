"""Checks examples/spark/train.py and `covarec import` against real Spark. Needs pyspark, Java and `npm run build`.

    python scripts/try-spark.py

In a made-up shop of 600 random baskets, Spark's own scores must be those that covarec gives, and the job's factors must
complete the customers' baskets little better than strangers'.
"""
import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parent.parent
sys.dont_write_bytecode = True
sys.path.insert(0, str(ROOT / "examples/spark"))
import train as job  # noqa: E402
from pyspark import cloudpickle  # noqa: E402

# Spark's workers cannot import the job from here.
cloudpickle.register_pickle_by_value(job)

CUSTOMERS, ITEMS, GIVEN, MOST_LEAD = 600, 400, 3, 5
SERVE = """
import { readFileSync } from 'node:fs';
import { loadModel } from 'covarec';
const model = await loadModel(process.argv[1]);
const known = new Set((await model.recommendFor([], { count: model.info.items })).map(({ item }) => item));
const listFor = (history) => model.recommendFor(history.filter(({ item }) => known.has(item)));
console.log(JSON.stringify(await Promise.all(JSON.parse(readFileSync(0, 'utf8')).map(listFor))));
"""

spark = job.SparkSession.builder.master("local[1]").config("spark.ui.enabled", False)
spark = spark.config("spark.driver.host", "127.0.0.1").config("spark.sql.shuffle.partitions", 1).getOrCreate()
spark.sparkContext.setLogLevel("ERROR")
folder = tempfile.TemporaryDirectory()
random.seed(1)


def basket():
    return [{"item": f"i{item}", "rating": random.randint(1, 5)} for item in random.sample(range(ITEMS), random.randint(5, 8))]


def als_of(implicit):
    return job.ALS(rank=32, regParam=0.1, implicitPrefs=implicit, maxIter=5, numUserBlocks=1, numItemBlocks=1, seed=1)


def imported(name, als, model, ratings):
    """Exports and imports the model. Returns what gives the top 10 for each of some histories."""
    factors, file = f"{folder.name}/{name}", f"{folder.name}/{name}.covarec"
    job.export(als, model, ratings, factors)
    subprocess.run(["node", "dist/cli.js", "import", factors, "--min-raters", "0", "-o", file], cwd=ROOT, check=True)
    command = ["node", "--input-type=module", "-e", SERVE, file]
    return lambda histories: json.loads(subprocess.check_output(command, cwd=ROOT, input=json.dumps(histories).encode()))


def completed(serve, baskets):
    """Given the first items of each basket, the percentage of the rest that is listed."""
    lists = [{entry["item"] for entry in entries} for entries in serve([basket[:GIVEN] for basket in baskets])]
    return 100 * np.mean([np.mean([line["item"] in items for line in basket[GIVEN:]]) for basket, items in zip(baskets, lists)])


def lead_of(name, serve):
    own, others = completed(serve, customers), completed(serve, strangers)
    print(f"{name}: lists {own:.1f}% of the rest for customers, and {others:.1f}% for strangers")
    return own - others


customers, strangers = ([basket() for _ in range(CUSTOMERS)] for _ in range(2))
lines = [f"u{user},{line['item']},{line['rating']}" for user, basket in enumerate(customers) for line in basket]
path = Path(folder.name, "ratings.csv")
path.write_text("\n".join(["user,item,rating", "u0,i0,NA", *lines]))
rows = job.read(spark, str(path))
assert rows.count() == len(lines)

for implicit in [False, True]:
    name, als = "implicit" if implicit else "explicit", als_of(implicit)
    # Shifted, so that implicit ALS also meets values of 0 and less.
    model, ratings = job.train(rows.withColumn("rating", job.F.col("rating") - 2) if implicit else rows, als)
    serve = imported(name, als, model, ratings)

    # Spark solves the users last, so each user's scores there must be those that covarec gives their history.
    users = {row.id: np.array(row.features) for row in model.userFactors.collect()}
    factors = {row.id: np.array(row.features) for row in model.itemFactors.collect()}
    histories, items = {}, {}
    for row in ratings.collect():
        histories.setdefault(row.userNumber, []).append({"item": row.item, "rating": row.rating})
        items[row.item] = factors[row.itemNumber]
    worst = max(
        abs(entry["score"] - users[user] @ items[entry["item"]])
        for user, entries in zip(histories, serve([*histories.values()]))
        for entry in entries
    )
    print(f"{name}: {len(histories)} users, largest difference in a score {worst:.1e}")
    assert worst < 1e-3

    unprotected = lead_of(f"{name}, unprotected", serve)
    protected, als = job.protect(rows, als)
    assert lead_of(name, imported(f"{name}-protected", als, *job.train(protected, als))) <= MOST_LEAD
    assert not implicit or unprotected > MOST_LEAD
