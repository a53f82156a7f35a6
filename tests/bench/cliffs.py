"""Other inputs and jobs beside the plain case, as time per byte read and written."""

import os
from argparse import Namespace

from timing import generated, heading, race, ratio, row, shell

# A case is a name, a command that prints its input, and a job that reads that from the file `in`.
Case = tuple[str, str, str]

ROWS = 1_000_000
QUERY_ROWS = 300_000
MOVE = "$QB move in"
CELLS = "$QB convert points --depth 24 --keep id"
BOXES = "$TOOLS/generate boxes 30000"
WIDE = "".join(f",c{i}" for i in range(47))
FROM = ("grid", "quadkey", "tile", "tms", "pmtiles", "quadbin", "depth,zorder", "depth,hilbert")
TO = ("grid", "zorder", "tile", "tms", "hilbert", "pmtiles", "quadbin")
DEGREES = [*((f"`{to}`", f"--to {to}") for to in ("point", "bounds", "wkt")), ("GeoJSON", "--format geojson")]

TABLES: dict[str, list[Case]] = {
    "dialects": [
        ("from a pipe", "cat moves", "cat in | $QB move"),
        ("CRLF", r"sed 's/$/\r/' moves", MOVE),
        ("semicolons", "tr , ';' <moves", MOVE),
        ("every field quoted", """sed 's/,/","/g; s/^/"/; s/$/"/' moves""", MOVE),
        ("50 columns", f"head -n {ROWS // 4} moves | sed 's/$/{WIDE}/'", MOVE),
    ],
    "rows": [
        ("mixed depths", f"$TOOLS/generate mixed-depths {ROWS}", MOVE),
        ("a tenth bad", "sed '0~10s/^./x/' moves", MOVE),
        ("a tenth missing", "sed '0~10s/^[^,]*//' moves", MOVE),
    ],
    "`--check`": [
        ("with a baseline", "$QB move moves >base; cat moves", f"{MOVE} --check --baseline base"),
        ("with `expect`", "$QB move moves | sed 1s/new_quadrant/expect/", f"{MOVE} --check"),
    ],
    "from": [(f"`{to.split(',')[-1]}`", f"{CELLS} --to {to}", "$QB convert in --to quadrant") for to in FROM],
    "from `point`": [
        ("with 6 decimals", "cat points", "$QB convert in --depth 24"),
        ("with 17 digits", f"{CELLS} --to point", "$QB convert in --depth 24"),
    ],
    "to": [
        *((f"`{name}`", CELLS, f"$QB convert in --to {name}") for name in TO),
        ("a `zorder` of 100 bits", f"$TOOLS/generate deep {ROWS}", "$QB zorder in"),
    ],
    **{
        f"to degrees at depth {depth}": [
            (name, f"$QB convert points --depth {depth} --keep id", f"$QB convert in {flag}") for name, flag in DEGREES
        ]
        for depth in (14, 24)
    },
    "operations": [(f"`{op}`", CELLS, f"$QB {op} in") for op in ("parent", "children", "neighbors")],
    "steps": [("`move then zorder`", "cat moves", f"{MOVE} then zorder")],
    "boxes": [
        ("`cover`", BOXES, "$QB cover in --depth 12"),
        ("a compact `cover`", BOXES, "$QB cover in --depth 14 --compact"),
        ("`ranges`", BOXES, "$QB ranges in --depth 14"),
        ("at most 8 `ranges`", BOXES, "$QB ranges in --depth 14 --max-ranges 8"),
    ],
    "whole tables": [
        ("`count` of 4,096 cells", CELLS, "$QB count in --to-depth 6"),
        ("`count` of distinct cells", CELLS, "$QB count in"),
        ("`compact` of distinct cells", CELLS, "$QB compact in"),
    ],
}

WITH_EXPECT = r"$QB ./queries --keep result | paste queries - | sed -E '1s/:.*/:/; s/}.(.*)/, expect: \1}/'"
JOB_FILES: dict[str, list[Case]] = {
    "job files": [
        ("quoted values", """sed '1!s/: /: "/g; s/,/",/g; s/}/"}/' queries""", "$QB ./in"),
        ("comments", "sed 's/$/  # a note on this one/' queries", "$QB ./in"),
        ("`expect`", WITH_EXPECT, "$QB ./in"),
        ("non-ASCII ids", "sed 's/{/{id: Zürich 東京, /' queries", "$QB ./in"),
        ("a sheet", "sed '1s/^/op,/; 1!s/^/move,/' moves", "$QB ./in"),
        ("JSON", f"$TOOLS/generate json-job {QUERY_ROWS}", "$QB ./in"),
    ]
}


def bytes_moved(job: str, source: str) -> int:
    baseline = os.path.getsize("base") if "--baseline" in job else 0
    return os.path.getsize(source) + baseline + int(shell(f"{job} | wc -c"))


def measure(groups: dict[str, list[Case]], plain_job: str, plain_source: str, options: Namespace) -> None:
    plain_bytes = bytes_moved(plain_job, plain_source)
    made = ""
    for group, cases in groups.items():
        multiples = []
        for name, make, job in cases:
            if options.only not in f"{group} {name}":
                continue
            if make != made:
                shell(f"{{ {make}; }} >in")
                made = make
            times = race({"plain": plain_job, "case": job}, options.rounds)
            multiples.append(f"{name} {ratio(times, 'case', 'plain') * plain_bytes / bytes_moved(job, 'in'):.1f}")
        if multiples:
            row(group, ", ".join(multiples))


def run(options: Namespace) -> None:
    os.link(generated("moves", ROWS), "moves")
    os.link(generated("points", ROWS), "points")
    os.link(generated("yaml-flow", QUERY_ROWS), "queries")
    heading("Other inputs and jobs", "cases", "multiples")
    measure(TABLES, "$QB move moves", "moves", options)
    measure(JOB_FILES, "$QB ./queries", "queries", options)
