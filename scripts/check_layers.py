"""Checks that src/ depends one way only: check_layers.py BUILD_FOLDER

An include may point only down the list of layers, and no object files may call each other in a circle.
"""

import graphlib
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

# From the top. Folders parted by a comma may not include each other, and those joined by a plus may.
LAYERS = (
    "cli engine jobfile,table output check,plot job step+tally+notation+batch region format io kernel text core"
).split()
SOURCE = Path(__file__).resolve().parent.parent / "src"


def includes_that_point_up() -> Iterator[str]:
    rank = {group: place for place, layer in enumerate(LAYERS) for group in layer.split(",")}
    group_of = {folder: group for group in rank for folder in group.split("+")}
    for path in sorted(SOURCE.rglob("*.[ch]")):
        name = path.relative_to(SOURCE)
        own = name.parts[0]
        for folder in re.findall(r'^#include "(\w+)/', path.read_text(encoding="utf-8"), re.M):
            if group_of[folder] != group_of[own] and rank[group_of[folder]] <= rank[group_of[own]]:
                yield f"src/{name} includes from {folder}/, which is not below {own}/"


def calls_in_a_circle(build: Path) -> Iterator[str]:
    objects = sorted(str(path.relative_to(build)) for path in build.glob("src/**/*.o") if ".libs" not in path.parts)
    listing = subprocess.run(["nm", "-APg", *objects], cwd=build, capture_output=True, text=True, check=True).stdout
    symbols = [line.split()[:3] for line in listing.splitlines()]
    homes = {name: file for file, name, kind in symbols if kind == "T"}
    callees: graphlib.TopologicalSorter[str] = graphlib.TopologicalSorter()
    for file, name, kind in symbols:
        if kind == "U" and name in homes:
            callees.add(file, homes[name])
    try:
        callees.prepare()
    except graphlib.CycleError as circle:
        yield "these call each other in a circle: " + " ".join(circle.args[1])


if __name__ == "__main__":
    sys.exit("\n".join([*includes_that_point_up(), *calls_in_a_circle(Path(sys.argv[1]))]) or None)
