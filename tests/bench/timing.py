"""Running and timing shell commands, and printing Markdown tables."""

import os
import statistics
import subprocess
import time
from pathlib import Path


def shell(command: str, stdout: int = subprocess.PIPE) -> str:
    """A timed run, whose output is discarded, may exit 1: some inputs have bad rows on purpose."""
    done = subprocess.run(["bash", "-c", command], stdout=stdout, stderr=subprocess.PIPE, text=True, check=False)
    if done.returncode not in (0, stdout == subprocess.DEVNULL):
        raise SystemExit(f"{command[:200]}: exit status {done.returncode}\n{done.stderr}")
    return done.stdout


def seconds(command: str) -> float:
    """Removes the file `out` first, so that no command pays for freeing another's output."""
    Path("out").unlink(missing_ok=True)
    start = time.perf_counter()
    shell(command, subprocess.DEVNULL)
    return time.perf_counter() - start


def succeeds(command: str) -> bool:
    return subprocess.run(["bash", "-c", command], capture_output=True, check=False).returncode == 0


def generated(kind: str, rows: int) -> str:
    """The name of a seeded input, which is made at its first use."""
    name = f"./{kind}-{rows}"
    if not os.path.exists(name):
        shell(f"$TOOLS/generate {kind} {rows} >{name}")
    return name


def race(commands: dict[str, str], rounds: int) -> dict[str, list[float]]:
    """The commands take turns, so that a slow moment of the machine's hits them all."""
    times: dict[str, list[float]] = {name: [] for name in commands}
    for _ in range(rounds):
        for name, command in commands.items():
            times[name].append(seconds(command))
    return times


def ratio(times: dict[str, list[float]], name: str, base: str) -> float:
    return statistics.median(a / b for a, b in zip(times[name], times[base]))


def peak_mib(command: str) -> float:
    return int(shell(f"/usr/bin/time -f %M {command} 2>&1 >{os.devnull}").split()[-1]) / 1024


def row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def heading(title: str, *cells: str) -> None:
    print(f"\n## {title}\n")
    row(*cells)
    print("|---" * len(cells) + "|")
