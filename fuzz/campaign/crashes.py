"""Turns the inputs on which a fuzz target died into findings: one for each cause, with a small input."""

from __future__ import annotations

import base64
import hashlib
import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

import files
import programs
from programs import Json, Target

TIMEOUT_SECONDS = 25  # for one input, as on OSS-Fuzz
REDUCTION_SECONDS = 45
FRAMES = 3
LIMITS = [f"-timeout={TIMEOUT_SECONDS}", "-rss_limit_mb=2560"]
SYMBOLIZED = {"ASAN_OPTIONS": "symbolize=1:handle_abort=1", "UBSAN_OPTIONS": "print_stacktrace=1"}
# While it fuzzes, a target records only the top of the stack for each allocation.
REPLAYED = SYMBOLIZED | {"ASAN_OPTIONS": SYMBOLIZED["ASAN_OPTIONS"] + ":malloc_context_size=30"}

_HEADLINES = re.compile(
    r"(?P<property>property failed: .*|Assertion `.*' failed)"
    r"|runtime error: (?P<undefined>.*)"
    r"|ERROR: (?:\w+Sanitizer|libFuzzer): (?P<fault>deadly signal|detected memory leaks|[\w-]+)"
)
_FRAME = re.compile(r"^ *#\d+ 0x\w+ in (\w+) .*/((?:impl|gen|oracle|fuzz)/[\w/]+\.[ch]):\d+", re.MULTILINE)
# Where these strike is chance.
_PLACELESS = ("timeout", "out-of-memory", "stack-overflow")


@dataclass(frozen=True)
class Crash:
    cause: str  # the same for the same bug on another night: no addresses, line numbers or values
    report: str


def read_crash(log: str) -> Crash | None:
    headline = _HEADLINES.search(log)
    if not headline:
        return None
    report = log[log.rfind("\n", 0, headline.start()) + 1 :]
    kind = headline["property"] or headline["fault"] or re.sub(r"-?\b\d[\w.+]*", "N", headline["undefined"])
    first_stack = report[max(report.find("#0 "), 0) :].split("\n\n")[0]
    # Every allocation passes through impl/base, so its frames tell no two leaks apart.
    frames = [
        name for name, file in _FRAME.findall(first_stack) if "leak" not in kind or "/base/" not in file
    ]
    place = " in " + " < ".join(frames[:FRAMES]) if frames and kind not in _PLACELESS else ""
    return Crash(kind + place, "\n".join(report.split("\n")[:40]))


def replay(target: Target, contents: bytes) -> Crash | None:
    with tempfile.TemporaryDirectory() as folder:
        path, log = Path(folder, "input"), Path(folder, "log")
        path.write_bytes(contents)
        status = programs.run(
            [target.program("libfuzzer"), *LIMITS, path], log, 3 * TIMEOUT_SECONDS, REPLAYED
        )
        if programs.stopping.is_set():
            raise InterruptedError
        died = Crash(f"exit status {status}", programs.last_words(log))
        return None if status == 0 else read_crash(log.read_text(errors="replace")) or died


def reduce(target: Target, contents: bytes, cause: str) -> bytes:
    """libFuzzer keeps any smaller input that crashes, so this picks the smallest with the same cause."""
    if cause == "timeout":
        return contents
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "input").write_bytes(contents)
        command = [target.program("libfuzzer"), *LIMITS, "-minimize_crash=1", "-runs=10000", "input"]
        programs.run_from(Path(folder), command, REDUCTION_SECONDS, {"ASAN_OPTIONS": "symbolize=0"})
        for smaller in sorted((found.read_bytes() for found in Path(folder).glob("minimized-*")), key=len):
            crash = replay(target, smaller)
            if crash and crash.cause == cause:
                return smaller
    return contents


def _bytes_member(key: str, contents: bytes) -> Json:
    try:
        return {key: contents.decode()}
    except UnicodeDecodeError:
        return {f"{key}_base64": base64.b64encode(contents).decode()}


def input_of(finding: Json) -> bytes:
    return str(finding["input"]).encode() if "input" in finding else base64.b64decode(finding["input_base64"])


def _finding(target: Target, crash: Crash, contents: bytes, is_repeatable: bool) -> Json:
    status = "timeout" if crash.cause == "timeout" else "crash"
    return {
        "id": f"{target.language}-{hashlib.sha256(crash.cause.encode()).hexdigest()[:6]}",
        "lang": target.language,
        "class": status if is_repeatable else "flaky",
        "impl": f"fuzz-{target.name}",
        "against": "expected",
        "state": "new",
        "confirmed": True,
        "count": 0,
        "cause": crash.cause,
        **_bytes_member("input", contents),
        **_bytes_member("original", contents),
        "answers": {
            "impl": {"status": status, "message": f"{crash.cause}\n\n{crash.report}"},
            "against": {"status": "ok"},
        },
    }


class CrashList:
    """The crashes of one target, kept in `folder` as findings.json and a file for each."""

    def __init__(self, target: Target, folder: Path) -> None:
        self.target = target
        self.folder = folder
        self.findings = {finding["id"]: finding for finding in files.read_findings(folder)}

    def save(self) -> None:
        for name, finding in self.findings.items():
            files.write(self.folder / f"{name}{self.target.file_ending}", input_of(finding))
        files.write_findings(self.folder, list(self.findings.values()))

    def recheck(self, earlier: list[Json]) -> None:
        """Takes over findings from before, and marks those that no longer happen as fixed."""
        self.findings = {**{finding["id"]: dict(finding) for finding in earlier}, **self.findings}
        for finding in self.findings.values():
            crash = replay(self.target, input_of(finding))
            if finding["class"] != "flaky":
                finding["state"] = "new" if crash and crash.cause == finding["cause"] else "fixed"
        self.save()

    def add(self, contents: bytes, witnessed: Crash | None) -> None:
        """`witnessed` is what the fuzzer reported, which stands if the input passes on its own."""
        repeated = replay(self.target, contents)
        crash = repeated or witnessed
        # A busy machine is the usual cause of a timeout that does not repeat.
        if not crash or (not repeated and crash.cause == "timeout"):
            return
        fresh = _finding(self.target, crash, contents, repeated is not None)
        if self.findings.get(fresh["id"], {"state": "fixed"})["state"] == "fixed":
            self.findings[fresh["id"]] = fresh
            self.save()
            if repeated:
                smallest = _bytes_member("input", reduce(self.target, contents, crash.cause))
                fresh.pop("input" if "input" in fresh else "input_base64")
                fresh.update(smallest)
        self.findings[fresh["id"]]["count"] += 1
        self.save()
