"""The table workloads in Polars' streaming engine, with no checks: polars_peer.py WORKLOAD IN OUT"""

import itertools
import math
import sys

import polars as pl
from bit_steps import packing, spreading

X, Y = pl.col("x"), pl.col("y")


def interleave(table: pl.LazyFrame, bits: int) -> pl.LazyFrame:
    for shift, mask in spreading(bits, 2):
        table = table.with_columns((each | each * (1 << shift)) & mask for each in (X, Y))
    return table.with_columns(x=X | Y * 2).drop("y")


def deinterleave(table: pl.LazyFrame, bits: int) -> pl.LazyFrame:
    even = spreading(bits, 2)[-1][1]
    table = table.with_columns(x=X & even, y=X // 2 & even)
    for shift, mask in packing(bits, 2):
        table = table.with_columns((each | each // (1 << shift)) & mask for each in (X, Y))
    return table


def spell(digits: str, length: int) -> pl.Expr:
    """Looks up six digits at a time."""
    words = pl.lit(pl.Series(["".join(word) for word in itertools.product(digits, repeat=6)]))
    return pl.concat_str(words.gather(X // 4**place & 4095) for place in range(length - 6, -1, -6))


def lookups(source: str) -> pl.LazyFrame:
    table = pl.scan_csv(source).with_columns(x="col", y="row")
    return interleave(table, 31).rename({"x": "zorder"})


def voxels(source: str) -> pl.LazyFrame:
    table = pl.scan_csv(source).with_columns(a="x", b="y", c="z")
    for shift, mask in spreading(21, 3):
        table = table.with_columns((each | each * (1 << shift)) & mask for each in map(pl.col, "abc"))
    return table.with_columns(zorder=pl.col("a") | pl.col("b") * 2 | pl.col("c") * 4).drop("a", "b", "c")


def moves(source: str) -> pl.LazyFrame:
    index = pl.col("quadrant").str.replace_many(list("2134"), list("0123")).str.to_integer(base=4)
    table = pl.scan_csv(source, schema_overrides={"quadrant": pl.String})
    table = deinterleave(table.with_columns(x=index), 30)
    table = table.with_columns(X + pl.col("dx"), Y - pl.col("dy"))
    table = interleave(table.with_columns(stays=(X | Y).is_between(0, (1 << 30) - 1)), 30)
    moved = pl.when("stays").then(spell("2134", 30)).otherwise(pl.lit("-1"))
    return table.with_columns(new_quadrant=moved).drop("x", "stays")


def add_quadkey(table: pl.LazyFrame) -> pl.LazyFrame:
    lon, lat = (pl.col(name).cast(pl.Float64) for name in ("lon", "lat"))
    table = table.with_columns(y=lat.radians().sin())
    table = table.with_columns(x=(lon + 180) / 360, y=0.5 - ((1 + Y) / (1 - Y)).log() / (4 * math.pi))
    table = table.with_columns((each * (1 << 18)).floor().cast(pl.Int64) for each in (X, Y))
    return interleave(table, 18).with_columns(quadkey=spell("0123", 18)).drop("x")


def points(source: str) -> pl.LazyFrame:
    return add_quadkey(pl.scan_csv(source, infer_schema=False))


def jsonl(source: str) -> pl.LazyFrame:
    table = pl.scan_ndjson(source, schema={"id": pl.Int64, "lon": pl.Float64, "lat": pl.Float64})
    return add_quadkey(table).select("id", "quadkey")


def readings(source: str) -> pl.LazyFrame:
    return pl.scan_csv(source, schema_overrides={"quadkey": pl.String})


def centres(source: str) -> pl.LazyFrame:
    table = deinterleave(readings(source).with_columns(x=pl.col("quadkey").str.to_integer(base=4)), 16)
    lat = (math.pi * (1 - (Y + 0.5) / 32768)).sinh().arctan() * (180 / math.pi)
    return table.with_columns(lon=(X + 0.5) / 65536 * 360 - 180, lat=lat).drop("x", "y")


def distinct(source: str) -> pl.LazyFrame:
    return readings(source).group_by("quadkey").len("count").sort("quadkey")


def sums(source: str) -> pl.LazyFrame:
    parts = readings(source).group_by(pl.col("quadkey").str.head(8))
    return parts.agg(count=pl.len(), tests_sum=pl.sum("tests"), speed_max=pl.max("speed")).sort("quadkey")


def groups(source: str) -> pl.LazyFrame:
    parts = readings(source).group_by("quarter", pl.col("quadkey").str.head(7))
    return parts.agg(count=pl.len(), tests_sum=pl.sum("tests")).sort("quarter", "quadkey")


if __name__ == "__main__":
    workload, input_name, output_name = sys.argv[1:]
    queries = {each.__name__: each for each in (lookups, voxels, moves, points, centres, distinct, sums, groups, jsonl)}
    result = {**queries, "quoted": points, "gzip": points}[workload](input_name)
    with open(output_name, "wb") as output:
        (result.sink_ndjson if workload == "jsonl" else result.sink_csv)(output)
