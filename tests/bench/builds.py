"""Each workload beside another build of quadbatch, such as the last release."""

import shlex
import sys
from argparse import Namespace

from timing import heading, peak_mib, race, ratio, row, shell, succeeds
from workloads import chosen

# Both sides are quick, and the differences that matter are a few per cent.
MORE_ROUNDS = 3


def run(options: Namespace) -> None:
    other = f"{shlex.quote(str(options.against))} -j {options.threads}"
    shell(f"{other} --version")
    heading("Beside another build", "workload", "its time, beside ours", "our MiB", "its MiB")
    for work in chosen(options.only):
        ours, theirs = work.command(), work.command(other)
        lead, peak = "it cannot run this", ""
        if succeeds(f"{theirs} >out"):
            if not succeeds(f"{ours} | cmp - out"):
                sys.exit(f"{work.name}: the two builds' outputs differ")
            times = race({"ours": ours, "theirs": theirs}, MORE_ROUNDS * options.rounds)
            lead, peak = f"{ratio(times, 'theirs', 'ours'):.2f}×", f"{peak_mib(theirs):.1f}"
        row(f"`{work.name}`", lead, f"{peak_mib(ours):.1f}", peak)
