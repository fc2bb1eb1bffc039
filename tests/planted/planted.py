#!/usr/bin/env python3
"""How many planted faults does a hunt find, and how soon? See docs/hunting.md."""

from __future__ import annotations

import argparse
import json
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from faults import FAULTS, Fault
from planting import ROOT, Edit, build, check_syntax

WORK = ROOT / "build" / "planted" / "hunts"
LOCKSTEP = ROOT / "build" / "bin" / "lockstep"
MUTATORS = ["structured", "bytes", "generate"]
COMPARISON = [
    "--impl",
    "c",
    "--compare",
    "message",
    "--known",
    "none",
    "--timeout",
    "5",
    "--jobs",
    "1",
]


@dataclass(frozen=True)
class Outcome:
    seconds: float | None  # None if the fault was not found
    compared: int


def edit_of(fault: Fault) -> Edit:
    wrong = re.sub(r"\bON\b", f'PLANTED("{fault.name}")', fault.wrong)
    return Edit(fault.name, fault.file, "", fault.right, wrong)


def compare(faulty: Path, fault: Fault, is_on: bool, command: list[str], out: Path) -> Outcome:
    side = shlex.join(["env", f"LOCKSTEP_PLANTED={fault.name if is_on else ''}", str(faulty), "serve"])
    done = subprocess.run(
        [str(LOCKSTEP), *command, *COMPARISON, "--against", f"exec:{side}", "--out", str(out)],
        capture_output=True,
        check=False,
    )
    if done.returncode not in (0, 1):
        sys.exit(f"{fault.name}: {done.stderr.decode(errors='replace')}")
    results = json.loads((out / "findings.json").read_text())
    # A stall of the machine is no find.
    ignored = ["flaky"] if fault.kind == "hang" else ["flaky", "timeout"]
    times = [
        each.get("found_after_ms", 0) / 1000 for each in results["findings"] if each["class"] not in ignored
    ]
    return Outcome(min(times, default=None), results["compared"])


def check_witness(faulty: Path, fault: Fault) -> None:
    with tempfile.TemporaryDirectory() as folder:
        witness = Path(folder, f"witness.{fault.language}")
        witness.write_bytes(fault.witness.encode())
        command = ["diff", fault.language, "--corpus", str(witness), "--no-reduce"]
        for is_on in (True, False):
            if (compare(faulty, fault, is_on, command, Path(folder, "out")).seconds is not None) != is_on:
                sys.exit(f"{fault.name}: its witness must differ when the fault is on, and only then")


def hunt(faulty: Path, fault: Fault, mutator: str, options: argparse.Namespace) -> Outcome:
    command = ["hunt", fault.language, "--no-seeds", "--max-findings", "1", "--mutator", mutator]
    command += ["--engine", options.engine, "--seconds", str(options.seconds), "--seed", str(options.seed)]
    command += ["--max-inputs", str(options.inputs)] if options.inputs else []
    with tempfile.TemporaryDirectory() as folder:
        return compare(faulty, fault, True, command, Path(folder))


def describe(outcome: Outcome) -> str:
    return f"{'missed' if outcome.seconds is None else f'{outcome.seconds:.1f} s'} ({outcome.compared:,})"


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("faults", nargs="*", metavar="FAULT", help="the faults to hunt (all)")
    parser.add_argument("--seconds", type=int, default=60, help="the longest hunt (60)")
    parser.add_argument("--inputs", type=int, help="also stop after this many, which no other load affects")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--engine", choices=["libfuzzer", "afl"], default="libfuzzer")
    parser.add_argument("--mutator", choices=MUTATORS, action="append", help="may be repeated (all three)")
    parser.add_argument(
        "--check", action="store_true", help="only check that the faults still fit the sources"
    )
    options = parser.parse_args()
    for name in set(options.faults) - {fault.name for fault in FAULTS}:
        parser.error(f"there is no fault '{name}'")
    if options.check:
        check_syntax(map(edit_of, FAULTS))
        return

    faulty = build(map(edit_of, FAULTS), WORK)
    faults = [fault for fault in FAULTS if fault.name in options.faults or not options.faults]
    for fault in faults:
        check_witness(faulty, fault)
    times: dict[str, list[float]] = {mutator: [] for mutator in options.mutator or MUTATORS}
    print_row("Fault", "Kind", *times)
    print_row(*["---"] * (2 + len(times)))
    for fault in faults:
        outcomes = {mutator: hunt(faulty, fault, mutator, options) for mutator in times}
        print_row(f"`{fault.name}`", fault.kind, *map(describe, outcomes.values()))
        for mutator, outcome in outcomes.items():
            times[mutator] += [] if outcome.seconds is None else [outcome.seconds]
    print_row("**Found**", "", *(f"{len(found)} of {len(faults)}" for found in times.values()))
    print_row(
        "Median", "", *(f"{statistics.median(found):.1f} s" if found else "" for found in times.values())
    )


if __name__ == "__main__":
    main()
