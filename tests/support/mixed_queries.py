"""Writes the same mixed queries in several forms: mixed_queries.py COUNT

They are q.yaml, q.csv, and q.json and q.jsonl as pandas writes them: every key in every row, with nulls,
and floats in any column of numbers that has a gap. `wanted` has each query's result and status.
"""

import csv
import json
import random
import sys

KEYS = ["id", "op", "quadrant", "dx", "dy", "depth", "row", "col", "expect"]


def quadrant(row, col, depth):
    return "".join("2134"[(row >> bit & 1) * 2 + (col >> bit & 1)] for bit in reversed(range(depth)))


def zorder(row, col, depth):
    return sum(((row >> bit & 1) * 2 + (col >> bit & 1)) * 4**bit for bit in range(depth))


def make_query(rng):
    # A float holds 15 digits.
    depth = rng.randint(1, 15)
    side = 2**depth
    row, col = rng.randrange(side), rng.randrange(side)
    if rng.random() < 0.5:
        query = {"op": "zorder", "depth": depth, "row": row, "col": col}
        result, status = zorder(row, col, depth), "ok"
        faults = [{"row": side}, {"col": -1}, {"col": None}, {"depth": 65}, {"dx": 1}, {"op": "lookup"}]
    else:
        dx, dy = rng.randint(-side // 2, side // 2), rng.randint(-side // 2, side // 2)
        query = {"op": "move", "quadrant": int(quadrant(row, col, depth)), "dx": dx, "dy": dy}
        is_on_grid = 0 <= row - dy < side and 0 <= col + dx < side
        result, status = (int(quadrant(row - dy, col + dx, depth)), "ok") if is_on_grid else (-1, "off-grid")
        faults = [{"quadrant": 125}, {"quadrant": None}, {"dx": 0.5}, {"dy": None}, {"row": 1}]
    luck = rng.random()
    if luck < 0.1:
        return query | rng.choice(faults), "", "error"
    if luck < 0.15:
        return query | {"expect": result + 2}, result, "mismatch"
    return query | ({"expect": result} if luck < 0.6 else {}), result, status


def main(count):
    rng = random.Random(21)
    made = [make_query(rng) for _ in range(count)]
    queries = [{"id": f"q{i}"} | query for i, (query, _, _) in enumerate(made)]
    rows = [{key: query.get(key) for key in KEYS} for query in queries]
    floats = [{key: float(value) if isinstance(value, int) else value for key, value in row.items()} for row in rows]
    lines = [json.dumps(row, separators=(",", ":")) for row in floats]
    items = [", ".join(f"{key}: {'~' if value is None else value}" for key, value in q.items()) for q in queries]
    texts = {
        "q.yaml": "".join(f"- {{{item}}}\n" for item in items),
        "q.json": f"[{','.join(lines)}]",
        "q.jsonl": "".join(line + "\n" for line in lines),
        "wanted": "".join(f"q{i},{result},{status}\n" for i, (_, result, status) in enumerate(made)),
    }
    for name, text in texts.items():
        with open(name, "w") as file:
            file.write(text)
    with open("q.csv", "w", newline="") as file:
        csv.writer(file).writerows([KEYS, *(row.values() for row in rows)])


if __name__ == "__main__":
    main(int(sys.argv[1]))
