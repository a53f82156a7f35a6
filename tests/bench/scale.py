"""How time and memory grow with the input, and what one query costs."""

from argparse import Namespace

from timing import generated, heading, peak_mib, race, ratio, row, shell
from workloads import POINTS


def run(options: Namespace) -> None:
    heading("Scale", "job", "time for 20M rows, beside 2M", "MiB for 2M", "MiB for 20M")
    small = generated("points", 2_000_000)
    shell(f"{{ cat {small}; for _ in {{2..10}}; do tail -n +2 {small}; done; }} >large")
    for job in (POINTS, "count --depth 8"):
        commands = {"small": f"$QB {job} {small}", "large": f"$QB {job} large"}
        peaks = (f"{peak_mib(command):.0f}" for command in commands.values())
        row(f"`{job}`", f"{ratio(race(commands, options.rounds), 'large', 'small'):.1f}×", *peaks)
    shell("rm large")
    loop = "for _ in {{1..200}}; do {}; done"
    starts = {"true": loop.format("/bin/true"), "ours": loop.format("$QB move --quadrant 341 --dx 2 --dy 1")}
    start_up = ratio(race(starts, options.rounds), "ours", "true")
    print(f"\nOne query from flags takes {start_up:.1f}× the time of `/bin/true`.")
