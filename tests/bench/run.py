"""The benchmark, run from the build folder by `make bench`. See docs/speed.md."""

import argparse
import filecmp
import os
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import cliffs
import duckdb_peer
from timing import heading, peak_mib, race, ratio, row, shell

POINTS = "convert --depth 18"
WORKLOADS = {
    "lookups": (10_000_000, "zorder"),
    "moves": (5_000_000, "move"),
    "points": (5_000_000, POINTS),
    "quoted": (3_000_000, POINTS),
    "deep": (5_000_000, "move"),
    "yaml-flow": (1_000_000, ""),
    "yaml-block": (1_000_000, ""),
    "yaml-mixed": (1_000_000, ""),
}
PEERS = ("DuckDB", "Polars", "scanf", "libyaml", "cat")


def peer_commands(name: str, options: argparse.Namespace, output: str) -> dict[str, str | None]:
    """None for a peer that is absent. One that has no solution for the workload is left out."""
    arguments = WORKLOADS[name][1]
    peers: dict[str, str | None] = {"cat": f"cat in >{output}"}
    if not arguments:
        peers["libyaml"] = "$PEERS/yaml_events <in"
    if arguments in ("move", "zorder"):
        peers["scanf"] = f"$PEERS/plain_solution {arguments} <in >{output}"
    if arguments and name != "deep":
        sql = shlex.quote(duckdb_peer.script(name, "in", output, options.threads))
        peers["DuckDB"] = f"{options.duckdb} -c {sql}" if shutil.which(options.duckdb) else None
        has_polars = subprocess.run([options.python, "-c", "import polars"], capture_output=True).returncode == 0
        script = shlex.quote(str(options.scripts / "polars_peer.py"))
        peers["Polars"] = f"{options.python} {script} {name} in {output}" if has_polars else None
    return peers


def compare_outputs(name: str, options: argparse.Namespace) -> None:
    rows, arguments = WORKLOADS[name]
    shell(f"$QB {arguments} ./in >ours")
    if int(shell("wc -l <ours")) != rows + 1:
        sys.exit(f"{name}: the output does not have a row for each query")
    others = {**peer_commands(name, options, "theirs"), "portable": f"$QB --kernel portable {arguments} ./in >theirs"}
    for peer, command in others.items():
        if command and peer not in ("cat", "libyaml"):
            shell(command)
            if not filecmp.cmp("ours", "theirs", shallow=False):
                sys.exit(f"{name}: the output differs from that of {peer}")
    shell("rm ours theirs")


def run_peers(options: argparse.Namespace) -> None:
    heading("workload", "output", "million rows/s", *PEERS, "portable kernel", "one thread", "MiB")
    for name, (rows, arguments) in WORKLOADS.items():
        if options.only not in name:
            continue
        shell(f"$GENERATE {name} {rows} >in")
        compare_outputs(name, options)
        for output in (os.devnull, "out"):
            peers = peer_commands(name, options, output)
            ours = f"$QB {arguments} ./in -o {output}"
            own = {"ours": ours, "portable": f"{ours} --kernel portable", "alone": f"{ours} -j 1"}
            times = race({**own, **{peer: command for peer, command in peers.items() if command}}, options.rounds)
            cells = [
                f"{ratio(times, peer, 'ours'):.{1 if peer != 'cat' else 2}f}×"
                if peer in times
                else "absent" * (peer in peers)
                for peer in (*PEERS, "portable", "alone")
            ]
            speed = f"{rows / statistics.median(times['ours']) / 1e6:.1f}"
            row(f"`{name}`", "file" if output == "out" else "none", speed, *cells, f"{peak_mib(ours):.0f}")


def run_scale(options: argparse.Namespace) -> None:
    heading("job", "time for 50M rows, beside 5M", "MiB for 5M", "MiB for 50M")
    shell("$GENERATE points 5000000 >small; $GENERATE points 50000000 >large")
    for job in (POINTS, "count --depth 8"):
        commands = {size: f"$QB {job} {size}" for size in ("small", "large")}
        peaks = (f"{peak_mib(command):.0f}" for command in commands.values())
        row(f"`{job}`", f"{ratio(race(commands, options.rounds), 'large', 'small'):.1f}×", *peaks)
    shell("rm small large")
    loop = "for _ in {{1..300}}; do {}; done"
    starts = {"true": loop.format("/bin/true"), "ours": loop.format("$QB move --quadrant 341 --dx 2 --dy 1")}
    start_up = ratio(race(starts, options.rounds), "ours", "true")
    print(f"\nOne query from flags takes {start_up:.1f}× the time of `/bin/true`.")


def main() -> None:
    parts = {"peers": run_peers, "cliffs": lambda given: cliffs.run(given.rounds, given.only), "scale": run_scale}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", default="peers", choices=parts)
    parser.add_argument("--only", default="", help="the cases whose names have this text")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--duckdb", default="duckdb", help="the DuckDB command")
    parser.add_argument("--python", default="python3", help="a Python that has Polars")
    options = parser.parse_args()
    options.scripts = Path(__file__).resolve().parent
    with tempfile.TemporaryDirectory(dir="/dev/shm" if os.path.isdir("/dev/shm") else None) as work:
        Path(work, "build").symlink_to(Path.cwd())
        os.chdir(work)
        os.environ.update(
            QB=f"build/quadbatch -j {options.threads}",
            PEERS="build/tests/bench",
            GENERATE="build/tests/bench/generate",
            POLARS_MAX_THREADS=str(options.threads),
        )
        parts[options.part](options)


if __name__ == "__main__":
    main()
