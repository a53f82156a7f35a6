"""The `cover` workload in GDAL's rasteriser: rasterio_peer.py DEPTH IN

It fills one array of the whole map with each cell's feature, and lists no cells. It prints how many
it filled, and the seconds that the filling alone took.
"""

import json
import sys
import time

import numpy as np
from rasterio.features import rasterize


def on_grid(feature: dict, side: int) -> dict:
    lon, lat = np.array(feature["geometry"]["coordinates"][0]).T
    down = 0.5 - np.arcsinh(np.tan(np.radians(lat))) / (2 * np.pi)
    return {"type": "Polygon", "coordinates": [(np.column_stack((lon / 360 + 0.5, down)) * side).tolist()]}


def main(depth: str, source: str) -> None:
    side = 1 << int(depth)
    with open(source, encoding="utf-8") as text:
        shapes = [(on_grid(feature, side), number) for number, feature in enumerate(json.load(text)["features"], 1)]
    start = time.perf_counter()
    grid = rasterize(shapes, (side, side), all_touched=True, dtype="uint8")
    seconds = time.perf_counter() - start
    print(np.count_nonzero(grid), seconds)


if __name__ == "__main__":
    main(*sys.argv[1:])
