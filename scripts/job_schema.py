"""The JSON Schema of job files, from the program's tables.

quadbatch reads every value as text and every name in any case. So each rule here has a form that an
editor can offer, and beside it a pattern for the other spellings that run.
"""

Tables = dict[str, dict[str, list[str]]]
Schema = dict[str, object]

SCALAR: Schema = {"type": ["string", "number", "boolean"]}
IGNORED = {"pattern": "^[xX]-"}


def ref(name: str) -> Schema:
    return {"$ref": f"#/definitions/{name}"}


def any_case(words: list[str]) -> str:
    spelt = ("".join(f"[{c}{c.upper()}]" if c.isalpha() else c for c in word) for word in words)
    return f"({'|'.join(spelt)})"


def one_of(words: list[str]) -> Schema:
    return {"anyOf": [{"enum": words}, {"type": "string", "pattern": f"^ *{any_case(words)} *$"}]}


def one_or_list(item: Schema) -> Schema:
    return {"anyOf": [item, {"type": "array", "items": item}]}


def whole_number(bounds: str) -> Schema:
    number: Schema = {"type": "integer"}
    digits = r"[+\u2212-]?(\d+(\.0*)?|0[xX][\da-fA-F]+)|[+\u2212-]?[\d.]+[eE][+-]?\d+"
    if bounds:
        least, most, takes_range = map(int, bounds.split())
        number |= {"minimum": least, "maximum": most}
        if most == 64:
            depth = r"\+?(0*([1-5]?\d|6[0-4])(\.0*)?|0[xX]0*([1-3]?[\da-fA-F]|40))"
            digits = depth + (f"( *- *{depth})?" if takes_range else "")
    return {"anyOf": [number, {"type": "string", "pattern": f"^ *({digits}) *$"}]}


def value_rule(tables: Tables, name: str, kind: str, bounds: str) -> Schema:
    notations = any_case([*tables["notation"], *tables["other-notation"]])
    listed = {"type": "string", "pattern": f"^ *{notations}( *, *{notations})* *$"}
    key_names = ref("any_query_name")
    special: dict[str, Schema] = {
        "op": ref("any_op"),
        "to": one_or_list({"anyOf": [ref("notation"), listed, {"const": ""}]}),
        "min_count": {"type": ["number", "string"], "minimum": 0},
        "then": {"if": {"type": "array"}, "then": {"items": ref("step"), "maxItems": 32}, "else": ref("step")},
        "expect": one_or_list(SCALAR),
        "target": one_or_list(SCALAR),
        "bbox": {"type": ["array", "string"], "minItems": 4, "maxItems": 4, "items": SCALAR},
        "from": one_of(list(tables["input"])),
        "region_from": one_of(list(tables["input"])),
        "on_error": one_of(["continue", "skip", "stop"]),
        "input_format": one_of(list(tables["input-format"])),
        "output_format": one_of(list(tables["format"])),
        "decimal": {"enum": [".", ","]},
        "header_line": whole_number(""),
        "width": whole_number(""),
        "columns": {"type": "object", "propertyNames": key_names, "additionalProperties": SCALAR},
        "where": {"type": "object", "additionalProperties": one_or_list(SCALAR)},
    }
    by_kind: dict[str, Schema] = {
        "text": SCALAR,
        "whole": whole_number(bounds),
        "degrees": {"type": ["number", "string"], "pattern": r"^ *[+\u2212-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)? *$"},
        "boolean": ref("boolean"),
        "choice": one_of([choice for choice, (key,) in tables["choice"].items() if key == name]),
        "list": one_or_list(SCALAR),
        "pairs": {"type": "object", "additionalProperties": SCALAR},
    }
    return special.get(name, by_kind[kind])


def key_rules(tables: Tables, kind: str, other_kind: str) -> dict[str, Schema]:
    rules: dict[str, Schema] = {
        name: {"description": summary, "allOf": [value_rule(tables, name, value_kind, bounds)]}
        for name, (summary, value_kind, _, bounds) in tables[kind].items()
    }
    others = tables[other_kind].items()
    return rules | {name: rules[main] | {"description": f"the same as {main}"} for name, (main,) in others}


def names_in(definition: str, names: list[str], *more: Schema) -> Schema:
    return {"anyOf": [ref(definition), {"pattern": f"^{any_case(names)}$"}, *more]}


def needs_any(names: list[str]) -> Schema:
    return {"not": {"propertyNames": {"not": {"pattern": f"^{any_case(names)}$"}}}}


def make_schema(tables: Tables) -> Schema:
    query_keys = key_rules(tables, "query-key", "other-key")
    query_names = list(query_keys)
    labels = {name: query_keys.pop(name) for name in ("id", "expect")}
    job_keys = key_rules(tables, "job-key", "other-job-key") | {"queries": ref("queries")}
    job_names = [*query_keys, *job_keys]
    labels["bbox"] = job_keys["bbox"]
    may_be_empty = {name: ref(f"query_keys/properties/{name}") for name in query_keys} | labels
    for_tables = [name for name, details in tables["job-key"].items() if details[2]]
    step_names = [*tables["step-key"], *(name for name, (main,) in tables["other-key"].items()
                                         if main in tables["step-key"])]
    table_op = one_of(list(tables["table-operation"]))
    table_step: Schema = {"anyOf": [table_op, {"type": "object", "properties": {"op": table_op}}]}
    operations = [*tables["operation"], *tables["other-operation"]]
    description: Schema = {"description": {"description": "a note, which is ignored"}}
    query_values = description | {name: {"anyOf": [rule, ref("empty")]} for name, rule in may_be_empty.items()}
    remarks: list[Schema] = [{"pattern": f"^{any_case(['description'])}$"}, dict(IGNORED)]
    file_names = ["jobs", "version", "vars"]
    keys = [ref("query_keys"), ref("job_keys")]
    definitions: Schema = {
        "file": {
            "type": "object",
            "allOf": keys,
            "properties": description | {
                "version": {"description": "the version of the format", "enum": [1, "1"]},
                "jobs": {"description": "jobs, run in order", "type": "array", "minItems": 1, "items": ref("job")},
            },
            "propertyNames": names_in("job_name", job_names + file_names, {"const": "$schema"}, *remarks),
            "if": needs_any(["jobs"]),
            "then": {"not": needs_any(["queries"])},
            "else": {"allOf": [ref("one_source"), needs_any(["queries", "input", "region"])]},
        },
        "job": {
            "type": "object",
            "allOf": [*keys, ref("one_source")],
            "properties": description,
            "propertyNames": names_in("job_name", job_names, *remarks),
        },
        "one_source": {
            "if": needs_any(["queries"]),
            "then": {"not": needs_any(for_tables), "properties": {"then": {"not": ref("has_table_step")}}},
        },
        "step": {
            "description": "an operation's name, or a mapping with op and that operation's keys",
            "if": {"type": "object"},
            "then": {
                "allOf": [*keys, needs_any(["op"])],
                "properties": description,
                "propertyNames": names_in("step_name", step_names, *remarks),
            },
            "else": ref("any_op"),
        },
        "has_table_step": {"anyOf": [table_step, {"type": "array", "contains": table_step}]},
        "queries": {"description": "the queries of a report", "type": "array", "items": ref("query")},
        "query": {
            "type": "object",
            "allOf": [{"properties": {"op": {"not": table_op}}}],
            "properties": query_values,
            "propertyNames": {"anyOf": [ref("any_query_name"), {"pattern": f"^{any_case(['bbox'])}$"}, *remarks]},
        },
        "empty": {"enum": [None, "", "NaN"]},
        "boolean": {"anyOf": [{"type": "boolean"}, {"enum": [0, 1]}, one_of("true false yes no on off 1 0".split())]},
        "op": {"enum": operations},
        "any_op": names_in("op", operations) | {"type": "string"},
        "notation": {"enum": [*tables["notation"], *tables["other-notation"]]},
        "query_name": {"enum": query_names},
        "any_query_name": names_in("query_name", query_names),
        "job_name": {"enum": job_names},
        "step_name": {"enum": step_names},
        "query_keys": {"properties": query_keys},
        "job_keys": {"properties": job_keys},
    }
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "$comment": "Written by make reference.",
        "title": "quadbatch job file",
        "if": {"type": "array"},
        "then": ref("queries"),
        "else": ref("file"),
        "definitions": definitions,
    }
