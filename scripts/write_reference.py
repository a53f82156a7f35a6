"""Writes what repeats the program's tables: `make reference` runs list_names | write_reference.py FOLDER

That is the schema, and the parts of the man page and the completion between BEGIN and END lines.
"""

import json
import re
import sys
import textwrap
from collections import defaultdict
from pathlib import Path

from job_schema import Tables, make_schema


def read_tables() -> Tables:
    tables: Tables = defaultdict(dict)
    for line in sys.stdin:
        kind, name, *details = line.rstrip("\n").split("\t")
        tables[kind][name] = details
    return tables


def roff(text: str) -> str:
    return text.replace("-", r"\-").replace("'", r"\(aq").replace("^", r"\(ha")


def man_entry(heading: str, summary: str) -> str:
    """A summary that lists values, such as "csv, jsonl or json", keeps the case in which they are typed."""
    sentence = summary if re.match(r"\w+( \(default\))?, \w+,", summary) else summary[0].upper() + summary[1:]
    return f".TP\n{heading}\n{roff(sentence)}.\n"


def negations(name: str, value: str, group: str) -> list[str]:
    """A job's boolean may default to true."""
    return [f"--no-{name}"] if group == "job" and not value and not name.startswith("no-") else []


def man_flags(tables: Tables, wanted: str) -> str:
    entries = []
    for name, (summary, value, letter, group) in tables["flag"].items():
        forms = [f"-{letter}"] * bool(letter) + [f"--{name}"] + negations(name, value, group)
        heading = ", ".join(rf"\fB{roff(form)}\fR" for form in forms) + (rf" \fI{roff(value)}\fR" if value else "")
        entries += [man_entry(heading, summary)] * (group == wanted)
    return "".join(entries)


def man_parts(tables: Tables) -> dict[str, str]:
    operations = "".join(man_entry(f".B {name}", summary) for name, (summary,) in tables["operation"].items())
    return {"operations": operations, **{group: man_flags(tables, group) for group in ("query", "job", "program")}}


def completion_parts(tables: Tables) -> dict[str, str]:
    flags = [f for name, row in tables["flag"].items() for f in [f"--{name}", *negations(name, row[1], row[3])]]
    lists = {
        "operations": list(tables["operation"]),
        "notations": list(tables["notation"]),
        "inputs": list(tables["input"]),
        "formats": list(tables["format"]),
        "input_formats": list(tables["input-format"]),
        "rules": [name for name, (key,) in tables["choice"].items() if key == "rule"],
        "flags": flags,
    }
    wrapper = textwrap.TextWrapper(100, " " * 4, " " * 8, break_on_hyphens=False)
    lines = [f"local {name}='{' '.join(words)}'" for name, words in lists.items()]
    common = set.intersection(*(set(own) for own in tables["own-flags"].values()))
    lines += ["local -A own_flags"] + [
        f"own_flags[{op}]='{' '.join(flag for flag in own if flag not in common)}'"
        for op, own in tables["own-flags"].items()
    ]
    return {"lists": "".join(wrapper.fill(line) + "\n" for line in lines)}


def fill(path: Path, parts: dict[str, str]) -> None:
    marked = re.compile(r"^([^\n]* BEGIN (\w+)[^\n]*\n).*?^(?=[^\n]* END$)", re.M | re.S)
    text = path.read_text(encoding="utf-8")
    path.write_text(marked.sub(lambda found: found[1] + parts[found[2]], text), encoding="utf-8")


def laid_out(value: object, indent: str = "") -> str:
    """JSON with each value on one line if it fits there."""
    flat = json.dumps(value)
    inner = indent + "  "
    if len(indent + flat) <= 100 or not isinstance(value, (dict, list)):
        return flat
    if isinstance(value, dict):
        items = [f"{inner}{json.dumps(name)}: {laid_out(item, inner)}" for name, item in value.items()]
    elif all(isinstance(item, str) for item in value):
        items = [textwrap.fill(flat[1:-1], 110, initial_indent=inner, subsequent_indent=inner, break_on_hyphens=False)]
    else:
        items = [inner + laid_out(item, inner) for item in value]
    return flat[0] + "\n" + ",\n".join(items) + "\n" + indent + flat[-1]


def main(top: Path) -> None:
    tables = read_tables()
    fill(top / "docs/quadbatch.1", man_parts(tables))
    fill(top / "scripts/completion/quadbatch", completion_parts(tables))
    (top / "configs/job.schema.json").write_text(laid_out(make_schema(tables)) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
