"""Two readers of CSV behind Lockstep's protocol: `readers.py library` and `readers.py simple`."""

import csv
import io
import json
import re
import sys


def library(text: str) -> list[list[str]]:
    return list(csv.reader(io.StringIO(text, newline=""), strict=True))


def simple(text: str) -> list[list[str]]:
    """What is often written instead. It has faults to find."""
    rows = [re.findall(r'(?:^|,)("(?:[^"]|"")*"|[^,]*)', line) if line else [] for line in text.splitlines()]
    return [[field[1:-1].replace('""', '"') if field[:1] == '"' else field for field in row] for row in rows]


def answer(text: str) -> dict[str, str]:
    try:
        return {"status": "ok", "text": json.dumps((library if sys.argv[1] == "library" else simple)(text))}
    except csv.Error as error:
        return {"status": "error", "stage": "parse", "message": str(error)}


print(
    json.dumps({"protocol": 1, "name": sys.argv[1], "languages": ["csv"], "lacks": ["bad_utf8"]}), flush=True
)
for request in map(json.loads, sys.stdin.buffer):
    if "setup" not in request:
        reply = (
            answer(request["input"])
            if "input" in request and "op" not in request
            else {"status": "unsupported"}
        )
        print(json.dumps({"id": request["id"], **reply}), flush=True)
