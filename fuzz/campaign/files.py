"""The files that a campaign keeps. Each is replaced all at once, so a killed run leaves none half written."""

from __future__ import annotations

import fcntl
import hashlib
import json
import os
from collections.abc import Iterable
from pathlib import Path

from programs import Json, SetupError

FORMAT = 1
MAX_INPUT_BYTES = 24000  # DEFAULT_MAX_INPUT_LENGTH in oracle/hunt/inputs.h


def write(path: Path, contents: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(contents)
    partial.replace(path)


def write_json(path: Path, value: Json) -> None:
    write(path, json.dumps({"format": FORMAT, **value}, indent=1).encode() + b"\n")


def read_json(path: Path) -> Json:
    """Gives an empty object if there is no such file."""
    try:
        value = json.loads(path.read_bytes())
    except FileNotFoundError:
        return {}
    except ValueError as error:
        raise SetupError(f"{path}: not valid JSON: {error}") from error
    if not isinstance(value, dict) or value.get("format") != FORMAT:
        raise SetupError(f"{path}: not of format {FORMAT}")
    return value


def read_findings(folder: Path) -> list[Json]:
    return list(read_json(folder / "findings.json").get("findings", []))


def write_findings(folder: Path, findings: list[Json], runs: Iterable[Json] = ()) -> None:
    listed = list(runs)
    compared = sum(run["compared"] for run in listed)
    write_json(folder / "findings.json", {"compared": compared, "runs": listed, "findings": findings})


def inputs_in(folder: Path) -> list[Path]:
    """AFL++ keeps its bookkeeping in hidden files."""
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return sorted(folder / path for path in paths if not any(part.startswith(".") for part in path.parts))


def corpus_name(contents: bytes) -> str:
    """The name that libFuzzer would give it."""
    return hashlib.sha1(contents, usedforsecurity=False).hexdigest()


def add_to_corpus(corpus: Path, paths: Iterable[Path]) -> None:
    corpus.mkdir(parents=True, exist_ok=True)
    for path in paths:
        contents = path.read_bytes()
        copy = corpus / corpus_name(contents)
        if 0 < len(contents) <= MAX_INPUT_BYTES and not copy.exists():
            copy.write_bytes(contents)


def claim(folder: Path) -> int:
    """Keeps other runs out of `folder` until the returned descriptor is closed, or this program ends."""
    folder.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError as error:
        raise SetupError(f"another run is using {folder}") from error
    return descriptor
