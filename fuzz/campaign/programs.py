"""The programs that a campaign runs: where they are, and how they are started and stopped."""

from __future__ import annotations

import json
import os
import re
import signal
import subprocess
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("LOCKSTEP_BUILD", ROOT / "build")).absolute()
LOCKSTEP = BUILD / "bin" / "lockstep"
AFL_MUTATOR = BUILD / "bin" / "lockstep-afl-mutator.so"
BUILD_FOLDERS = {"libfuzzer": "sanitize", "afl": "fuzz-afl", "coverage": "fuzz-coverage"}

GRACE_SECONDS = 30

Json = dict[str, Any]
Command = Sequence[object]

stopping = threading.Event()


class SetupError(Exception):
    """Something that keeps a campaign, or one of its jobs, from running."""


@dataclass(frozen=True)
class Target:
    """The fuzz target fuzz/targets/NAME.c."""

    name: str

    @property
    def language(self) -> str:
        return self.name.partition("_")[0]

    @property
    def file_ending(self) -> str:
        return str(languages()[self.language]["file_ending"])

    def program(self, build: str) -> Path:
        path = BUILD / BUILD_FOLDERS[build] / "fuzz" / f"fuzz-{self.name}"
        if not path.exists():
            raise SetupError(f"there is no {path}; `make fuzz` and `make nightly` build it")
        return path


def targets() -> list[Target]:
    return [Target(source.stem) for source in sorted((ROOT / "fuzz" / "targets").glob("*.c"))]


def output_of(*command: object) -> bytes:
    try:
        done = subprocess.run([str(word) for word in command], capture_output=True, check=False)
    except OSError as error:
        raise SetupError(f"cannot run {command[0]}: {error.strerror}") from error
    if done.returncode != 0:
        raise SetupError(f"{command[0]} failed: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout


@cache
def languages() -> dict[str, Json]:
    return {row["name"]: row for row in json.loads(output_of(LOCKSTEP, "languages", "--json"))}


def run(
    command: Command,
    log: Path,
    seconds: float,
    environment: dict[str, str] | None = None,
    folder: Path | None = None,
) -> int:
    """Runs a command, which is asked to stop after `seconds` or when the campaign is. Its output is added
    to `log`. Returns its exit status, or minus its signal."""
    words = [str(word) for word in command]
    with log.open("ab") as output:
        try:
            child = subprocess.Popen(
                words,
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                env={**os.environ, **(environment or {})},
            )
        except OSError as error:
            raise SetupError(f"cannot run {words[0]}: {error.strerror}") from error
    deadline = time.monotonic() + seconds
    while not stopping.is_set() and time.monotonic() < deadline:
        with suppress(subprocess.TimeoutExpired):
            return child.wait(0.2)
    child.send_signal(signal.SIGINT)
    with suppress(subprocess.TimeoutExpired):
        return child.wait(GRACE_SECONDS)
    child.kill()
    return child.wait()


def run_from(folder: Path, command: Command, seconds: float, environment: dict[str, str]) -> int:
    """To merge or minimise, libFuzzer runs itself again through a shell, with nothing quoted. So this
    gives it a plain name in `folder`, where its flags must point too. The log is folder/log."""
    link = folder / "target"
    link.unlink(missing_ok=True)
    link.symlink_to(str(command[0]))
    return run(["./target", *command[1:]], folder / "log", seconds, {**environment, "TMPDIR": "."}, folder)


def last_words(log: Path) -> str:
    lines = re.sub(r"\x1b[^A-Za-z]*[A-Za-z]", "", log.read_text(errors="replace")).split("\n")
    words = " / ".join([line.strip() for line in lines if line.strip()][-3:])
    return "".join(character if character.isprintable() else "?" for character in words)
