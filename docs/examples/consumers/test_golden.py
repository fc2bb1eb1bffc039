import json
import subprocess
from pathlib import Path

import pytest

CASES = [json.loads(line) for line in Path("golden/cases.jsonl").read_bytes().splitlines()]


@pytest.mark.parametrize("case", [case for case in CASES if case["plain"]], ids=lambda case: case["name"])
def test_golden(case):
    run = subprocess.run(["my-jsonnet", "-"], input=case["input"].encode(), capture_output=True)
    assert run.returncode == {"ok": 0, "error": 1}[case["answer"]["status"]]
    assert run.returncode or json.loads(run.stdout) == json.loads(case["answer"]["text"])
