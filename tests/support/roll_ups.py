"""Seeded tables, and what the roll-ups must make of them, by fractions and brute force.

roll_ups.py KIND SEED writes t.csv, shuffled.csv with the same rows, the arguments, and wanted.csv.
"""

import decimal
import itertools
import random
import sys
from collections import defaultdict
from fractions import Fraction
from pathlib import Path

ROUNDING = decimal.Context(prec=15, rounding=decimal.ROUND_HALF_EVEN)


def rounded(value):
    number = ROUNDING.divide(value.numerator, value.denominator).normalize(ROUNDING)
    if -4 <= number.adjusted() < 15:
        return f"{number:f}"
    return f"{number.scaleb(-number.adjusted()):f}e{number.adjusted():+03d}"


def exact(value):
    return str(value.numerator) if value.denominator == 1 and abs(value) < 10**33 else rounded(value)


def some_number(rng, style):
    sign = rng.choice(["", "-"])
    return [
        lambda: str(rng.randrange(200)),
        lambda: f"{rng.uniform(-100, 100):.{rng.randrange(4)}f}",
        lambda: repr(rng.uniform(-1, 1) * 10 ** rng.randrange(-6, 6)),
        lambda: sign + str(rng.randrange(10 ** rng.randrange(1, 34))),
        lambda: f"{sign}{rng.randrange(10 ** rng.randrange(1, 34))}e{rng.randrange(-320, 270)}",
        lambda: sign + rng.choice(["1e300", "1e-300", "1", "0", "9" * 33, "0." + "9" * 33]),
        lambda: f"{sign}{rng.randrange(10**14, 10**14 + 9)}.{rng.choice(['5', '0', '5000000000000001'])}",
        lambda: rng.choice(["+5", " 7 ", ".5", "5.", "-0", "-0.0", "1E3", "0012.50", "0e999"]),
    ][style]()


def summary(rows, is_weighted):
    values = [(value, weight if is_weighted else 1) for value, weight in rows if value is not None]
    count = exact(sum(weight for _, weight in rows)) if is_weighted else str(len(rows))
    if not values:
        return [count, "", "", "", ""]
    alone, weights = [value for value, _ in values], sum(weight for _, weight in values)
    mean = rounded(sum(value * weight for value, weight in values) / weights) if weights else ""
    return [count, exact(sum(alone)), mean, exact(min(alone)), exact(max(alone))]


def counts(rng, seed):
    """Each cell has its own styles of number. The note makes the table long enough for many threads."""
    is_weighted, depths = seed % 2 == 1, range(1, 6) if seed % 4 >= 2 else range(4, 5)
    rows, cells = [], defaultdict(list)
    for _ in range(4000):
        key = "".join(rng.choices("0123", k=rng.randrange(depths[0], 7)))
        styles = random.Random(key[:4]).choices(range(8), k=3)
        value = some_number(rng, rng.choice(styles[:2])) if rng.random() < 0.85 else rng.choice(["", "NA"])
        weight = some_number(rng, styles[2]).lstrip("-") if rng.random() < 0.9 else "0"
        rows.append(f"{key},{value},{weight},{'x' * 400}")
        for depth in depths:
            if depth <= len(key):
                cells[depth, key[:depth]].append((None if value in ("", "NA") else Fraction(value), Fraction(weight)))
    wanted = [",".join([key, *summary(found, is_weighted)]) for (_, key), found in sorted(cells.items())]
    arguments = f"count --to-depth {depths[0]}-{depths[-1]} --max v --min v --mean v --sum v"
    header = "quadkey,count,v_sum,v_mean,v_min,v_max"
    return "quadkey,v,w,note", rows, arguments + " --weight w" * is_weighted, [header, *wanted]


def z_order(depth, x, y):
    return [(y >> bit & 1, x >> bit & 1) for bit in reversed(range(depth))]


def overlapping(tile, depth):
    z, x, y = tile
    spans = [range(at << depth >> z, ((at + 1 << depth) - 1 >> z) + 1) for at in (x, y)]
    return itertools.product(*spans)


def expansion(rng, seed):
    first = rng.randrange(6)
    last, radius, wrap = rng.randrange(first, 6), rng.choice([0, 0, 1, 2, 5, 17]), seed % 2 == 1
    depths = rng.choices(range(2, 8), k=rng.choice([1, 3, 10, 60]))
    tiles = [(z, rng.choice([0, 2**z - 1, *rng.choices(range(2**z), k=4)]), rng.randrange(2**z)) for z in depths]
    wanted = []
    for depth in range(first, last + 1):
        side, steps = 2**depth, range(-radius, radius + 1)
        found = {cell for tile in tiles for cell in overlapping(tile, depth)}
        found = {((x + dx) % side if wrap else x + dx, y) for x, y in found for dx in steps}
        found = {(x, y + dy) for x, y in found for dy in steps if 0 <= x < side and 0 <= y + dy < side}
        wanted += [f"{depth}/{x}/{y}" for x, y in sorted(found, key=lambda cell: z_order(depth, *cell))]
    arguments = f"expand --to-depth {first}-{last} --radius {radius} --max-cells {len(wanted)}" + " --wrap" * wrap
    return "tile", ["%d/%d/%d" % tile for tile in tiles], arguments, ["tile", *wanted]


def outline(rng, seed):
    """Half-full grids have holes, islands in holes, and cells that meet only at a corner."""
    depth, fill = 1 + seed % 5, rng.choice([0.3, 0.5, 0.8])
    keys = ["".join(digits) for digits in itertools.product("0123", repeat=depth)]
    rows = [key for key in keys if rng.random() < fill] + [rng.choice(keys)[: max(depth - 2, 1)]]
    return "quadkey", rows, f"cover --depth {depth}", [key for key in keys if key.startswith(tuple(rows))]


def main(kind, seed):
    rng = random.Random(seed)
    header, rows, arguments, wanted = {"count": counts, "expand": expansion, "dissolve": outline}[kind](rng, seed)
    files = {"t.csv": [header, *rows], "shuffled.csv": [header, *rng.sample(rows, len(rows))], "wanted.csv": wanted}
    for name, lines in {**files, "arguments": arguments.split()}.items():
        Path(name).write_text("".join(line + "\n" for line in lines))


main(sys.argv[1], int(sys.argv[2]))
