"""Sends a table through quadbatch, a partition at a time. See docs/spark.md.

spark-submit spark_job.py INPUT OUTPUT OP [OPTION]...
"""

from __future__ import annotations

import argparse
import itertools
import operator
import re
import shutil
import string
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pyspark import RDD, SparkContext, SparkFiles

# Those that answer each row by itself. Of the others, only a count can be put together from parts.
ROW_OPERATIONS = "convert zorder move parent children neighbors neighbours cover ranges size enclose filter locate"
WHOLE_RUN_FLAGS = "-o --output --input --op --rejects --plot --baseline --check --update-baseline --spreadsheet"
AGGREGATES = ["sum", "mean", "min", "max", "weight"]
# A count's columns that tell a cell from every other, whatever its depth.
COLUMNS_OF_A_CELL = [{"quadkey"}, {"quadrant"}, {"tile"}, {"tms"}, {"pmtiles"}, {"quadbin"}, {"z", "x", "y"},
                     {"depth", "row", "col"}, {"depth", "zorder"}, {"depth", "hilbert"}]
DELIMITERS = [",", "\t", ";", "|", " "]
SAMPLE_LINES, MOST_HEADER_LINES = 1000, 50
FIRST_ROWS, MOST_VARIED_ROWS = 20, 200
# Rows that are the same after this have numbers of the same lengths, with the same marks.
ROW_TO_PATTERN = str.maketrans("123456789", "000000000", string.ascii_letters)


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

    def outcome(self, lines: Iterable[str]) -> tuple[int, bytes, int]:
        """The exit status, the output, and the number of lines in the list of bad rows."""
        with tempfile.TemporaryDirectory() as folder:
            rejects = Path(folder, "rejects.csv")
            rejects.touch()
            run = self.plus("--on-error", "continue", "--rejects", str(rejects)).try_on(lines)
            return run.returncode, run.stdout, rejects.read_bytes().count(b"\n")

    def stop_if_refused(self, lines: Iterable[str], remark: str = "") -> None:
        run = self.plus("--on-error", "skip", "--max-messages", "1").try_on(lines)
        if run.returncode not in (0, 1):
            sys.exit(run.stderr.decode(errors="replace") + remark)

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
    """What quadbatch finds in the sample: the first value that changes nothing when it is given.

    Left to itself, each partition would find its own.
    """
    wanted = command.outcome(sample)
    for value in values:
        if command.plus(flag, value).outcome(sample) == wanted:
            return value
    sys.exit(f"the table's {flag} is not known; give it, and a table that is CSV")


def find_rows(command: Command, sample: Sequence[str]) -> tuple[int, Command]:
    """How many lines quadbatch finds above the rows, and a command that reads the rest as it does."""
    wanted = command.outcome(sample)
    rest = replace(command, options=take_flags(command.options, ["header-line"], ["header"])[1])
    for above in range(min(len(sample), MOST_HEADER_LINES) + 1):
        head = sample[above - 1:above] if above else []
        # A table that starts with z/x/y is read as tiles unasked, but --no-header must be told so.
        ways = [rest.plus("--no-header"), rest.plus("--no-header", "--from", "tile")]
        for each in [replace(rest.plus("--header-line", "1"), head=head), *ways] if head else ways:
            if each.outcome(sample[above:]) == wanted:
                return above, each
    sys.exit("the table's header is not known; give --header-line or --no-header")


def is_rows_alone(command: Command, sample: Sequence[str]) -> bool:
    """Whether every line is a good row. But 0,1,2 or 1,2,3 may be the columns' numbers."""
    first = re.findall(r"\w+", sample[0]) if sample else []
    numberings = ([str(start + place) for place in range(len(first))] for start in (0, 1))
    return first not in numberings and command.plus("--no-header").outcome(sample)[0] == 0


def varied_rows(rows: Iterable[str]) -> Iterator[str]:
    """The first rows, and then each that is written in a new way."""
    patterns = set()
    for place, row in enumerate(rows):
        pattern = row.translate(ROW_TO_PATTERN)
        if place < FIRST_ROWS or pattern not in patterns:
            yield row
        patterns.add(pattern)
        if len(patterns) == MOST_VARIED_ROWS:
            return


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


def open_table(
    spark: SparkContext, source: str, sample: Sequence[str], command: Command
) -> tuple[RDD[str], Command, str | None]:
    """Gives the rows, a command that reads any of them as it would the whole table, and the delimiter."""
    rows = spark.textFile(source)
    given, _ = take_flags(command.options, ["delimiter", "width", "input-format"])
    if given.input_format == "lines":
        return rows, command, None
    delimiter = given.delimiter or detected(command, sample, "--delimiter", DELIMITERS)
    command = command.plus("--delimiter", delimiter)
    delimiter = {"tab": "\t", "\\t": "\t", "space": " "}.get(delimiter, delimiter)
    above, command = find_rows(command, sample)
    if sample and not given.width:
        widths = range(1, max(line.count(delimiter) for line in sample) + 2)
        command = command.plus("--width", detected(command, sample[above:], "--width", map(str, widths)))
    # The header alone is too narrow if the rows start with R's row names.
    if command.head and command.outcome([])[0] == 2:
        command = replace(command, head=[f'""{delimiter}{command.head[0]}'])
    return rows_below(spark, source, above) if above else rows, command, delimiter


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
    reading = [option for option in reading if option != "--no-weight"]
    placing = replace(command, op="convert", options=[*reading, "--to", "quadkey", "--output-delimiter", delimiter])
    if given.to_depth:
        placing = replace(placing, op="parent").plus("--to-depth", given.to_depth.partition("-")[0])

    def by_cell(placed: str) -> tuple[str, str]:
        row, _, cell = placed.rpartition(delimiter)
        return cell, row

    gathered = rows.mapPartitions(placing).map(by_cell).partitionBy(max(rows.getNumPartitions(), 1))
    return gathered.values().mapPartitions(command).sortBy(str)


def count(rows: RDD[str], command: Command, delimiter: str | None) -> RDD[str]:
    given, _ = take_flags(command.options, [*AGGREGATES, "format", "output-format"])
    as_csv = command.plus("--output-header", "--output-delimiter", ",", "--prefix", "")
    columns = set(as_csv.try_on([]).stdout.decode().strip().split(","))
    names_cells = any(needed <= columns for needed in COLUMNS_OF_A_CELL)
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


def answer(spark: SparkContext, source: str, command: Command) -> RDD[str]:
    sample = spark.textFile(source).take(SAMPLE_LINES)
    given, _ = take_flags(command.options, ["header-line"], ["header"])
    is_header_open = given.header is None and not given.header_line
    if is_header_open and command.outcome(sample)[0] == 2 and is_rows_alone(command, sample):
        command = command.plus("--no-header")
    command.stop_if_refused(sample)
    rows, of_a_part, delimiter = open_table(spark, source, sample, command)
    if len(sample) < SAMPLE_LINES:
        rows = rows.coalesce(1)
    else:
        # Lost zeros, or 1.250 beside a decimal comma, may show only when two partitions are seen together.
        (of_a_part if of_a_part.head else command).stop_if_refused(
            rows.mapPartitions(varied_rows).collect(), "Those lines are counted among a few rows from each partition."
        )
    results = count(rows, of_a_part, delimiter) if command.op == "count" else rows.mapPartitions(of_a_part)
    header = of_a_part.try_on([]).stdout.decode().removesuffix("\n")
    return spark.parallelize([header], 1).union(results) if header else results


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
        command = Command(program, op, others, given.region and Path(given.region).name)
        answer(spark, source, command).saveAsTextFile(target)


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
