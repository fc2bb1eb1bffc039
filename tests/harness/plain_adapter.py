"""Python's json module, as an implementation of fromJSON."""

import json
import sys
from typing import Any

KINDS = {type(None): "Null", bool: "Boolean", float: "Number", str: "String", list: "Array", dict: "Object"}


def answer(request: dict[str, Any]) -> dict[str, str]:
    if request["lang"] != "fromjson" or "op" in request or "input" not in request:
        return {"status": "unsupported"}
    try:
        value = json.loads(request["input"])
    except ValueError as error:
        return {"status": "error", "stage": "eval", "message": str(error)}
    kind = KINDS.get(type(value), "Number")
    printed = json.dumps(value, indent=2, ensure_ascii=False)
    text = {"Null": "", "String": value, "Array": kind, "Object": kind}.get(kind, printed)
    return {"status": "ok", "kind": kind, "text": text, "json": printed}


def send(line: dict[str, Any]) -> None:
    sys.stdout.buffer.write(json.dumps(line, ensure_ascii=False).encode(errors="replace") + b"\n")
    sys.stdout.flush()


send({"protocol": 1, "name": "python-json", "languages": ["fromjson"], "lacks": ["lenient"]})
for request in map(json.loads, sys.stdin.buffer):
    if "setup" not in request:
        send({"id": request["id"], **answer(request)})
