#!/usr/bin/env python3
"""Shrinks the same divergences with `lockstep reduce` and with Shrink Ray. See docs/hunting.md."""

from __future__ import annotations

import argparse
import collections
import itertools
import json
import os
import re
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path

import programs

DIVERGENCES = {"expr": 20, "fromjson": 10}
MOST_OF_ONE_SYMPTOM = 4
LENGTHS = range(40, 400)

Answer = dict[str, str]
Symptom = tuple[str, ...]


class Adapter:
    def __init__(self, *command: str | Path) -> None:
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.receive()
        self.send(
            {"setup": {"context": json.loads((programs.ROOT / "corpora/expr/context.json").read_bytes())}}
        )

    def send(self, line: dict[str, object]) -> None:
        assert self.process.stdin
        self.process.stdin.write(json.dumps(line).encode() + b"\n")
        self.process.stdin.flush()

    def receive(self) -> Answer:
        assert self.process.stdout
        reply: Answer = json.loads(self.process.stdout.readline())
        return reply


def symptom(sides: list[Adapter], language: str, text: str) -> Symptom | None:
    """Each side's status and its error's first words. That is looser than what our reducer keeps."""
    for side in sides:
        side.send({"id": 1, "lang": language, "input": text})
    answers = [side.receive() for side in sides]
    first, second = ([each.get(name) for name in ("status", "kind", "text", "json")] for each in answers)
    if first == second or "unsupported" in (first[0], second[0]):
        return None
    return tuple(each["status"] + re.split(r"[^A-Za-z ]", each.get("message", ""))[0] for each in answers)


def divergences(lockstep: Path, sides: list[Adapter], language: str) -> Iterator[tuple[str, Symptom]]:
    generated = subprocess.run([lockstep, "gen", language, "--count=20000"], capture_output=True, check=True)
    met: collections.Counter[Symptom] = collections.Counter()
    for case in map(json.loads, generated.stdout.splitlines()):
        if case.keys() - {"lang", "input"} or len(case["input"].encode()) not in LENGTHS:
            continue
        shown = symptom(sides, language, case["input"])
        if shown and met[shown] < MOST_OF_ONE_SYMPTOM:
            met[shown] += 1
            yield case["input"], shown


def by_lockstep(lockstep: Path, language: str, case: Path) -> tuple[int, int]:
    command = [str(lockstep), "reduce", language, str(case), "--impl=js", "--against=c", "--json"]
    result = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    return len(result["input"].encode()), result["oracle_calls"]


def by_shrinkray(sides: list[Adapter], language: str, case: Path, wanted: Symptom) -> tuple[int, int]:
    """Its test script asks the running adapters, through two named pipes."""
    questions, verdicts, script = (case.with_name(name) for name in ("questions", "verdicts", "test"))
    os.mkfifo(questions)
    os.mkfifo(verdicts)
    script.write_text(
        f'#!/bin/sh\necho "$1" >{shlex.quote(str(questions))}\n'
        f'read -r verdict <{shlex.quote(str(verdicts))}\nexit "$verdict"\n'
    )
    script.chmod(0o755)
    asked: set[str] = set()

    def serve() -> None:
        while path := questions.read_text().strip():
            try:
                text = Path(path).read_bytes().decode()
            except UnicodeDecodeError:
                verdicts.write_text("1\n")
                continue
            asked.add(text)
            verdicts.write_text("0\n" if symptom(sides, language, text) == wanted else "1\n")

    server = threading.Thread(target=serve, daemon=True)
    server.start()
    options = "--ui=basic --parallelism=1 --seed=1 --timeout=0 --formatter=none --input-type=arg".split()
    options += ["--no-history", "--trivial-is-not-error"]
    subprocess.run(["shrinkray", *options, script, case], capture_output=True, check=True)
    questions.write_text("\n")
    server.join()
    return case.stat().st_size, len(asked)


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    if not shutil.which("shrinkray"):
        raise programs.Skipped("needs pip install shrinkray==26.4.14.0, with Python 3.12 or later")
    lockstep = programs.built("lockstep")
    sides = [Adapter("node", programs.oracle_home("js") / "adapter.js"), Adapter(lockstep, "serve")]
    print("| Language | Bytes | Ours | Our calls | Shrink Ray's | Its calls |\n" + "| --- " * 6 + "|")
    rows = []
    for language, count in DIVERGENCES.items():
        for text, shown in itertools.islice(divergences(lockstep, sides, language), count):
            with tempfile.TemporaryDirectory() as folder:
                case = Path(folder, "case")
                size = case.write_bytes(text.encode())
                ours = by_lockstep(lockstep, language, case)
                rows.append((size, *ours, *by_shrinkray(sides, language, case, shown)))
            print("| " + " | ".join(map(str, (language, *rows[-1]))) + " |", flush=True)
    for name, summarise in ((f"Median of {len(rows)}", statistics.median), ("Sum", sum)):
        print("| " + " | ".join([name, *(f"{summarise(column):,}" for column in zip(*rows))]) + " |")


if __name__ == "__main__":
    try:
        main()
    except programs.Skipped as reason:
        sys.exit(f"reduction: {reason}")
