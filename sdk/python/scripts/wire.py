"""Prints factbus/wire.py, given a factbus binary whose bus describes the types."""

import json
import subprocess
import sys
import tempfile
import urllib.request
from typing import Any

ROOTS = """AnswerRequest BatchRequest BatchResponse Connection ConnectRequest Context Draft Fact FailRequest Filter
Receipt StreamPage Upload""".split()  # noqa: SIM905
SIMPLE = {"string": "str", "integer": "int", "number": "float", "boolean": "bool", "null": "None"}
HEAD = '''"""The bus's JSON, generated from /openapi.json by `make wire`. Do not edit."""

from typing import Any, Literal, NotRequired, TypedDict
'''


class Module:
    """Collects classes, each after those that it refers to."""

    def __init__(self, schemas: dict[str, Any]) -> None:
        self.schemas = schemas
        self.classes: dict[str, str] = {}

    def define(self, name: str) -> str:
        if name not in self.classes:
            schema, lines = self.schemas[name], [f"class {name}(TypedDict):"]
            for field, of in schema["properties"].items():
                hint = self.hint(of)
                lines.append(f"    {field}: {hint if field in schema.get('required', []) else f'NotRequired[{hint}]'}")
            self.classes[name] = "\n".join(lines)
        return name

    def hint(self, schema: dict[str, Any]) -> str:
        match schema:
            case {"$ref": ref}:
                return self.define(ref.rpartition("/")[2])
            case {"enum": values}:
                return f"Literal{json.dumps(values)}"
            case {"type": [*types]}:
                return " | ".join(self.hint(schema | {"type": one}) for one in sorted(types, key="null".__eq__))
            case {"type": "array"}:
                return f"list[{self.hint(schema['items'])}]"
            case {"type": "object"}:
                return f"dict[str, {self.hint(schema['additionalProperties'])}]"
            case {"type": simple}:
                return SIMPLE[simple]
        return "Any"


def describe(binary: str) -> Any:
    with tempfile.TemporaryDirectory() as data:
        command = [binary, "serve", "--listen", "127.0.0.1:0", "--data", data]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as bus:
            try:
                url = next(line.split()[-1] for line in bus.stdout or [] if "is running at" in line)
                return json.load(urllib.request.urlopen(url + "/openapi.json"))
            finally:
                bus.kill()


module = Module(describe(sys.argv[1])["components"]["schemas"])
for root in ROOTS:
    module.define(root)
print(HEAD, *module.classes.values(), sep="\n\n")
