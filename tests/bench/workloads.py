"""The benchmark's workloads: what each reads, what quadbatch is asked, and who else can do it."""

import os
from dataclasses import dataclass

from timing import generated, shell

ISLANDS = 160
COVER_DEPTH = 12
POINTS = "convert --depth 18"
LOCATE = "locate --region {region} --properties name"
ENGINES = ("DuckDB", "Polars")
JOB_FILES = ("yaml-flow", "yaml-block", "yaml-mixed", "json-job")


@dataclass(frozen=True)
class Workload:
    name: str
    input_kind: str
    rows: int
    arguments: str
    peers: tuple[str, ...]

    def source(self) -> str:
        plain = generated(self.input_kind, self.rows)
        if self.name != "gzip":
            return plain
        if not os.path.exists(f"{plain}.gz"):
            shell(f"gzip -k {plain}")
        return f"{plain}.gz"

    def command(self, program: str = "$QB") -> str:
        return f"{program} {self.arguments.format(region=region())} {self.source()}"


def region() -> str:
    return generated("islands", ISLANDS)


WORKLOADS = [
    Workload("lookups", "lookups", 4_000_000, "zorder", (*ENGINES, "scanf")),
    Workload("voxels", "voxels", 4_000_000, "interleave", ENGINES),
    Workload("moves", "moves", 2_000_000, "move", (*ENGINES, "scanf")),
    Workload("deep", "deep", 1_000_000, "move", ("scanf",)),
    Workload("points", "points", 2_000_000, POINTS, ENGINES),
    Workload("quoted", "quoted", 1_500_000, POINTS, ENGINES),
    Workload("centres", "readings", 2_000_000, "convert --to point", ENGINES),
    Workload("distinct", "readings", 2_000_000, "count", ENGINES),
    Workload("sums", "readings", 2_000_000, "count --to-depth 8 --sum tests --max speed", ENGINES),
    Workload("groups", "dated", 2_000_000, "count --by quarter --to-depth 7 --sum tests", ENGINES),
    Workload("gzip", "points", 2_000_000, POINTS, ENGINES),
    Workload("jsonl", "json-points", 2_000_000, f"{POINTS} --keep id --format jsonl", ENGINES),
    Workload("locate", "points", 2_000_000, LOCATE, ("shapely",)),
    Workload("steps", "points", 2_000_000, f"{LOCATE} then count --by name", ("shapely",)),
    Workload("cover", "islands", ISLANDS, f"cover --depth {COVER_DEPTH} --keep name", ("tile-cover", "GDAL")),
    *(Workload(name, name, 500_000, "", ("libyaml",)) for name in JOB_FILES),
    Workload("yaml-short", "yaml-mixed", 50_000, "", ("libyaml",)),
]


def chosen(only: str) -> list[Workload]:
    return [each for each in WORKLOADS if only in each.name]
