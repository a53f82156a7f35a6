"""The benchmark, run from the build folder by `make bench`. It prints the tables of docs/speed.md."""

import argparse
import os
import shutil
import tempfile
from pathlib import Path

import builds
import cliffs
import peers
import scale

PARTS = {"peers": peers.run, "cliffs": cliffs.run, "scale": scale.run, "builds": builds.run}


def program_path(name: str) -> str:
    """The commands run in another folder, so a relative path would be lost."""
    return os.path.abspath(shutil.which(name) or name)


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=PARTS, help="one part alone")
    parser.add_argument("--only", default="", help="the workloads and cases whose names have this text")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--duckdb", type=program_path, default="duckdb", help="the DuckDB command")
    parser.add_argument("--python", type=program_path, default="python3", help="one with Polars, shapely and rasterio")
    parser.add_argument("--against", type=program_path, help="another quadbatch, for the part `builds`")
    options = parser.parse_args()
    if options.part == "builds" and not options.against:
        parser.error("the part `builds` needs another quadbatch; name it with --against PATH")
    return options


def main() -> None:
    options = read_options()
    parts = [options.part] if options.part else [part for part in PARTS if part != "builds" or options.against]
    with tempfile.TemporaryDirectory(dir="/dev/shm" if os.path.isdir("/dev/shm") else None) as work:
        # With links, no command needs to quote a path.
        links = {"build": Path.cwd(), "scripts": Path(__file__).resolve().parent, "duckdb": Path(options.duckdb)}
        for name, target in links.items():
            Path(work, name).symlink_to(target)
        os.chdir(work)
        os.environ.update(
            QB=f"build/quadbatch -j {options.threads}",
            TOOLS="build/tests/bench",
            SCRIPTS="scripts",
            DUCKDB="./duckdb",
            PYTHON=options.python,
            POLARS_MAX_THREADS=str(options.threads),
        )
        for part in parts:
            PARTS[part](options)


if __name__ == "__main__":
    main()
