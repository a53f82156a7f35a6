"""Runs the Spark job many times in one session: spark-submit spark_session.py JOB.py INPUT

Each line of input is a folder and the job's operation and flags, parted by the byte 0x1F. The job reads
`in` there and writes `result`. Its messages go to the file `err`, and its exit status is printed.
"""

import contextlib
import os
import runpy
import sys
import traceback

from pyspark.sql import SparkSession

job, source = sys.argv[1:]
SparkSession.builder.getOrCreate().sparkContext.setLogLevel("OFF")
with open(source) as jobs:
    for line in jobs:
        folder, *words = line.removesuffix("\n").split("\x1f")
        os.chdir(folder)
        sys.argv = [job, f"{folder}/in", f"{folder}/result", *words]
        status = 1
        with open("err", "w") as err, contextlib.redirect_stderr(err):
            try:
                runpy.run_path(job, run_name="__main__")
                status = 0
            except SystemExit as stop:
                print(stop, file=err)
            except Exception:
                traceback.print_exc()
        print(f"status={status}", flush=True)
