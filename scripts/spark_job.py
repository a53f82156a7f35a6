"""Sends a table with no header through quadbatch, a partition at a time. See docs/spark.md.

spark-submit spark_job.py INPUT OUTPUT OP [OPTION]...
"""

import operator
import shlex
import shutil
import sys

from pyspark import RDD, SparkContext


def undamaged(line: str) -> str:
    """Spark replaces bytes that are not UTF-8, and says nothing."""
    if "\ufffd" in line:
        raise ValueError(f"the line {line!r} is not UTF-8; convert the table with iconv")
    return line


def split_count(row: str) -> tuple[str, int]:
    cell, _, count = row.rpartition(",")
    return cell, int(count)


def sum_counts(rows: RDD) -> RDD:
    totals = rows.map(split_count).reduceByKey(operator.add).sortByKey()
    return totals.map(lambda total: f"{total[0]},{total[1]}")


def main(source: str, target: str, op: str, *options: str) -> None:
    # The command gets no PATH, so the workers need the program where the driver has it.
    program = shutil.which("quadbatch")
    if not program:
        sys.exit("quadbatch is not on the PATH; install it on every machine")
    if op.lower() == "compact":
        sys.exit("compact needs the whole table; run count here, and compact on its output")
    command = shlex.join([program, op, "--no-header", "--threads", "1", *options])
    with SparkContext(appName=f"quadbatch {op}") as spark:
        # Without checkCode, the rows of a partition that fails would vanish. An exception before
        # the pipe would leave it open for ever, so the text is checked after it.
        rows = spark.textFile(source).pipe(command, checkCode=True).map(undamaged)
        (sum_counts(rows) if op.lower() == "count" else rows).saveAsTextFile(target)


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
