#!/usr/bin/env python3
"""Compares a hunt's rate with the rate at which its slower side alone answers. See docs/hunting.md."""

import argparse
import json
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import programs


def adapter_command(name: str) -> list[str]:
    declared = json.loads((programs.ROOT / "oracle/adapters" / name / "adapter.json").read_bytes())
    return [word.replace("{home}", str(programs.oracle_home(name))) for word in declared["command"]]


def instrumented_engine() -> list[str]:
    """`lockstep serve`, compiled as the hunter is."""
    build = programs.ROOT / "build/instrumented"
    options = ["-DCMAKE_C_COMPILER=clang", "-DLOCKSTEP_FUZZER=libfuzzer", "-DLOCKSTEP_TESTS=OFF"]
    options += ["-DCMAKE_BUILD_TYPE=Release", "-DCMAKE_C_FLAGS_RELEASE=-O2 -DNDEBUG"]
    options += ["-DCMAKE_EXE_LINKER_FLAGS=-fsanitize=fuzzer-no-link"]
    programs.prepare(programs.ROOT / "tools/configure", build, *options)
    programs.prepare("cmake", "--build", build, "--target", "lockstep")
    return [str(build / "bin/lockstep"), "serve"]


def hunt_rate(language: str, adapter: list[str], seconds: int, requests: Path) -> float:
    """The hunt also pays for keeping its requests."""
    keeping = ["sh", "-c", 'tee -a "$0" | "$@"', str(requests), *adapter]
    command = [str(programs.built("lockstep")), "hunt", language, f"--impl=exec:{shlex.join(keeping)}"]
    command += ["--against=c", "--known=none", "--no-reduce", "--jobs=1", "--seed=1", "--json"]
    command += [f"--seconds={seconds}", f"--out={requests.parent / 'hunt'}"]
    ended = subprocess.run(command, capture_output=True, check=False)
    if ended.returncode > 1:
        sys.exit(ended.stderr.decode(errors="replace"))
    return float(json.loads(ended.stdout)["compared"] / seconds)


def lone_rate(adapter: list[str], requests: Path) -> float:
    with requests.open("rb") as questions, tempfile.TemporaryFile() as replies:
        start = time.monotonic()
        subprocess.run(adapter, stdin=questions, stdout=replies, check=False)
        seconds = time.monotonic() - start
        replies.seek(0)
        return sum(1 for _ in replies) / seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language")
    parser.add_argument("oracle", help="an installed adapter")
    parser.add_argument("--seconds", type=int, default=30, help="the length of the hunt (30)")
    options = parser.parse_args()
    adapter = adapter_command(options.oracle)
    engine = instrumented_engine()
    with tempfile.TemporaryDirectory() as folder:
        requests = Path(folder, "requests")
        hunting = hunt_rate(options.language, adapter, options.seconds, requests)
        alone = [lone_rate(side, requests) for side in (adapter, engine)]
    print(f"A second: the hunt {hunting:,.0f}, {options.oracle} {alone[0]:,.0f}, c {alone[1]:,.0f}")
    print(f"The hunt has {hunting / min(alone):.0%} of the slower side's rate.")


if __name__ == "__main__":
    try:
        main()
    except programs.Skipped as reason:
        sys.exit(f"hunt_rate: {reason}")
