"""Seeded chains of steps, held to real pipes: step_chains.py FIRST_SEED END_SEED

Each step also runs as a process of its own, on the CSV of the one before, and is told by position which
columns hold the cell. Prints the first difference, or else how often each operation was in a chain.
"""

import csv
import io
import json
import random
import subprocess
import sys
from collections import Counter
from pathlib import Path

KEYS = {
    "tile": ["tile"],
    "tms": ["tms"],
    "quadkey": ["quadkey"],
    "quadrant": ["quadrant"],
    "grid": ["depth", "row", "col"],
    "point": ["lon", "lat"],
    "bounds": ["west", "south", "east", "north"],
}
FOLDS = ["count", "compact", "expand"]
MULTIPLY = ["children", "neighbors", "cover"]
REGION = "tile,zone,size\n1/0/0,nw,1.5\n2/2/1,\"a, b\",2\n2/3/3,se,\n3/2/5,sw,4\n"


def write_table(rng, notation, least_depth):
    """A long note makes the table span many chunks, so that threads share it."""
    count, note = rng.choice([(30, ""), (700, ""), (700, "n" * 600)])
    rows = [["line", *KEYS[notation], "dx", "dy", "v", "note"]]
    for line in range(2, count):
        depth = rng.randint(least_depth, 5 if notation == "quadkey" else 8)
        col, row = rng.randrange(2**depth), rng.randrange(2**depth)
        place = {
            "tile": [f"{depth}/{col}/{row}"],
            "grid": [depth, row, col],
            "quadkey": ["".join(rng.choices("0123", k=depth))],
            "point": [round(rng.uniform(-180, 180), 4), round(rng.uniform(-80, 80), 4)],
        }[notation]
        values = [*place, rng.randint(-9, 9), rng.randint(-9, 9), rng.randrange(400) / 4]
        if line > 2 and rng.random() < 0.15:
            values[rng.randrange(len(values))] = rng.choice(["", "NA", "bad"])
        rows.append([line, *values, rng.choice([note, "a, \"b\"", "two words"])])
    with open("t.csv", "w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)
    Path("region.csv").write_text(REGION, encoding="utf-8")
    return rows[0]


def run(arguments, text=""):
    done = subprocess.run(["quadbatch", *arguments, "--rejects", "rejects.csv"], input=text, capture_output=True,
                          text=True, check=False)
    if done.returncode not in (0, 1):
        sys.exit(f"exit {done.returncode} from quadbatch {' '.join(arguments)}\n{done.stderr}")
    with open("rejects.csv", encoding="utf-8") as file:
        return done, list(csv.DictReader(file))


def table_of(text):
    return list(csv.reader(io.StringIO(text)))


def choose_flags(rng, op, header, used):
    if op == "move":
        has_columns = "dx" in header and "move" not in used and rng.random() < 0.7
        return [] if has_columns else ["--dx", str(rng.randint(-5, 5)), "--dy", "1", *["--wrap"] * rng.randrange(2)]
    if op == "count":
        weight = ["--weight", "count"] if "count" in header and rng.random() < 0.5 else ["--no-weight"]
        return weight + [word for name in ("v", "size", "v_sum") if name in header for word in ("--sum", name)]
    return {
        "filter": rng.choice([["--region", "region.csv"], "--west -99 --south -60 --east 150 --north 70".split()]),
        "locate": ["--region", "region.csv"],
        "expand": ["--to-depth", "4"],
        "cover": ["--depth", "4"],
        "enclose": ["--depth", "6"],
    }.get(op, [])


def pipe_chain(rng):
    """Returns the chain's arguments, and the pipe's last output, worst status and bad lines of the input."""
    notation = rng.choice(["tile", "grid", "quadkey", "point"])
    # A pipe loses a root that is written as digits, so a chain has either shallow cells or digits.
    has_digits = notation == "quadkey" or rng.random() < 0.5
    header = write_table(rng, notation, 5 if has_digits else 0)
    writable = ["tile", "tms", "grid"] + ["quadkey", "quadrant"] * has_digits
    text = Path("t.csv").read_text(encoding="utf-8")
    cell_at, box_at, chain, used, status, bad_lines = 1, None, [], [], 0, set()
    for number in range(rng.randint(2, 5)):
        ops = ["convert", "zorder", "move", "move", "parent", "children", "neighbors", "filter", "locate", *FOLDS]
        ops += ["cover", "enclose"] * 3 * (box_at is not None)
        op = rng.choice([op for op in ops if op not in MULTIPLY or sum(each in MULTIPLY for each in used) < 1])
        if has_digits and op == "parent" and used.count("parent") == 2:
            op = "convert"
        flags = choose_flags(rng, op, header, used)
        if notation == "point" and op not in ("filter", "locate"):
            flags += ["--depth", "5"]
        read, at = ("bounds", box_at) if op in ("cover", "enclose") else (notation, cell_at)
        told = [word for i, key in enumerate(KEYS[read]) for word in ("--column", f"{key}={at + i + 1}")]
        told += ["--no-pad"] * (read == "quadkey")
        box_at = None
        if op not in ("zorder", "filter", "locate"):
            has_box = rng.random() < 0.3
            if has_box or read in ("point", "bounds") or "zorder" in used or rng.random() < 0.6:
                notation = rng.choice(writable)
                flags += ["--to", notation + ",bounds" * has_box]
            cell_at = 0 if op in FOLDS else len(header)
            box_at = cell_at + len(KEYS[notation]) if has_box else None
        elif op == "zorder" and notation == "point":
            op, notation, cell_at, flags = "convert", "tile", len(header), [*flags, "--to", "tile"]
        if op not in FOLDS and rng.random() < 0.2:
            flags += ["--prefix", f"s{number}_"]
        done, rejects = run([op, *flags, *told, "-j", "1"], text)
        if header[0] == "line":
            bad_lines |= {int(each["text"].split(",")[0]) for each in rejects}
        text, status = done.stdout, max(status, done.returncode)
        header = table_of(text[:text.index("\n")])[0]
        chain += ["then"] * (number > 0) + [op, *flags]
        used.append(op)
    return chain, used, text, status, bad_lines


def without_off_grid(text):
    """To the next process in a pipe, -1 is missing. A step keeps the -1."""
    header, *rows = table_of(text)
    own = header.index("note") + 1 if "note" in header else 0
    return [header] + [row[:own] + ["" if value == "-1" else value for value in row[own:]] for row in rows]


def main(first_seed, end_seed):
    seen = Counter()
    for seed in range(first_seed, end_seed):
        chain, used, wanted, status, bad_lines = pipe_chain(random.Random(seed))
        one, rejects = run([*chain, "t.csv", "-j", "1"])
        several, its_rejects = run([*chain, "t.csv", "-j", "3"])
        as_json, _ = run([*chain, "t.csv", "--format", "jsonl"])
        objects = [json.loads(line, parse_int=str, parse_float=str) for line in as_json.stdout.splitlines()]
        lines = [int(each["line"]) for each in rejects if each["line"] not in ("", "0")]
        for name, is_same in {
            "rows": without_off_grid(one.stdout) == without_off_grid(wanted),
            "JSON values": [[value or "" for value in each.values()] for each in objects] == table_of(one.stdout)[1:],
            "status": one.returncode == status,
            "bad lines": lines == sorted(bad_lines),
            "threads": (one.stdout, one.stderr, rejects) == (several.stdout, several.stderr, its_rejects),
        }.items():
            if not is_same:
                Path("wanted.csv").write_text(wanted, encoding="utf-8")
                sys.exit(f"seed {seed}: the {name} differ for quadbatch {' '.join(chain)} t.csv")
        seen.update(set(used))
    for op, count in sorted(seen.items()):
        print(op, count)


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]))
