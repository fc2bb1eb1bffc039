"""The faulty engines as an adapter, and the ground truth: which faults change the answer to a case."""

from __future__ import annotations

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from cause_faults import FAULTS, Fault
from planting import Edit

# A case's members as JSON, so that it can be a key.
Case = str
# What `--compare value` looks at. None stands for an answer that is not compared, such as a `limit`.
Answer = tuple

CASE_MEMBERS = ["input", "input_base64", "op", "context", "options", "files", "files_base64"]
CRASH = ("crash", None, None, None)
SERVE = "oracle/cli/lockstep/serve.c"
SERVE_EDITS = [
    Edit("counting calls", SERVE, "answer_to", "", "planted_count_call();"),
    # A crash then loses no earlier reply.
    Edit("replying at once", SERVE, "serve", "!serve_line(", "!send_replies(self) || !serve_line("),
    Edit(
        "choosing the engine",
        SERVE,
        "answer_to",
        'json_member_string(object, "lang")',
        'getenv("LOCKSTEP_PLANTED_LANGUAGE")',
    ),
    Edit(
        "naming a user's language",
        SERVE,
        "queue_hello",
        """json_open(&writer, "languages", '[');""",
        """json_open(&writer, "languages", '['); const char *alias = getenv("LOCKSTEP_PLANTED_ALIAS");"""
        "if (alias) json_write_string(&writer, NULL, alias);",
    ),
]


def edits() -> list[Edit]:
    def edit_of(fault: Fault) -> Edit:
        switch = " && ".join(f'PLANTED("{name}")' for name in (fault.name, fault.inside) if name)
        code = re.sub(r"\bON\b", f"({switch})", fault.code)
        return Edit(fault.name, f"impl/{fault.language}", fault.function, fault.replaces, code)

    return [*map(edit_of, FAULTS), *SERVE_EDITS]


def case_of(record: dict) -> Case:
    members = {name: record[name] for name in CASE_MEMBERS if record.get(name)}
    return json.dumps(
        members if "input_base64" in members else {**members, "input": record["input"]}, sort_keys=True
    )


def differ(first: Answer | None, second: Answer | None) -> bool:
    return first is not None and second is not None and first != second


class Truth:
    """Asks the faulty build directly, so that nothing here depends on the harness under test."""

    def __init__(self, faulty: Path, language: str) -> None:
        self.faulty, self.language = faulty, language
        self.faults = {fault.name: fault for fault in FAULTS if fault.language == language}
        self.all = frozenset(self.faults)
        self._answers: dict[frozenset[str], dict[Case, Answer | None]] = {}

    def environment(self, on: Iterable[str]) -> dict[str, str]:
        return {**os.environ, "LOCKSTEP_PLANTED": ",".join(on), "LOCKSTEP_PLANTED_LANGUAGE": self.language}

    def answers(self, on: Iterable[str], cases: Iterable[Case]) -> dict[Case, Answer | None]:
        """All the answers so far with those faults on, which include those to `cases`."""
        on = frozenset(on)
        known = self._answers.setdefault(on, {})
        wanted = [case for case in dict.fromkeys(cases) if case not in known]
        with tempfile.TemporaryFile(buffering=0) as requests:
            requests.write("".join(f"{case}\n" for case in wanted).encode())
            done = offset = 0
            while done < len(wanted):
                requests.seek(offset)
                served = subprocess.run(
                    [self.faulty, "serve"], stdin=requests, capture_output=True, env=self.environment(on)
                )
                replies = [self._read(line) for line in served.stdout.splitlines()[1:]]
                if served.returncode > 0 or not (replies or served.returncode):
                    sys.exit(f"The faulty build stopped: {served.stderr.decode(errors='replace')}")
                for reply in replies + [CRASH] * (served.returncode < 0):
                    known[wanted[done]] = reply
                    offset += len(wanted[done]) + 1
                    done += 1
        return known

    @staticmethod
    def _read(line: bytes) -> Answer | None:
        reply = json.loads(line)
        if reply["status"] not in ("ok", "error", "crash"):
            return None
        text = reply.get("text", reply.get("text_base64"))
        return reply["status"], reply.get("kind"), text, reply.get("json")

    def changed(self, before: Iterable[str], after: Iterable[str], cases: list[Case]) -> list[Case]:
        """The cases whose answers differ between two sets of faults."""
        first, second = self.answers(before, cases), self.answers(after, cases)
        return [case for case in cases if differ(first[case], second[case])]

    def of(self, cases: Iterable[Case]) -> dict[Case, set[str]]:
        """For each case, the faults that change its answer when they alone are on, or alone are off."""
        found: dict[Case, set[str]] = {case: set() for case in cases}
        for name in self.faults:
            for case in self.changed([], [name], list(found)):
                found[case].add(name)
            for case in self.changed(self.all - {name}, self.all, list(found)):
                found[case].add(name)
        return found

    def check_witnesses(self) -> None:
        witnesses = {case_of({"input": fault.witness}): fault for fault in self.faults.values()}
        for case, found in self.of(witnesses).items():
            fault = witnesses[case]
            if found != {fault.name, fault.inside} - {""}:
                sys.exit(f"The witness of {fault.name} must show that fault alone, but shows {sorted(found)}")
