"""Each workload beside the other programs that can do it."""

import filecmp
import math
import os
import shlex
import statistics
import sys
from argparse import Namespace
from functools import cache

import duckdb_peer
from timing import heading, peak_mib, race, ratio, row, shell, succeeds
from workloads import COVER_DEPTH, Workload, chosen, region


def python(arguments: str) -> str:
    return f'"$PYTHON" -B {arguments}'


# Each succeeds if its peer is installed.
PROBES = {
    "DuckDB": "$DUCKDB --version",
    "Polars": python("-c 'import polars'"),
    "shapely": python("-c 'import polars, shapely'"),
    "GDAL": python("-c 'import rasterio'"),
    "tile-cover": """node -e 'require("@mapbox/tile-cover")'""",
}


@cache
def is_installed(peer: str) -> bool:
    return succeeds(PROBES.get(peer, "true"))


def peer_command(peer: str, work: Workload, output: str, threads: int) -> str:
    source = work.source()
    if peer == "DuckDB":
        return f"$DUCKDB -c {shlex.quote(duckdb_peer.script(work.name, source, output, threads))}"
    return {
        "Polars": python(f"$SCRIPTS/polars_peer.py {work.name} {source} {output}"),
        "shapely": python(f"$SCRIPTS/shapely_peer.py {work.name} {region()} {source} {output}"),
        "GDAL": python(f"$SCRIPTS/rasterio_peer.py {COVER_DEPTH} {source} >{output}"),
        "tile-cover": f"node $SCRIPTS/tile_cover_peer.js {COVER_DEPTH} {source} >{output}",
        "scanf": f"$TOOLS/plain_solution {work.arguments} <{source} >{output}",
        "libyaml": f"$TOOLS/yaml_events <{source}",
    }[peer]


def count_rows(name: str) -> int:
    return int(shell(f"wc -l <{name}")) - 1


def agrees(peer: str, work: Workload) -> bool:
    """Compares the files `ours` and `theirs`. The cover peers' edges are straight on the map, and not in degrees."""
    if peer == "libyaml":
        return count_rows("ours") == work.rows
    if work.name == "cover":
        cells = int(shell("cat theirs").split()[0]) if peer == "GDAL" else count_rows("theirs")
        return math.isclose(cells, count_rows("ours"), rel_tol=0.001)
    return filecmp.cmp("ours", "theirs", shallow=False)


def check_outputs(work: Workload, peers: list[str], threads: int) -> None:
    shell(f"{work.command()} >ours; {work.command()} --kernel portable | cmp - ours")
    for peer in peers:
        shell(peer_command(peer, work, "theirs", threads))
        if not agrees(peer, work):
            sys.exit(f"{work.name}: the output does not agree with that of {peer}")


def measure(work: Workload, options: Namespace) -> None:
    peers = [peer for peer in work.peers if is_installed(peer)]
    check_outputs(work, peers, options.threads)
    rows = count_rows("ours") if work.name == "cover" else work.rows
    shell("rm -f ours theirs")

    ours = work.command()
    own = {"cat": f"cat {work.source()}", "portable": f"{ours} --kernel portable", "alone": f"{ours} -j 1"}
    others = {peer: peer_command(peer, work, os.devnull, options.threads) for peer in peers}
    times = race({**others, **own, "ours": ours}, options.rounds)
    peers.sort(key=lambda peer: ratio(times, peer, "ours"))
    leads = [f"{peer} {ratio(times, peer, 'ours'):.1f}×" for peer in peers]
    leads += [f"{peer} absent" for peer in work.peers if peer not in peers]

    to_file = ""
    if writer := next((peer for peer in peers if peer != "GDAL"), None):
        commands = {"ours": f"{ours} -o out", writer: peer_command(writer, work, "out", options.threads)}
        to_file = f"{writer} {ratio(race(commands, options.rounds), writer, 'ours'):.1f}×"

    seconds = statistics.median(times["ours"])
    if "GDAL" in peers:
        command = peer_command("GDAL", work, "/dev/stdout", options.threads)
        filling = statistics.median(float(shell(command).split()[1]) for _ in range(options.rounds))
        leads.append(f"GDAL's fill alone {filling / seconds:.1f}×")
    row(
        f"`{work.name}`",
        f"{rows / seconds / 1e6:.1f}",
        leads[0],
        ", ".join(leads[1:]),
        to_file,
        f"{ratio(times, 'cat', 'ours'):.2f}×",
        *(f"{ratio(times, name, 'ours'):.1f}×" for name in ("portable", "alone")),
        f"{peak_mib(ours):.0f}",
    )


def run(options: Namespace) -> None:
    columns = ("fastest peer", "other peers", "to a file", "cat", "portable kernel", "one thread", "MiB")
    heading("Beside peers", "workload", "million rows/s", *columns)
    for work in chosen(options.only):
        measure(work, options)
