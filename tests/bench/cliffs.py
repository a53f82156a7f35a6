"""Other inputs and jobs beside the plain case, as time per byte read and written."""

import os

from timing import heading, race, ratio, row, shell

MOVES = "$GENERATE moves 3000000"
CELLS = "$GENERATE points 3000000 | $QB convert --depth 24 --keep id"
BOXES = "$GENERATE boxes 50000"
QUERIES = "$GENERATE yaml-flow 1000000"
WIDE = "".join(f",c{i}" for i in range(47))

# Each is a name, a command that prints the input, and the job. The first is the plain case.
TABLES = [
    ("plain moves", MOVES, "$QB move in"),
    ("from a pipe", MOVES, "cat in | $QB move"),
    ("CRLF", MOVES + r" | sed 's/$/\r/'", "$QB move in"),
    ("semicolons", MOVES + " | tr , ';'", "$QB move in"),
    ("every field quoted", MOVES + """ | sed 's/,/","/g; s/.*/"&"/'""", "$QB move in"),
    ("50 columns", f"$GENERATE moves 800000 | sed 's/$/{WIDE}/'", "$QB move in"),
    ("mixed depths", "$GENERATE mixed-depths 3000000", "$QB move in"),
    ("a tenth bad", MOVES + " | sed '0~10s/^./x/'", "$QB move in"),
    ("a tenth missing", MOVES + " | sed '0~10s/^[^,]*//'", "$QB move in"),
    ("`--check`, baseline", f"{MOVES} | tee plain | $QB move >base; cat plain", "$QB move in --check --baseline base"),
    ("`--check`, expect", MOVES + " | $QB move | sed 1s/new_quadrant/expect/", "$QB move in --check"),
    *(
        (f"from `{name}`", f"{CELLS} --to {to}", "$QB convert in --to quadrant")
        for name, to in [(x, x) for x in ("grid", "quadkey", "tile", "tms", "pmtiles", "quadbin")]
        + [(x, f"depth,{x}") for x in ("zorder", "hilbert")]
    ),
    ("from `point`, 6 decimals", "$GENERATE points 3000000", "$QB convert in --depth 24"),
    ("from `point`, 17 digits", CELLS + " --to point", "$QB convert in --depth 24"),
    *(
        (f"to `{name}`", CELLS, f"$QB convert in --to {name}")
        for name in ("grid", "zorder", "tile", "tms", "hilbert", "pmtiles", "quadbin", "point", "bounds", "wkt")
    ),
    ("to `zorder`, 100 bits", "$GENERATE deep 3000000", "$QB zorder in"),
    *((f"`{op}`", CELLS, f"$QB {op} in") for op in ("parent", "children", "neighbors")),
    ("`cover`", BOXES, "$QB cover in --depth 12"),
    ("`ranges`", BOXES, "$QB ranges in --depth 14"),
    ("`count`, 4,096 cells", CELLS, "$QB count in --to-depth 6"),
    ("`count`, all distinct", CELLS, "$QB count in"),
    ("`compact`, all distinct", CELLS, "$QB compact in"),
]

JOB_FILES = [
    ("plain job file", QUERIES, "$QB ./in"),
    ("quoted values", QUERIES + """ | sed -E 's/: ([^,}]+)/: "\\1"/g'""", "$QB ./in"),
    ("comments", QUERIES + " | sed 's/$/  # a note on this one/'", "$QB ./in"),
    (
        "`expect`",
        f"{QUERIES} >plain; $QB ./plain --keep result | paste plain - | sed -E '1s/:.*/:/; s/}}.(.*)/, expect: \\1}}/'",
        "$QB ./in",
    ),
    ("non-ASCII ids", QUERIES + " | sed 's/{/{id: Zürich 東京, /'", "$QB ./in"),
    (
        "JSON",
        QUERIES + """ | sed -E '1s/.*/[/; s/  - //; s/(\\w+): ([^,}]+)/"\\1": "\\2"/g; s/}/},/; $s/,$/]/'""",
        "$QB ./in",
    ),
]


def bytes_moved(job: str) -> int:
    read = sum(os.path.getsize(name) for name in ("in", "base") if f" {name}" in job.replace("./", ""))
    return read + int(shell(f"{job} | wc -c"))


def measure(cases: list[tuple[str, str, str]], rounds: int, only: str) -> None:
    plain_name, made, plain_job = cases[0]
    shell(f"{made} >in; cp in first")
    plain_bytes = bytes_moved(plain_job)
    heading("case", f"time per byte, beside {plain_name}")
    for name, make, job in cases[1:]:
        if only in name:
            if make != made:
                shell(f"{{ {make}; }} >in")
                made = make
            times = race({"plain": plain_job.replace("in", "first"), "case": job}, rounds)
            row(name, f"{ratio(times, 'case', 'plain') * plain_bytes / bytes_moved(job):.1f}×")


def run(rounds: int, only: str) -> None:
    measure(TABLES, rounds, only)
    measure(JOB_FILES, rounds, only)
