#!/usr/bin/env python3
"""Does a distilled suite catch the planted faults that its recording does? See docs/export.md."""

from __future__ import annotations

import argparse
import json
import random
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import cause_faults
import causes
import faults
import planted
from planted import LOCKSTEP, print_row
from planting import build
from truth import edits

SUITES = ["whole", "distilled", "edges only", "random tenth"]
BATCH = 500  # a suite is tried in parts, and only until one catches the fault


def export(language: str, *options: str) -> list[str]:
    command = [str(LOCKSTEP), "export", language, "--jsonl", "-", *options]
    return subprocess.run(command, capture_output=True, check=True).stdout.decode().split("\n")[:-1]


def suites_of(language: str, seed: int) -> dict[str, list[str]]:
    whole = export(language)
    return {
        "whole": whole,
        "distilled": export(language, "--distil"),
        "edges only": export(language, "--distil", "--max-cases", "1"),
        "random tenth": random.Random(seed).sample(whole, len(whole) // 10),
    }


def fails(faulty: Path, switches: str, language: str, lines: list[str]) -> bool:
    """Whether a status or a value is wrong, which is what a consumer of the suite checks."""
    side = shlex.join(
        ["env", f"LOCKSTEP_PLANTED={switches}", f"LOCKSTEP_PLANTED_LANGUAGE={language}", str(faulty), "serve"]
    )
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "cases.jsonl").write_text("\n".join(lines), encoding="utf-8")
        command = [str(LOCKSTEP), "diff", language, "--impl", f"exec:{side}", "--corpus", "cases.jsonl"]
        command += ["--known", "none", "--no-reduce", "--timeout", "3", "--json"]
        done = subprocess.run(command, cwd=folder, capture_output=True, check=False)
    if not done.stdout:
        sys.exit(f"{switches}: {done.stderr.decode(errors='replace')}")
    return bool(json.loads(done.stdout)["differing"])


def catches(faulty: Path, switches: str, language: str, lines: list[str]) -> bool:
    return any(
        fails(faulty, switches, language, lines[at : at + BATCH]) for at in range(0, len(lines), BATCH)
    )


def all_faults() -> list[tuple[str, Path, str]]:
    """The language, the faulty build and the switches of each."""
    subtle = build(map(planted.edit_of, faults.FAULTS), planted.WORK)
    alike = build(edits(), causes.WORK)
    return [(fault.language, subtle, fault.name) for fault in faults.FAULTS] + [
        (fault.language, alike, ",".join(filter(None, [fault.name, fault.inside])))
        for fault in cause_faults.FAULTS
    ]


def measure(language: str, of_language: list[tuple[Path, str]], seed: int) -> Counter[str]:
    suites = suites_of(language, seed)
    for faulty in {faulty for faulty, _ in of_language}:
        if fails(faulty, "", language, suites["whole"]):
            sys.exit(f"{language}: with no fault on, {faulty} must pass")
    caught: Counter[str] = Counter(planted=len(of_language))
    for faulty, switches in of_language:
        found = [name for name in SUITES[1:] if catches(faulty, switches, language, suites[name])]
        is_catchable = bool(found) or fails(faulty, switches, language, suites["whole"])
        caught.update(found + ["whole"] * is_catchable)
        if is_catchable and "distilled" not in found:
            print(f"The distilled suite misses {switches}.", file=sys.stderr)
    print_row(
        language, str(len(of_language)), *(f"{caught[name]} in {len(suites[name]):,}" for name in SUITES)
    )
    return caught


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="of the random tenth")
    options = parser.parse_args()
    everything = all_faults()
    print_row("Language", "Faults", *SUITES)
    print_row(*["---"] * (2 + len(SUITES)))
    total: Counter[str] = Counter()
    for language in dict.fromkeys(language for language, _, _ in everything):
        total += measure(language, [row[1:] for row in everything if row[0] == language], options.seed)
    print_row("**Caught**", *(str(total[name]) for name in ["planted", *SUITES]))


if __name__ == "__main__":
    main()
