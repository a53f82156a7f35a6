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


def spell(digits: str, length: int) -> pl.Expr:
    """Looks up six digits at a time."""
    words = pl.lit(pl.Series(["".join(word) for word in itertools.product(digits, repeat=6)]))
    return pl.concat_str(words.gather(X // 4**place & 4095) for place in range(length - 6, -1, -6))


def lookups(source: str) -> pl.LazyFrame:
    table = pl.scan_csv(source).with_columns(x="col", y="row")
    return interleave(table, 31).rename({"x": "zorder"})


def moves(source: str) -> pl.LazyFrame:
    index = pl.col("quadrant").str.replace_many(list("2134"), list("0123")).str.to_integer(base=4)
    even = spreading(30, 2)[-1][1]
    table = pl.scan_csv(source, schema_overrides={"quadrant": pl.String})
    table = table.with_columns(x=index).with_columns(x=X & even, y=X // 2 & even)
    for shift, mask in packing(30, 2):
        table = table.with_columns((each | each // (1 << shift)) & mask for each in (X, Y))
    table = table.with_columns(X + pl.col("dx"), Y - pl.col("dy"))
    table = interleave(table.with_columns(stays=(X | Y).is_between(0, (1 << 30) - 1)), 30)
    moved = pl.when("stays").then(spell("2134", 30)).otherwise(pl.lit("-1"))
    return table.with_columns(new_quadrant=moved).drop("x", "stays")


def points(source: str) -> pl.LazyFrame:
    lon, lat = (pl.col(name).cast(pl.Float64) for name in ("lon", "lat"))
    table = pl.scan_csv(source, infer_schema=False).with_columns(y=lat.radians().sin())
    table = table.with_columns(x=(lon + 180) / 360, y=0.5 - ((1 + Y) / (1 - Y)).log() / (4 * math.pi))
    table = table.with_columns((each * (1 << 18)).floor().cast(pl.Int64) for each in (X, Y))
    return interleave(table, 18).with_columns(quadkey=spell("0123", 18)).drop("x")


if __name__ == "__main__":
    with open(sys.argv[3], "wb") as output:
        workloads = {"lookups": lookups, "moves": moves, "points": points, "quoted": points}
        workloads[sys.argv[1]](sys.argv[2]).sink_csv(output)
