"""Sends a table through quadbatch, a block at a time. See docs/spark.md.

spark-submit spark_job.py INPUT OUTPUT OP [OPTION]... [then OP [OPTION]...]...
"""

from __future__ import annotations

import io
import itertools
import operator
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any
from urllib.parse import unquote

from pyspark import RDD, SparkContext, SparkFiles, StorageLevel
from pyspark.errors import AnalysisException
from pyspark.sql import SparkSession

ROW_OPERATIONS = """convert zorder move offset parent children neighbors neighbours cover ranges size enclose
    filter locate interleave deinterleave""".split()
WHOLE_TABLE_OPERATIONS = ["compact", "expand", "dissolve"]
WHOLE_RUN_FLAG = r"-[qv]*o.*|--(output|input|op|rejects|plot|baseline|check|update-baseline|spreadsheet|explain)(=.*)?"
MEASURES = ["--weight", "--sum", "--mean", "--min", "--max"]
AS_CSV = ["--format=csv", "--output-delimiter=,"]
NOTATION_OF_COLUMNS = {"z,x,y": "xyz", "depth,row,col": "grid", "zoom_level,tile_column,tile_row": "mbtiles"}
HEAD_LINES = 1000

Files = Sequence[Iterable[bytes]]  # the tables of one run, each as pieces of its text


class Refusal(Exception):
    """The job cannot give a single run's rows. The message says why, and what to do."""


# Flags


def take_flags(words: Sequence[str], *flags: str) -> tuple[list[str], list[str]]:
    """Gives the values of these flags, and the words that are left."""
    values, rest, left = [], [], iter(words)
    for word in left:
        flag, equals, value = word.partition("=")
        if flag in flags:
            values.append(value if equals else next(left, ""))
        else:
            rest.append(word)
    return values, rest


def last_value(words: Sequence[str], *flags: str) -> str:
    return ["", *take_flags(words, *flags)[0]][-1]


def output_format(words: Sequence[str]) -> str:
    return last_value(words, "--format", "--output-format").lower() or "csv"


def counted_columns(step: Sequence[str]) -> dict[str, list[str]]:
    """The columns in --by and in each measure's flag."""
    step = ["--weight=false" if word == "--no-weight" else word for word in step]
    lists = {flag: [name for names in take_flags(step, flag)[0] for name in names.split(",") if name]
             for flag in ["--by", *MEASURES]}
    lists["--weight"] = [name for name in take_flags(step, "--weight")[0][-1:] if name.lower() != "false"]
    return lists


def has_measures(step: Sequence[str]) -> bool:
    return any(counted_columns(step)[flag] for flag in MEASURES)


def has_earlier_results(steps: Sequence[Sequence[str]]) -> bool:
    return any(step[0] != "filter" for step in steps[:-1])


def split_into_steps(words: Sequence[str]) -> list[list[str]]:
    steps: list[list[str]] = [[]]
    for word, after in zip(words, [*words[1:], ""]):
        if word.startswith("--then="):
            steps.append([word.partition("=")[2].lower()])
        elif word in ("then", "--then") and after.lower() in [*ROW_OPERATIONS, *WHOLE_TABLE_OPERATIONS, "count"]:
            steps.append([])
        else:
            steps[-1].append(word if steps[-1] else word.lower())
    return [step for step in steps if step]


def check_steps(steps: Sequence[Sequence[str]]) -> None:
    words = list(itertools.chain(*steps))
    for place, (op, *_) in enumerate(steps, 1):
        if op in WHOLE_TABLE_OPERATIONS:
            raise Refusal(f"{op} needs the whole table; run count here, and {op} on its output")
        if op == "count" and place < len(steps):
            raise Refusal("a step after count needs its whole result; run that step on this job's output")
        if op not in [*ROW_OPERATIONS, "count"]:
            raise Refusal(f"{op} is not an operation, and a sheet or job file cannot be run in parts; "
                          f"name count or one of: {' '.join(ROW_OPERATIONS)}")
    for word in words:
        if re.fullmatch(WHOLE_RUN_FLAG, word):
            raise Refusal(f"{word} is for a whole run, which no partition has; remove it")
    if output_format(words) in ("json", "geojson"):
        raise Refusal("JSON and GeoJSON cannot be written in parts; use --format jsonl or geojsonl")
    # The merge reads CSV, which does not say that a value was a step's result.
    if has_earlier_results(steps) and output_format(words) != "csv" and counted_columns(steps[-1])["--by"]:
        raise Refusal("groups that follow a step can be merged in parts only as CSV; use --format csv")


# Runs


@dataclass(frozen=True)
class Command:
    """A run of quadbatch. It works on the driver and on any worker."""

    program: str
    steps: Sequence[Sequence[str]]  # each is an operation and its flags. A region is a file that Spark has sent

    def plus(self, *flags: str) -> Command:
        """They go to the last step, so they win over the job's own."""
        return replace(self, steps=[*self.steps[:-1], [*self.steps[-1], *flags]])

    def last_step_without(self, *flags: str) -> Command:
        return replace(self, steps=[*self.steps[:-1], take_flags(self.steps[-1], *flags)[1]])

    def keeping_small_counts(self) -> Command:
        """A part's counts are not final. But any min_count keeps the rows' values out of messages."""
        return self.plus("--min-count=1") if last_value(self.steps[-1], "--min-count") else self

    def words(self) -> list[str]:
        words = []
        for step in self.steps:
            regions, rest = take_flags(step, "--region")
            words += ["then", *rest, *(f"--region={os.path.abspath(SparkFiles.get(name))}" for name in regions)]
        return words[1:]

    def attempt(self, files: Files, output: int | IO[bytes] = subprocess.PIPE) -> subprocess.CompletedProcess[bytes]:
        with tempfile.TemporaryDirectory() as folder:
            names = [f"spark-table-{number}" for number in range(1, len(files) + 1)]
            for name, pieces in zip(names, files):
                with Path(folder, name).open("wb") as table:
                    table.writelines(pieces)
            return subprocess.run([self.program, *self.words(), "--threads=1", *names], cwd=folder,
                                  stdin=subprocess.DEVNULL, stdout=output, stderr=subprocess.PIPE)

    def run(self, files: Files, output: int | IO[bytes] = subprocess.PIPE) -> subprocess.CompletedProcess[bytes]:
        run = self.attempt(files, output)
        if run.returncode != 0:
            said = run.stderr.decode(errors="replace").strip().removeprefix("quadbatch: ")
            advice = "\nA bad row fails a Spark job; --on-error skip leaves such rows out" * (run.returncode == 1)
            raise Refusal((said or f"the program ended with status {run.returncode}") + advice)
        return run

    def column_names(self, files: Files) -> list[str]:
        header = csv_records(self.plus(*AS_CSV, "--output-header").run(files).stdout)[0]
        return [os.fsdecode(name) for name in csv_fields(header)]


def csv_records(text: bytes) -> list[bytes]:
    """Of quadbatch's own output. A group that comes from a region may hold line ends."""
    return re.findall(rb'((?:[^"\n]|"[^"]*")*)\n', text)


def csv_fields(record: bytes) -> list[bytes]:
    fields = re.findall(rb'("(?:[^"]|"")*"|[^,]*),', record + b",")
    return [field[1:-1].replace(b'""', b'"') if field.startswith(b'"') else field for field in fields]


def figure(pattern: bytes, run: subprocess.CompletedProcess[bytes]) -> int:
    """The number in a run's note, or 0 if there is no such note."""
    return sum(int(number.replace(b",", b"")) for number in re.findall(pattern, run.stderr))


# The table


@dataclass(frozen=True)
class Block:
    """Some whole lines of a file.

    It is run after the table's first lines, so that quadbatch finds the header, the delimiter and the width
    as a single run does. What those lines give by themselves is then taken off the result.
    """

    file: str
    start: int
    is_last: bool
    text: bytes
    earlier: Sequence[tuple[str, bytes]] = ()  # the names and first lines of the table's first files
    head: bytes = b""  # the first lines of its own file, if it starts after them

    def with_text(self, text: bytes) -> Files:
        return [*([lines] for _, lines in self.earlier), [self.head, text]]

    def files(self) -> Files:
        return self.with_text(self.text)

    def lead(self) -> Files:
        """What is run before it. The table's first block has nothing."""
        return self.with_text(b"")[:None if self.head else -1]

    def with_true_places(self, message: str) -> str:
        def place(found: re.Match[str]) -> str:
            name = [*(name for name, _ in self.earlier), self.file][int(found[1]) - 1]
            line = int(found[3] or 0) - self.head.count(b"\n")
            is_past_head = self.head and name == self.file and line > 0
            return f"{name}, line {line} after byte {self.start}:" if is_past_head else name + found[2]

        return re.sub(r"\bspark-table-(\d+)((?::(\d+):)?)", place, message)


def first_lines(text: bytes) -> list[bytes]:
    return list(itertools.islice(io.BytesIO(text), HEAD_LINES))


def last_line(text: bytes) -> bytes:
    return text[text.rfind(b"\n", 0, -1) + 1:]


def without_blank_end(lines: Iterable[bytes]) -> bytes:
    """Blank rows at a table's end are dropped, though they may count where a row follows."""
    kept = list(lines)
    while kept and not re.search(rb"\w", kept[-1]):
        kept.pop()
    return b"".join(kept)


def read_blocks(spark: SparkSession, source: str) -> tuple[RDD[Block], Files]:
    """Gives the blocks in order, and the table's first lines. Unlike textFile, a DataFrame keeps every byte."""
    def gather(lines: Iterable[Any]) -> Iterator[Block]:
        for (file, start, is_last), own in itertools.groupby(lines, operator.itemgetter(0, 1, 2)):
            yield Block(unquote(file), start, is_last, b"".join(line[3] + b"\n" for line in own))

    lines = spark.read.text(source, lineSep="\n", recursiveFileLookup=True).selectExpr(
        "_metadata.file_path", "_metadata.file_block_start",
        "_metadata.file_block_start + _metadata.file_block_length >= _metadata.file_size", "CAST(value AS BINARY)")
    blocks = lines.rdd.mapPartitions(gather).persist(StorageLevel.DISK_ONLY)
    blocks = blocks.sortBy(lambda block: (block.file, block.start)).persist(StorageLevel.DISK_ONLY)
    top = blocks.flatMap(lambda block: [(block.file, line) for line in first_lines(block.text)]).take(HEAD_LINES)
    if not top:
        return spark.sparkContext.parallelize([Block(source, 0, True, b"")], 1), [[b""]]
    first = [(file, without_blank_end(line for _, line in own))
             for file, own in itertools.groupby(top, operator.itemgetter(0))]
    cut = blocks.filter(lambda block: block.start == 0 and not block.is_last)
    heads = spark.sparkContext.broadcast(
        cut.map(lambda block: (block.file, without_blank_end(first_lines(block.text)))).collectAsMap())

    def with_lead(block: Block) -> Block:
        earlier = [(file, text) for file, text in first if file < block.file]
        return replace(block, earlier=earlier, head=heads.value[block.file] if block.start else b"")

    return blocks.map(with_lead), [[text] for _, text in first]


def delimiter_of(block: Block, command: Command) -> bytes:
    """The one that changes nothing when it is given. JSON and WKT have none."""
    def outcome(*flags: str) -> tuple[int, bytes]:
        run = command.plus("--on-error=continue", *flags).attempt(block.with_text(b"".join(first_lines(block.text))))
        return run.returncode, run.stdout

    given, wanted = last_value(command.words(), "--delimiter"), outcome()
    for name in [given] if given else ",\t;| ":
        if outcome("--input-format=csv", "--delimiter", name) == wanted:
            return os.fsencode({"tab": "\t", "\\t": "\t", "space": " "}.get(name, name))
    raise Refusal(f"{block.file}: only CSV, with one delimiter in all its files, and --input-format lines can be "
                  "split; convert the table, or give its --delimiter")


def decimal_marks(block: Block, command: Command) -> Counter[str]:
    """Looks in every field of CSV for numbers like 1,5 and like 1.250, and for line ends."""
    delimiter = delimiter_of(block, command)
    quoted = re.findall(rb'(?m)(?:^|(?<=%s)) *"([^"]*(?:""[^"]*)*)"?' % re.escape(delimiter), block.text)
    if any(b"\n" in field for field in quoted):
        raise Refusal(f"{block.file}: a quoted field has a line end, so the table cannot be split by line; "
                      "remove such line ends, or run quadbatch on the whole file")
    fields = b"\n".join([block.text.replace(delimiter, b"\n"), *quoted])
    thousands = rb"\d{3}" if has_measures(command.steps[-1]) else b"000"
    numbers = {"commas": rb"\d*,\d*(?:[eE][-+]?\d+)?", "doubtful points": rb"[1-9]\d?\d?\." + thousands}
    return Counter(name for name, number in numbers.items()
                   if re.search(rb"(?m)^ *(?:[-+]|\xe2\x88\x92)?(?=,?\d)%s *\r?$" % number, fields))


def check_end(block: Block, command: Command) -> None:
    """Refuses a cut after blank rows that would count if a row followed."""
    if block.is_last or re.search(rb"\w", last_line(block.text)):
        return
    rows = without_blank_end(io.BytesIO(block.text))
    row = last_line(block.head + rows)
    outputs = {command.attempt(block.with_text(text + row)).stdout for text in (rows, block.text)}
    if len(outputs) > 1:
        raise Refusal(f"{block.file}: it would be split at a blank row, which would then be lost; add a column of ids")


def survey(block: Block, command: Command) -> str | Counter[str]:
    """Tries the job on a block. Gives the reason to refuse it, or what must be added up over all blocks."""
    try:
        if block.start == 0 and block.text.startswith((b"\xff\xfe", b"\xfe\xff")):
            raise Refusal(f"{block.file}: UTF-16 cannot be split by line; convert it with iconv -f UTF-16 -t UTF-8")
        is_csv = last_value(command.words(), "--input-format").lower() != "lines"
        found = decimal_marks(block, command) if is_csv else Counter[str]()
        check_end(block, command)
        for sign, files in (1, block.files()), (-1, block.lead()):
            if files:
                run = command.run(files, subprocess.DEVNULL)
                found["bad rows skipped"] += sign * figure(rb"skipped ([\d,]+) bad row", run)
                found["rows with a missing value"] += sign * figure(rb"([\d,]+) rows? had a missing value", run)
        return found + Counter(blocks=1)
    except Refusal as reason:
        return block.with_true_places(str(reason))


def check_table(blocks: RDD[Block], command: Command) -> None:
    total = Counter[str]()
    for found in blocks.map(lambda block: survey(block, command.keeping_small_counts())).collect():
        if isinstance(found, str):
            raise Refusal(found)
        total += found
    if total["blocks"] > 1 and total["commas"] and total["doubtful points"]:
        if not last_value(command.words(), "--decimal"):
            raise Refusal("the table has numbers like 1,5 and like 1.000, whose point may part thousands; "
                          "give its decimal mark (--decimal . or --decimal ,)")
    for name in "bad rows skipped", "rows with a missing value":
        if total[name]:
            print(f"quadbatch: {name}: {total[name]:,}", file=sys.stderr)


def answer_rows(block: Block, command: Command) -> Iterator[bytes]:
    known = command.run(block.lead()).stdout if block.lead() else b""
    with tempfile.TemporaryFile() as output:
        command.run(block.files(), output)
        output.seek(0)
        if output.read(len(known)) != known:
            raise Refusal(f"{block.file}: later rows change how the first are read; give --from and --width")
        yield from (line.removesuffix(b"\n") for line in output)


# Counts


class Count:
    """A count in two stages.

    A block's sums and means would be rounded, so it only counts each measure's values, as more groups.
    Those counts are added up, and sorted into the results' order. The merge takes each value that many times.
    """

    def __init__(self, command: Command, top: Files) -> None:
        step, words = command.steps[-1], command.words()
        lists = counted_columns(step)
        columns = list(dict.fromkeys(itertools.chain(*lists.values())))
        escaping = [word for word in words if re.fullmatch("--(no-)?escape-formulas", word)]
        part = command.keeping_small_counts().last_step_without("--by", "--to", "--template", *MEASURES)
        part = part.plus("--by", ",".join(columns), "--no-weight", "--prefix=spark_", *AS_CSV, "--no-output-header")
        part = part.plus("--no-escape-formulas") if escaping else part
        to = take_flags(step, "--to")[0]
        if not to and not last_value(step, "--template"):
            cell = ",".join(name.removeprefix("spark_") for name in part.column_names(top)[len(columns):-1])
            to = [NOTATION_OF_COLUMNS.get(cell, cell)]
        self.has_cells = any(to) or not to
        self.part = part.plus("--to", "depth,zorder" if self.has_cells else "")
        self.groups = len(lists["--by"])
        self.measures = [columns.index(name) for flag in MEASURES for name in lists[flag]]
        self.is_range = self.has_cells and "-" in last_value(step, "--to-depth")
        self.has_earlier_results = has_earlier_results(command.steps)
        self.may_escape = not escaping and (self.has_earlier_results or "lines" in map(str.lower, words))

        names = self.part.column_names(top)
        self.header = b",".join(b'"%s"' % os.fsencode(name).replace(b'"', b'""') for name in names) + b"\n"
        flags = ["--input-format=csv", "--delimiter=,", "--header-line=1", "--no-output-header", *escaping]
        flags += [f"--column=depth={names[-3]}", f"--column=zorder={names[-2]}"] if self.has_cells else []
        flags += ["--no-weight" if self.measures else f"--weight={names[-1]}", f"--format={output_format(words)}"]
        flags += [f"{flag}={names[columns.index(name)]}" for flag in lists for name in lists[flag]]
        flags += [f"--to={value}" for value in to]
        for given, kept in (step, "template prefix min-count"), (words, "on-error output-delimiter decimal"):
            flags += [f"--{name}={value}" for name in kept.split() for value in take_flags(given, f"--{name}")[0]]
        self.merge = Command(command.program, [["count", *flags]])

    def of_files(self, files: Files) -> Counter[bytes]:
        """Each key is a record of CSV, up to its last field."""
        counts = Counter[bytes]()
        for record in csv_records(self.part.run(files).stdout) if files else []:
            key, comma, number = record.rpartition(b",")
            counts[key + comma] += int(number)
        return counts

    def signs(self, key: bytes) -> set[str]:
        fields = csv_fields(key)
        is_escaped = self.may_escape and any(re.match(rb"'\s*[-+=@]", group) for group in fields[:self.groups])
        marks = {mark for column in self.measures for mark in ",." if mark.encode() in fields[column]}
        return marks | {"formula"} if is_escaped else marks

    def settle_signs(self, signs: set[str]) -> None:
        if "formula" in signs:
            raise Refusal("a group looks like a formula; give --escape-formulas or --no-escape-formulas")
        # A step's results and a region's values do not follow the job's --decimal, but the merge would.
        decimal = last_value(self.merge.words(), "--decimal")
        if decimal and self.has_earlier_results and signs - {decimal}:
            raise Refusal(f"values that follow a step have another mark than --decimal {decimal} and cannot be "
                          "merged in parts; run quadbatch on the whole table")
        # One partition of the merge may lack the 1,5 that shows what the comma in 1,250 is.
        if "," in signs and not decimal:
            if "." in signs:
                raise Refusal("the values have points and commas; give their decimal mark (--decimal . or --decimal ,)")
            self.merge = self.merge.plus("--decimal=,")

    def order(self, record: bytes, depth_column: int = -3) -> tuple[list[bytes], int, int, int]:
        """Where a single run puts it: by its groups, then by depth if there is a range, then in Z order."""
        fields = csv_fields(record)
        depth, zorder = map(int, fields[depth_column:depth_column + 2]) if self.has_cells else (0, 0)
        return fields[:self.groups], depth if self.is_range else 0, zorder << 2 * (64 - depth), depth

    def merged(self, counts: Sequence[tuple[bytes, int]]) -> tuple[list[bytes], int]:
        """Gives the results, and how many min_count has left out."""
        def table() -> Iterator[bytes]:
            yield self.header
            for key, number in counts:
                yield from itertools.repeat(b"%s%d\n" % (key, number), number if self.measures else 1)

        run = self.merge.run([table()])
        written_as = output_format(self.merge.words())
        results = csv_records(run.stdout) if written_as == "csv" else run.stdout.split(b"\n")[:-1]
        if self.is_range:
            # The merge mixes the depths, and --to may not show them. A second run says where each result belongs.
            placing = self.merge.last_step_without("--to", "--template")
            placing = placing.plus("--to=depth,zorder", "--no-escape-formulas", *AS_CSV)
            records = csv_records(placing.run([table()]).stdout)
            if "json" in written_as:  # which has skipped the groups that are not UTF-8
                records = [record for record in records if record.decode(errors="ignore").encode() == record]
            places = [self.order(record, self.groups) for record in records]
            results = [result for _, result in sorted(zip(places, results, strict=True))]
        return results, figure(rb"left out ([\d,]+) result", run)


def answer_count(blocks: RDD[Block], top: Files, command: Command) -> RDD[bytes]:
    count = Count(command, top)
    counts = blocks.flatMap(lambda block: (count.of_files(block.files()) - count.of_files(block.lead())).items())
    counts = counts.reduceByKey(operator.add).persist(StorageLevel.DISK_ONLY)
    if count.measures or count.may_escape:
        count.settle_signs(counts.keys().map(count.signs).fold(set(), operator.or_))
    is_total = not count.groups and not count.has_cells
    counts = counts.repartition(1) if is_total else counts.sortBy(lambda each: count.order(each[0]))
    merged = counts.glom().map(count.merged).persist(StorageLevel.DISK_ONLY)
    # A partition's own figure would show where the small counts are.
    if left_out := merged.values().sum():
        print(f"quadbatch: results left out for a count below --min-count: {left_out:,}", file=sys.stderr)
    with_header, bare = (each.run(top).stdout for each in (command, command.plus("--no-output-header")))
    return blocks.context.parallelize(csv_records(with_header.removesuffix(bare)), 1).union(merged.keys().flatMap(iter))


# The job


def send_region(context: SparkContext, step: Sequence[str], folder: str) -> Sequence[str]:
    region = last_value(step, "--region")
    if not region:
        return step
    if "://" not in region:
        if not os.path.isfile(region):
            raise Refusal(f"the region {region} is not a file; give its path on the driver, or a URL")
        # Spark keeps only a file's name, which two steps' regions may share.
        handle, copy = tempfile.mkstemp("".join(Path(region).suffixes), "region-", folder)
        os.close(handle)
        region = shutil.copyfile(region, copy)
    context.addFile(region)
    return [*take_flags(step, "--region")[1], "--region", Path(region).name]


def main(source: str, target: str, *words: str) -> None:
    # Workers may have no PATH, so they need the program where the driver has it.
    program = shutil.which("quadbatch")
    if not program:
        raise Refusal("the program is not on the PATH; install it on every machine")
    steps = split_into_steps(words)
    check_steps(steps)
    spark = SparkSession.builder.appName("quadbatch").getOrCreate()
    with tempfile.TemporaryDirectory() as folder:
        command = Command(os.path.abspath(program), [send_region(spark.sparkContext, step, folder) for step in steps])
        blocks, top = read_blocks(spark, source)
        check_table(blocks, command)
        if steps[-1][0] == "count":
            results = answer_count(blocks, top, command)
        else:
            results = blocks.flatMap(lambda block: answer_rows(block, command))
        table = spark.createDataFrame(results.map(lambda line: (line,)), "line BINARY")
        table.selectExpr("CAST(line AS STRING)").write.text(target)


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    try:
        main(*sys.argv[1:])
    except (Refusal, AnalysisException) as refusal:  # the second is for a missing input, or an output that exists
        sys.exit(f"quadbatch: {refusal}")
