"""Writes tables of points with their Z-order keys, and the file `runs`, which lists them."""

import random

rng = random.Random(22)


def key_of(point, depth):
    """Reads the binary digits of all the axes in turn, from the top bit of the last."""
    digits = (format(value, f"0{depth}b") for value in reversed(point))
    return int("".join(map("".join, zip(*digits))), 2)


def write(name, axes, depths, arguments, count):
    names = ",".join("abcdefgh"[:axes])
    rows, keys, points = [f"bits,key,{names}"], ["zorder"], []
    for depth in depths:
        last, bias = 2**depth - 1, 2 ** (depth - 1) * ("signed" in arguments)
        edges = [[0] * axes, [last] * axes, *([last * (i == axis) for i in range(axes)] for axis in range(axes))]
        for point in edges + [[rng.getrandbits(depth) for _ in range(axes)] for _ in range(count)]:
            keys.append(str(key_of(point, depth)))
            points.append(",".join(str(value - bias) for value in point))
            rows.append(f"{depth},{keys[-1]},{points[-1]}")
    for suffix, lines in (("", rows), (".keys", keys), (".points", points)):
        with open(name + suffix, "w") as file:
            print(*lines, sep="\n", file=file)
    print(name, names, arguments, file=runs)


with open("runs", "w") as runs:
    for axes in range(2, 9):
        depths = range(1, 128 // axes + 1)
        write(f"plain{axes}", axes, depths, "", 20)
        write(f"signed{axes}", axes, depths, "--signed --column depth=bits", 20)
    # Either side of the fast path for three axes.
    for depth in (1, 21, 22):
        write(f"default{depth}", 3, [depth], "", 600)
        write(f"stated{depth}", 3, [depth], f"--depth {depth}", 600)
        write(f"biased{depth}", 3, [depth], f"--signed --depth {depth}", 600)
