"""Sends a table through quadbatch, a partition at a time. See docs/spark.md.

spark-submit spark_job.py INPUT OUTPUT OP [OPTION]...
"""

from __future__ import annotations

import argparse
import itertools
import operator
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

from pyspark import RDD, SparkContext, SparkFiles

# Those that answer each row by itself. Of the others, only a count can be put together from parts.
ROW_OPERATIONS = "convert zorder move parent children neighbors neighbours cover ranges size enclose filter locate"
WHOLE_RUN_FLAGS = "-o --output --input --op --rejects --plot --baseline --check --update-baseline --spreadsheet"
AGGREGATES = ["sum", "mean", "min", "max", "weight"]
# Those whose text tells cells of different depths apart.
NOTATIONS_WITH_DEPTH = {"quadkey", "quadrant", "tile", "tms", "xyz", "mbtiles", "pmtiles", "quadbin", "depth"}
DELIMITERS = [",", "\t", ";", "|", " "]
SAMPLE_LINES, MOST_HEADER_LINES = 1000, 50


@dataclass(frozen=True)
class Command:
    """A run of quadbatch on some lines. It works on the driver and on any worker."""

    program: str
    op: str
    options: Sequence[str]
    region: str | None  # the name of a file that Spark has sent
    head: Sequence[str] = ()  # goes before the lines

    def plus(self, *options: str) -> Command:
        return replace(self, options=[*self.options, *options])

    def words(self) -> list[str]:
        region = ["--region", SparkFiles.get(self.region)] if self.region else []
        return [self.program, self.op, "--threads", "1", *self.options, *region, "-"]

    def try_on(self, lines: Iterable[str]) -> subprocess.CompletedProcess[bytes]:
        text = "".join(line + "\n" for line in [*self.head, *lines])
        return subprocess.run(self.words(), input=text.encode(), capture_output=True)

    def __call__(self, lines: Iterable[str]) -> Iterator[str]:
        with tempfile.TemporaryFile() as table:
            table.writelines(f"{line}\n".encode() for line in itertools.chain(self.head, lines))
            table.seek(0)
            with subprocess.Popen([*self.words(), "--no-output-header"], stdin=table, stdout=subprocess.PIPE) as run:
                yield from (undamaged(line.decode().removesuffix("\n")) for line in run.stdout or ())
        if run.returncode != 0:
            raise subprocess.CalledProcessError(run.returncode, run.args)


def undamaged(line: str) -> str:
    """Spark replaces bytes that are not UTF-8, and says nothing."""
    if "\ufffd" in line:
        raise ValueError(f"the line {line!r} is not UTF-8; convert the table with iconv")
    return line


def take_flags(options: Sequence[str], valued: Iterable[str], switches: Iterable[str] = ()) -> tuple[
    argparse.Namespace, list[str]
]:
    """Gives the values of these flags, and the options that are left."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    for name in valued:
        parser.add_argument(f"--{name}")
    for name in switches:
        parser.add_argument(f"--{name}", action=argparse.BooleanOptionalAction)
    return parser.parse_known_args(options)


def detected(command: Command, sample: Sequence[str], flag: str, values: Iterable[str]) -> str:
    """What quadbatch detects in the sample: the first value that changes nothing when it is given.

    Left to itself, each partition would detect its own.
    """
    wanted = command.try_on(sample)
    for value in values:
        got = command.plus(flag, value).try_on(sample)
        if (got.returncode, got.stdout) == (wanted.returncode, wanted.stdout):
            return value
    sys.exit(f"the table's {flag} is not known; give it, and a table that is CSV")


def rows_below(spark: SparkContext, source: str, line_count: int) -> RDD[str]:
    """Leaves out the first lines of each file, which must be those of the first file."""
    kinds = ["mapred.TextInputFormat", "io.LongWritable", "io.Text"]
    by_offset: RDD[tuple[int, str]] = spark.hadoopFile(source, *(f"org.apache.hadoop.{kind}" for kind in kinds))
    head = dict(by_offset.take(line_count))
    last: int = max(head)

    def is_row(placed: tuple[int, str]) -> bool:
        offset, line = placed
        if offset <= last and head.get(offset) != line:
            raise ValueError(f"a file starts with {line!r}, unlike the first; give it a job of its own")
        return offset > last

    return by_offset.filter(is_row).values()


def open_table(spark: SparkContext, source: str, command: Command) -> tuple[RDD[str], Command, str | None]:
    """Gives the rows, a command that reads any of them as it would the whole table, and the delimiter."""
    rows = spark.textFile(source)
    sample = rows.take(SAMPLE_LINES)
    given, _ = take_flags(command.options, ["delimiter", "header-line", "width", "input-format"], ["header"])
    if given.input_format == "lines":
        return rows, command, None
    has_header = given.header
    if has_header is None:
        has_header = bool(given.header_line) or command.plus("--no-header").try_on(sample).returncode == 2
    command = command.plus("--header" if has_header else "--no-header")
    # So that one bad row cannot hide how the others are read.
    lenient = command.plus("--on-error", "continue")
    trial = lenient.try_on(sample)
    if trial.returncode == 2:
        sys.exit(trial.stderr.decode(errors="replace").strip())
    delimiter = detected(lenient, sample, "--delimiter", [given.delimiter] if given.delimiter else DELIMITERS)
    command = command.plus("--delimiter", delimiter)
    delimiter = {"tab": "\t", "\\t": "\t", "space": " "}.get(delimiter, delimiter)
    if has_header:
        number = int(detected(lenient, sample, "--header-line", map(str, range(1, MOST_HEADER_LINES + 1))))
        command = replace(command.plus("--header-line", "1"), head=[sample[number - 1]])
        return rows_below(spark, source, number), command, delimiter
    if sample and not given.width:
        widths = range(1, max(line.count(delimiter) for line in sample) + 2)
        command = command.plus("--width", detected(lenient, sample, "--width", map(str, widths)))
    return rows, command, delimiter


def add_up_counts(rows: RDD[str], command: Command) -> RDD[str]:
    def split_count(row: str) -> tuple[str, int]:
        cell = row.rstrip("0123456789")
        return cell, int(row.removeprefix(cell))

    totals = rows.mapPartitions(command).map(split_count).reduceByKey(operator.add).sortByKey()
    return totals.map(lambda total: f"{total[0]}{total[1]}")


def count_by_cell(rows: RDD[str], command: Command, delimiter: str) -> RDD[str]:
    """Brings each cell's rows together first, since parts' sums and means would each be rounded."""
    of_results = [*AGGREGATES, "to", "to-depth", "template", "prefix", "format", "output-format", "output-delimiter"]
    given, reading = take_flags(command.options, of_results, ["escape-formulas"])
    placing = replace(command, op="convert", options=[*reading, "--to", "quadkey", "--output-delimiter", delimiter])
    if given.to_depth:
        placing = replace(placing, op="parent").plus("--to-depth", given.to_depth.partition("-")[0])

    def by_cell(placed: str) -> tuple[str, str]:
        row, _, cell = placed.rpartition(delimiter)
        return cell, row

    gathered = rows.mapPartitions(placing).map(by_cell).partitionBy(max(rows.getNumPartitions(), 1))
    return gathered.values().mapPartitions(command).sortBy(str)


def count(rows: RDD[str], command: Command, delimiter: str | None) -> RDD[str]:
    given, _ = take_flags(command.options, [*AGGREGATES, "to", "template", "format", "output-format"])
    names_cells = NOTATIONS_WITH_DEPTH & set(given.to.lower().split(",")) if given.to else not given.template
    is_csv = {given.format, given.output_format} <= {None, "csv"}
    if names_cells and is_csv and not any(getattr(given, name) for name in AGGREGATES):
        return add_up_counts(rows, command)
    if not delimiter:
        sys.exit("a count of plain lines can be merged only as CSV, with tile or quadkey in --to")
    return count_by_cell(rows, command, delimiter)


def refuse_what_cannot_be_split(op: str, options: Sequence[str]) -> None:
    if op in ("compact", "expand", "dissolve"):
        sys.exit(f"{op} needs the whole table; run count here, and {op} on its output")
    if op not in [*ROW_OPERATIONS.split(), "count"]:
        sys.exit(f"{op} is not an operation that can be split; use count or one of: {ROW_OPERATIONS}")
    for option in options:
        flag = option.partition("=")[0] if option.startswith("--") else option[:2]
        if flag in WHOLE_RUN_FLAGS.split():
            sys.exit(f"{flag} is for a whole run, which no partition has; remove it")
    given, _ = take_flags(options, ["format", "output-format"])
    if any((name or "").lower() in ("json", "geojson") for name in (given.format, given.output_format)):
        sys.exit("JSON and GeoJSON cannot be written in parts; use --format jsonl")


def main(source: str, target: str, op: str, *options: str) -> None:
    # Workers may have no PATH, so they need the program where the driver has it.
    program = shutil.which("quadbatch")
    if not program:
        sys.exit("quadbatch is not on the PATH; install it on every machine")
    op = op.lower()
    refuse_what_cannot_be_split(op, options)
    given, others = take_flags(options, ["region"])
    with SparkContext(appName=f"quadbatch {op}") as spark:
        if given.region:
            spark.addFile(given.region)
        command = Command(program, op, others, given.region and PurePath(given.region).name)
        rows, command, delimiter = open_table(spark, source, command)
        results = count(rows, command, delimiter) if op == "count" else rows.mapPartitions(command)
        header = command.try_on([]).stdout.decode().removesuffix("\n")
        (spark.parallelize([header], 1).union(results) if header else results).saveAsTextFile(target)


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
