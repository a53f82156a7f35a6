"""`locate` and `steps` in Polars, with GEOS's prepared polygons: shapely_peer.py WORKLOAD REGION IN OUT

The points are sorted by latitude, so that each polygon tests only those in its own bounds. shapely
releases Python's lock while it tests, so polygons share the threads.
"""

import json
import sys
from concurrent.futures import ThreadPoolExecutor

import polars as pl
import shapely


def points_held(feature: dict, points: pl.DataFrame) -> pl.Series:
    polygon = shapely.Polygon(shapely.linearrings(feature["geometry"]["coordinates"][0]))
    shapely.prepare(polygon)
    west, south, east, north = polygon.bounds
    start, end = points["lat"].search_sorted(south, "left"), points["lat"].search_sorted(north, "right")
    near = points[start:end].filter(pl.col("lon").is_between(west, east))
    return near["index"].filter(shapely.intersects_xy(polygon, near["lon"].to_numpy(), near["lat"].to_numpy()))


def main(workload: str, region: str, source: str, output: str) -> None:
    with open(region, encoding="utf-8") as text:
        features = json.load(text)["features"]
    table = pl.read_csv(source, infer_schema=False)
    points = table.select(pl.col("lon", "lat").cast(pl.Float64)).with_row_index().sort("lat")
    owners = pl.repeat(None, table.height, dtype=pl.UInt32, eager=True)
    with ThreadPoolExecutor(pl.thread_pool_size()) as pool:
        held = list(pool.map(lambda feature: points_held(feature, points), features))
    numbers = [pl.repeat(number, len(rows), dtype=pl.UInt32, eager=True) for number, rows in enumerate(held)]
    owners.scatter(pl.concat(held), pl.concat(numbers))
    names = pl.Series("name", [feature["properties"]["name"] for feature in features])
    table = table.with_columns(names.gather(owners))
    (table.group_by("name").len("count").sort("name") if workload == "steps" else table).write_csv(output)


if __name__ == "__main__":
    main(*sys.argv[1:])
