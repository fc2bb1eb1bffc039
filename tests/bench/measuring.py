"""Runs the contenders for one piece of work in turn, and compares their outputs."""

from __future__ import annotations

import hashlib
import itertools
import json
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

# A contender runs until it has had this many turns or seconds, and its best turn counts.
MAX_TURNS = 15
ENOUGH_SECONDS = 1.5


@dataclass(frozen=True)
class Contender:
    name: str
    command: Sequence[str | Path]
    is_timer: bool = False  # see timers/timer.h
    may_differ: bool = False  # it is no reference, so its differences are only shown
    is_our_timer: bool = False  # it meets the peers that are timers, in place of our command


def as_bytes(output: bytes) -> list[object]:
    return [output]


def as_json(output: bytes) -> list[object]:
    return [json.loads(output)]


def as_json_lines(output: bytes) -> list[object]:
    return [json.loads(line) for line in output.splitlines()]


@dataclass(frozen=True)
class Work:
    name: str
    contenders: Sequence[Contender]  # ours first
    parts: Callable[[bytes], list[object]] = as_bytes  # what is compared of an output
    folder: Path | None = None
    digest: str | None = None  # the SHA-256 that our output must have
    rewrites: Sequence[Path] = ()  # copies of these are further arguments, and afterwards the output
    remark: str = ""  # if set, the outputs are not compared but shown, as its two {}


@dataclass
class Result:
    contender: Contender
    seconds: float = float("inf")
    kilobytes: int = 0
    spent: float = 0.0
    output: bytes = field(default=b"", repr=False)
    failure: str = ""
    difference: str = ""
    remark: str = "agrees"

    @property
    def is_wrong(self) -> bool:
        return bool(self.failure or self.difference) and not self.contender.may_differ


def take_turn(result: Result, work: Work, measure: Path) -> None:
    # Output goes to a file, so that nobody waits for a reader.
    with tempfile.TemporaryDirectory() as folder, open(f"{folder}/output", "w+b") as output:
        report = Path(folder, "report")
        copies = [Path(shutil.copyfile(path, f"{folder}/{i}")) for i, path in enumerate(work.rewrites)]
        command = [measure, report, *result.contender.command, *copies]
        ended = subprocess.run(command, cwd=work.folder, stdout=output, stderr=subprocess.PIPE, check=False)
        log = ended.stderr.decode(errors="replace").strip().splitlines()
        if ended.returncode:
            result.failure = f"exit {ended.returncode}: {log[0][:80] if log else ''}"
            return
        seconds, kilobytes = report.read_text().split()
        output.seek(0)
        result.output = output.read() + b"\0".join(copy.read_bytes() for copy in copies)
    result.spent += float(seconds)
    result.seconds = min(result.seconds, float(log[-1] if result.contender.is_timer else seconds))
    result.kilobytes = max(result.kilobytes, int(kilobytes))


def difference(work: Work, ours: bytes, theirs: bytes) -> str:
    if ours == theirs:
        return ""
    try:
        pairs = list(itertools.zip_longest(work.parts(ours), work.parts(theirs), fillvalue=...))
    except ValueError:
        return "is not JSON"
    count = sum(a != b for a, b in pairs)
    return "" if not count else "differs" if len(pairs) == 1 else f"{count} of {len(pairs)} differ"


def run(work: Work, measure: Path) -> list[Result]:
    results = [Result(contender) for contender in work.contenders]
    for _ in range(MAX_TURNS):
        for result in results:
            if not result.failure and result.spent < ENOUGH_SECONDS:
                take_turn(result, work, measure)
    ours = results[0]
    if work.digest and hashlib.sha256(ours.output).hexdigest() != work.digest:
        ours.difference = "is not go-jsonnet's recorded output"
    for peer in results[1:]:
        if work.remark:
            peer.remark = work.remark.format(ours.output.decode().strip(), peer.output.decode().strip())
        elif not ours.failure and not peer.failure:
            peer.difference = difference(work, ours.output, peer.output)
    return results
