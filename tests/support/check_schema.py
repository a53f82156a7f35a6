"""Validates job files against a JSON Schema: check_schema.py SCHEMA JOB..."""

import json
import sys
from pathlib import Path

import jsonschema
import yaml

schema = json.loads(Path(sys.argv[1]).read_text())
jsonschema.Draft7Validator.check_schema(schema)
faults = [
    f"{path}: {error.message}"
    for path in sys.argv[2:]
    for document in yaml.safe_load_all(Path(path).read_bytes())
    for error in jsonschema.Draft7Validator(schema).iter_errors(document)
]
sys.exit("\n".join(faults) or None)
