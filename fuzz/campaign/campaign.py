#!/usr/bin/env python3
"""The program behind `make fuzz` and `make nightly`. See docs/fuzzing.md and docs/nightly.md.

It exits with 0 for nothing new, 1 for new findings, and 2 if something could not run.
"""

from __future__ import annotations

import argparse
import math
import os
import re
import secrets
import shlex
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path

import files
import jobs
import merge
import programs
from fuzzers import ENGINES, Fuzzing
from programs import Json, SetupError, Target

CLEAN, FOUND, FAILED = 0, 1, 2
SHOWN_FINDINGS = 20


def _show(finding: Json) -> str:
    what = finding.get("cause") or ascii(finding.get("input", "(not UTF-8)"))
    return f"  {finding['id']}  {finding['impl']}  {finding['class']}  {what[:120]}"


def _choose(names: list[str], patterns: str, what: str) -> list[str]:
    wanted = patterns.replace(",", " ").split()
    for pattern in wanted:
        if not any(fnmatchcase(name, pattern) for name in names):
            raise SetupError(f"no {what} matches '{pattern}'; there are: {' '.join(names)}")
    return [name for name in names if not wanted or any(fnmatchcase(name, pattern) for pattern in wanted)]


def fuzz(options: argparse.Namespace) -> int:
    names = _choose([target.name for target in programs.targets()], options.target, "target")
    engines = ENGINES if options.engine == "both" else [options.engine]
    files.claim(options.out)
    each = max(1.0, options.seconds / (len(engines) * math.ceil(len(names) / options.jobs)))

    def run(name: str) -> list[str]:
        folder = options.out / name
        for engine in engines:
            fuzzing = Fuzzing(Target(name), folder, folder / "corpus", options.seed)
            with suppress(InterruptedError):
                if not programs.stopping.is_set():
                    fuzzing.run(engine, each, [])
                    print(f"{name} under {engine}: {jobs.describe_fuzzing(fuzzing)}", flush=True)
        program, ending = Target(name).program("libfuzzer"), Target(name).file_ending
        return [
            f"{_show(finding)}\n    {shlex.join([str(program), str(folder / key) + ending])}"
            for key, finding in fuzzing.crashes.findings.items()
            if finding["state"] != "fixed"
        ]

    print(f"{each:.0f} s for each target and engine, with seed {options.seed}", flush=True)
    with ThreadPoolExecutor(options.jobs) as pool:
        found = [line for lines in pool.map(run, names) for line in lines]
    print("\n".join(["Crashes, each with a command that repeats it:", *found]) if found else "No crashes.")
    return FOUND if found else CLEAN


def _run_shard(options: argparse.Namespace, index: int, count: int) -> None:
    every = jobs.all_jobs()
    chosen = _choose([job.name for job in every], options.only, "job")
    folder = options.out / "shards" / f"{index}-of-{count}"
    lock = files.claim(folder)
    plan = [job for job in every if job.name in chosen]
    jobs.Shard(folder, options.state, options.seed).run(plan, index, count, options.seconds, options.jobs)
    os.close(lock)


def _merge(options: argparse.Namespace) -> int:
    findings, problems = merge.merge(options.out, options.state)
    new = [finding for finding in findings if finding["state"] == "new"]
    fixed = sum(finding["state"] == "fixed" for finding in findings)
    print(f"{len(new)} new, {len(findings) - len(new) - fixed} known, {fixed} fixed")
    for finding in new[:SHOWN_FINDINGS]:
        print(_show(finding))
    for problem in problems:
        print(f"Did not run: {problem}", file=sys.stderr)
    print(f"The report is {options.out / 'report' / 'report.html'}")
    return FOUND if new else FAILED if problems else CLEAN


def nightly(options: argparse.Namespace) -> int:
    options.state = (options.state or options.out / "state").absolute()
    if options.shard != "merge":
        _run_shard(options, *(options.shard or (1, 1)))
    if programs.stopping.is_set():
        raise InterruptedError
    return _merge(options) if options.shard in (None, "merge") else CLEAN


def _positive(text: str) -> int:
    if not re.fullmatch(r"[1-9][0-9]{0,8}", text):
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number from 1 to 999999999")
    return int(text)


def _shard(text: str) -> str | tuple[int, int]:
    if text == "merge":
        return text
    numbers = re.fullmatch(r"([0-9]+)/([0-9]+)", text)
    if not numbers or not 1 <= int(numbers[1]) <= int(numbers[2]):
        raise argparse.ArgumentTypeError(f"'{text}' is neither I/N, with I from 1 to N, nor 'merge'")
    return int(numbers[1]), int(numbers[2])


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True, dest="command")
    fuzzing = commands.add_parser("fuzz", help="run fuzz targets")
    fuzzing.add_argument("--engine", choices=[*ENGINES, "both"], default="libfuzzer")
    fuzzing.add_argument("--target", default="", help="names or patterns (all)")
    night = commands.add_parser("nightly", help="run a night, one shard of it, or its merge")
    night.add_argument("--shard", type=_shard, metavar="I/N|merge")
    night.add_argument("--only", default="", help="job names or patterns (all)")
    night.add_argument("--state", type=Path, help="what is carried from night to night (OUT/state)")
    for command, run, seconds in ((fuzzing, fuzz, 60), (night, nightly, 3600)):
        command.add_argument("--seconds", type=_positive, default=seconds, help=f"in all ({seconds})")
        command.add_argument(
            "--jobs", type=_positive, default=os.cpu_count() or 1, help="at once (one per core)"
        )
        command.add_argument("--seed", type=_positive, default=secrets.randbelow(10**9 - 1) + 1)
        command.add_argument("--out", type=Path, default=Path("lockstep-out", run.__name__))
        command.set_defaults(run=run)
    return parser


def main() -> int:
    options = _parser().parse_args()
    options.out = options.out.absolute()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: programs.stopping.set())
    try:
        return int(options.run(options))
    except InterruptedError:
        print(f"Stopped. What was found is kept in {options.out}; run again to go on.", file=sys.stderr)
    except (SetupError, OSError) as error:
        print(f"{options.command}: {error}", file=sys.stderr)
    return FAILED


if __name__ == "__main__":
    sys.exit(main())
