"""Writes a seeded table with groups, count's arguments for it, and the right output as CSV and JSON.

Usage: groups.py SEED. The totals are made with a dict and exact fractions.
"""

import json
import random
import sys
from collections import defaultdict
from decimal import Context, Decimal
from fractions import Fraction
from pathlib import Path

TEXTS = [b"", b"a", b"A", b"a ", b"ab", b"a,b", b'say "hi"', b"two\nlines", b"cr\r\nlf", b"10", b"9", b"=1+1",
         b"12345678", b"123456789", b"1234567", "Zürich".encode(), b"x" * 300, b"x" * 299 + b"w"]
NOT_UTF8 = [b"\xff\xfe", b"Z\xfcrich"]


def csv_line(fields: list[bytes]) -> bytes:
    quoted = [b'"' + f.replace(b'"', b'""') + b'"' if set(f) & set(b',"\r\n') else f for f in fields]
    return b",".join(quoted) + b"\n"


def printed(number: Fraction) -> str:
    return format(Context(prec=15).divide(Decimal(number.numerator), number.denominator).normalize(), "f")


def main(seed: int) -> None:
    rng = random.Random(seed)
    texts = TEXTS + NOT_UTF8 * (seed % 2)
    by = rng.sample([0, 1, 2], 1 + seed % 3)
    deepest = [3, 6, 20, 50, 64][seed % 5]
    levels = [None, [], [2], [1, 2, 3], [deepest - 2, deepest - 1, deepest], [3]][seed % 6]
    least, is_weighted = rng.choice([0, 0, 3]), rng.random() < 0.5
    stems = ["".join(rng.choices("0123", k=deepest)) for _ in range(12)]
    totals: dict[tuple[tuple[bytes, ...], int, str], list[tuple[int, Fraction]]] = defaultdict(list)
    table = [b"g0,quadkey,g1,v,g2,w\n"]
    for _ in range(20000):
        groups = [rng.choice(texts), rng.choice(texts[:4]), b"%d" % rng.randrange(40)]
        key = rng.choice(stems)[:-1] + rng.choice("0123")
        key = key[:rng.choice([deepest, deepest, deepest - 1, 3])] if deepest > 6 else key
        key = key if not levels or len(key) >= levels[0] else stems[0]
        value, weight = Decimal(rng.randrange(100, 99999)) / 100, rng.randrange(1, 4)
        table.append(csv_line([groups[0], key.encode(), groups[1], str(value).encode(), groups[2], b"%d" % weight]))
        cells = [(0, key)] if levels is None else [(d, key[:d]) for d in levels or [0] if d <= len(key)]
        for depth, cell in cells:
            totals[tuple(groups[i] for i in by), depth, cell].append((weight if is_weighted else 1, Fraction(value)))
    has_cell = levels != []
    names = [f"g{i}" for i in by] + ["quadkey"] * has_cell + ["count", "v_sum", "v_mean", "v_max"]
    lines, objects = [",".join(names).encode() + b"\n"], []
    for (values, _, cell), rows in sorted(totals.items()):
        count = sum(w for w, _ in rows)
        numbers = [str(count), printed(sum((v for _, v in rows), Fraction())),
                   printed(sum((w * v for w, v in rows), Fraction()) / count), printed(max(v for _, v in rows))]
        if count >= least:
            labels = [*values, *[cell.encode()] * has_cell]
            lines.append(csv_line(labels + [n.encode() for n in numbers]))
            objects.append(dict(zip(names, [t.decode(errors="replace") for t in labels] + [*map(json.loads, numbers)])))
    arguments = ["--by=" + ",".join(names[:len(by)]), "--sum=v", "--mean=v", "--max=v", f"--min-count={least}"]
    arguments += ["--weight=w"] * is_weighted
    arguments += ["--no-pad"] if has_cell else ["--to="]
    arguments += [f"--to-depth={levels[0]}-{levels[-1]}"] if levels else []
    Path("table.csv").write_bytes(b"".join(table))
    Path("wanted.csv").write_bytes(b"".join(lines))
    Path("wanted.json").write_text(json.dumps(objects))
    Path("arguments").write_text("\n".join(arguments) + "\n")


main(int(sys.argv[1]))
