"""Trains Spark MLlib's ALS on what a crowd supports, and writes the item factors for `covarec import`.

    spark-submit train.py ratings.csv factors [--implicit]

The ratings have a header and the columns user, item and rating.
"""
import argparse
import sys

from pyspark.ml.recommendation import ALS
from pyspark.sql import SparkSession, Window, functions as F

CSV = {"header": True, "escape": '"'}

MIN_RATERS = 5
# The fewest users that a link between two items rests on.
CROWD = 3
# Histories lie in the span of the item vectors once the rank nears the number of users.
USERS_PER_RANK = 4
LEAST_USERS = 100
# A longer history is linked through a sample of its items, so that its pairs stay few.
MOST_PAIRED = 1000


def read(spark, path):
    """A row without a user, an item or a number for its rating, such as "NA", is left out."""
    rows = spark.read.csv(path, **CSV).select("user", "item", F.expr("try_cast(rating as float)").alias("rating"))
    usable = rows.dropna().where(F.abs("rating") < float("inf")).cache()
    print(f"Left out {rows.count() - usable.count()} rows without a user, an item or a rating.", file=sys.stderr)
    return usable


def groups_of(user, links):
    """Each linked item of one user, with the lowest item that its links lead to."""
    parents = {}

    def root(item):
        while parents.setdefault(item, item) != item:
            parents[item] = parents[parents[item]]
            item = parents[item]
        return item

    for link in links:
        low, high = sorted(map(root, link))
        parents[high] = low
    return [(user, item, root(item)) for item in parents]


def cut(ratings):
    """Cuts each history into the groups of items that are linked by pairs which a crowd shares. Each becomes a user."""
    place = F.row_number().over(Window.partitionBy("user").orderBy(F.hash("user", "item"), "item"))
    had = ratings.select("user", "item").distinct().withColumn("place", place).where(F.col("place") <= MOST_PAIRED)
    pairs = had.join(had.select("user", F.col("item").alias("other")), "user").where(F.col("item") < F.col("other"))
    sharers = F.count("*").over(Window.partitionBy("item", "other"))
    links = pairs.withColumn("sharers", sharers).where(F.col("sharers") >= CROWD)
    links = links.groupBy("user").agg(F.collect_list(F.array("item", "other"))).cache()
    if links.isEmpty():
        raise ValueError(f"No {CROWD} users have two items in common, so there is nothing that may be published.")
    groups = links.rdd.flatMap(lambda row: groups_of(*row)).toDF("user string, item string, root string")
    group = F.to_json(F.array("user", F.coalesce("root", "item")))
    return ratings.join(groups, ["user", "item"], "left").select(group.alias("user"), "item", "rating")


def protect(ratings, als):
    """Returns what a crowd supports of the ratings, and ALS with a rank that is too low to hold the users."""
    if als.getImplicitPrefs():
        ratings = ratings.where(F.col("rating") > 0)
    raters = ratings.groupBy("item").agg(F.countDistinct("user").alias("raters"))
    ratings = ratings.join(raters.where(F.col("raters") >= MIN_RATERS).select("item"), "item").cache()
    users = ratings.select("user").distinct().count()
    if users < LEAST_USERS:
        raise ValueError(f"{users} users are too few to hide among each other. Use covarec train.")
    return cut(ratings).cache(), als.copy().setRank(min(als.getRank(), users // USERS_PER_RANK))


def numbered(ratings, name):
    """ALS takes only integer ids, so each id gets its place in sorted order."""
    ids = ratings.select(name).distinct().orderBy(name).rdd.map(lambda row: row[0])
    return ids.zipWithIndex().toDF(f"{name} string, {name}Number int").cache()


def train(ratings, als):
    """Returns the model, and the ratings with their userNumber and itemNumber."""
    ratings = ratings.join(numbered(ratings, "user"), "user").join(numbered(ratings, "item"), "item").cache()
    return als.setUserCol("userNumber").setItemCol("itemNumber").fit(ratings), ratings


def export(als, model, ratings, path):
    """Writes a row for each item. Nothing of a user is written."""
    lowest, highest = ratings.agg(F.min("rating"), F.max("rating")).first()
    # To implicit ALS, a value of 0 or less says that the user does not want the item.
    rater = F.when(F.col("rating") > 0, F.col("user")) if als.getImplicitPrefs() else F.col("user")
    items = ratings.groupBy("item", F.col("itemNumber").alias("id")).agg(F.countDistinct(rater).alias("raters"))
    settings = {name: als.getOrDefault(name) for name in ["implicitPrefs", "nonnegative", "regParam", "alpha"]}
    items.join(model.itemFactors, "id").select(
        "item",
        "raters",
        *[F.lit(value).alias(name) for name, value in {**settings, "lowest": lowest, "highest": highest}.items()],
        *[F.col("features")[k].alias(f"f{k}") for k in range(model.rank)],
    ).write.csv(path, **CSV)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("ratings")
    parser.add_argument("output")
    parser.add_argument("--implicit", action="store_true")
    parser.add_argument("--rank", type=int, default=32)
    parser.add_argument("--reg-param", type=float, default=0.1)
    parser.add_argument("--alpha", type=float, default=1.0)
    args = parser.parse_args()

    spark = SparkSession.builder.appName("covarec").getOrCreate()
    als = ALS(rank=args.rank, regParam=args.reg_param, implicitPrefs=args.implicit, alpha=args.alpha, seed=1)
    rows, als = protect(read(spark, args.ratings), als)
    export(als, *train(rows, als), args.output)
