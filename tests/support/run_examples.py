"""Runs the examples of a Markdown page in the current folder: run_examples.py PAGE

A block after a line that ends with `NAME`: is saved as that file. In a console block, a line that
starts with "$ " is a command and one with "> " continues it. The other lines are what it prints,
messages included, and "..." stands for any lines.
"""

import re
import subprocess
import sys
from pathlib import Path

BLOCK = re.compile(r"(?:`([\w.]+)`:\n\n)?^```(\w*)\n(.*?)^```$", re.M | re.S)
STEP = re.compile(r"^\$ (.*\n(?:> .*\n)*)((?:(?!\$ ).*\n)*)", re.M)


def rounded(text):
    """Latitudes may differ in the last place, and GNU parallel may remark on the machine."""
    return re.sub(r"(\.\d{10})\d+|^(?:lscpu|parallel: Warning): .*\n", r"\1", text, flags=re.M)


def check(command, wanted):
    script = "set -o pipefail\n" + command.replace("\n> ", "\n")
    done = subprocess.run(["bash", "-c", script], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    pattern = "(?:.*\n)*".join(map(re.escape, re.split(r"^\.\.\.\n", rounded(wanted), flags=re.M)))
    if done.returncode != 0 or not re.fullmatch(pattern, rounded(done.stdout)):
        sys.exit(f"$ {command}exit status {done.returncode}\n--- wanted\n{wanted}--- got\n{done.stdout[:2000]}")


def main(page):
    commands = 0
    for name, language, body in BLOCK.findall(Path(page).read_text(encoding="utf-8")):
        if language == "console":
            for command, wanted in STEP.findall(body):
                check(command, wanted)
                commands += 1
        elif name:
            Path(name).write_text(body, encoding="utf-8")
    print(commands)


main(sys.argv[1])
